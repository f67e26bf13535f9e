package local

import (
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

// A Scene is what the person has in front of them when they start a prompt.
type Scene struct {
	Conversation, Project, Host string
	Turns                       []chat.Turn
	Paths                       []string // modified files, best first, relative to the project
	Names                       []string // changed functions
}

// A View is a Scene made ready for prediction. It lasts for one turn.
type View struct {
	scene                       Scene
	project, host, conversation label
	cue                         cue
	previous                    precedent
	book                        *phrasebook
	replies                     *reading
	files                       *reading

	// What follows depends on a Model, and is worked out again when that changes.
	met      *history
	metTotal int
	unlearnt *history // the conversation's prompts that the Model does not hold
	guesses  []guess
}

// NewView prepares scene. It takes over previous, which may be nil and must not be used again,
// so that only new turns are read.
func NewView(previous *View, scene Scene) *View {
	v := &View{
		scene: scene, cue: readCue(scene.Turns), book: phrasebookFor(scene.Turns),
		project: labelOf(scene.Project), host: labelOf(scene.Host), conversation: labelOf(scene.Conversation),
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
	v.files = readFiles(scene)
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
	v.met, v.metTotal, v.guesses = m.history, m.Len(), nil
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
				p.Cue = CueOf(turns[:i])
			}
			prompts = append(prompts, p)
		}
		previous = text
	}
	v.unlearnt = newHistory(unlearntSlots)
	v.unlearnt.add(prompts)
}
