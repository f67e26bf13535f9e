package lsp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"predict-lsp/internal/git/gittest"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
)

// show tells the server of the current chat, and asks for all that it can make of it.
func (l *life) show(options ...object) {
	c := l.current
	l.box.Converse(c.id, c.turns, append(options, object{"root": lsptest.URI(c.root)})...)
	_, _ = l.box.Ask(0, true).Items() // a forget may cancel it
	_ = l.editor.Call("predict/followUps", object{"uri": l.box.URI}, nil)
}

// exchange sends a prompt that holds word, and reports whether that was in private.
func (l *life) exchange(word, prompt, reply string, private bool) bool {
	c, turns := l.current, lsptest.Turns(prompt, reply)
	if l.timed {
		turns[0].Time = time.Now()
	}
	if private = private || l.mode != "" || c.incognito; private {
		l.hidden[word] = hiddenWord{why: "made in private"}
	}
	l.Logf("%s: %.50s (private: %v)", c.id, prompt, private)
	c.turns, c.private = append(slices.Clip(c.turns), turns...), append(slices.Clip(c.private), private)
	if l.mode != "off" || !l.timed || l.random.IntN(2) == 0 { // a client may say nothing while it is off
		l.show()
	}
	return private
}

func (l *life) send() {
	word := l.word()
	if !l.exchange(word, "please rename the "+word+" module", "I renamed the "+word+" module.", false) && l.box.Status().State == "on" {
		l.expected[word] = l.current.root
	}
}

func (l *life) paste() {
	word := l.word()
	l.hidden[word] = hiddenWord{"pasted", true}
	l.exchange(word, strings.Repeat("a row of the "+word+" table\n", 30), "I read the rows of paste "+strconv.Itoa(l.words)+".", false)
}

func (l *life) tellSecret() {
	secret := l.word() + "71"
	l.hidden[secret] = hiddenWord{why: "a secret"}
	asks := fmt.Sprint("open database ", l.words)
	if l.random.IntN(2) == 0 {
		l.exchange(secret, asks, "What is the password for it?", false)
		l.exchange(secret, secret, "I am in with "+secret+".", false)
	} else {
		l.exchange(secret, asks+", **password:** "+secret, "I am in with "+secret+".", false)
	}
	l.exchange(secret, "try "+secret+" on the replica too", "It took "+secret+".", false)
}

func (l *life) switchMode() {
	if l.mode == "" {
		l.setMode([]string{"incognito", "off", "file"}[l.random.IntN(3)])
	} else {
		l.setMode("")
	}
}

func (l *life) setMode(mode string) {
	l.Log("mode", mode)
	l.mode = mode
	if _, err := settings.Set("", "incognito", strconv.FormatBool(mode == "file")); err != nil {
		l.Fatal(err)
	}
	admin.NoteSettings("", io.Discard)
	l.editor.Notify("workspace/didChangeConfiguration", object{"settings": l.editorSettings()})
	l.editor.Status("")
	time.Sleep(2 * time.Millisecond)
	l.show()
}

func (l *life) switchChatIncognito() {
	l.current.incognito = !l.current.incognito
	l.Log(l.current.id, "incognito", l.current.incognito)
	l.show(object{"incognito": l.current.incognito})
}

func (l *life) switchChat() {
	l.current = l.chats[l.random.IntN(len(l.chats))]
	l.Log("switch to", l.current.id)
	l.show()
}

func (l *life) open(c lifeChat) {
	c.id = fmt.Sprint("chat ", len(l.chats))
	l.Log("open", c.id, "with", len(c.turns), "turns")
	l.current, l.chats = &c, append(l.chats, &c)
	l.show()
}

func (l *life) newChat() { l.open(lifeChat{root: l.roots[l.random.IntN(2)]}) }

func (l *life) restart() {
	l.Log("restart")
	l.editor.Stop()
	l.checkDisk()
	l.start()
	l.show()
}

// fork copies the chat under another id, and with other times.
func (l *life) fork() {
	l.show()
	c := *l.current
	c.turns, c.incognito = slices.Clone(c.turns), c.incognito && len(c.turns) > 0
	for i := range c.turns {
		if l.timed && i%2 == 0 {
			c.turns[i].Time = time.Now()
		}
	}
	l.open(c)
}

func (l *life) retry() { l.resend("") }
func (l *life) edit()  { l.resend(" carefully") }

