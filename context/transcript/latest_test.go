package transcript

import (
	"fmt"
	"strings"
	"testing"
)

func claudeUser(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"role":"user","content":%q}}`+"\n", text)
}

func claudeReply(text, stop string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"text","text":%q}],"stop_reason":%q}}`+"\n", text, stop)
}

func codexEvent(kind, fields string) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":%q%s}}`+"\n", kind, fields)
}

func TestLatest(t *testing.T) {
	const (
		aiderStart = "# aider chat started at 2026-03-01 10:00:00\n\n"
		piStart    = `{"type":"session","cwd":"/w"}` + "\n" + `{"type":"message","message":{"role":"user","content":"hi"}}` + "\n"
	)
	codexStart := codexEvent("task_started", "") + codexEvent("user_message", `,"message":"hi"`)
	command := claudeUser("<command-name>/tidy</command-name>")
	inSession := func(id, parent, record string) string {
		return fmt.Sprintf(`{"sessionId":%q,"parentUuid":%s,`, id, parent) + record[1:]
	}
	for _, test := range []struct {
		name, text, turns, typed string
		busy                     bool
	}{
		{name: "blank", text: " \n"},
		{name: "typed text", text: "## User\nhi\n## Assistant\nyes\n## User\n\nrun the \n", turns: "user: hi|assistant: yes", typed: "run the "},
		{name: "saved chat", text: "## User\nhi\n## Assistant\nyes\n", turns: "user: hi|assistant: yes"},
		{name: "reply not begun", text: "## User\nhi\n## Assistant\n", turns: "user: hi|assistant(unfinished): ", busy: true},
		{name: "plugin streaming", text: "💬: hi\n🤖:[x]\nye", turns: "user: hi|assistant(unfinished): ye", busy: true},
		{name: "vim-ai spinner", text: ">>> user\nhi\n<<< answering ⠋\n", turns: "user: hi|assistant(unfinished): ", busy: true},
		{name: "turns end on a prompt", text: `{"role":"user","content":"hi"}`, turns: "user: hi"},
		{name: "turns end unfinished", text: `{"role":"assistant","content":"ye","status":"unfinished"}`, turns: "assistant(unfinished): ye", busy: true},
		{name: "last conversation", text: fixture(t, "turns.jsonl"), turns: "user: 潮の表を直して|user: please|assistant(failed): "},
		{name: "Claude prompt", text: claudeUser("hi"), turns: "user: hi", busy: true},
		{name: "Claude working", text: claudeUser("hi") + claudeReply("ye", "tool_use"), turns: "user: hi|assistant(unfinished): ye", busy: true},
		{name: "Claude done", text: claudeUser("hi") + claudeReply("yes", "end_turn"), turns: "user: hi|assistant: yes"},
		{name: "Claude done, older log", text: claudeUser("hi") + claudeReply("yes", ""), turns: "user: hi|assistant: yes"},
		{name: "Claude interrupted", text: claudeUser("hi") + claudeUser("[Request interrupted by user]"), turns: "user: hi|assistant(cancelled): "},
		{name: "Claude command", text: command, turns: "user: /tidy"},
		{
			name: "Claude command that expands", turns: "user: /tidy", busy: true,
			text: command + `{"type":"user","isMeta":true,"message":{"content":[{"type":"text","text":"Tidy up."}]}}`,
		},
		{name: "Claude resumed", text: inSession("a", "null", claudeUser("one")) + inSession("b", `"x"`, claudeReply("two", "end_turn")), turns: "user: one|assistant: two"},
		{name: "Claude logs joined", text: inSession("a", "null", claudeUser("one")) + inSession("b", "null", command), turns: "user: /tidy"},
		{name: "Codex working", text: codexStart + codexEvent("agent_message", `,"message":"ye"`), turns: "user: hi|assistant(unfinished): ye", busy: true},
		{name: "Codex done", text: codexStart + codexEvent("agent_message", `,"message":"yes"`) + codexEvent("task_complete", ""), turns: "user: hi|assistant: yes"},
		{name: "pi prompt", text: piStart, turns: "user: hi", busy: true},
		{name: "pi shell", text: piStart + `{"type":"message","message":{"role":"bashExecution","command":"ls"}}`, turns: "user: hi|user: !ls"},
		{name: "aider prompt", text: aiderStart + "#### hi  \n", turns: "user: hi", busy: true},
		{name: "aider command", text: aiderStart + "#### /add a.py  \n> Added a.py  \n", turns: "user: /add a.py"},
		{name: "aider question", text: aiderStart + "#### /ask why  \n\n#### why  \n", turns: "user: /ask why", busy: true},
		{name: "the plugin's command", turns: "user: hi|assistant: yes", text: `{"role":"user","content":"hi","host":"claude-code","conversation":"a"}` + "\n" +
			`{"role":"assistant","content":"yes","conversation":"a"}` + "\n" + `{"role":"user","content":"/predict stats","conversation":"a"}` + "\n"},
		{name: "aider editor", text: aiderStart + "#### hi  \n\nyes\n\n#### /editor  \n", turns: "user: hi|assistant: yes"},
		{name: "aider restarted", text: fixture(t, "aider.md") + "\n" + aiderStart},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Latest(strings.NewReader(test.text), Markers{})
			if err != nil || outline(got.Turns) != test.turns || got.Typed != test.typed || got.Busy != test.busy {
				t.Errorf("got %q, typed %q, busy %v, error %v", outline(got.Turns), got.Typed, got.Busy, err)
			}
		})
	}
}

func TestLatestKeepsTheNewestTurns(t *testing.T) {
	var log strings.Builder
	for i := range 1000 {
		log.WriteString(claudeUser(fmt.Sprint(i)))
	}
	got, err := Latest(strings.NewReader(log.String()), Markers{})
	if err != nil || len(got.Turns) != recentTurns || got.Turns[recentTurns-1].Content != "999" {
		t.Errorf("got %d turns, error %v", len(got.Turns), err)
	}
}
