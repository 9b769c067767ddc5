# shellcheck shell=bash
# shellcheck disable=SC2154 # `dev` sources this, and has set `root` and `native_options`
# What goes into dist/.

# make_vsix TARGET FOLDER FILE: with the server that is in the folder. The target is VS Code's, or `universal`.
make_vsix() {
  require_node
  npm run --silent --prefix editors/vscode package -- "$@"
}

this_vscode_target() { node -p 'process.platform + "-" + process.arch'; }

vsix() {
  build
  require_node
  make_vsix "$(this_vscode_target)" "$root/build" "$root/dist/spvflow.vsix"
}

# train PROGRAM FOLDER: runs it as users do, on the project's own shaders, which it compiles into the folder.
train() {
  local source stem binary
  rm -rf "$2"
  mkdir -p "$2"
  for source in tests/shaders/*.{comp,frag}; do
    stem=$2/${source##*/}
    glslangValidator --quiet -V --target-env vulkan1.2 "$source" -o "$stem.spv"
    glslangValidator --quiet -V -gVS --target-env vulkan1.2 "$source" -o "$stem.debug.spv"
    spirv-opt -O "$stem.spv" -o "$stem.optimised.spv"
  done
  for binary in "$2"/*.spv; do "$1" dis "$binary" -o "${binary}asm"; done
  "$1" check --all --target-env vulkan1.3 "$2" >/dev/null
  # The lints run far longer than the verdict, and would otherwise be all that counts as hot.
  for _ in {1..10}; do "$1" check --all --target-env vulkan1.3 --errors-only "$2"; done >/dev/null
  "$1" check tests/fixtures >/dev/null || (($? == 1))
}

# Builds twice in build-profiled: to count how often each branch is taken, and then with the code laid out by the counts.
build_profiled() {
  local folder=build-profiled options=("${native_options[@]}" -DSPVFLOW_TESTS=OFF)
  need_glslang
  have glslangValidator || need_debian glslang-tools
  configure $folder "${options[@]}" -DCMAKE_CXX_FLAGS='-fprofile-generate -fprofile-update=atomic'
  compile $folder spvflow
  find $folder -name '*.gcda' -delete
  train $folder/spvflow $folder/shaders
  configure $folder "${options[@]}" -DCMAKE_CXX_FLAGS='-fprofile-use -fprofile-partial-training -Wno-missing-profile'
  compile $folder spvflow libraries
  bash tests/platforms/same_reports.sh "$root/build" "$root/$folder/spvflow"
}

# package_program FOLDER PROGRAM WHEEL_PLATFORM VSCODE_TARGET
package_program() {
  local folder=$root/$1 program=$2 wheel_platform=$3 target=$4
  local made=$folder/packages
  rm -rf "$made"
  cpack --config "$folder/CPackConfig.cmake" -B "$made" >/dev/null
  find "$made" -maxdepth 1 -type f -exec cp {} dist \;
  cmake --install "$folder" --prefix "$made" --strip >/dev/null
  cp "$folder/THIRD-PARTY-NOTICES.txt" "$made/bin"
  cp "$folder/THIRD-PARTY-NOTICES.txt" "dist/THIRD-PARTY-NOTICES-$target.txt"
  python3 -B packaging/wheels.py "$made/bin/$program" "$wheel_platform" dist
  make_vsix "$target" "$made/bin" "$root/dist/spvflow-$target.vsix"
}

package_wasm() {
  require_node
  make_vsix universal "$root/build-wasm" "$root/dist/spvflow-universal.vsix"
  rm -rf dist/playground
  SPVFLOW_WASM=$root/build-wasm npm run --silent --prefix editors/web build -- "$root/dist/playground"
  cp build-wasm/THIRD-PARTY-NOTICES.txt dist/THIRD-PARTY-NOTICES-wasm.txt
  (cd dist && cmake -E tar cf spvflow-playground.zip --format=zip playground)
}

package() {
  if [[ $* != "" && $* != --all ]]; then
    say "package takes --all, or nothing"
    exit 2
  fi
  build
  need_debian file python3
  require_node
  mkdir -p dist
  local target
  target=$(this_vscode_target)
  build_profiled
  package_program build-profiled spvflow "linux-$(uname -m)" "$target"
  cp "dist/spvflow-$target.vsix" dist/spvflow.vsix
  if (($#)); then
    build_windows
    package_program build-windows spvflow.exe win-amd64 win32-x64
    if [[ $target != linux-arm64 ]]; then
      build_arm64
      package_program build-arm64 spvflow linux-aarch64 linux-arm64
    fi
    build_wasm
    package_wasm
  fi
  (cd dist && sha256sum spvflow* THIRD-PARTY-* >SHA256SUMS)
  ls dist
}
