#!/usr/bin/env bash
# SARIF output is valid under the real 2.1.0 schema, and has rule help, related locations and fixes.
source "$(dirname "$0")/common.sh"
modules=$source_folder/tests/sarif/node_modules
[[ -x $modules/.bin/ajv ]] || skip "npm ci in tests/sarif"
schema=$(find "$modules/@microsoft" -name 'sarif-2.1.0*.json' | sort | tail -n 1)
cp "$example" "an [odd] name #1.spvasm"
printf 'OpCapability {Shader} caf\xe9\n' >bytes.spvasm
spvflow as "$example" -o plain.spv
sed 's/^.* %void = /%file = OpString "a.comp"\n&/; s/%increment = OpLabel/&\nOpLine %file 3 0/' "$example" | spvflow as -o lines.spv
spvflow check --hints --format sarif . ./*.spv "$source_folder/tests/fixtures" >findings.json || (($? == 1))
mkdir empty
spvflow check --format sarif empty >none.json
spvflow check --format sarif absent.spvasm >unread.json || (($? == 2))
for report in findings.json none.json unread.json; do
  "$modules/.bin/ajv" validate --spec draft2020 --strict false -c "$modules/ajv-formats" -s "$schema" -d "$report"
done
for part in '"help"' '"relatedLocations"' '"insertedContent"' 'an%20%5Bodd%5D%20name%20%231.spvasm' '{{Shader}}' \
  '"byteOffset"' '"analysisTarget"'; do
  grep -qF "$part" findings.json
done
