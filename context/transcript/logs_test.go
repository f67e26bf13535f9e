package transcript

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"predict-lsp/context/chat"
)

// tree writes a log of "id parent role text" records, in Claude Code's form or Qwen Code's. A parent of - is none.
func tree(host string, records ...string) string {
	var log strings.Builder
	for _, record := range records {
		field := strings.SplitN(record, " ", 4)
		message := fmt.Sprintf(`{"content":%q}`, field[3])
		if host == hostQwen {
			message = fmt.Sprintf(`{"parts":[{"text":%q}]}`, field[3])
		}
		parent := strings.Replace(fmt.Sprintf("%q", field[1]), `"-"`, "null", 1)
		fmt.Fprintf(&log, `{"uuid":%q,"parentUuid":%s,"sessionId":"s","type":%q,"message":%s}`+"\n", field[0], parent, field[2], message)
	}
	return log.String()
}

// wantTurns checks both ways of reading a log.
func wantTurns(t *testing.T, name, log, want string) {
	t.Helper()
	latest, err := Latest(strings.NewReader(log), Markers{})
	if all := outline(mustRead(t, log)); err != nil || all != want || outline(latest.Turns) != want {
		t.Errorf("%s: read %q, and as the latest %q, %v", name, all, outline(latest.Turns), err)
	}
}

func TestRewindsInATree(t *testing.T) {
	start := []string{"1 - user a", "2 1 assistant A", "3 2 user b", "4 3 assistant B"}
	for name, test := range map[string]struct {
		more []string
		want string
	}{
		"to an earlier reply":   {[]string{"5 2 user c"}, "user: a|assistant: A|user: c"},
		"to the start":          {[]string{"5 - user c"}, "user: c"},
		"through another kind":  {[]string{"5 2 system x", "6 5 user c"}, "user: a|assistant: A|user: c"},
		"and back again":        {[]string{"5 2 user c", "6 5 assistant C", "7 4 user d"}, "user: a|assistant: A|user: b|assistant: B|user: d"},
		"a parent that is lost": {[]string{"6 5 user c"}, "user: a|assistant: A|user: b|assistant: B|user: c"},
		"a side branch":         {[]string{"5 1 system x", "6 4 user c"}, "user: a|assistant: A|user: b|assistant: B|user: c"},
	} {
		for _, host := range []string{hostClaude, hostQwen} {
			wantTurns(t, host+" "+name, tree(host, append(start, test.more...)...), test.want)
		}
	}
	wantTurns(t, "compaction", tree(hostClaude, append(start, "5 - system x", "6 5 user c")...), "user: a|assistant: A|user: b|assistant: B|user: c")
	wantTurns(t, "no links", tree(hostClaude, "1 - user a", "2 - assistant A", "3 - user b"), "user: a|assistant: A|user: b")
	rewind := `{"uuid":"5","parentUuid":"2","sessionId":"s","type":"system","subtype":"rewind"}`
	wantTurns(t, "before the next prompt", tree(hostQwen, start...)+rewind, "user: a|assistant: A")
}

func TestARewindPastWhatIsHeldLeavesNothingStale(t *testing.T) {
	records := []string{"0 - user a"}
	for i := range 2 * recentTurns {
		records = append(records, fmt.Sprintf("%d %d user gone", i+1, i))
	}
	got, err := Latest(strings.NewReader(tree(hostClaude, append(records, "x 0 user b")...)), Markers{})
	if err != nil || outline(got.Turns) != "user: b" {
		t.Errorf("got %.99q, %v", outline(got.Turns), err)
	}
}

func codexExchange(prompt, reply string) string {
	return codexEvent("user_message", fmt.Sprintf(`,"message":%q`, prompt)) + codexEvent("agent_message", fmt.Sprintf(`,"message":%q`, reply))
}

func TestCodexRollbacks(t *testing.T) {
	back := func(turns int) string { return codexEvent("thread_rolled_back", fmt.Sprintf(`,"num_turns":%d`, turns)) }
	start := codexExchange("a", "A") + codexExchange("b", "B") + codexExchange("", "A picture.")
	wantTurns(t, "two", start+back(2)+codexExchange("c", "C"), "user: a|assistant: A|user: c|assistant: C")
	wantTurns(t, "one twice", start+back(1)+back(1), "user: a|assistant: A")
	wantTurns(t, "too many", start+back(9)+back(-1), "")
}

