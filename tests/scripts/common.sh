# shellcheck shell=bash
# Sourced by each test, whose argument is the build folder. Leaves it in an empty folder, with spvflow on PATH.
set -euo pipefail

source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_folder=$1
export example=$source_folder/examples/dead-after-break.spvasm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$build_folder:$PATH

skip() {
  echo "This test needs $1."
  [[ ${CI:-} == true ]] && exit 1
  exit 77
}

need() {
  for program in "$@"; do command -v "$program" >/dev/null || skip "$program"; done
}

# refused TEXT COMMAND...: the command fails, and says TEXT.
refused() {
  local output
  if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    printf '%s\nshould have failed, saying "%s":\n%s\n' "${*:2}" "$1" "$output"
    exit 1
  fi
}

# build_grammar PARSER QUERIES: builds the tree-sitter grammar in ./grammar, and installs it as that file and folder.
build_grammar() {
  need tree-sitter cc
  export XDG_CACHE_HOME=$scratch/cache
  cp -r "$source_folder/editors/tree-sitter-spvasm" grammar
  mkdir -p "$(dirname "$1")" "$2"
  cp grammar/queries/* "$2"
  (cd grammar && tree-sitter generate --js-runtime native && tree-sitter build --output "$1")
}
