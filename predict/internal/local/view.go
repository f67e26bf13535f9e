package local

import (
	"strings"

	"predict-lsp/context/chat"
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
