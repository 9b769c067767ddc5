#!/usr/bin/env bash
# run.sh FUZZER FOLDER TARGET SECONDS: fuzzes one target. Its corpus, and any input that fails, stay in FOLDER.
set -euo pipefail

fuzzer=$1 folder=$2 target=$3 seconds=$4
tests=$(dirname "$0")/..
corpus=$folder/corpus/$target

seed() {
  local fixture name
  mkdir -p "$corpus"
  case $target in
    framing) cp "$tests"/fuzz/seeds/*.lsp "$corpus" ;;
    listing) cp "$tests"/fixtures/listing.out "$corpus" ;;
    *)
      for fixture in "$tests"/fixtures/*.spvasm "$tests"/../examples/*.spvasm; do
        name=$corpus/$(basename "$fixture")
        if [[ $target == binary ]]; then
          # The target puts a header of its own first.
          spirv-as "$fixture" -o - 2>/dev/null | tail -c +21 >"$name" || rm "$name"
        else
          # A fixture's marks and padding would take most of the time and the mutations.
          sed -E '/^; (With|Version|SPIR-V|spvflow)/!{/^;/d}; s/^ +//' "$fixture" >"$name"
        fi
      done
      ;;
  esac
}

[[ -d $corpus ]] || seed
# Recording a stack for each allocation takes much of a run. Running the fuzzer on a failed input shows them.
options=malloc_context_size=0:quarantine_size_mb=16
# Most messages end in an exception, after each of which ASan would sweep its copy of the stack.
[[ $target != framing ]] || options+=:detect_stack_use_after_return=0
ASAN_OPTIONS=$options SPVFLOW_FUZZ_TARGET=$target exec "$fuzzer" "$corpus" \
  -dict="$tests/fuzz/words.dict" -max_len=2048 -timeout="${SPVFLOW_FUZZ_TIMEOUT:-20}" -max_total_time="$seconds" \
  -entropic=0 -use_counters=0 -print_final_stats=1 -artifact_prefix="$folder/$target-"
