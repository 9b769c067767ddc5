#!/usr/bin/env bash
# A plain git hook: lints what is staged, not what is on disk. Copy it to .git/hooks/pre-commit.
patterns=('*.spvasm') # add those that your .spvflow.toml includes
status=0
while IFS= read -r -d '' file; do
  report=$(git show ":0:$file" | spvflow check --fail-on warning --stdin-filename="$file" - 2>&1) && continue
  printf '%s\n' "$report" >&2
  status=1
done < <(git diff --cached --name-only --diff-filter=ACMR -z -- "${patterns[@]}")
exit $status
