-- avante's input: the buffer is the prompt, and the conversation is the text of the sidebar's other buffer.
local documents = require("predict-lsp.document")

local api = vim.api

local M = {}

local busy_states = { "generating", "tool calling", "searching", "thinking", "compacting" }

---@param input integer
---@return integer? buf, table? sidebar avante's own object
local function transcript_of(input)
  local shown_in = vim.fn.win_findbuf(input)[1]
  if not shown_in then
    return nil
  end
  local tab = api.nvim_win_get_tabpage(shown_in)
  for _, win in ipairs(api.nvim_tabpage_list_wins(tab)) do
    local buf = api.nvim_win_get_buf(win)
    if vim.bo[buf].filetype == "Avante" then
      return buf, vim.tbl_get(package.loaded, "avante", "sidebars", tab)
    end
  end
end

---@param input integer
---@return predict-lsp.Source
function M.new(input)
  local text, read_at = "", ""
  local watched = {} ---@type table<integer, boolean>

  ---@param transcript integer
  local function watch(transcript)
    watched[transcript] = watched[transcript]
      or api.nvim_buf_attach(transcript, false, {
        on_lines = function()
          if not documents.attached[input] then
            return true
          end
          documents.on_change(input)
        end,
      })
  end

  return {
    kind = "avante",
    conversation = function()
      local transcript, sidebar = transcript_of(input)
      sidebar = sidebar or {}
      local busy = vim.list_contains(busy_states, sidebar.current_state)
      if transcript then
        watch(transcript)
        local version = transcript .. ":" .. api.nvim_buf_get_changedtick(transcript)
        -- A streaming reply is read once, when it ends.
        if version ~= read_at and not busy then
          text, read_at = documents.text(transcript), version
        end
      end
      local history = vim.tbl_get(sidebar, "chat_history", "filename")
      return {
        id = history and ("avante:%s:%s"):format(vim.fn.getcwd(), history),
        host = "avante",
        transcript = text:find("%S") and text or nil,
        turns = not text:find("%S") and {} or nil,
        busy = busy,
      }
    end,
  }
end

return M
