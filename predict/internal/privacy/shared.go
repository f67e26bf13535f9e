package privacy

import (
	"slices"
	"strings"
	"time"

	"predict-lsp/context/brief"
	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
)

// Shared is what may leave of one state of a conversation. It never changes. The zero value shares nothing.
type Shared struct {
	Pass
	conversation chat.Conversation
	withheld     []bool // nil if no turn is
	erased       func(text string) bool
	incognito    bool
	since        time.Time
}

// Past shares a conversation that no box follows, in the project at its root.
func (g *Gate) Past(c chat.Conversation) Shared {
	return g.Follow(c.ID, InputBox, "").See(Sight{Conversation: c, Tree: c.Root, Origin: c.Root})
}

// Incognito reports whether the conversation itself was made so, whatever the settings say.
func (s Shared) Incognito() bool { return s.incognito }

// Since returns when the box began to follow the conversation.
func (s Shared) Since() time.Time { return s.since }

// About returns the conversation without its turns.
func (s Shared) About() chat.Conversation {
	c := s.conversation
	c.Turns = nil
	return c
}

// Withholds reports whether the turn with this index may be neither stored nor sent.
func (s Shared) Withholds(turn int) bool { return s.Private() || s.withheld != nil && s.withheld[turn] }

// Turns returns every turn as it was written, withheld or not, for counting and hashing.
func (s Shared) Turns() []chat.Turn { return s.conversation.Turns }

// Open returns the turns that are not withheld, as they were written, for decisions that stay on this machine.
// There are none while the last is withheld, since the others say nothing of what comes next.
func (s Shared) Open() []chat.Turn {
	if last := len(s.Turns()) - 1; last < 0 || s.Withholds(last) {
		return nil
	}
	return s.open()
}

func (s Shared) open() []chat.Turn {
	if !s.Private() && s.withheld == nil {
		return s.conversation.Turns
	}
	var open []chat.Turn
	for i, turn := range s.Turns() {
		if !s.Withholds(i) {
			open = append(open, turn)
		}
	}
	return open
}

const pasteMark = "[a long text, left out]"

// Last returns the last n turns that are not withheld, as [Pass.Turn] tells them and without pastes. It is slow, so it is for a job.
func (s Shared) Last(n int) []chat.Turn {
	turns := s.Open()
	turns = slices.Clone(turns[max(0, len(turns)-n):])
	for i, turn := range turns {
		if turn.Role == chat.User && IsPaste(strings.TrimSpace(turn.Content)) {
			turn.Content = pasteMark
		}
		turns[i] = s.unerased(s.Turn(turn))
	}
	return turns
}

// Rest returns every turn that is not withheld or forgotten, for a replay to show to an engine of its own.
func (s Shared) Rest() (rest []chat.Turn) {
	for _, turn := range s.open() {
		turn.Content = s.Text(turn.Content).text // that engine sees neither the withheld turns nor the later ones that give a secret away
		rest = append(rest, s.unerased(turn))
	}
	return rest
}

func (s Shared) unerased(turn chat.Turn) chat.Turn {
	if s.erased != nil {
		turn.Content = withoutLines(turn.Content, s.erased)
		turn.Todos = slices.DeleteFunc(slices.Clone(turn.Todos), s.erased)
		turn.Files = slices.DeleteFunc(slices.Clone(turn.Files), s.erased)
	}
	return turn
}

// Draft clears a prompt that has not been sent yet, which may be the answer to a request for a secret.
func (s Shared) Draft(typed string) Text {
	var answer redact.Secrets
	if reply, ok := chat.Reply(s.Turns()); ok {
		answer.Hear(reply.Content, typed)
	}
	return s.Said(answer.Repeats(typed))
}

// A Brief is what a model may be told of one turn.
type Brief struct {
	Pass
	input brief.Input
	draft func(string) Text
}

// Brief clears what surrounds the conversation, and puts its last turns among that. It is for a job.
func (s Shared) Brief(turns int, around brief.Input) Brief {
	if s.Private() {
		return Brief{}
	}
	around.Turns, around.Summary, around.Voice = s.Last(turns), s.Said(around.Summary).text, slices.Clone(around.Voice)
	for i, prompt := range around.Voice {
		around.Voice[i] = s.Said(prompt).text
	}
	if s.erased != nil {
		around.Voice = slices.DeleteFunc(around.Voice, s.erased)
	}
	return Brief{s.Pass, around, s.Draft}
}

// Draft is [Shared.Draft].
func (b Brief) Draft(typed string) Text {
	if b.Private() {
		return Text{}
	}
	return b.draft(typed)
}

// Input returns what the brief is written from. It can be cut anywhere, as it holds no secret.
func (b Brief) Input() brief.Input { return b.input }

// Without also withholds the exchanges whose prompts were forgotten, and the lines of other turns that hold an erased text.
func (s Shared) Without(forgotten func(turn int) bool, erased func(text string) bool) Shared {
	withheld, gone := make([]bool, len(s.conversation.Turns)), false
	for i, turn := range s.Turns() {
		if turn.Role == chat.User || i == 0 {
			gone = forgotten(i)
		}
		withheld[i] = gone || s.Withholds(i)
	}
	s.withheld, s.erased = withheld, erased
	return s
}

func withoutLines(text string, erased func(string) bool) string {
	if !erased(text) {
		return text
	}
	if text = strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), erased), "\n"); erased(text) {
		return "" // it runs over several lines
	}
	return text
}
