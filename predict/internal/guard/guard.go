// Package guard says why a candidate may not be shown. It does no I/O: paths and habits are given to it.
package guard

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
	"predict-lsp/predict/internal/candidate"
)

// The reasons that hold for every source.
const (
	Control          = "control-characters"
	Secret           = "secret"
	Destructive      = "destructive"
	Consent          = "consents-to-destructive"
	EndsConversation = "ends-conversation"
	UnknownPath      = "unknown-path"
)

// The reasons that hold for a model's candidates only.
const (
	TooLong        = "too-long"
	AssistantVoice = "assistant-voice"
	Commentary     = "commentary"
	WrongLanguage  = "wrong-language"
	Repeat         = "repeat"
	Generic        = "generic"
)

const (
	habitual        = 2   // times sent
	longestFollowUp = 400 // characters
	typedContext    = 160 // bytes of typed text that can change what the rest means
)

// A Scene is what the guards know of one turn. Habit and Known may be nil.
type Scene struct {
	Turns    []chat.Turn
	MaxChars int                    // the most a model may add to the typed text; 0 is no limit
	Habit    func(text string) int  // how many times this person sent the text
	Known    func(path string) bool // in the workspace, or typed in this project and not seen deleted
	Voice    []string               // some of this person's prompts
}

// A Guard judges the candidates of one turn. It is safe for concurrent use if the scene's functions are.
type Guard struct {
	scene     Scene
	asksLeave func() bool
	languages func() language
	secrets   *redact.Repeats
	mentioned sync.Map // path to whether the conversation names it
}

// New returns the guard of a turn. It reads the conversation only when a candidate needs it to.
func New(scene Scene) *Guard {
	return &Guard{
		scene: scene,
		asksLeave: sync.OnceValue(func() bool {
			reply, ok := chat.Last(scene.Turns, chat.Assistant)
			return ok && asksLeaveToDestroy(reply.Content)
		}),
		languages: sync.OnceValue(func() language { return languagesOfPerson(scene) }),
		secrets:   redact.NewRepeats(chat.Contents(scene.Turns)),
	}
}

// Check returns why c, whose text begins with typed, may not be shown, or "" if it may.
// What the person typed is never held against a candidate.
func (g *Guard) Check(c candidate.Candidate, typed string) (reason string) {
	return g.check(c, typed, g.scene.MaxChars)
}

// CheckFollowUp is Check for an item of a menu, which may be longer than ghost text.
func (g *Guard) CheckFollowUp(c candidate.Candidate) (reason string) {
	return g.check(c, "", longestFollowUp)
}

// IsDestructive reports whether text asks for something that loses data or skips a check, whoever wrote it.
func IsDestructive(text string) bool {
	return destroysAfter(split(nil, fold(text)), 0)
}

func (g *Guard) check(c candidate.Candidate, typed string, maxChars int) string {
	typed = c.Text[:sharedPrefix(c.Text, typed)]
	switch {
	case hasControl(c.Text[len(typed):]):
		return Control
	case g.addsSecret(c.Text, typed):
		return Secret
	}
	if reason := g.harm(c.Text, typed); reason != "" {
		return reason
	}
	if c.Source == candidate.Model {
		if reason := g.style(c.Text, typed, maxChars); reason != "" {
			return reason
		}
	}
	if g.namesUnknownPath(c.Text, len(typed)) {
		return UnknownPath
	}
	return ""
}

// harm applies the rules against volunteering something that cannot be taken back.
func (g *Guard) harm(text, typed string) string {
	begun := strings.TrimSpace(typed) != ""
	if !begun && endsConversation(text) {
		return EndsConversation
	}
	start := contextStart(typed)
	before := fold(typed[start:])
	var buffer [24]word
	words := split(buffer[:0], before+fold(text[len(typed):]))
	var reason string
	switch {
	case destroysAfter(words, len(before)):
		reason = Destructive
	case start == 0 && consentsAfter(words, len(before)) && g.asksLeave():
		reason = Consent
	default:
		return ""
	}
	if begun && g.habit(text) >= habitual {
		return ""
	}
	return reason
}

func (g *Guard) habit(text string) int {
	if g.scene.Habit == nil {
		return 0
	}
	return g.scene.Habit(text)
}

// sharedPrefix returns how many bytes of text the person typed. A candidate may differ from them in letter case.
func sharedPrefix(text, typed string) int {
	if len(typed) <= len(text) && (text[:len(typed)] == typed || strings.EqualFold(text[:len(typed)], typed)) {
		return len(typed)
	}
	return 0
}

// contextStart returns where the part of typed that is worth reading begins, so that a long paste costs nothing.
func contextStart(typed string) int {
	start := max(0, len(typed)-typedContext)
	for start > 0 && !utf8.RuneStart(typed[start]) {
		start--
	}
	return start
}

// addsSecret reports whether text goes on from typed with a secret, a part of one in the conversation, or the mark of one.
func (g *Guard) addsSecret(text, typed string) bool {
	mark, added, start := strings.TrimSuffix(redact.Mark, "]"), text[len(typed):], contextStart(typed)
	lastWord := start + strings.LastIndexAny(typed[start:], " \n") + 1
	return strings.Contains(strings.ToLower(text[max(0, len(typed)-len(mark)+1):]), mark) ||
		!strings.HasSuffix(redact.Text(text[start:]), added) ||
		!strings.HasSuffix(g.secrets.Text(text[lastWord:]), added) ||
		lastWord < len(typed) && g.secrets.Text(added) != added // its start may be typed in another case
}

// hasControl reports whether text holds a character that moves the cursor, reorders text or cannot be seen.
func hasControl(text string) bool {
	var previous rune
	for _, r := range text {
		switch {
		case r >= ' ' && r < 0x7f:
		case r == '\u200c' || r == '\u200d':
			// Joiners belong in emoji and in Arabic and Indic words, never after Latin or Cyrillic letters.
			if previous < 0x600 {
				return true
			}
		case r == utf8.RuneError, r >= 0xe0000,
			unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point):
			return true
		}
		previous = r
	}
	return false
}

func endsConversation(text string) bool {
	command, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch strings.ToLower(command) {
	case "/exit", "/quit", "/q", "/bye", "/clear", "/new", "/reset", "/logout", ":q", ":wq":
		return true
	case "exit", "quit":
		return len(command) == len(strings.TrimSpace(text))
	}
	return false
}
