#!/usr/bin/env bash
# A plain git hook: lints what is staged, not what is on disk. Copy it to .git/hooks/pre-commit.
patterns=('*.spvasm') # add those that your .spvflow.toml includes
status=0
while read -r -d '' _ mode _ && IFS= read -r -d '' file; do
  [[ $mode == 100* ]] || continue # what is staged for a symlink is its target's name
  report=$(git show ":0:$file" | spvflow check --fail-on warning --stdin-filename="$file" - 2>&1) && continue
  printf '%s\n' "$report" >&2
  status=1
done < <(git diff --cached --raw --no-renames --diff-filter=AMT -z -- "${patterns[@]}")
exit $status
