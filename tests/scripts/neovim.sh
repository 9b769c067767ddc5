#!/usr/bin/env bash
source "$(dirname "$0")/common.sh"
nvim=${EDITOR_TOOLS:-}/bin/nvim
[[ -n ${EDITOR_TOOLS:-} && -x $nvim ]] || skip "conda-forge's nvim under EDITOR_TOOLS"
build_grammar "$scratch/runtime/parser/spvasm.so" runtime/queries/spvasm
XDG_STATE_HOME=$scratch "$nvim" --clean --headless -l "$source_folder/editors/neovim/test.lua" "$scratch/runtime"
