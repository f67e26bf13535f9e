package local

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// A label stands for the name of a project or conversation.
type label uint32

// anyProject marks what belongs to no one project.
const anyProject label = 0

func labelOf(name string) label {
	if name == "" {
		return anyProject
	}
	hash := label(hashStart)
	for i := range len(name) {
		hash = (hash ^ label(name[i])) * hashPrime
	}
	return max(hash, 1)
}

// A history is a person's prompts, indexed by context, by word and as wholes.
type history struct {
	prompts []sent // the newest, oldest first
	stream  stream
	lexicon lexicon

	habits   []habit
	byText   map[uint64]int32
	byPrefix prefixIndex
	total    int // prompts ever added
}

type sent struct {
	text                  string
	cue                   cue.Cue
	start                 int32 // its first place in the stream
	habit                 int32
	ends, isCommand       bool // it ends the conversation; a command leads it
	previous              precedent
	project, conversation label
}

// A habit is a prompt and its repeats.
type habit struct {
	text    string // as last sent
	count   int32
	last    int32 // the history's total when it was last sent
	project label // the only one it was sent in, or anyProject
	general verdict
}

// A precedent identifies the prompt before another.
type precedent struct{ whole, opening key }

func precedentOf(prompt string) precedent {
	prompt = bare(prompt)
	if prompt == "" {
		return precedent{}
	}
	opening, _, _ := strings.Cut(text.Head(prompt, 24), " ")
	return precedent{keyOf(text.Head(prompt, candidate.LongestTyped)), keyOf(opening)}
}

var habitSeed = maphash.MakeSeed()

func habitKey(text string) uint64 { return maphash.String(habitSeed, strings.ToLower(bare(text))) }

// The stream covers the newest prompts only, which keeps memory flat. Older ones are still known as wholes.
const (
	mostIndexed = 30_000
	keptIndexed = 20_000
)

func newHistory(slots int) *history {
	return &history{stream: newStream(slots), byText: map[uint64]int32{}}
}

func learnable(text string) bool {
	return text != "" && len(text) <= utf8.UTFMax*candidate.LongestTyped && utf8.RuneCountInString(text) <= candidate.LongestTyped
}

// add takes prompts that are learnable, oldest first.
func (h *history) add(prompts []candidate.Prompt) {
	indexed := len(h.prompts)
	h.prompts = slices.Grow(h.prompts, len(prompts))
	for _, p := range prompts {
		s := sent{
			text: p.Text, cue: cue.Parse(p.Cue), previous: precedentOf(p.Previous),
			project: labelOf(p.Project), conversation: labelOf(p.Conversation),
		}
		s.habit = h.count(&s)
		s.ends, s.isCommand = endsConversation(s.text), commandOf(s.text) != ""
		h.prompts = append(h.prompts, s)
	}
	if len(h.prompts) > mostIndexed {
		h.prompts = append([]sent(nil), h.prompts[len(h.prompts)-keptIndexed:]...)
		h.stream, h.lexicon, indexed = newStream(len(h.stream.heads)), lexicon{}, 0
	}
	for i := indexed; i < len(h.prompts); i++ {
		h.index(i)
	}
	h.lexicon.file()
}

func (h *history) count(s *sent) int32 {
	id := habitKey(s.text)
	at, known := h.byText[id]
	if !known {
		at = int32(len(h.habits))
		h.byText[id] = at
		h.habits = append(h.habits, habit{project: s.project})
	}
	h.total++
	b := &h.habits[at]
	b.text, b.count, b.last = s.text, b.count+1, int32(h.total)
	if b.project != s.project {
		b.project = anyProject
	}
	h.byPrefix.touch(s.text, at)
	return at
}

func (h *history) index(i int) {
	s := &h.prompts[i]
	s.start = int32(len(h.stream.keys))
	previous := ""
	eachToken(s.text, func(t token, offset int) {
		h.stream.add(t, i, offset)
		if t.key != edge && len(t.text) <= longestToken {
			h.lexicon.add(t, startsSentence(previous), i, s.project)
		}
		previous = t.text
	})
	h.stream.endText(i)
}

func (h *history) habitOf(text string) *habit {
	if at, ok := h.byText[habitKey(text)]; ok {
		return &h.habits[at]
	}
	return nil
}
