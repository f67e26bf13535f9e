-- Runs every *_test.lua here, each test against its own Neovim, server and home folder.
--
--   nvim --clean -l editors/neovim/test/run.lua SERVER [PATTERN]
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = here .. "/?.lua;" .. package.path

local server, pattern = arg[1], arg[2] or ""
if not server or vim.fn.executable(server) == 0 then
  error("usage: nvim --clean -l run.lua SERVER [PATTERN]", 0)
end

local Editor = require("support.editor")
Editor.plugin, Editor.server = vim.fs.dirname(here), vim.fs.abspath(vim.fn.exepath(server))

local ran, failed = 0, 0
for _, path in ipairs(vim.fn.glob(here .. "/*_test.lua", true, true)) do
  dofile(path)(function(name, body)
    name = vim.fs.basename(path):gsub("_test%.lua$", ": ") .. name
    if not name:find(pattern) then
      return
    end
    local editor = Editor.new()
    local passed, failure = xpcall(function()
      body(editor)
      editor:check_no_errors()
    end, debug.traceback)
    io.write(passed and "ok    " or "FAIL  ", name, "\n")
    if not passed then
      io.write(failure, "\n", select(2, pcall(editor.describe, editor)), "\n")
    end
    io.flush()
    editor:quit()
    ran, failed = ran + 1, failed + (passed and 0 or 1)
  end)
end
io.write(("%d tests, %d failed\n"):format(ran, failed))
os.exit((failed == 0 and ran > 0) and 0 or 1)