func TestACodexForkKeepsItsAncestorsID(t *testing.T) {
	at := func(seconds float64, records string) string {
		stamp := noon.Add(time.Duration(seconds * float64(time.Second))).Format(time.RFC3339Nano)
		return strings.ReplaceAll(records, `{"type":`, `{"timestamp":"`+stamp+`","type":`)
	}
	meta := func(id, parent string) string {
		return fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"forked_from_id":%q}}`+"\n", id, parent)
	}
	turns := mustRead(t, at(0, meta("third", "second")+meta("second", "first")+meta("first", ""))+at(0.01, codexExchange("a", "A"))+at(60, codexExchange("b", "B")))
	if turns[0].Conversation != "first" || !turns[0].Time.IsZero() || !turns[2].Time.Equal(noon.Add(time.Minute)) {
		t.Errorf("got %+v", turns)
	}
}

func TestAVSCodeForkKeepsItsTimes(t *testing.T) {
	turns := mustRead(t, `{"requests":[{"message":{"text":"a"},"timestamp":1772370000000,"responseTimestamp":1772366400000}]}`)
	if !turns[0].Time.Equal(noon) {
		t.Errorf("got %v", turns[0].Time)
	}
}

func TestClaudePromptsTypedDuringAReply(t *testing.T) {
	queue := func(operation, more string) string {
		return fmt.Sprintf(`{"type":"queue-operation","operation":%q%s}`+"\n", operation, more)
	}
	start := claudeUser("a") + claudeReply("Working.", "tool_use") + queue("enqueue", `,"content":"b"`)
	absorbed, end := queue("remove", `,"content":"b","reason":"absorbed_mid_turn"`), claudeReply("Done.", "end_turn")
	own := `{"type":"attachment","attachment":{"type":"queued_command","prompt":"b"}}` + "\n"
	for name, middle := range map[string]string{
		"only in the queue": absorbed, "unnamed": queue("remove", `,"reason":"absorbed_mid_turn"`), "then attached": absorbed + own, "attached first": own + absorbed,
	} {
		wantTurns(t, name, start+middle+end, "user: a|assistant: Working.|user: b|assistant: Done.")
	}
	wantTurns(t, "last", start+absorbed, "user: a|assistant: Working.|user: b")
	wantTurns(t, "taken back", start+queue("popAll", "")+end, "user: a|assistant: Working.\n\nDone.")
	wantTurns(t, "sent afterwards", start+end+queue("dequeue", "")+claudeUser("b"), "user: a|assistant: Working.\n\nDone.|user: b")
	wantTurns(t, "a notice", strings.ReplaceAll(start+absorbed, `"b"`, `"<task-notification>"`)+end, "user: a|assistant: Working.\n\nDone.")
}

const geminiStart = `{"sessionId":"s","projectHash":"h"}` + "\n"

func geminiSays(id, role, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":[{"text":%q}],"timestamp":"2026-03-01T12:00:00Z"}`+"\n", id, role, text)
}

func TestGeminiReplay(t *testing.T) {
	messages := geminiSays("1", "user", "a") + geminiSays("2", "gemini", "A") + geminiSays("3", "user", "b") + geminiSays("4", "gemini", "B")
	list := "[" + strings.ReplaceAll(strings.TrimSpace(messages), "\n", ",") + "]"
	const all = "user: a|assistant: A|user: b|assistant: B"
	summary := geminiSays("5", "user", "<state_snapshot>…</state_snapshot>") + geminiSays("6", "gemini", "Got it.") + geminiSays("7", "user", "b")
	for name, test := range map[string]struct{ more, want string }{
		"replaced":            {geminiSays("2", "gemini", "Z"), "user: a|assistant: Z|user: b|assistant: B"},
		"rewound":             {`{"$rewindTo":"3"}`, "user: a|assistant: A"},
		"patched":             {`{"$patch":{"updates":[{"id":"2","content":"Z"}],"removeIds":["3","4"]}}`, "user: a|assistant: Z"},
		"set":                 {`{"$set":{"messages":[` + strings.TrimSpace(geminiSays("1", "user", "z")) + `]}}`, "user: z"},
		"compressed in place": {`{"$patch":{"updates":[{"id":"1","content":"<state_snapshot>"}],"removeIds":["3","4"]}}`, all},
		"compressed anew":     {summary + `{"$patch":{"removeIds":["1","2","3","4"]}}`, all},
		"cancelled":           {geminiSays("5", "user", "c") + geminiSays("6", "info", "Request cancelled."), all + "|user: c|assistant(cancelled): "},
		"a command's error":   {geminiSays("5", "error", "No such command."), all},
	} {
		wantTurns(t, name, geminiStart+messages+test.more, test.want)
	}
	wantTurns(t, "one document", "{\n"+`"sessionId":"s","projectHash":"h","messages":`+list+"\n}\n", all)
}

