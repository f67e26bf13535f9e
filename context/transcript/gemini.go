package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

const hostGemini = "gemini-cli"

var geminiFormat = Format{
	Name: hostGemini, Title: "Gemini CLI", Program: "gemini", sent: true, mention: "@",
	recognises: isGeminiHeader,
	newReader:  func() reader { return &geminiReader{} },
	folders:    func(string) []string { return []string{inFolder(agentHome("GEMINI_CLI_HOME"), ".gemini", "tmp")} },
	logs:       []string{"*/chats/session-*.jsonl", "*/chats/session-*.json"},
	project: func(path string) string {
		if chats := filepath.Dir(path); filepath.Base(chats) == "chats" {
			root, _ := os.ReadFile(filepath.Join(chats, "..", ".project_root"))
			return strings.TrimSpace(string(root))
		}
		return ""
	},
	sessions:   geminiSession,
	promptFile: inFolderNamed("gemini-edit-", "buffer.txt"),
	current: func(s search) string { // it writes a log as soon as it starts or clears a conversation
		if s.agents.count != 1 || len(s.logs) == 0 || s.logs[0].Modified.Before(s.agents.started) {
			return ""
		}
		return filepath.Base(s.logs[0].Path)
	},
}

// geminiSession dates a log by its last message if a summary follows that. A new Gemini CLI adds one to the last one's log.
func geminiSession(path string) []Log {
	log, err := Stat(path)
	if err != nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(string(endOf(path, 32<<10))), "\n")
	for i, line := range slices.Backward(lines) {
		if set := gjson.Get(line, "$set"); set.Get("summary").Exists() || set.Get("memoryScratchpad").Exists() {
			continue
		}
		if i < len(lines)-1 {
			log.Modified = timeOf(gjson.Get(line, "[$set.lastUpdated,lastUpdated,timestamp].0"))
		}
		break
	}
	return []Log{log}
}

var geminiTools = tools{
	"replace": {edits, "file_path"}, "write_file": {edits, "file_path"}, "read_file": {reads, "file_path"},
	"run_shell_command": {runs, "command"}, "write_todos": {plans, "description"},
}

func isGeminiHeader(record gjson.Result) bool {
	return record.Get("projectHash").Exists() && record.Get("sessionId").Exists()
}

// A geminiReader replays a log of Gemini CLI, in which any record can replace or remove earlier messages.
// The changes that compress what the model is told are passed over, as the conversation still took place.
type geminiReader struct {
	messages   []geminiMessage
	index      map[string]int // by id
	compressed bool           // so ids no longer stand for the messages that they first named
	summarised time.Time      // when; the recent messages are then written again
}

type geminiMessage struct {
	step
	id        string
	displayed bool // its text is the one shown, which no patch changes
}

const geminiSummary = "<state_snapshot>"

func (r *geminiReader) line(out *builder, text string) error {
	record := gjson.Parse(text)
	switch {
	case !whole(text):
	case record.Get("id").Exists():
		r.put(record)
	case record.Get("$rewindTo").Exists():
		if at, known := r.index[record.Get("$rewindTo").Str]; known {
			r.cut(at)
		}
	case record.Get("$patch").Exists():
		r.patch(record.Get("$patch"))
	case record.Get("$set.messages").IsArray():
		if strings.Contains(text, geminiSummary) && len(r.messages) > 0 {
			r.compressed = true
			break
		}
		r.cut(0)
		each(record.Get("$set.messages"), r.put)
	case isGeminiHeader(record):
		r.replay(out)
		*r = geminiReader{index: map[string]int{}}
		out.beginLog(hostGemini, record.Get("sessionId").Str, "")
		out.unattended = record.Get("kind").Str == "subagent"
		each(record.Get("messages"), r.put)
	}
	return nil
}

func (r *geminiReader) put(record gjson.Result) {
	m := parseGeminiMessage(record)
	if at, known := r.index[m.id]; known {
		r.messages[at] = m
		return
	}
	if record.Get("type").Str == "user" && strings.Contains(geminiText(record.Get("content")), geminiSummary) {
		r.summarised = m.time
	}
	if r.index != nil && (r.summarised.IsZero() || m.time.Sub(r.summarised) > time.Second) {
		r.index[m.id], r.messages = len(r.messages), append(r.messages, m)
	}
}

