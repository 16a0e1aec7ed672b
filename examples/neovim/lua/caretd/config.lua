local M = {}

---@class caretd.Config
---@field command? string|string[] the program, to which `connect` is added
---@field keymap? boolean whether attached buffers get the Emacs keys and word movement
---@field profile? "cocoa"|"emacs"|"code" what a word is for `:Caretd command`
---@field signs? boolean whether hunks get signs
---@field highlight_ms? integer how long an outside change is highlighted; 0 for never
---@field max_bytes? integer a larger buffer is left to Neovim

---@type caretd.Config
local defaults =
  { command = "caretd", keymap = false, signs = true, profile = "cocoa", highlight_ms = 700, max_bytes = 16 * 2 ^ 20 }

--- Read at each use, so that `vim.g.caretd` may be set before or after the plugin loads.
---@return caretd.Config
function M.get()
  return vim.tbl_extend("force", defaults, vim.g.caretd or {})
end

---@param ... string the arguments
---@return string[]
function M.command(...)
  local command = vim.iter({ M.get().command, ... }):flatten():totable()
  command[1] = command[1]:gsub("^~/", function()
    return vim.uv.os_homedir() .. "/"
  end)
  return command
end

return M
