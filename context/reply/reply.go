// Package reply reads an assistant's reply once: what it asks, offers, lists, recommends, names as a step,
// reports as done and warns of. Its words and phrases are the [reply] table of each language in context/text.
package reply

import (
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

// A Reading is what one reply says. Its texts are the reply's own, so they may hold a secret. It is shared, and must not be changed.
// The zero value is no reply.
type Reading struct {
	Sentences []Sentence // the whole reply, in order
	Language  *text.Language

	Asks     Asks
	Question string   // the sentence that asks
	Offers   []Offer  // what a yes would accept, the likeliest first
	Options  []Option // what there is to choose from, in the reply's order
	Steps    []Step

	Done, Pending Chores // what it reports as done, and as still to do; both, if it did a part
	Summary       string // the sentence that reports the work, or else the first
	Failures      []string
	Gaps          []string // what it admits is missing
	Warnings      []string // of loss
	Proposes      bool     // it describes a change that it has not made
	CutShort      bool     // it stopped in the middle of its work
}

// Asks is the kind of answer that a reply waits for.
type Asks int

// The kinds of question.
const (
	Nothing Asks = iota
	YesNo
	Choice
	Open
)

func (a Asks) String() string { return [...]string{"nothing", "yes-no", "choice", "open"}[a] }

// An Offer is something that the assistant will do if told to.
type Offer struct {
	Action   string // in the reply's words; empty if it only asks for leave to go on
	Order    string // the action as the person would ask for it; empty if there is no short way to
	Sentence string
}

// An Option is one answer to a choice.
type Option struct {
	Label       string // the reply's own number or letter, if any
	Text        string // its name or first clause
	Order       string // as for an Offer, if the option is an action
	Detail      string // all that its entry says
	Recommended bool
}

// A Step is something that the reply names as coming next.
type Step struct {
	Kind     StepKind
	Label    string // its number in a list
	Text     string
	Order    string // as for an Offer
	Sentence string
}

// A StepKind says how a step was named.
type StepKind int

// The kinds of step.
const (
	Word    StepKind = iota // to be sent as it stands: Reply "go"
	Command                 // a slash command
	Phase                   // a numbered part of a plan
	Item                    // in a list of next steps, or advised
	Todo                    // an open to-do
	Errand                  // for the person to do, and report back
	Finding                 // in a list of faults
)

func (k StepKind) String() string {
	return [...]string{"word", "command", "phase", "item", "todo", "errand", "finding"}[k]
}

// Names reports whether the reply names a step of that kind.
func (r Reading) Names(kind StepKind) bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Kind == kind })
}

// A reader holds a reply while it is being read.
type reader struct {
	Reading
	source
	languages []*text.Language // those that it may be in, and English
	series    []*series
	closing   int // the index of the first sentence that closes the reply
}

// Read reads a reply. Of a very long one it reads the start and the end.
func Read(turn chat.Turn) Reading { return read(turn, ends(turn.Content, 16<<10, 16<<10)) }

// Skim is a quick Read of a reply's first and last lines, for going through many.
func Skim(turn chat.Turn) Reading { return read(turn, ends(turn.Content, 200, 700)) }

// A source is all of a turn that its reading depends on.
type source struct {
	content       string
	todos         [mostListed]string
	ran, failed   Chores
	edited, ended bool // it changed files; it ended as it should
}

// readings are the latest, since one reply is asked about by its own turn, by the next two and by the store.
var readings, _ = lru.New[source, Reading](32)

func read(turn chat.Turn, content string) Reading {
	r := reader{source: source{content: content, edited: len(turn.Files) > 0, ended: turn.Status == ""}}
	r.ran, r.failed = Ran(turn)
	copy(r.todos[:], turn.Todos)
	if known, ok := readings.Get(r.source); ok {
		return known
	}
	r.outline()
	r.markClosing()
	r.readWork()
	r.readQuestion()
	r.readSteps()
	for i := range r.Sentences {
		r.Sentences[i].parsed = nil
	}
	readings.Add(r.source, r.Reading)
	return r.Reading
}

// Last reads the reply that the next prompt answers, if there is one.
func Last(turns []chat.Turn) Reading {
	if turn, ok := chat.Reply(turns); ok {
		return Read(turn)
	}
	return Reading{}
}

// ends drops the middle of a long reply, and keeps the end on the right side of its code fences.
func ends(content string, headBytes, tailBytes int) string {
	if len(content) > headBytes+tailBytes {
		head, tail := text.Head(content, headBytes), text.Tail(content, tailBytes)
		if at := strings.IndexByte(tail[:len(tail)/2], '\n'); at >= 0 {
			tail = tail[at:]
		}
		joint := "\n\n"
		if strings.Count(content[len(head):len(content)-len(tail)], "```")%2 != 0 {
			joint = "\n```\n"
		}
		content = head + joint + tail
	}
	return strings.ToValidUTF8(content, "")
}

// closingWords is how much of a reply says how things stand. An agent narrates its work, so what comes earlier is history.
const closingWords = 130

func (r *reader) markClosing() {
	var ending []string
	after := 0
	for i := range slices.Backward(r.Sentences) {
		s := &r.Sentences[i]
		if s.after, s.Closing = after, after <= closingWords; s.Closing {
			r.closing = i
		}
		if s.Kind == Code {
			after++
			continue
		}
		if after += text.CountWords(s.Text); s.Closing {
			ending = append(ending, withoutCode(s.Text))
		}
	}
	found := slices.DeleteFunc(text.Detect(strings.Join(ending, "\n")), func(l *text.Language) bool { return l == text.Unknown })
	if len(found) == 0 {
		found = text.Languages()
	}
	r.Language, r.languages = found[0], found
	if !slices.Contains(found, text.English()) {
		r.languages = slices.Concat(found, []*text.Language{text.English()})
	}
}

func (r *reader) closingSentences() []Sentence { return r.Sentences[r.closing:] }

// says reports whether the prose of s holds an entry of list.
func (r *reader) says(list *text.List, s *Sentence) bool { return r.own(list).Has(s.words()) }

// own narrows a list to the reply's languages, since a word of one may mean something else in another.
func (r *reader) own(list *text.List) *text.List { return list.Of(r.languages...) }
