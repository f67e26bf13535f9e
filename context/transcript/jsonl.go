package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"

	"predict-lsp/context/chat"
)

const formatTurns = "jsonl"

var turnsFormat = Format{
	Name: formatTurns, Title: "JSON Lines of turns", sent: true,
	recognises: isTurnRecord,
	newReader:  func() reader { return &turnsReader{} },
}

// A turnsReader reads JSON Lines of turns, the form that predict-lsp itself prints.
type turnsReader struct {
	broken error // about the previous line, which is excused only if it was the last
	seen   bool
}

func isTurnRecord(record gjson.Result) bool { return roleOf(record) != "" }

// roleOf takes the same names as a Markdown chat. It returns "" for any other role.
func roleOf(record gjson.Result) chat.Role {
	switch roleNames[folded(record.Get("role").Str)] {
	case opensPrompt:
		return chat.User
	case opensReply:
		return chat.Assistant
	default:
		return ""
	}
}

// folded returns a name without its letter case, its width or the space and punctuation around it.
func folded(name string) string {
	return strings.ToLower(strings.TrimFunc(width.Fold.String(name), func(r rune) bool { return !unicode.IsLetter(r) }))
}

func (r *turnsReader) line(out *builder, text string) error {
	if isBlank(text) {
		return nil
	}
	if r.broken != nil {
		return r.broken
	}
	text = strings.TrimPrefix(text, "\uFEFF") // files joined with cat
	if err := checkJSON(text); err != nil {
		r.broken = fmt.Errorf("line %d: %w", out.line, err)
		if !errors.Is(err, errCutShort) {
			return r.broken
		}
		return nil
	}
	r.seen = true
	if err := readTurn(out, gjson.Parse(text)); err != nil {
		return fmt.Errorf("line %d: %w", out.line, err)
	}
	return nil
}

func (r *turnsReader) flush(out *builder, last string) error {
	if r.broken != nil && (!r.seen || !isBlank(last)) {
		return r.broken
	}
	if err := checkJSON(last); err != nil && !errors.Is(err, errCutShort) {
		return fmt.Errorf("line %d: %w", out.line+1, err)
	}
	return nil
}

var errCutShort = errors.New("the JSON is cut short")

// checkJSON says why text is not one JSON value.
func checkJSON(text string) error {
	if whole(text) {
		return nil
	}
	var value json.RawMessage
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&value); err != nil && !errors.As(err, new(*json.SyntaxError)) {
		return errCutShort
	}
	return fmt.Errorf("invalid JSON: %w", json.Unmarshal([]byte(text), &value))
}

// readTurn takes a turn as it stands: unlike in a log, replies that follow each other stay apart.
func readTurn(out *builder, record gjson.Result) error {
	if !isTurnRecord(record) {
		return nil // a system prompt, tool output or a record of some later release
	}
	content, stamp := record.Get("content"), record.Get("time")
	turn := chat.Turn{
		Role:    roleOf(record),
		Content: clean(joinedText(content)),
		Files:   stringList(record.Get("files")),
		Read:    stringList(record.Get("read")),
		Todos:   stringList(record.Get("todos")),
		Time:    timeOf(stamp),
		Status:  statuses[folded(record.Get("status").Str)],
	}
	each(record.Get("commands"), func(command gjson.Result) {
		if line := command.Get("line").Str; line != "" {
			turn.Commands = append(turn.Commands[max(0, len(turn.Commands)+1-maxCommands):], chat.Command{Line: shortCommand(line), Failed: command.Get("failed").Bool()})
		}
	})
	if content.Type != gjson.String && !content.IsArray() && (turn.Role == chat.User || content.Type != gjson.Null) {
		return errors.New(`a turn's "content" must be a string`)
	}
	if turn.Time.IsZero() && stamp.String() != "" && !strings.HasPrefix(stamp.Str, "0001-") {
		return fmt.Errorf(`"time" is %.40q, but must be RFC 3339, such as 2026-01-31T09:30:00Z`, stamp.String())
	}
	origin := Origin{Format: formatTurns, Host: clean(record.Get("host").Str), Root: record.Get("root").Str}
	if id := record.Get("conversation").String(); id == "" || id != out.conversation || origin.Host != "" || origin.Root != "" {
		out.begin(origin, id)
	}
	out.send(turn)
	out.waiting = turn.Status == chat.Unfinished
	return nil
}

var statuses = map[string]chat.Status{
	"failed": chat.Failed, "cancelled": chat.Cancelled, "canceled": chat.Cancelled, "unfinished": chat.Unfinished,
}

// stringList reads a list of strings, or a lone one.
func stringList(list gjson.Result) []string {
	var items []string
	for _, item := range list.Array() {
		if item.Str != "" {
			items = append(items, clean(item.Str))
		}
	}
	return items
}
