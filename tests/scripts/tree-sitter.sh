#!/usr/bin/env bash
# The grammar's own cases; then the project's valid modules must parse with no error node.
source "$(dirname "$0")/common.sh"
build_grammar "$scratch/spvasm.so" queries
cd grammar
tree-sitter test
tree-sitter parse --quiet "$example" "$source_folder"/tests/fixtures/{valid.*,structurize/*}.spvasm
