#!/usr/bin/env bash
# A plain git hook: lints what is staged, not what is on disk. Copy it to .git/hooks/pre-commit.
status=0
while IFS= read -r -d '' file; do
  git show ":0:$file" | spvflow check --fail-on warning --stdin-filename="$file" - || status=1
done < <(git diff --cached --name-only --diff-filter=ACMR -z -- '*.spvasm')
exit $status
