if vim.g.loaded_caretd then
  return
end
vim.g.loaded_caretd = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("caretd: this extension needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

vim.api.nvim_set_hl(0, "CaretdChange", { link = "DiffAdd", default = true })
vim.api.nvim_set_hl(0, "CaretdConflict", { link = "DiffText", default = true })
vim.api.nvim_set_hl(0, "CaretdIncoming", { link = "DiagnosticVirtualTextWarn", default = true })
vim.api.nvim_set_hl(0, "CaretdOther", { link = "DiffDelete", default = true })
vim.api.nvim_set_hl(0, "CaretdSignChange", { link = "Changed", default = true })
vim.api.nvim_set_hl(0, "CaretdSignUndone", { link = "DiagnosticSignWarn", default = true })
vim.api.nvim_set_hl(0, "CaretdSignConflict", { link = "DiagnosticSignError", default = true })

vim.api.nvim_create_user_command("Caretd", function(call)
  require("caretd.commands").run(call.args)
end, {
  nargs = "*",
  desc = "Review, history, turns, formatting, editing commands and status of caretd",
  complete = function(lead, line)
    return require("caretd.commands").complete(lead, line)
  end,
})

require("caretd.events").listen()
