// Package privacy decides what may be stored or sent. The model client takes only [Text], and the store only [Kept] and [Note].
// Nothing outside this package can make those, except with the [Pass] of a conversation that is not private.
package privacy

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
)

// Text may be sent to a model.
type Text struct{ text string }

func (t Text) String() string { return t.text }

// MarshalJSON writes the text as a string.
func (t Text) MarshalJSON() ([]byte, error) { return json.Marshal(t.text) }

// Without returns t with the mark of a secret in place of one that no pattern need know, such as the endpoint's own key.
func (t Text) Without(secret string) Text {
	if len(secret) < len(redact.Mark) { // a placeholder, such as "ollama"
		return t
	}
	return Text{strings.ReplaceAll(t.text, secret, redact.Mark)}
}

// Since this type has no name outside the package, only a constant can be passed as one.
type constant string

// Fixed makes text of a constant.
func Fixed(c constant) Text { return Text{string(c)} }

// Join puts texts end to end.
func Join(parts ...Text) (joined Text) {
	for _, part := range parts {
		joined.text += part.text
	}
	return joined
}

// Kept is text that may be stored.
type Kept struct{ text string }

func (k Kept) String() string { return k.text }

// Again clears text that the store itself had put aside.
func Again(kept string) Kept { return Kept{redact.UnexplainedAlone(redact.Text(kept))} }

// A Pass clears text that comes of one conversation. The zero value is that of a private one, and all it makes is empty.
type Pass struct{ grant *grant }

type grant struct {
	secrets  Secrets
	pastes   func() []string
	nameable func(path string) bool
	closed   func(path string) bool // it is a chat file that holds withheld turns
	made     time.Time
}

// Private reports whether nothing at all may be stored or sent.
func (p Pass) Private() bool { return p.grant == nil }

// Text removes from s what looks like a secret, and the conversation's secrets wherever they recur.
func (p Pass) Text(s string) Text {
	if p.Private() {
		return Text{}
	}
	return Text{p.grant.secrets.told().Text(s)}
}

// Said is [Pass.Text] for something said in a conversation, which also loses the strings that look random.
// A file keeps those, since a model could not edit it without them.
func (p Pass) Said(s string) Text { return Text{redact.Unexplained(p.Text(s).text)} }

// Prompt clears a prompt for the store. A paste comes out empty.
func (p Pass) Prompt(sent string) Kept {
	return Kept{redact.UnexplainedAlone(p.Text(Typed(sent)).text)}
}

// Derived clears for the store what was made from the conversation, such as a summary. It comes out empty if it holds a paste or quotes one.
func (p Pass) Derived(s string) Kept {
	if p.Private() || IsPaste(s) || quotes(s, p.grant.pastes()) {
		return Kept{}
	}
	return Kept{redact.UnexplainedAlone(p.Text(s).text)}
}

// Turn returns what may be told of a turn: no secrets, and no names of ignored or secret files.
// It is cleared whole, since an excerpt of a secret no longer looks like one.
func (p Pass) Turn(turn chat.Turn) chat.Turn {
	told := chat.Turn{Role: turn.Role, Time: turn.Time, Status: turn.Status, Content: p.Said(turn.Content).text}
	told.Files, told.Read = p.names(turn.Files), p.names(turn.Read)
	for _, todo := range turn.Todos {
		told.Todos = append(told.Todos, p.Said(todo).text)
	}
	for _, command := range turn.Commands {
		told.Commands = append(told.Commands, chat.Command{Line: p.Text(command.Line).text, Failed: command.Failed})
	}
	return told
}

func (p Pass) names(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return p.Private() || !p.grant.nameable(path) })
}

// MayRead reports whether a model may read the file at a real path, as far as conversations go: it may be one.
func (p Pass) MayRead(path string) bool { return !p.Private() && !p.grant.closed(path) }

// Typed returns a sent prompt as it is compared and learnt, secrets included, or "" for a paste.
func Typed(sent string) string {
	text := strings.TrimSpace(candidate.Asked(sent))
	if len(text) > utf8.UTFMax*candidate.LongestTyped {
		return ""
	}
	if text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), string(utf8.RuneError)); IsPaste(text) {
		return ""
	}
	return text
}

// IsPaste reports whether text is too long to have been typed.
func IsPaste(text string) bool {
	return len(text) > candidate.LongestTyped && utf8.RuneCountInString(text) > candidate.LongestTyped
}

func pastesIn(turns []chat.Turn) (pastes []string) {
	for _, turn := range turns {
		pastes = withPaste(pastes, turn)
	}
	return pastes
}

// withPaste adds a turn to the latest pastes if it is one. A reply may quote it.
func withPaste(pastes []string, turn chat.Turn) []string {
	const latest, end = 16, 16 << 10
	text := turn.Content
	if turn.Role != chat.User || !IsPaste(text) {
		return pastes
	}
	if len(text) > 2*end {
		text = text[:end] + text[len(text)-end:]
	}
	return append(pastes[max(0, len(pastes)+1-latest):], text)
}

// quotes reports whether text repeats a stretch of a paste that is too long for chance.
func quotes(text string, pastes []string) bool {
	const stretch, step = 24, 4
	for at := 0; at+stretch <= len(text); at += step {
		if slices.ContainsFunc(pastes, func(paste string) bool { return strings.Contains(paste, text[at:at+stretch]) }) {
			return true
		}
	}
	return false
}
