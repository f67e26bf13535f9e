package local

import (
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// A Scene is what the person has in front of them when they start a prompt.
type Scene struct {
	Conversation, Project, Host string
	Turns                       []chat.Turn // never changed afterwards
	Paths                       []string    // modified files, best first, relative to the project
	Mentioned, Deleted          []string    // files that were only named, and files that are gone
	Names                       []string    // changed functions
	Vocabulary                  candidate.Vocabulary
	Ungrounded                  bool // files play no part, not even those that the turns edited
}

// A View is a Scene made ready for prediction. It lasts for one turn.
type View struct {
	scene                 Scene
	project, conversation label
	cue                   cue.Cue
	previous              precedent
	replies               *reading
	changed               []string // files, best first
	paths, names          []string // what is completed: those and the mentioned files, and functions
	files                 *reading // of paths and names

	// What follows depends on a Model, and is worked out again when that changes.
	met      *history
	metTotal int
	unlearnt *history // the conversation's prompts that the Model does not hold
}

// NewView prepares scene. It takes over previous, which may be nil and must not be used again,
// so that only new turns are read.
func NewView(previous *View, scene Scene) *View {
	v := previous
	if v == nil || !v.scene.sameTurn(scene) {
		v = readTurns(previous, scene)
	}
	v.scene = scene
	v.changed, v.names = changedFiles(scene), firstOf(scene.Names, mostFiles)
	v.paths = slices.Concat(v.changed, firstOf(scene.Mentioned, mostFiles))
	v.files = readFiles(v.paths, v.names)
	return v
}

// sameTurn reports whether only the files can differ. They arrive while the person types, so they must be cheap to take in.
func (s Scene) sameTurn(other Scene) bool {
	return s.Conversation == other.Conversation && s.Project == other.Project && s.Host == other.Host &&
		len(s.Turns) == len(other.Turns) && len(s.Turns) > 0 && &s.Turns[0] == &other.Turns[0]
}

func readTurns(previous *View, scene Scene) *View {
	v := &View{
		cue: cue.Of(scene.Turns), project: labelOf(scene.Project), conversation: labelOf(scene.Conversation),
	}
	if prompt, ok := chat.Last(scene.Turns, chat.User); ok && learnable(strings.TrimSpace(prompt.Content)) {
		v.previous = precedentOf(prompt.Content)
	}
	if previous != nil && previous.replies.leadsTo(scene.Turns) {
		v.replies = previous.replies
	} else {
		v.replies = newReading(replySlots)
	}
	v.replies.catchUp(scene.Turns)
	return v
}

const (
	unlearntTurns = 200
	unlearntCues  = 24 // turns; reading a cue is the slow part
	unlearntSlots = 1 << 13
)

// meet lets prompts that were there at first sight count as the person's own, in this conversation only.
func (v *View) meet(m *Model) {
	if v.met == m.history && v.metTotal == m.Len() {
		return
	}
	v.met, v.metTotal = m.history, m.Len()
	var prompts []candidate.Prompt
	turns, previous := v.scene.Turns, ""
	for i := max(0, len(turns)-unlearntTurns); i < len(turns); i++ {
		if turns[i].Role != chat.User {
			continue
		}
		text := strings.TrimSpace(turns[i].Content)
		if !learnable(text) {
			previous = ""
			continue
		}
		if b := m.history.habitOf(text); b == nil || !belongs(b.project, v.project) || !m.knowsCommand(text, v.scene.Host) {
			p := candidate.Prompt{Text: text, Previous: previous, Project: v.scene.Project, Conversation: v.scene.Conversation}
			if i >= len(turns)-unlearntCues {
				p.Cue = cue.Stored(turns[:i])
			}
			prompts = append(prompts, p)
		}
		previous = text
	}
	v.unlearnt = newHistory(unlearntSlots)
	v.unlearnt.add(prompts)
}
