#!/usr/bin/env bash
# Each way of installing gives a program that runs by itself.
source "$(dirname "$0")/common.sh"
need cpack dpkg-deb file python3
cmake --install "$build_folder" --prefix installed >/dev/null
cpack --config "$build_folder/CPackConfig.cmake" -B made
dpkg-deb --extract made/*.deb deb
mkdir archive
tar -xf made/*.tar.gz -C archive --strip-components 1
python3 -B "$source_folder/packaging/wheels.py" "$build_folder/spvflow" "linux-$(uname -m)" made
python3 -m venv python
python/bin/pip install --quiet --no-index --find-links made spvflow
refused dead-after-break env -i python/bin/spvflow check --fail-on warning "$example"
for prefix in installed deb/usr archive python; do
  (
    PATH=$scratch/$prefix/libexec/spvflow:$PATH
    spirv-val --version | grep -q spvflow
    spirv-as "$example" -o - | spirv-val
    spirv-as "$example" -o - | spirv-dis | grep -q OpLoopMerge
  )
  [[ ! -e $prefix/bin/spirv-val ]]
done
for prefix in installed deb/usr archive; do
  grep -q CLI11 "$prefix/share/doc/spvflow/THIRD-PARTY-NOTICES.txt"
  mv "$prefix/bin/spvflow" alone
  refused dead-after-break env -i ./alone check --fail-on warning "$prefix/share/doc/spvflow/examples"
done
