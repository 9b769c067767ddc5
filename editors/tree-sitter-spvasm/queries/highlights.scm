; A later pattern wins. The names are Helix's, and Neovim falls back on their first parts.

(comment) @comment
(string) @string
(escape) @constant.character.escape
[(number) (raw_word)] @constant.numeric
(enumerant) @constant
(id) @variable
(opcode) @keyword
["=" "|"] @operator

(function_header result: (id) @function)
(function_header (opcode) . (id) @type)
(label result: (id) @label)

; What has a result names its type first, unless it is a type itself.
(instruction result: (id) (opcode) @_opcode . (id) @type
  (#not-match? @_opcode "^OpType"))
(instruction result: (id) @type (opcode) @_opcode
  (#match? @_opcode "^OpType"))

(instruction (opcode) @_opcode (id) @label
  (#any-of? @_opcode "OpBranch" "OpSelectionMerge" "OpLoopMerge"))
(instruction (opcode) @_opcode . (id) (id) @label
  (#any-of? @_opcode "OpBranchConditional" "OpSwitch"))
