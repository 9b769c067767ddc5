# shellcheck shell=bash
# shellcheck disable=SC2154 # `dev` sources this, and has set `root`, `tools` and `release_level`
# The builds for other platforms, each in build-NAME, and their tests.

# cross_build NAME [CMAKE ARGUMENT...]
cross_build() {
  configure_native
  compile build generate_tables generate_registry
  configure "build-$1" -DCMAKE_BUILD_TYPE=Release -DSPVFLOW_WERROR=ON -DSPVFLOW_TESTS=OFF \
    -DSPVFLOW_TABLE_GENERATOR="$root/build/analysis/generate_tables" "${@:2}"
  compile "build-$1" all
}

gcc_level=$release_level
clang_level=$release_level
# The levels that build soonest.
if [[ -n ${SPVFLOW_QUICK:-} ]]; then
  gcc_level=-DCMAKE_CXX_FLAGS_RELEASE=-Og
  clang_level=-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG
fi

build_windows() {
  need_debian g++-mingw-w64-x86-64-posix
  cross_build windows "$gcc_level" -DSPVFLOW_STATIC=ON -DSPVFLOW_TESTS=ON \
    --toolchain "$root/cmake/toolchains/windows.cmake"
}

build_arm64() {
  need_debian g++-aarch64-linux-gnu
  cross_build arm64 "$gcc_level" -DSPVFLOW_STATIC=ON --toolchain "$root/cmake/toolchains/arm64.cmake"
}

emscripten=$tools/emscripten/lib/emscripten-4.0.9

build_wasm() {
  if ! have micromamba; then
    say "this needs micromamba, to install Emscripten"
    exit 2
  fi
  need_conda emscripten emscripten=4.0.9
  # Its folder also has a Python, a Node and a clang, which nothing else should take. Its Binaryen is too old for
  # it, and a link at -O1 does without that.
  EMSDK_PYTHON=$tools/emscripten/bin/python3 cross_build wasm "$clang_level" \
    -DCMAKE_EXE_LINKER_FLAGS_RELEASE=-O1 --toolchain "$emscripten/cmake/Modules/Platform/Emscripten.cmake"
}

# same_as_native COMMAND...: on the command line, and as a server on pipes.
same_as_native() {
  bash tests/platforms/same_reports.sh "$root/build" "$@"
  SPVFLOW=$root/build/spvflow OTHER_SPVFLOW=$(printf '%s\n' "$@") npm run --prefix editors/vscode test:program
}

test_windows() {
  need_debian wine wine64 tmux
  # With these two off, wine does not offer to fetch its .NET and its browser.
  local -x WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  # Without a server that stays, every run starts all of wine's services anew.
  wineserver --persistent=60 || true
  wine wineboot </dev/null >/dev/null 2>&1
  wine build-windows/tests/spvflow_windows_tests.exe
  bash tests/platforms/windows.sh "$root/build" "$root/build-windows"
  same_as_native wine "$root/build-windows/spvflow.exe"
  wineserver --kill
  local compiler=/usr/lib/gcc/x86_64-w64-mingw32/12-posix/include/c++
  tidy build-windows -extra-arg=--target=x86_64-w64-mingw32 -extra-arg=-nostdinc++ -extra-arg=-isystem$compiler \
    -extra-arg=-isystem$compiler/x86_64-w64-mingw32 '/(platform|spvflow_windows_tests)\.dir/'
}

test_arm64() {
  need_debian qemu-user
  same_as_native qemu-aarch64 "$root/build-arm64/spvflow"
}

test_wasm() {
  need_debian chromium
  need_conda editors code-server nvim
  require_node
  local -x SPVFLOW=$root/build/spvflow SPVFLOW_WASM=$root/build-wasm EDITOR_TOOLS=$tools/editors
  local -x VSIX=$root/build-wasm/universal.vsix
  make_vsix universal "$SPVFLOW_WASM" "$VSIX"
  npm run --prefix editors/vscode test:wasm
  npm run --prefix editors/web test
  local system=$emscripten/cache/sysroot
  # Without threads this one check wakes, and takes even a constexpr for dynamic.
  tidy build-wasm -checks=-bugprone-dynamic-static-initializers \
    -extra-arg=--target=wasm32-unknown-emscripten -extra-arg=--sysroot="$system" \
    -extra-arg=-isystem"$system/include/compat" -extra-arg=-DEMSCRIPTEN '/(platform|spvflow)\.dir/'
}

platforms() {
  (($#)) || set -- windows arm64 wasm
  build
  require_node
  for platform in "$@"; do
    if ! declare -F "test_$platform" >/dev/null; then
      say "$platform is not one of windows, arm64 and wasm"
      exit 2
    fi
    "build_$platform"
    "test_$platform"
  done
}

playground() {
  build_wasm
  require_node
  SPVFLOW_WASM=$root/build-wasm npm run --silent --prefix editors/web serve -- "$@"
}
