-- A loopback stand-in for an OpenAI-compatible endpoint.
local Model = {}
Model.__index = Model

-- `reply` is the text of every answer, or a function from the request to a message.
function Model.new(reply)
  local self = setmetatable({ reply = reply, requests = {}, listener = vim.uv.new_tcp() }, Model)
  self.listener:bind("127.0.0.1", 0)
  self.listener:listen(16, function()
    self:serve()
  end)
  self.url = ("http://127.0.0.1:%d/v1"):format(self.listener:getsockname().port)
  return self
end

function Model:serve()
  local connection, received = vim.uv.new_tcp(), ""
  self.listener:accept(connection)
  connection:read_start(function(_, chunk)
    if not chunk then
      return connection:close()
    end
    received = received .. chunk
    local head, body = received:match("^(.-)\r\n\r\n(.*)$")
    if not head or #body < tonumber(head:lower():match("content%-length: (%d+)") or 0) then
      return
    end
    if not head:find("^POST /v1/") then
      return connection:write("HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
    end
    table.insert(self.requests, body)
    if self.held then
      table.insert(self.held, { connection, body })
    else
      self:answer(connection, body)
    end
  end)
end

function Model:answer(connection, body)
  local message = type(self.reply) == "function" and self.reply(vim.json.decode(body)) or self.reply
  message = type(message) == "string" and { content = message } or message
  message.role = "assistant"
  local json = vim.json.encode({
    choices = { { message = message, finish_reason = message.tool_calls and "tool_calls" or "stop" } },
  })
  local head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
  if not connection:is_closing() then
    connection:write(head:format(#json) .. json)
  end
end

-- Keeps every answer back until release().
function Model:hold()
  self.held = {}
end

function Model:release()
  local held = self.held
  self.held = nil
  for _, request in ipairs(held) do
    self:answer(request[1], request[2])
  end
end

function Model:was_told(text)
  return table.concat(self.requests):find(text, 1, true) ~= nil
end

return Model