func (r *geminiReader) cut(at int) {
	for _, m := range r.messages[at:] {
		delete(r.index, m.id)
	}
	r.messages = r.messages[:at]
}

func (r *geminiReader) patch(patch gjson.Result) {
	if !r.summarised.IsZero() || strings.Contains(patch.Raw, geminiSummary) {
		r.compressed, r.summarised = true, noTime
		return
	}
	for _, update := range append(patch.Get("updates").Array(), patch) {
		at, known := r.index[update.Get("id").Str]
		if content := update.Get("content"); known && content.Exists() && !r.compressed {
			if m := &r.messages[at]; m.is == replyPart {
				m.text = clean(geminiText(content))
			} else if m.is == typedPrompt && !m.displayed {
				m.text = geminiTyped(geminiText(content)).text
			}
		}
	}
	for _, id := range stringList(patch.Get("removeIds")) {
		if at, known := r.index[id]; known {
			r.messages[at].step = step{}
		}
	}
}

func (r *geminiReader) flush(out *builder, _ string) error {
	r.replay(out)
	return nil
}

func (r *geminiReader) replay(out *builder) {
	for _, m := range r.messages {
		// An error or a cancellation also follows a slash command, or a prompt that it has taken out of the log.
		if m.status != chat.Failed && m.status != chat.Cancelled || out.busy() {
			m.addTo(out)
		}
	}
}

func parseGeminiMessage(record gjson.Result) geminiMessage {
	shown := geminiText(record.Get("displayContent"))
	m := geminiMessage{id: clean(record.Get("id").Str), displayed: shown != ""}
	switch text := clean(cmp.Or(shown, geminiText(record.Get("content")))); record.Get("type").Str {
	case "user":
		m.step = geminiTyped(text)
	case "gemini":
		m.is, m.text = replyPart, text
		each(record.Get("toolCalls"), func(used gjson.Result) {
			c, status := geminiTools.call(used.Get("name").Str, used.Get("id").Str, used.Get("args")), used.Get("status").Str
			c.failed = status == "error" || status == "cancelled" || c.does == runs && exitedBadly(used.Get("result"))
			m.calls, m.status = append(m.calls, c), chat.Unfinished
		})
	case "error":
		m.is, m.text, m.status = replyPart, text, chat.Failed
	case "info":
		if strings.HasPrefix(text, "Request cancelled") {
			m.is, m.status = replyPart, chat.Cancelled
		}
	}
	m.time = timeOf(record.Get("timestamp"))
	return m
}

// geminiText joins the parts of a message, but for the model's thoughts. Qwen Code writes the same.
func geminiText(parts gjson.Result) string {
	var text strings.Builder
	for _, part := range parts.Array() {
		if !part.Get("thought").Bool() {
			text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
		}
	}
	return text.String()
}

// geminiTyped returns what the person typed to produce a user message, which may be nothing.
func geminiTyped(text string) step {
	text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
	text = withoutElements(text, "session_context", "hook_context", "system-reminder", "qwen:user-prompt-submit-context")
	if command, ok := between(text, "```sh\n", "\n```\n\nThis produced"); ok && strings.HasPrefix(text, "I ran the following shell command:") {
		return step{is: typedCommand, text: "!" + command}
	}
	if text == "Please continue." || hasAnyPrefix(text, geminiSummary, "System: ", "Here is the user's editor context", "Here is a summary of changes in the user's editor") {
		return step{}
	}
	return step{is: typedPrompt, text: clean(text)}
}

var badExit = text.Lazy(`\\nExit Code: -?[1-9]\d*\\n(Signal|Process Group|Background|</untrusted)`)

// exitedBadly reads the result of a shell command, whose status says only that it ran.
func exitedBadly(result gjson.Result) bool {
	return badExit().MatchString(result.Raw[max(0, len(result.Raw)-400):])
}
