-- A buftype=prompt buffer: the input after the prefix is the prompt, and the lines above are the conversation.
local documents = require("predict-lsp.document")

local api = vim.api

local M = {}

---@param buf integer
---@return integer? row nil until Neovim has drawn the prefix
local function input_row(buf)
  local row = math.max(api.nvim_buf_get_mark(buf, ":")[1] - 1, 0)
  return vim.startswith(documents.line(buf, row), vim.fn.prompt_getprompt(buf)) and row or nil
end

---@param lines string[]
---@param sent table<string, string> prompts, by their first line as it stands in the buffer
---@return predict-lsp.Turn[]
local function turns_of(lines, sent)
  local turns, reply = {}, {}
  local function end_reply()
    local content = vim.trim(table.concat(reply, "\n"))
    if content ~= "" then
      table.insert(turns, { role = "assistant", content = content })
    end
    reply = {}
  end
  local index = 1
  while lines[index] do
    local prompt = sent[lines[index]]
    if prompt then
      end_reply()
      if prompt:find("%S") then
        table.insert(turns, { role = "user", content = prompt })
      end
      index = index + #vim.split(prompt, "\n")
    else
      table.insert(reply, lines[index])
      index = index + 1
    end
  end
  end_reply()
  return turns
end

---@param buf integer
---@return predict-lsp.Source
function M.new(buf)
  -- Once attached, only what was entered is a prompt: a reply's line may start with the prefix too.
  local sent = {} ---@type table<string, string>
  local prefix = vim.fn.prompt_getprompt(buf)
  for _, line in ipairs(api.nvim_buf_get_lines(buf, 0, input_row(buf) or -1, true)) do
    if prefix ~= "" and vim.startswith(line, prefix) then
      sent[line] = line:sub(#prefix + 1)
    end
  end
  local turns, turns_end ---@type predict-lsp.Turn[]?, integer?

  return {
    kind = "prompt buffer",
    input = function()
      local row = input_row(buf)
      return row and vim.fn.prompt_getinput(buf) or "", row, #vim.fn.prompt_getprompt(buf)
    end,
    changed = function(first)
      local row = input_row(buf)
      if not row or first < row then
        turns = nil
      elseif vim.endswith(vim.fn.prompt_getinput(buf), "\n") then
        -- Enter adds an empty line just before it calls the buffer's callback.
        sent[documents.line(buf, row)] = vim.fn.prompt_getinput(buf):sub(1, -2)
      end
    end,
    conversation = function()
      local row = input_row(buf) or -1
      if not turns or row ~= turns_end then
        turns, turns_end = turns_of(api.nvim_buf_get_lines(buf, 0, row, true), sent), row
      end
      return { turns = turns, busy = #turns > 0 and turns[#turns].role == "user" }
    end,
  }
end

return M
