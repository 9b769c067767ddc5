#!/usr/bin/env bash
# same_reports.sh BUILD COMMAND...: another platform's program says what the native one does, byte for byte.
source "$(dirname "$0")/../scripts/common.sh"
other=("${@:2}")
need spirv-as
cp -r "$source_folder/tests/fixtures" fixtures

# same INPUT ARGUMENT...
same() {
  local native_status=0 other_status=0
  spvflow "${@:2}" <"$1" >native.out 2>native.err || native_status=$?
  "${other[@]}" "${@:2}" < <(cat "$1") >other.out 2>other.err || other_status=$?
  if ! [[ -s native.out || -s native.err ]] || ! diff native.out other.out || ! diff native.err other.err ||
    ((native_status != other_status)); then
    echo "spvflow ${*:2} differs, or says nothing; the statuses are $native_status and $other_status"
    exit 1
  fi
}

for environment in spv1.3 vulkan1.2; do
  for format in text json sarif; do
    same /dev/null check --all --hints --target-env $environment --format $format fixtures
  done
  same /dev/null check --diff --unsafe-fixes --target-env $environment fixtures
done
same /dev/null structurize --diff fixtures
same /dev/null fmt --check fixtures
same /dev/null explain --markdown
same /dev/null --help
same "$example" cfg --format json -

# 13, 10 and 26 are the bytes that a text stream would change, or end at.
sed '/OpTypeVoid/a %word = OpTypeInt 32 0\n%bytes = OpConstant %word 0x1A0A0D0A' fixtures/unused-function.spvasm >bytes.spvasm
spirv-as bytes.spvasm -o bytes.spv
same bytes.spv dis -
same bytes.spv check --hints -

# Large enough for several threads to share it.
for _ in {1..600}; do echo "; SPIR-V" && cat "$example"; done >large.spvasm
same large.spvasm check --format concise -

cp -r fixtures native
cp -r fixtures other
spvflow check --fix --unsafe-fixes native >/dev/null 2>&1 || true
"${other[@]}" check --fix --unsafe-fixes other >/dev/null 2>&1 || true
refused differ diff -rq native fixtures
diff -r native other
