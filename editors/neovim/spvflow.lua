-- spvflow for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { spvasm = "spvasm" } })

vim.lsp.config("spvflow", {
  cmd = { "spvflow", "lsp" },
  filetypes = { "spvasm" },
  root_markers = { ".spvflow.toml", ".git" },
})
vim.lsp.enable("spvflow")

-- Neovim has no colour for this token type.
vim.api.nvim_set_hl(0, "@lsp.type.label.spvasm", { link = "Label", default = true })

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("spvflow", {}),
  pattern = "spvasm",
  callback = function(event)
    vim.bo[event.buf].commentstring = "; %s"
    vim.bo[event.buf].comments = ":;"
    vim.opt_local.iskeyword:append("%")
    vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    -- The server colours all but comments. This waits, since loading a syntax clears the old one.
    vim.schedule(function()
      if vim.api.nvim_buf_is_loaded(event.buf) then
        vim.api.nvim_buf_call(event.buf, function()
          vim.cmd([[syntax region String start=/"/ skip=/\\./ end=/"/]])
          vim.cmd([[syntax match Comment /;.*/]])
        end)
      end
    end)
  end,
})
