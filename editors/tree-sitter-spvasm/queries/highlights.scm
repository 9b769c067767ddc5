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
(instruction result: (id) (opcode) @keyword . (id) @type
  (#not-match? @keyword "^OpType"))
(instruction result: (id) @type (opcode) @keyword
  (#match? @keyword "^OpType"))

(instruction (opcode) @keyword . (id)+ @label
  (#any-of? @keyword "OpBranch" "OpSelectionMerge" "OpLoopMerge"))
(instruction (opcode) @keyword . (id) . [(id) @label (number)]+
  (#any-of? @keyword "OpBranchConditional" "OpSwitch"))
