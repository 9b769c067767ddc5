#!/usr/bin/env bash
# The real Helix on a terminal, set up as docs/editors.md says.
source "$(dirname "$0")/common.sh"
need hx tmux
export XDG_CONFIG_HOME=$scratch
build_grammar "$scratch/helix/runtime/grammars/spvasm.so" helix/runtime/queries/spvasm
cp "$source_folder/editors/helix/languages.toml" helix
cat >>helix/languages.toml <<'END'
[[language]]
name = "markdown"
language-servers = ["spvflow-guest"]
END
mkdir helix/themes
cat >helix/themes/test.toml <<'END'
"ui.selection" = { modifiers = ["reversed"] }
keyword = "#000001"
label = "#000002"
type = "#000003"
comment = "#000004"
END
echo 'theme = "test"' >helix/config.toml
cp "$example" a.spvasm
cat >a.md <<'END'
A fence:
```spirv
OpCapability Shader
OpMemoryModel Logical GLSL450
OpNoSuchThing
%fenced = OpLabel
```
END
cat >a.amber <<'EOF'
#!amber
SHADER compute a SPIRV-ASM
OpCapability Shader
OpMemoryModel Logical GLSL450
OpNoSuchThing
END
EOF

terminal() { tmux -S "$scratch/socket" -f /dev/null "$@"; }
trap 'terminal kill-server || true; rm -rf "$scratch"' EXIT
terminal new-session -d -x 160 -y 50 'COLORTERM=truecolor hx a.spvasm'

# The time only bounds a failing test.
shows() {
  until terminal capture-pane -p -e | grep -E -- "$1" >/dev/null; do
    if ((SECONDS > 60)); then
      terminal capture-pane -p -e
      echo "Helix does not show $1"
      exit 1
    fi
    sleep 0.1
  done
}
coloured() { shows "38;2;0;0;$1m$2"; }

coloured 1 OpBranchConditional
coloured 2 %body
coloured 3 %int
coloured 4 '; Version'
shows '● 1'
terminal send-keys Space d
shows dead-after-break
terminal send-keys C-c

# With a longer label on offer, Enter still ends the line.
terminal send-keys '/%body = OpLabel' Enter 'oOpBranch %bo'
shows '%body.*reference'
terminal send-keys Enter '; below'
coloured 4 '; below'
shows '%bo[^a-z]'
terminal send-keys Escape
shows NOR

terminal send-keys ':open a.md' Enter
coloured 2 %fenced
shows 'a\.md.*●'
terminal send-keys ':open a.amber' Enter
shows 'a\.amber.*●'
