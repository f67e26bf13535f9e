local Editor = require("support.editor")
local guess, same = Editor.guess, Editor.same

local question, answer = "why is the cache slow?", "It is rebuilt on every call."

local function scratch(editor, filetype, lines)
  return editor:lua(
    [[
    local filetype, lines = ...
    local buf = vim.api.nvim_create_buf(false, true)
    vim.bo[buf].filetype = filetype
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, lines)
    vim.api.nvim_open_win(buf, true, { split = "right" })
    return buf
    ]],
    filetype,
    lines
  )
end

local function accept_guess(editor)
  editor:press("GA")
  editor:expect_ghost(guess)
  editor:press("<Tab>")
  editor:expect_last_line(guess)
  editor:expect_model_told(answer)
end

local function prompt_buffer(editor, filetype)
  editor:lua(
    [[
    vim.cmd.enew()
    vim.bo.buftype, vim.bo.filetype = "prompt", ...
    vim.fn.prompt_setprompt(vim.fn.bufnr(), "❯ ")
    vim.fn.prompt_setcallback(vim.fn.bufnr(), function(text) sent = text end)
    ]],
    filetype
  )
end

return function(test)
  local scratch_chats = {
    codecompanion = {
      "## Me",
      "",
      question,
      "",
      "## CodeCompanion (Ollama)",
      "",
      answer,
      "",
      "## Me",
      "",
      "> Context:",
      "> - <buf>a.go</buf>",
      "",
      "",
    },
    ["copilot-chat"] = {
      "# User (1a) ───",
      "",
      question,
      "",
      "# Copilot (2b) ───",
      "",
      answer,
      "",
      "# User (3c) ───",
      "",
      "",
    },
    aichat = { ">>> user", "", question, "", "<<< assistant", "", answer, "", ">>> user", "", "" },
    markdown = { "## User", question, "## Assistant", answer, "## User", "" },
  }
  for filetype, lines in vim.spairs(scratch_chats) do
    test("an unnamed " .. filetype .. " buffer", function(editor)
      editor:setup_with_model()
      scratch(editor, filetype, lines)
      accept_guess(editor)
    end)
  end

  local chat_files = {
    ["gp.nvim"] = {
      "# topic: ?",
      "",
      "- file: chat.md",
      "",
      "Write your queries after 💬:.",
      "",
      "---",
      "",
      "💬:",
      question,
      "",
      "🤖:[GPT]",
      answer,
      "",
      "💬:",
      "",
    },
    parrot = { "# topic: ?", "", "🗨:", question, "", "🦜:[model - ollama]", answer, "", "🗨:", "" },
  }
  for plugin, lines in vim.spairs(chat_files) do
    test("a chat file of " .. plugin, function(editor)
      editor:setup_with_model()
      editor:open(editor.home .. "/chats/2026-01-01 (1) é.md", lines)
      accept_guess(editor)
    end)
  end

  test("two unnamed chats stay apart on one server, which no buffer's LspAttach sees", function(editor)
    editor:command("autocmd LspAttach * let g:attached = 1")
    editor:setup_with_model(function(request)
      return vim.json.encode(request):find("parser") and "make the parser stricter" or guess
    end)
    local first = scratch(editor, "markdown", scratch_chats.markdown)
    editor:press("G")
    editor:expect_ghost(guess)
    scratch(editor, "markdown", { "## User", "is the parser strict?", "## Assistant", "Not at all.", "## User", "" })
    editor:press("G")
    editor:expect_ghost("make the parser stricter")
    same(guess, editor:ghost(first))
    same({ 1, 0 }, editor:lua("return { #vim.lsp.get_clients(), vim.g.attached or 0 }"))
  end)

  test("a chat keeps working when it is renamed, saved elsewhere, reloaded or emptied", function(editor)
    editor:at_prompt()
    for _, change in ipairs({ "file other.md", "saveas third.md", "edit!", "%delete | undo", "setlocal buftype=nofile" }) do
      editor:press("<Esc>")
      editor:command(change)
      editor:press("Gibuild")
      editor:expect_ghost(guess:sub(6))
      editor:press("<C-u>")
      editor:expect_ghost(guess)
    end
  end)

  test("a reply that is taken back and pasted again at once, as vim-ai does, still gets the model", function(editor)
    editor:setup_with_model()
    scratch(editor, "aichat", vim.list_slice(scratch_chats.aichat, 1, 6))
    editor:settle()
    editor:lua(
      [[
      vim.api.nvim_buf_set_lines(0, 6, 6, true, ...)
      vim.api.nvim_buf_set_lines(0, 3, -1, true, {})
      vim.api.nvim_buf_set_lines(0, 3, 3, true, { "", "<<< assistant", "", unpack((...)) })
      ]],
      vim.list_slice(scratch_chats.aichat, 7)
    )
    editor:expect_ghost(guess)
  end)

  test("the server's copy equals the buffer after any burst of edits", function(editor)
    editor:at_prompt()
    editor:press("<Esc>")
    editor:settle()
    local mismatch = editor:lua([[
      local copy = vim.fn.getline(1, "$")
      require("predict-lsp.server").notify = function(method, params)
        local change = method == "textDocument/didChange" and params.contentChanges[1]
        if change then
          local from, to = 0, #copy
          if change.range then
            from, to = change.range.start.line, change.range["end"].line
          end
          local added = vim.split(change.text, "\n")
          copy = vim.iter({ vim.list_slice(copy, 1, from), vim.list_slice(added, 1, #added - 1), vim.list_slice(copy, to + 1) })
            :flatten():totable()
        end
      end
      local edits = { "dd", "3dd", "J", "yjp", "ox\ry", "Aé🎉", "u", "\18", "dG", "ggdG", "Vjj>", "x", "P", ":m0\r", ":sort\r" }
      math.randomseed(1)
      vim.o.eventignore = "all"
      for burst = 1, 500 do
        for _ = 1, math.random(4) do
          vim.cmd("let &undolevels = &undolevels")
          vim.cmd(("silent! normal! %dG%s"):format(math.random(vim.fn.line("$")), edits[math.random(#edits)]))
        end
        require("predict-lsp.document").attached[1]:sync()
        if not vim.deep_equal(copy, vim.fn.getline(1, "$")) then
          return { burst = burst, copy = copy, buffer = vim.fn.getline(1, "$") }
        end
      end
    ]])
    same(nil, mismatch)
  end)

  test("CRLF line ends and bytes that are not UTF-8", function(editor)
    editor:setup_with_model()
    editor:command("set fileencodings=utf-8")
    editor:open("chat.md", { "## User\r", question .. "\r", "## Assistant\r", answer .. "\r", "## User\r", "\r" })
    editor:lua([[vim.api.nvim_buf_set_lines(0, 4, 4, true, { "caf\233 \0" })]])
    accept_guess(editor)
  end)

  test("a locked chat is waiting for its reply", function(editor)
    editor:setup_with_model()
    scratch(editor, "codecompanion", scratch_chats.codecompanion)
    editor:press("G")
    editor:expect_ghost(guess)
    editor:command("setlocal nomodifiable")
    editor:expect_no_ghost()
    editor:command("setlocal modifiable")
    editor:expect_ghost(guess)
  end)

  test("avante's input takes its conversation from the other buffer", function(editor)
    editor:setup_with_model()
    local transcript =
      scratch(editor, "Avante", { "- Datetime: 2026-01-01 10:00:00", "", "> " .. question, "", answer })
    scratch(editor, "AvanteInput", { "" })
    accept_guess(editor)
    editor.model.reply = "now measure how fast it is"
    editor:press("<C-u>")
    editor:append({ "", "-------", "", "> " .. guess, "", "It is built at start-up now." }, transcript)
    editor:expect_ghost("now measure how fast it is")
  end)

  test("a prompt buffer, where only what was entered is learnt", function(editor)
    editor:setup_with_model()
    prompt_buffer(editor, "")
    editor:press("i")
    editor:settle()
    editor:press(question .. "<CR>")
    editor:expect(question, "return sent")
    editor:expect_no_ghost()
    editor:lua("vim.fn.append(vim.fn.line('$') - 1, { '❯ make bench', ... })", answer)
    editor:expect_ghost(guess)
    editor:expect_model_told(answer)
    editor:expect(1, function()
      return editor:remembered_prompts()
    end)
    editor:press("bu<Tab><CR>")
    editor:expect(guess, "return sent")
  end)

  test("pickers, code and hover text start no server", function(editor)
    editor:setup()
    prompt_buffer(editor, "TelescopePrompt")
    editor:press("i<Esc>")
    editor:open("main.go", scratch_chats.markdown)
    editor:lua("vim.lsp.util.open_floating_preview(..., 'markdown')", scratch_chats.markdown)
    editor:lua("vim.schedule(function() vim.schedule(function() idle = true end) end)")
    editor:expect(true, "return idle")
    same(0, editor:lua("return #vim.lsp.get_clients({ _uninitialized = true })"))
  end)

  test("Markdown that is no chat gets nothing and sends nothing", function(editor)
    editor:setup_with_model()
    editor:open("README.md", { "# Cache", "", "Want me to add tests?", "" })
    editor:press("Gi")
    editor:expect_no_ghost()
    editor:press("<Tab>")
    editor:expect_last_line("\t")
    same({}, editor.model.requests)
    same("", editor:lua("return require('predict-lsp').statusline()"))
  end)

  test("Claude Code's prompt file finds the log of the current folder", function(editor)
    local function record(role, content)
      return vim.json.encode({ type = role, cwd = editor.project, message = { role = role, content = content } })
    end
    editor:write(("%s/.claude/projects/%s/1.jsonl"):format(editor.home, editor.project:gsub("%W", "-")), {
      record("user", question),
      record("assistant", { { type = "text", text = answer } }),
    })
    editor:setup_with_model()
    editor:write(("%s/.claude/sessions/%d.json"):format(editor.home, vim.uv.os_getpid()), {
      vim.json.encode({ sessionId = "1", cwd = editor.project }),
    })
    editor:open(editor.home .. "/tmp/claude-prompt-0b0e6f3c-1d2a-4c5b-8e7f-123456789abc.md", {})
    editor:expect_ghost(guess)
    accept_guess(editor)
  end)

  test("an agent's prompt file that is plain text", function(editor)
    local function record(role, text)
      local message = { parts = { { text = text } } }
      return vim.json.encode({ uuid = role, sessionId = "1", type = role, cwd = editor.project, message = message })
    end
    editor:write(editor.home .. "/.qwen/projects/p/chats/1.jsonl", {
      record("user", question),
      record("assistant", answer),
    })
    editor:write(("%s/.qwen/sessions/%d.json"):format(editor.home, vim.uv.os_getpid()), {
      vim.json.encode({ sessionId = "1", cwd = editor.project }),
    })
    editor:setup_with_model()
    editor:open(editor.home .. "/tmp/qwen-edit-Ab3/buffer.txt", {})
    editor:expect_ghost(guess)
  end)

  test("a file mapped to aider's transcript", function(editor)
    editor:write(
      ".aider.chat.history.md",
      { "# aider chat started at 2026-01-01 10:00:00", "", "#### " .. question .. "  ", "", answer }
    )
    editor:setup_with_model(guess, { settings = { transcripts = { ["tmp*.txt"] = ".aider.chat.history.md" } } })
    editor:open(editor.home .. "/tmp/tmpab12.txt", {})
    accept_guess(editor)
  end)

  test("options add files and filetypes, and turn filetypes off", function(editor)
    editor:setup_with_model(guess, { files = { "*.chat" }, filetypes = { text = true, markdown = false } })
    editor:open("a.chat", scratch_chats.markdown)
    accept_guess(editor)
    editor:press("<Esc>")
    editor:open("a.txt", scratch_chats.markdown)
    accept_guess(editor)
    editor:press("<Esc>")
    editor:open("a.md", scratch_chats.markdown)
    editor:press("Gi")
    editor:expect_no_ghost()
  end)
end
