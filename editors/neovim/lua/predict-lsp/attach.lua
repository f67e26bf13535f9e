-- Which buffers are offered to the server. It is the server that says whether one is a chat.
local config = require("predict-lsp.config")
local documents = require("predict-lsp.document")

local api = vim.api

local M = {}

local hosts = { codecompanion = "codecompanion", ["copilot-chat"] = "copilot-chat", aichat = "vim-ai" }

-- Pickers, input boxes and debuggers use prompt buffers too.
local not_chats = { "prompt$", "picker", "input$", "repl$", "^dap", "debug" }

---What attach() was told about a buffer, or false after detach(). Either overrides the rules here.
---@type table<integer, predict-lsp.Conversation|false>
local by_hand = {}

---@param buf integer
---@return boolean
local function is_named_in_options(buf)
  local path = api.nvim_buf_get_name(buf)
  local globs = vim.list_extend(vim.tbl_keys(config.options.settings.transcripts or {}), config.options.files)
  return path ~= ""
    and vim.iter(globs):any(function(glob)
      local pattern = vim.regex([[\C]] .. vim.fn.glob2regpat(vim.fs.normalize(glob)))
      return (pattern:match_str(vim.fs.normalize(path)) or pattern:match_str(vim.fs.basename(path))) ~= nil
    end)
end

---@param buf integer
---@return boolean
local function is_picker_or_debugger(buf)
  local filetype = vim.bo[buf].filetype:lower()
  local win = vim.fn.win_findbuf(buf)[1]
  if win and vim.fn.win_gettype(win) == "popup" and api.nvim_win_get_height(win) == 1 then
    return true
  end
  return vim.iter(not_chats):any(function(pattern)
    return filetype:find(pattern) ~= nil
  end)
end

---@param buf integer
---@return string? kind
local function kind_of(buf)
  local options = vim.bo[buf]
  local wanted = config.options.filetypes[options.filetype]
  if wanted == false then
    return nil
  elseif options.filetype == "AvanteInput" then
    return "avante"
  elseif hosts[options.filetype] then
    return options.filetype
  elseif options.buftype == "prompt" and vim.fn.prompt_getprompt(buf) ~= "" then
    return (wanted or not is_picker_or_debugger(buf)) and "prompt buffer" or nil
  end
  local markdown = options.filetype:find("%f[%w]markdown%f[%W]") or api.nvim_buf_get_name(buf):find("%.md$")
  local agent_prompt = vim.fs.normalize(api.nvim_buf_get_name(buf)):find("%-edit%-[^/]+/buffer%.txt$")
  local may_chat = wanted or markdown or agent_prompt or is_named_in_options(buf)
  -- Hover text and previews are Markdown that cannot be edited. A chat is locked only for a while.
  if may_chat and (options.modifiable or documents.attached[buf]) then
    return "text"
  end
end

---@param buf integer
---@param kind string
---@return predict-lsp.Source
local function source_for(buf, kind)
  if kind == "avante" then
    return require("predict-lsp.source.avante").new(buf)
  elseif kind == "prompt buffer" then
    return require("predict-lsp.source.prompt").new(buf)
  end
  return {
    kind = kind,
    conversation = function()
      return by_hand[buf] or { host = hosts[kind] }
    end,
  }
end

---Attaches or detaches a buffer as the rules now say.
---@param buf integer
function M.consider(buf)
  if by_hand[buf] ~= nil or not api.nvim_buf_is_loaded(buf) then
    return
  end
  local kind, document = kind_of(buf), documents.attached[buf]
  if not kind then
    documents.detach(buf)
  elseif not document or document.source.kind ~= kind then
    documents.attach(buf, source_for(buf, kind))
  end
end

---@param buf integer
---@param conversation predict-lsp.Conversation
function M.by_hand(buf, conversation)
  local earlier = by_hand[buf] or {}
  if conversation.turns or conversation.transcript then
    earlier.turns, earlier.transcript = nil, nil
  end
  by_hand[buf] = vim.tbl_extend("force", earlier, vim.deepcopy(conversation))
  local document = documents.attached[buf]
  if not document or document.source.kind ~= "attach()" then
    document = documents.attach(buf, source_for(buf, "attach()"))
  end
  document:sync()
end

---@param buf integer
function M.release(buf)
  by_hand[buf] = false
  documents.detach(buf)
end

---@param buf integer an unloaded buffer
function M.forget(buf)
  by_hand[buf] = nil
end

return M
