#!/usr/bin/env bash
# The unit and page tests; then the .vsix is installed in code-server and driven in Chromium.
source "$(dirname "$0")/common.sh"
cd "$source_folder/editors/vscode"
[[ -d ../node_modules ]] || skip "Node.js 20, and npm ci in editors"
export SPVFLOW=$build_folder/spvflow VSIX=$scratch/spvflow.vsix
npm test --prefix "$source_folder/editors/shared"
npm test
npm run package -- "$(node -p 'process.platform + "-" + process.arch')" "$build_folder" "$VSIX"
need chromium
npm run --prefix "$source_folder/editors/shared" test:page
[[ -d ${EDITOR_TOOLS:-}/share/code-server ]] || skip "conda-forge's code-server under EDITOR_TOOLS"
npm run test:browser
