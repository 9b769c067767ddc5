#!/usr/bin/env bash
# windows.sh BUILD WINDOWS_BUILD: what a Windows user does differently, under wine.
source "$(dirname "$0")/../scripts/common.sh"
need wine tmux x86_64-w64-mingw32-objdump
program=$2/spvflow.exe
check() { wine "$program" check --fail-on warning "$@"; }
here=Z:${scratch//\//\\}

# It needs no library but the system's.
[[ $(x86_64-w64-mingw32-objdump -p "$program" | sed -n 's/.*DLL Name: //p' | grep -civE '^(kernel32|user32|msvcrt|ws2_32|mswsock)\.dll$') == 0 ]]

mkdir -p "シェーダー/é x" generated/old
cp "$example" "シェーダー/é x/ünï.spvasm"
refused "シェーダー/é x/ünï.spvasm:32:3" check 'シェーダー\é x\ünï.spvasm'
refused "シェーダー/é x/ünï.spvasm:32:3" check .
refused "シェーダー/é x/ünï.spvasm:32:3" check 'シェーダー\é x\*.spvasm'
refused "file=シェーダー/é x/ünï.spvasm," check --format github シェーダー
refused "\"file:///Z:$scratch/%E3%82%B7" check --format sarif "$here"
refused "Checked 1 file" check "$here\\シェーダー" "z${here#Z}\\シェーダー\\É X\\ÜNÏ.spvasm"
refused "--- a/シェーダー/é x/ünï.spvasm" check --diff シェーダー
wine "$program" cfg "シェーダー/é x/ünï.spvasm" >/dev/null
echo '{"instructions": [{"opname": "OpTomorrow", "opcode": 60000}]}' >文法.json
printf 'grammar = ["文法.json"]\ninclude = ["ü*"]\nexclude = ["É X"]\n' >.spvflow.toml
check --grammar 文法.json
sed -i /exclude/d .spvflow.toml
wine "$program" lsp --includes "シェーダー/é x/ünï.spvasm"
rm .spvflow.toml 文法.json
check --fix シェーダー
[[ $(ls -A "シェーダー/é x") == ünï.spvasm ]]
check シェーダー

cp "$example" generated/old/A.SPVASM
refused "generated/old/A.SPVASM:32:3" check
refused "--- a/generated/old/A.SPVASM" check --diff "z${here#Z}\\generated\\old\\A.SPVASM"
for pattern in 'generated\old\*' 'GENERATED/**/[a-c].spvasm'; do
  echo "exclude = ['$pattern']" >.spvflow.toml
  check
done
rm .spvflow.toml

sed 's/$/\r/' "$example" >crlf.spvasm
check --fix crlf.spvasm
[[ $(grep -cv $'\r$' crlf.spvasm) == 0 ]]

# There is no SPIRV-Tools for Windows to be had from Debian, so the test program stands in for both tools.
mkdir "its tööls"
for tool in as val; do cp "$2/tests/spvflow_windows_tests.exe" "its tööls/spirv-$tool.exe"; done
refused "error[spirv-val]: The words came whole" check "--spirv-val=its tööls" crlf.spvasm
WINEPATH="$here\\its tööls" refused "The words came whole" check --spirv-val crlf.spvasm

# A console gets colour, and letters outside ASCII.
cp "$example" ünï.spvasm
console() { tmux -u -S "$scratch/tmux" "$@"; }
console new-session -d -x 160 -y 50 "wine '$program' check ünï.spvasm; tmux -S '$scratch/tmux' wait-for -S shown; read -r _"
console wait-for shown
screen=$(console capture-pane -p -e)
console kill-server
[[ $screen == *ünï.spvasm:32:3* && $screen =~ $'\e'\[[0-9\;]*(33|93)m ]]

# The installed package: a C program with either library, and the stand-ins for Khronos' tools.
cmake --install "$2" --prefix installed >/dev/null
[[ $(x86_64-w64-mingw32-objdump -p installed/bin/libspvflow.dll | sed -n '/Ordinal\/Name Pointer/,/^$/p' | grep -c '[0-9]\] ') == $(grep -c '^SPVFLOW_API' installed/include/spvflow.h) ]]
export PKG_CONFIG_LIBDIR=$scratch/installed/lib/pkgconfig
read -ra flags < <(pkg-config --cflags --libs spvflow)
x86_64-w64-mingw32-gcc-posix "$source_folder/examples/check.c" "${flags[@]}" -o installed/bin/shared.exe
read -ra flags < <(pkg-config --cflags --libs --static spvflow)
x86_64-w64-mingw32-gcc-posix -static "$source_folder/examples/check.c" "${flags[@]}" -o static.exe
wine installed/libexec/spvflow/spirv-as.exe "$example" -o valid.spv
wine installed/libexec/spvflow/spirv-val.exe valid.spv
for user in installed/bin/shared.exe static.exe; do
  [[ $(wine "$user" valid.spv) == valid.spv:*dead-after-break* ]]
done
