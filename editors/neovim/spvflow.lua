-- spvflow for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

local hosts = { "c", "cpp", "markdown" }

-- The server reads the configuration, so that its patterns mean here what they mean to `spvflow check`.
local function is_included(path)
  return vim.fs.root(path, ".spvflow.toml") ~= nil
    and vim.fn.executable("spvflow") == 1
    and vim.system({ "spvflow", "lsp", "--includes=" .. path }):wait().code == 0
end

local function detect(path, buffer)
  if not buffer then
    return nil
  end
  local first_line = vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ""
  if first_line:match("^; SPIR%-V%s*$") then
    return "spvasm"
  end
  -- A file that only holds assembly keeps its own type.
  local by_name = vim.filetype.match({ filename = path })
  if not vim.list_contains({ "spvasm", "amber", "vkscript", unpack(hosts) }, by_name) and is_included(path) then
    return "spvasm"
  end
end

vim.filetype.add({
  extension = { spvasm = "spvasm", amber = "amber", vkscript = "vkscript" },
  -- This priority comes before the extension, which says GLSL in `a.asm.frag`.
  pattern = { [".+"] = { detect, { priority = 1 } } },
})

vim.lsp.config("spvflow", {
  cmd = { "spvflow", "lsp" },
  filetypes = { "spvasm", "amber", "vkscript" },
  root_markers = { ".spvflow.toml", ".git" },
})

-- Beside a host file's own server: in files that .spvflow.toml includes, or with `vim.g.spvflow_in_hosts` in all.
vim.lsp.config("spvflow_guest", {
  cmd = { "spvflow", "lsp" },
  filetypes = hosts,
  init_options = { guest = true },
  root_dir = function(buffer, attach)
    if vim.g.spvflow_in_hosts or is_included(vim.api.nvim_buf_get_name(buffer)) then
      attach(vim.fs.root(buffer, { ".spvflow.toml", ".git" }))
    end
  end,
})
vim.lsp.enable({ "spvflow", "spvflow_guest" })

-- The names that a Markdown fence may have.
vim.treesitter.language.register("spvasm", { "spirv", "spir_v", "spv", "spv_asm", "spirvasm", "spirv_asm" })

-- Neovim has no colour for the first, and would give numbers that of any constant.
vim.api.nvim_set_hl(0, "@lsp.type.label", { link = "Label", default = true })
vim.api.nvim_set_hl(0, "@constant.numeric.spvasm", { link = "@number", default = true })

-- Without the grammar, the server colours all but these. This waits, since loading a syntax clears the old one.
local function colour_strings_and_comments(buffer)
  vim.schedule(function()
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.api.nvim_buf_call(buffer, function()
        vim.cmd([[syntax region String start=/"/ skip=/\\./ end=/"/]])
        vim.cmd([[syntax match Comment /;.*/]])
      end)
    end
  end)
end

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("spvflow", {}),
  pattern = "spvasm",
  callback = function(event)
    vim.bo[event.buf].commentstring = "; %s"
    vim.bo[event.buf].comments = ":;"
    vim.opt_local.iskeyword:append("%")
    vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    if vim.treesitter.language.add("spvasm") then
      vim.treesitter.start(event.buf)
    else
      colour_strings_and_comments(event.buf)
    end
  end,
})
