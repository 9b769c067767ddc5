-- Run with spvflow on PATH: nvim --clean --headless -l editors/neovim/test.lua [RUNTIME]
-- RUNTIME is a folder with the tree-sitter grammar, laid out as Neovim wants it.

dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), "spvflow.lua"))

local patience = 30000

local function await(what, condition)
  assert(vim.wait(patience, condition, 10), "gave up waiting for " .. what)
  print("ok: " .. what .. "\n")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function put_cursor_on(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern .. " is not in the buffer")
end

local path = vim.fn.tempname() .. ".spvasm"
vim.fn.writefile({
  "OpCapability Shader",
  "OpMemoryModel Logical GLSL450",
  'OpEntryPoint GLCompute %main "größe" %id ; wider in bytes than in characters',
  "OpExecutionMode %main LocalSize 1 1 1",
  "%void = OpTypeVoid",
  "%bool = OpTypeBool",
  "%pointer = OpTypePointer Private %bool",
  "%id = OpVariable %pointer Private",
  "%func_type = OpTypeFunction %void",
  "%flag = OpSpecConstantTrue %bool",
  "%main = OpFunction %void None %func_type",
  "%entry = OpLabel",
  "OpBranchConditional %flag %then %join",
  "%then = OpLabel",
  "OpBranch %join",
  "%join = OpLabel",
  "OpReturn",
  "OpFunctionEnd",
}, path)
vim.cmd.edit(path)
assert(vim.bo.filetype == "spvasm", "the file type is not set")
assert(vim.bo.commentstring == "; %s", "the comment string is not set")

await("the missing merge to be reported", function()
  return #errors() == 1 and errors()[1].code == "missing-selection-merge"
end)

await("comments to be coloured", function()
  put_cursor_on("wider")
  return vim.fn.synIDattr(vim.fn.synID(3, vim.fn.col("."), 1), "name") == "Comment"
end)

vim.fn.cursor(errors()[1].lnum + 1, errors()[1].col + 1)
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find("%join", 1, true) ~= nil
  end,
})
await("a quick fix to repair it", function()
  return #errors() == 0 and vim.fn.search("OpSelectionMerge %join", "nw") > 0
end)

await("an inlay hint on the merge block", function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return vim.inspect(hint.inlay_hint.label):find("%entry", 1, true) ~= nil
  end)
end)

put_cursor_on("%id =")
vim.lsp.buf.rename("%seen")
await("a rename after non-ASCII text", function()
  return vim.fn.getline(3):find('"größe" %seen ;', 1, true) ~= nil
end)

put_cursor_on("%then =")
vim.lsp.buf.hover()
await("a hover that names the dominator", function()
  local window = vim.b.lsp_floating_preview
  local lines = window and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true) or {}
  return table.concat(lines, "\n"):find("Immediate dominator[^\n]*%%entry") ~= nil
end)

local folder = vim.fn.tempname()
vim.fn.mkdir(folder)
local function edit(name, lines)
  vim.fn.writefile(lines, vim.fs.joinpath(folder, name))
  vim.cmd("edit! " .. vim.fs.joinpath(folder, name))
end

if arg[1] then
  vim.opt.runtimepath:append(arg[1])
  local function is_label_at(line)
    vim.treesitter.get_parser():parse(true)
    return vim.iter(vim.treesitter.get_captures_at_pos(0, line - 1, 1)):any(function(found)
      return found.capture == "label"
    end)
  end
  edit("b.spvasm", { "%f = OpFunction %void None %fn", "%a = OpLabel", "OpReturn", "OpFunctionEnd" })
  assert(is_label_at(2), "the grammar gives no colour")
  vim.wo.foldexpr = "v:lua.vim.treesitter.foldexpr()"
  vim.wo.foldmethod = "expr"
  await("a block to fold within its function", function()
    return vim.fn.foldlevel(3) == 2 and vim.fn.foldlevel(4) == 1
  end)
  edit("b.md", { "```spirv", "%a = OpLabel", "```" })
  vim.treesitter.start()
  assert(is_label_at(2), "a fence in Markdown has no colour")
end

local faulty = { "OpCapability Shader", "OpMemoryModel Logical GLSL450", "OpNoSuchThing" }
local function around(before, after)
  return vim.iter({ before, faulty, after }):flatten():totable()
end

edit(".spvflow.toml", { 'include = ["*.asm.frag", "spec.md"]', 'exclude = ["theirs.*"]' })
for _, file in ipairs({
  { "dump.txt", "spvasm", around({ "; SPIR-V" }, {}) },
  { "a.asm.frag", "spvasm", faulty },
  { "a.amber", "amber", around({ "#!amber", "SHADER compute a SPIRV-ASM" }, { "END" }) },
  { "spec.md", "markdown", around({ "```spirv" }, { "```" }) },
}) do
  local name, filetype, lines = unpack(file)
  edit(name, lines)
  assert(vim.bo.filetype == filetype, name .. " has the type " .. vim.bo.filetype)
  await("an error in " .. name, function()
    return vim.iter(errors()):any(function(found)
      return found.code == "unknown-opcode"
    end)
  end)
end
for _, name in ipairs({ "a.frag", "theirs.asm.frag" }) do
  edit(name, faulty)
  assert(vim.bo.filetype == "glsl", name .. " has the type " .. vim.bo.filetype)
end
