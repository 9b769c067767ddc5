#!/usr/bin/env bash
# The manual's C program, built outside the checkout against the installed package, in each of the four ways.
source "$(dirname "$0")/common.sh"
need cc cmake pkg-config nm
cmake --install "$build_folder" --prefix elsewhere >/dev/null
mv elsewhere installed
libraries=$(dirname "$(find "$scratch/installed" -name libspvflow.so)")

sed -n '/^```c$/,/^```$/{//!p}' "$source_folder/docs/library.md" >check.c
cmp check.c "$source_folder/examples/check.c"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(check C)
find_package(spvflow 0.1 REQUIRED)
add_executable(shared check.c)
target_link_libraries(shared spvflow::spvflow)
add_executable(static check.c)
target_link_libraries(static spvflow::static)
END
cmake -S . -B made -DCMAKE_PREFIX_PATH="$scratch/installed" >/dev/null
cmake --build made >/dev/null
export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra flags < <(pkg-config --cflags --libs spvflow)
cc -std=c99 -Wall -Wextra -Wpedantic -Werror check.c "${flags[@]}" -Wl,-rpath,"$libraries" -o made/pc-shared
read -ra flags < <(pkg-config --cflags --libs --static spvflow)
cc -static check.c "${flags[@]}" -o made/pc-static

spvflow as "$example" -o valid.spv
sed 's/OpBranch %done/OpBranch %dome/' "$example" >faulty.spvasm
for program in made/{shared,static,pc-shared,pc-static}; do
  [[ $("$program" valid.spv) == valid.spv:*dead-after-break* ]]
  refused "faulty.spvasm:31: undefined-id: no block" "$program" faulty.spvasm
done

# Neither defines a name but its own, so neither replaces an allocator. Only an optimised build seals the static one.
foreign() { nm --defined-only --format=just-symbols "$@" | grep -Ev '^(spvflow_[a-z_]+|spvflow\.o:|)$' || true; }
[[ -z $(foreign --dynamic "$libraries/libspvflow.so") ]]
grep -q '^SPVFLOW_QUICK:BOOL=ON' "$build_folder/CMakeCache.txt" || [[ -z $(foreign --extern-only "$libraries/libspvflow.a") ]]
