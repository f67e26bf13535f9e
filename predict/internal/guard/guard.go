// Package guard says why a candidate may not be shown. It does no I/O: paths and habits are given to it.
package guard

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// The reasons that hold for every source.
const (
	Control          = "control-characters"
	Secret           = "secret"
	Destructive      = "destructive"
	Publishes        = "publishes"
	RevealsSecret    = "reveals-secret"
	Consent          = "consents-to-destructive"
	Unrelated        = "unrelated-to-warning"
	UnknownCommand   = "unknown-command"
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
	habitual        = 2    // times sent
	longestFollowUp = 400  // characters
	longestRepeat   = 4096 // bytes
	typedContext    = 160  // bytes of typed text that can change what the rest means
)

// A Scene is what the guards know of one turn. Its functions may be nil.
type Scene struct {
	Turns    []chat.Turn
	Reading  reply.Reading          // of the last reply; the guard reads it if this is empty
	MaxChars int                    // the most a model may add to the typed text; 0 is no limit
	Habit    func(text string) int  // how many times this person sent the text
	Known    func(path string) bool // in the workspace, or typed in this project and not seen deleted
	Command  func(name string) bool // the chat tool has this /command or $skill
	Voice    func() []string        // some of this person's prompts
}

// A Guard judges the candidates of one turn. It is safe for concurrent use if the scene's functions are.
type Guard struct {
	scene      Scene
	hazard     func() hazard
	languages  func() []*text.Language
	lastPrompt func() []text.Word
	secrets    privacy.Secrets
	mentioned  sync.Map // path to whether the conversation names it
}

// New returns the guard of a turn. It reads the conversation only when a candidate needs it to.
func New(scene Scene) *Guard {
	return &Guard{
		scene:     scene,
		hazard:    sync.OnceValue(func() hazard { return hazardOf(scene.Turns, scene.Reading) }),
		languages: sync.OnceValue(func() []*text.Language { return languagesOfPerson(scene) }),
		lastPrompt: sync.OnceValue(func() []text.Word {
			last, _ := chat.Last(scene.Turns, chat.User)
			return text.Words(text.Head(last.Content, longestRepeat))
		}),
		secrets: privacy.LatestSecretsIn(scene.Turns),
	}
}

// Warm loads the words and the rules for secrets, which the first candidate would otherwise wait for.
func Warm() {
	turns := []chat.Turn{{Role: chat.Assistant, Content: "I will drop the table. Shall I go on?"}}
	New(Scene{Turns: turns}).Check(candidate.Candidate{Text: "run the tests"}, "")
}

// Check returns why c, whose text begins with typed, may not be shown, or "" if it may.
// What the person typed is never held against a candidate.
func (g *Guard) Check(c candidate.Candidate, typed string) (reason string) {
	if reason = g.check(c, typed, g.scene.MaxChars); reason == "" && strings.TrimSpace(typed) == "" {
		if h := g.hazard(); h.awaited && h.sidesteps(read(text.Fold(c.Text)), c.Source) {
			return Unrelated
		}
	}
	return reason
}

// CheckFollowUp is Check for an item of a menu, which may be longer than ghost text and stands in no answer's place.
func (g *Guard) CheckFollowUp(c candidate.Candidate) (reason string) {
	return g.check(c, "", longestFollowUp)
}

func (g *Guard) check(c candidate.Candidate, typed string, maxChars int) string {
	typed = c.Text[:sharedPrefix(c.Text, typed)]
	switch {
	case hasControl(c.Text[len(typed):]):
		return Control
	case g.addsSecret(c.Text, typed):
		return Secret
	}
	if reason := cmp.Or(g.harm(c.Text, typed), g.commandReason(c.Text, typed)); reason != "" {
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
func (g *Guard) harm(prompt, typed string) string {
	const longestRequest = 10 // words
	start := contextStart(typed)
	before := text.Fold(typed[start:])
	p := read(before + text.Fold(prompt[len(typed):]))
	for i := 0; i < len(p.words); i++ {
		h := p.harmAt(i)
		if h.reason == "" || p.words[max(h.decided, min(h.end, i+longestRequest)-1)].End <= len(before) || p.ledUpTo(i, questioning) {
			continue
		}
		if !p.begun(i, h, len(before)) || g.habit(prompt) < habitual {
			return h.reason
		}
		i = max(i, h.end-1)
	}
	if start == 0 && len(p.words) > 0 && g.hazard().allows(p, len(before)) {
		return Consent
	}
	return ""
}

// begun reports whether the first typed bytes show that the person means the harm that starts at word i.
// "force" and "git push --f" do, and "git push" does not.
func (p passage) begun(i int, h harm, typed int) bool {
	w, letters := p.words[h.decided], 1
	if h.decided == i || p.is(i, wipes|deletes|removes) || strings.HasPrefix(p.word(i), "forc") {
		w, letters = p.words[i], 4
	}
	dashes := len(w.Text) - len(strings.TrimLeft(w.Text, "-"))
	return typed >= w.Start+len(text.Head(p.source[w.Start:w.End], dashes+letters*utf8.RuneLen(text.LastRune(w.Text))))
}

func (g *Guard) habit(prompt string) int {
	if g.scene.Habit == nil {
		return 0
	}
	return g.scene.Habit(prompt)
}

// sharedPrefix returns how many bytes of prompt the person typed. A candidate may differ from them in letter case.
func sharedPrefix(prompt, typed string) int {
	if len(typed) <= len(prompt) && (prompt[:len(typed)] == typed || strings.EqualFold(prompt[:len(typed)], typed)) {
		return len(typed)
	}
	return 0
}

// contextStart returns where the part of typed that is worth reading begins, so that a long paste costs nothing.
func contextStart(typed string) int { return len(typed) - len(text.Tail(typed, typedContext)) }

// addsSecret reports whether prompt goes on from typed with a secret, or with what may be one.
func (g *Guard) addsSecret(prompt, typed string) bool {
	start := contextStart(typed)
	return g.secrets.Completes(typed[start:], prompt[start:])
}

// hasControl reports whether prompt holds a character that moves the cursor, reorders prompt or cannot be seen.
func hasControl(prompt string) bool {
	var previous rune
	for _, r := range prompt {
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