// resend takes back the last exchange and sends its prompt again.
func (l *life) resend(added string) {
	c := l.current
	if len(c.turns) == 0 || !strings.HasPrefix(c.turns[len(c.turns)-2].Content, "please") {
		return
	}
	prompt, private := c.turns[len(c.turns)-2].Content, c.private[len(c.private)-1]
	word := strings.Fields(prompt)[3]
	if _, hidden := l.hidden[word]; hidden != private || !private && (l.mode != "" || c.incognito) {
		return // a forgotten text may be sent anew, and one that was sent in the open stays known
	}
	l.show()
	c.turns, c.private = c.turns[:len(c.turns)-2], c.private[:len(c.private)-1]
	l.show()
	l.exchange(word, prompt+added, "I renamed "+word+" another way.", private)
}

// useAgent writes a prompt in an agent's prompt file, which is sent once the editor has gone, and later opens another.
func (l *life) useAgent() {
	root, id, word := l.roots[0], fmt.Sprint("session-", l.words), l.word()
	log := claudeAgent.logFile(l.home, root, id)
	run := agentRun{t: l.T, log: log}
	say := func(prompt, reply string) {
		stamp := fmt.Sprintf(`{"timestamp":%q,"sessionId":%q,"cwd":%q,`, time.Now().Format(time.RFC3339Nano), id, root)
		run.write(stamp + fmt.Sprintf(claudeAgent.prompt, prompt)[1:] + "\n" + stamp + fmt.Sprintf(claudeAgent.reply, reply)[1:])
	}
	launch := func() {
		c := lsptest.Start(l.T, root, object{"initializationOptions": l.editorSettings()})
		d := c.Open(lsptest.URI(claudeAgent.promptFile(l.home, l.TempDir())), "")
		c.Until("the log is read", func() bool { return l.mode == "off" || d.Status().Transcript != "" })
		d.Ghost()
		c.Stop()
	}
	l.Log("agent", id, word)
	say("begin "+id, "Ready.")
	launch()
	if l.mode != "" {
		l.hidden[word] = hiddenWord{why: "sent to an agent in private"}
	}
	say("please rename the "+word+" module", "I renamed the "+word+" module.")
	time.Sleep(2 * time.Millisecond) // or it could not be told from a turn made just after
	l.setMode("")
	launch()
}

// importLogs imports the agent's logs, and one of each chat under an id of the log's own.
func (l *life) importLogs() {
	if l.mode == "file" {
		return
	}
	l.Log("import")
	logs := map[string]string{}
	for _, c := range l.chats {
		for _, turn := range c.turns {
			turn.Conversation = "log of " + c.id
			line, _ := json.Marshal(turn)
			logs[c.id+".jsonl"] += string(line) + "\n"
		}
	}
	agents := filepath.Join(l.home, ".claude", "projects")
	if err := os.MkdirAll(agents, 0o700); err != nil {
		l.Fatal(err)
	}
	importer := admin.Importer{Settings: memorySettings(l.T), Progress: func(int64) io.Writer { return io.Discard }, Report: func(admin.Imported) {}}
	if err := importer.Import(l.Context(), []string{gittest.Folder(l.T, logs), agents}); err != nil {
		l.Fatal(err)
	}
}

func (l *life) forget() {
	words := slices.Sorted(maps.Keys(l.expected))
	if len(words) == 0 {
		return
	}
	word := words[l.random.IntN(len(words))]
	l.editor.Stop() // what is on its way to the model cannot be called back
	l.checkWire()

	selection := []admin.Selection{{Text: strings.ToUpper(word)}, {Text: word}, {}, {Project: l.expected[word]}}[l.random.IntN(4)]
	// An import of a log that names no project may have stored a copy outside it.
	if selection.Project != "" && slices.ContainsFunc(memoryHistory(l.T), func(e admin.Entry) bool { return e.Project == "" }) {
		selection = admin.Selection{}
	}
	l.start()
	l.box.Converse(l.current.id, l.current.turns, object{"root": lsptest.URI(l.current.root)})
	l.Logf("forget %+v", selection)
	memoryForget(l.T, selection)
	for other, root := range l.expected {
		if other == word || selection.Text == "" && (selection.Project == "" || selection.Project == root) {
			l.hidden[other] = hiddenWord{why: "forgotten"}
			delete(l.expected, other)
		}
	}
	left := len(memoryHistory(l.T))
	l.editor.Until("the server has forgotten", func() bool { return strings.HasPrefix(l.editor.Status("").Memory, fmt.Sprint(left, " prompts")) })
	l.show()
}
