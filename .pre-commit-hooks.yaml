# pre-commit hides a passing hook's output, so these fail on warnings too.
# `--` is in `args`, not `entry`, where it would turn a user's own arguments into file names.
- id: spvflow
  name: spvflow
  description: Lint SPIR-V assembly.
  entry: spvflow check --fail-on warning
  args: ['--']
  language: python
  files: '\.spvasm$'
  require_serial: true
- id: spvflow-all
  name: spvflow --all
  description: Lint SPIR-V in any file, such as C++ tests, Amber scripts, Markdown and binaries.
  entry: spvflow check --all --fail-on warning
  args: ['--']
  language: python
  require_serial: true
- id: spvflow-fix
  name: spvflow --fix
  description: Apply safe fixes to SPIR-V assembly, and lint what remains.
  entry: spvflow check --fix --fail-on warning
  args: ['--']
  language: python
  files: '\.spvasm$'
  require_serial: true
- id: spvflow-fmt
  name: spvflow fmt
  description: Align SPIR-V assembly as spirv-dis does.
  entry: spvflow fmt
  args: ['--']
  language: python
  files: '\.spvasm$'
  require_serial: true
- id: spvflow-system
  name: spvflow
  description: Lint SPIR-V assembly with the spvflow on PATH.
  entry: spvflow check --fail-on warning
  args: ['--']
  language: system
  files: '\.spvasm$'
  require_serial: true
