--- The opt-in keys. They exist only while a buffer is attached, so Neovim's own return if the daemon goes.
local api = vim.api
local config = require("caretd.config")
local M = {}

--- In Insert mode. CTRL-N and CTRL-P stay with completion.
local EMACS_KEYS = {
  ["<C-a>"] = "ctrl+a",
  ["<C-e>"] = "ctrl+e",
  ["<C-b>"] = "ctrl+b",
  ["<C-f>"] = "ctrl+f",
  ["<C-d>"] = "ctrl+d",
  ["<C-k>"] = "ctrl+k",
  ["<C-y>"] = "ctrl+y",
  ["<C-t>"] = "ctrl+t",
  ["<M-b>"] = "alt+b",
  ["<M-f>"] = "alt+f",
  ["<M-d>"] = "alt+d",
  ["<M-BS>"] = "alt+backspace",
  ["<M-y>"] = "alt+y",
  ["<M-t>"] = "alt+t",
  ["<M-u>"] = "alt+u",
  ["<M-l>"] = "alt+l",
  ["<M-c>"] = "alt+c",
}
local WORD_KEYS = { ["<M-Left>"] = "moveWordBackward", ["<M-Right>"] = "moveWordForward" }

---@param buf integer
local function map(buf)
  for keys, key in pairs(EMACS_KEYS) do
    -- CTRL-E and CTRL-Y also end a completion.
    vim.keymap.set("i", keys, function()
      return vim.fn.pumvisible() == 1 and keys or "<Cmd>Caretd key " .. key .. "<CR>"
    end, { buffer = buf, expr = true, desc = "caretd: " .. key })
  end
  for keys, command in pairs(WORD_KEYS) do
    for mode, name in pairs({ n = command, i = command, x = command .. "AndModifySelection" }) do
      vim.keymap.set(mode, keys, function()
        require("caretd.commands").command(name, mode == "i" and 1 or vim.v.count1)
      end, { buffer = buf, desc = "caretd: " .. name })
    end
  end
  vim.keymap.set({ "n", "i" }, "<M-a>", "<Cmd>Caretd take<CR>", { buffer = buf, desc = "caretd: take the conflict" })
end

---@param buf integer
local function unmap(buf)
  for _, mode in ipairs({ "n", "i", "x" }) do
    for _, mapping in ipairs(api.nvim_buf_get_keymap(buf, mode)) do
      if vim.startswith(mapping.desc or "", "caretd: ") then
        api.nvim_buf_del_keymap(buf, mode, mapping.lhs)
      end
    end
  end
end

---@param group integer
function M.listen(group)
  api.nvim_create_autocmd("User", {
    group = group,
    pattern = { "CaretdAttach", "CaretdDetach" },
    callback = function(event)
      if event.match == "CaretdDetach" then
        unmap(event.data.buf)
      elseif config.get().keymap then
        map(event.data.buf)
      end
    end,
  })
end

return M
