#!/usr/bin/env bash
# The real pre-commit installs the hooks from a git URL; then the plain git hook.
source "$(dirname "$0")/common.sh"
need git pre-commit cmake
export PRE_COMMIT_HOME=$scratch/cache GIT_CONFIG_GLOBAL=$scratch/gitconfig
git config --global user.name test
git config --global user.email test@example.invalid
git config --global init.defaultBranch main

# The working tree, so that changes not yet committed are tested.
mkdir spvflow
(cd "$source_folder" && tar -c CMakeLists.txt pyproject.toml .pre-commit-hooks.yaml cmake packaging analysis rules protocol server) | tar -x -C spvflow
git -C spvflow init -q
git -C spvflow add .
git -C spvflow commit -qm hooks

refused "apt-get install libasio-dev" cmake -S spvflow -B incomplete -DSPVFLOW_TESTS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_asio=ON \
  "-D$(grep '^SPIRV-Headers_DIR' "$build_folder/CMakeCache.txt")"

use_hook() {
  printf 'repos:\n- repo: file://%s\n  rev: %s\n  hooks:\n  - id: %s\n' "$scratch/spvflow" "$(git -C "$scratch/spvflow" rev-parse HEAD)" "$1" >.pre-commit-config.yaml
  cp "$example" shader.spvasm
  git add .
}

git init -q shaders
cd shaders
pre-commit install

# These build spvflow once more, which takes minutes, so only `./dev hooks` tries them.
if [[ -n ${SPVFLOW_BUILD_HOOKS:-} ]]; then
  CMAKE_PREFIX_PATH=$(sed -n 's/^SPIRV-Headers_DIR:[A-Z]*=//p' "$build_folder/CMakeCache.txt")
  CMAKE_PREFIX_PATH+=:$(dirname "$(sed -n 's/^vulkan_registry:[A-Z]*=//p' "$build_folder/CMakeCache.txt")")
  export CMAKE_PREFIX_PATH CMAKE_BUILD_TYPE=None # unoptimised, which builds in half the time
  use_hook spvflow
  PATH=${PATH#*:} refused dead-after-break git commit -m blocked
  use_hook spvflow-all
  { echo '```spirv' && cat "$example" && echo '```'; } >page.md
  git add .
  refused "page.md:33:3: warning" git commit -m "assembly in a page"
  git rm -qf page.md
  use_hook spvflow-fix
  refused "files were modified" git commit -m fixed
  git commit -qam fixed
  use_hook spvflow-fmt
  sed -i 's/^ *//' shader.spvasm
  refused "files were modified" git commit -am aligned
  cmp shader.spvasm "$example"
fi
# With a wheel, nothing is compiled.
mkdir "$scratch/wheels"
use_hook spvflow
echo "    additional_dependencies: ['--config-settings=wheels=$scratch/wheels']" >>.pre-commit-config.yaml
git add .
refused "there is no $scratch/wheels/spvflow-" git commit -m "no wheel yet"
python3 -B "$source_folder/packaging/wheels.py" "$build_folder/spvflow" "linux-$(uname -m)" "$scratch/wheels"
CXX=absent PATH=${PATH#*:} refused dead-after-break git commit -m blocked

use_hook spvflow-system
refused dead-after-break git commit -m blocked
cp "$example" ./--hints.spvasm
git add .
refused "--hints.spvasm:32:3: warning" git commit -m "a name like an option"
git rm -qf -- --hints.spvasm
echo "    args: [--format, github]" >>.pre-commit-config.yaml
git add .
refused "::warning file=shader.spvasm" git commit -m "the user's own arguments"

pre-commit uninstall
cp "$source_folder/packaging/git-pre-commit.sh" .git/hooks/pre-commit
spvflow check --fix shader.spvasm
refused "shader.spvasm:32:3: warning" git commit -m "the staged text is still bad"
git commit -qam good
ln -s "OpCapability Nothing" link.spvasm
git add link.spvasm
git commit -qm "a symlink is not assembly"
rm link.spvasm
cp "$example" link.spvasm
refused "link.spvasm:32:3: warning" git commit -am "a file in its place is"