func TestWrappersAndPastesAreNotTyped(t *testing.T) {
	pi := func(text string) string {
		return `{"type":"session","cwd":"/w"}` + "\n" + fmt.Sprintf(`{"type":"message","message":{"role":"user","content":%q}}`, text)
	}
	codex := func(text string) string { return codexEvent("user_message", fmt.Sprintf(`,"message":%q`, text)) }
	for _, log := range []string{
		claudeUser("plot \n\n<pasted_content id=\"1\">\n</pasted_content id=\"2\">x\n</pasted_content id=\"1\">\n\n it <pasted_content id=\"2\">y</pasted_content>"),
		codex("# Open tabs:\n\n## My request for Codex:\nquoted\n\n## My request:\nplot it"),
		codex("<in-app-browser-context source=\"x\">a page</in-app-browser-context>\nplot it"),
		codex("<send_user_message_question_reply>\n[{\"question\":\"And now?\",\"answer\":\"plot it\"}]\n</send_user_message_question_reply>"),
		"_**User**_\n\n# Open tabs:\n\n## My request for Codex:\nplot it\n",
		pi("<file name=\"/w/a.csv\">\n1,2\n</file>\nplot it"),
		geminiStart + geminiSays("1", "user", "<hook_context>x</hook_context>plot it\n--- Content from referenced files ---\nx"),
		tree(hostQwen, "1 - user <system-reminder>x</system-reminder>\nplot it"),
	} {
		wantTurns(t, log, log, "user: plot it")
	}
	for _, typed := range []string{"why <pasted_content> here", "what does ## My request: do"} {
		wantTurns(t, typed, claudeUser(typed), "user: "+typed)
		wantTurns(t, typed, codex(typed), "user: "+typed)
	}
	paste := claudeUser(`<pasted_content id="1">x</pasted_content id="1">`)
	wantTurns(t, "only a paste", claudeReply("A", "end_turn")+paste+claudeReply("B", "end_turn"), "assistant: A|assistant: B")
}

func TestPiToolsThatCallTools(t *testing.T) {
	got := mustRead(t, `{"type":"session","cwd":"/w"}`+"\n"+`{"type":"message","message":{"role":"toolResult","nestedCalls":{"calls":[`+
		`{"id":"1","name":"edit","arguments":{"path":"a.go"},"status":"ok"},{"id":"2","name":"write","arguments":{"path":"b.go"},"status":"error"}]}}}`)
	if diff := cmp.Diff([]string{"a.go"}, got[0].Files); diff != "" {
		t.Error(diff)
	}
}

func readPath(t *testing.T, path string) []chat.Turn {
	t.Helper()
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	turns, _, err := collect(file, Markers{})
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func TestOpenCodesDatabaseWhileItRuns(t *testing.T) {
	home := emptyHome(t)
	root, path := filepath.Join(home, "tides"), filepath.Join(home, ".local", "share", "opencode", "opencode.db")
	write(t, path, "")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	run := func(statements string, arguments ...any) {
		t.Helper()
		if _, err := db.Exec(statements, arguments...); err != nil {
			t.Fatal(err)
		}
	}
	run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + fixture(t, "opencode.sql"))
	if diff := cmp.Diff(expected(t, "opencode.sql"), readPath(t, path)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	run("INSERT INTO session VALUES ('ses_own', NULL, ?1, NULL, ?2, ?2), ('ses_helper', 'ses_own', ?1, NULL, ?2, ?2 + 1)", root, time.Now().UnixMilli())
	say := func(id, session, info, text string) {
		run("INSERT INTO part VALUES (?1, ?1, json_object('type', 'text', 'text', ?2))", id, text)
		run("INSERT INTO message VALUES (?, ?, 0, ?)", id, session, info)
	}
	say("0", "ses_helper", `{"role":"user"}`, "written by an agent")
	say("1", "ses_own", `{"role":"user"}`, "a")
	if got := readPath(t, path); len(got) != len(expected(t, "opencode.sql"))+1 {
		t.Errorf("got %s", outline(got))
	}
	wantLog(t, hostOpenCode, root, "", path+"#ses_own", true)
	await := follow(t, path+"#ses_own")
	await("user: a", true)
	say("2", "ses_own", `{"role":"assistant","time":{"completed":1},"finish":"stop"}`, "A")
	await("user: a|assistant: A", false)
	run(`UPDATE session SET revert = '{"messageID":"1"}'`)
	await("", false)
}
