#!/usr/bin/env bash
# Configuring passes over old SPIRV-Headers, fetches the pinned tag, and refuses that too if it is old.
source "$(dirname "$0")/common.sh"
need git cmake
current=$(sed -n 's/^spirv_headers_folder:[A-Z]*=//p' "$build_folder/CMakeCache.txt")
tag=vulkan-sdk-$(sed -n 's/^set(spirv_headers_release \(.*\))$/\1/p' "$source_folder/cmake/SpirvHeaders.cmake").0

# publish FOLDER: makes it a repository with the pinned tag.
publish() {
  git -C "$1" init --quiet
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.com commit --quiet --message headers
  git -C "$1" tag "$tag"
}

for age in new old; do
  mkdir -p "$age/include"
  cp -r "$current/spirv" "$age/include"
done
sed -i '/OpAbortKHR/d' old/include/spirv/unified1/spirv.hpp11
cat >old/SPIRV-HeadersConfig.cmake <<'END'
add_library(SPIRV-Headers::SPIRV-Headers INTERFACE IMPORTED)
set_target_properties(SPIRV-Headers::SPIRV-Headers PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include")
END
publish new
publish old

# configure FOLDER REPOSITORY: with the old headers as the installed ones.
configure() {
  cmake -S "$source_folder" -B "$1" -DSPVFLOW_TESTS=OFF -DSPIRV-Headers_DIR="$scratch/old" \
    -DSPVFLOW_HEADERS_REPOSITORY="file://$scratch/$2"
}

configure fetched new >log
grep -q 'are not used' log
grep -q OpAbortKHR "$(sed -n 's/^spirv_headers_folder:[A-Z]*=//p' fetched/CMakeCache.txt)/spirv/unified1/spirv.hpp11"
refused 'spvflow needs SPIRV-Headers' configure stale old
