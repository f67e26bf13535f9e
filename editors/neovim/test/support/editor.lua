-- A real Neovim with an empty home folder, driven by its keys.
local Model = require("support.model")

local Editor = {}
Editor.__index = Editor

local patience_ms = tonumber(vim.env.TEST_PATIENCE_MS or 60000)

Editor.chat = { "## User", "", "why is the cache slow?", "", "## Assistant", "", "It is rebuilt on every call.", "" }
Editor.guess = "build the cache only once"

function Editor.new()
  local home = vim.fn.tempname()
  vim.fn.mkdir(home .. "/project", "p")
  home = vim.uv.fs_realpath(home)
  local self = setmetatable({ home = home, project = home .. "/project" }, Editor)
  self:write(home .. "/.local/state/nvim/predict-lsp-offered", { "yes" })
  self:launch()
  return self
end

function Editor:environment()
  return { HOME = self.home, PATH = vim.env.PATH, LANG = "C.UTF-8" }
end

function Editor:launch()
  self.channel = vim.fn.jobstart({ vim.v.progpath, "--clean", "--embed", "--headless", "-n" }, {
    rpc = true,
    cwd = self.project,
    clear_env = true,
    env = self:environment(),
  })
  self:lua(
    [[
    vim.opt.runtimepath:append(...)
    vim.g.markdown_recommended_style = 0 -- so that Tab inserts a tab
    notices = {}
    vim.notify = function(message) table.insert(notices, message) end
    ]],
    Editor.plugin
  )
end

function Editor:close()
  vim.rpcnotify(self.channel, "nvim_input", "<C-\\><C-n>:qall!<CR>")
  if vim.fn.jobwait({ self.channel }, patience_ms)[1] == -1 then
    vim.fn.jobstop(self.channel)
  end
end

function Editor:quit()
  self:close()
  if self.model then
    self.model.listener:close()
  end
  vim.fn.delete(self.home, "rf")
end

function Editor:lua(code, ...)
  if vim.rpcrequest(self.channel, "nvim_get_mode").blocking then
    error("Neovim is waiting for a key", 2)
  end
  local result = vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
  if result ~= vim.NIL then
    return result
  end
end

function Editor:command(command)
  self:lua("vim.cmd(...)", command)
end

-- The keys arrive in one burst, faster than anything can be drawn.
function Editor:press(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

function Editor:setup(options)
  self:lua("require('predict-lsp').setup(...)", vim.tbl_extend("keep", options or {}, { cmd = { Editor.server } }))
end

-- Sets the plugin up with a model that always gives `reply`, and waits for the model however slow the machine is.
function Editor:setup_with_model(reply, options)
  self.model = self.model or Model.new(reply or Editor.guess)
  local settings =
    { base_url = self.model.url, model = "stand-in", show_from = 0, wait_ms = 60000, timeout_ms = 120000 }
  self:setup(vim.tbl_deep_extend("keep", options or {}, { settings = settings }))
end

function Editor:write(name, lines)
  local path = name:find("^/") and name or self.project .. "/" .. name
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
  return path
end

function Editor:open(name, lines)
  self:command("edit " .. vim.fn.fnameescape(self:write(name, lines)))
end

-- Opens a Markdown chat that ends with these lines, by default an empty prompt.
function Editor:open_chat(ending)
  self:open("chat.md", vim.list_extend(vim.deepcopy(Editor.chat), ending or { "## User", "", "" }))
end

-- The usual start: Insert mode at an empty prompt, under the model's guess.
function Editor:at_prompt(reply, options)
  self:setup_with_model(reply, options)
  self:open_chat()
  self:press("Gi")
  self:expect_ghost(vim.split(reply or Editor.guess, "\n")[1])
end

function Editor:append(lines, buf)
  self:lua("local lines, buf = ...; vim.api.nvim_buf_set_lines(buf, -1, -1, true, lines)", lines, buf or 0)
end

function Editor:lines()
  return self:lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)")
end

-- The ghost text that is drawn in a buffer, or "".
function Editor:ghost(buf)
  return self:lua(
    [[
    local text = ""
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(..., -1, 0, -1, { details = true })) do
      for _, line in ipairs({ mark[4].virt_text or {}, unpack(mark[4].virt_lines or {}) }) do
        for _, chunk in ipairs(line) do
          text = text .. (chunk[2] == "PredictLspGhost" and chunk[1] or "")
        end
      end
    end
    return text
    ]],
    buf or 0
  )
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for col = 1, vim.o.columns do
        cells[col] = vim.fn.screenstring(row, col)
      end
      rows[row] = table.concat(cells):gsub("%s+$", "")
    end
    return table.concat(rows, "\n")
  ]])
end

-- Returns once the server has answered all that it can answer now, so that a test can assert that nothing happened.
function Editor:settle()
  self:expect(true, "return require('predict-lsp.server').client() ~= nil")
  for _ = 1, 3 do
    self:lua([[
      settled = false
      vim.schedule(function()
        require("predict-lsp.server").request("predict/status", vim.empty_dict(), function() settled = true end)
      end)
    ]])
    self:expect(true, "return settled")
  end
end

-- Waits until `read`, a function or Lua code for the editor, gives `want`.
function Editor:expect(want, read)
  local got
  local came = vim.wait(patience_ms, function()
    if type(read) == "string" then
      got = self:lua(read)
    else
      got = read()
    end
    return vim.deep_equal(got, want)
  end, 10)
  if not came then
    error(("want %s, got %s"):format(vim.inspect(want), vim.inspect(got)), 2)
  end
end

function Editor:expect_ghost(want, buf)
  self:expect(want, function()
    return self:ghost(buf)
  end)
end

function Editor:expect_some_ghost()
  self:expect(true, function()
    return self:ghost() ~= ""
  end)
  return self:ghost()
end

function Editor:expect_no_ghost()
  self:settle()
  Editor.same("", self:ghost())
end

function Editor:expect_last_line(want)
  self:expect(want, "return vim.fn.getline('$')")
end

function Editor:expect_on_screen(text)
  self:expect(true, function()
    return self:screen():find(text, 1, true) ~= nil
  end)
end

function Editor:expect_notice(text)
  self:expect(true, function()
    return self:lua("return table.concat(notices, '\\n')"):find(text, 1, true) ~= nil
  end)
end

function Editor:expect_model_told(text)
  self:expect(true, function()
    return self.model:was_told(text)
  end)
end

function Editor:run(...)
  local result = vim.system({ ... }, { cwd = self.project, env = self:environment(), clear_env = true }):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

function Editor:remembered_prompts()
  return vim.json.decode(self:run(Editor.server, "stats", "--json")).prompts
end

function Editor.same(want, got)
  if not vim.deep_equal(want, got) then
    error(("want %s, got %s"):format(vim.inspect(want), vim.inspect(got)), 2)
  end
end

-- v:errmsg also holds errors that Neovim's own ftplugins silence, so only one that was shown counts.
function Editor:check_no_errors()
  local last, shown = unpack(self:lua("return { vim.v.errmsg, vim.fn.execute('messages') }"))
  assert(last == "" or not shown:find(last:match("[^\n]*"):sub(1, 40), 1, true), last)
end

function Editor:describe()
  local path = self:lua("return vim.lsp.log.get_filename()")
  local log = vim.uv.fs_stat(path) and vim.fn.readfile(path, "", -10) or {}
  local notices = self:lua("return table.concat(notices, '\\n') .. vim.fn.execute('messages')")
  return table.concat({ (self:screen():gsub("\n~%f[\n]", "")), notices, unpack(log) }, "\n")
end

return Editor
