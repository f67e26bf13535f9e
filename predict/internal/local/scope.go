package local

import (
	"slices"
	"strings"
	"sync"

	"predict-lsp/context/text"
)

// A verdict caches whether a habit is general.
type verdict uint8

const (
	undecided verdict = iota
	general
	particular
)

const (
	longestGeneral       = 48 // bytes
	everydayRepositories = 5
	commonShare          = 1.0 / 1000
)

// belongs reports whether what was learnt in one project is at home in the project here.
func belongs(project, here label) bool { return project == anyProject || project == here }

// fits reports whether a habit may be offered in a project: it was sent there, or in several, or names nothing of its own.
func (m *Model) fits(b *habit, project label) bool {
	if belongs(b.project, project) {
		return true
	}
	if b.general == undecided {
		b.general = particular
		if m.isGeneral(b.text) {
			b.general = general
		}
	}
	return b.general == general
}

// stockWords holds the words of the routine prompts of every language.
var stockWords = sync.OnceValue(func() map[key]bool {
	words := map[key]bool{}
	for _, language := range text.Languages() {
		for _, table := range []string{"say", "prompt"} {
			eachToken(strings.Join(language.Table(table), " "), func(t token, _ int) { words[t.key] = true })
		}
	}
	return words
})

// isEveryday reports whether a word belongs to no one: people in many repositories use it, or a routine prompt does.
func (m *Model) isEveryday(word key) bool {
	return m.Prior.run(word).repositories >= everydayRepositories || stockWords()[word]
}

func (m *Model) startsEveryday(prefix string) bool {
	return slices.ContainsFunc(m.Prior.starting(prefix), func(at int32) bool { return m.isEveryday(m.Prior.last(at).key) })
}

// isCommon reports whether a word is so frequent that it gives nothing away about the prompt it came from.
func (m *Model) isCommon(word key) bool { return m.Prior.run(word).weight >= commonShare*m.Prior.total }

func (m *Model) isAtHome(w *word, view *View) bool {
	return belongs(w.project, view.project) || m.isEveryday(w.key)
}

func (m *Model) isGeneral(prompt string) bool {
	m.load()
	prompt = bare(strings.TrimPrefix(prompt, commandOf(prompt)))
	plain := len(prompt) <= longestGeneral && !strings.ContainsAny(prompt, `/\`) && len(text.Paths(prompt)) == 0
	eachToken(prompt, func(t token, _ int) { plain = plain && m.isEveryday(t.key) })
	return plain
}

// knowsCommand reports whether the command that leads prompt, if any, was used in the chat tool host.
func (m *Model) knowsCommand(prompt, host string) bool {
	command := commandOf(prompt)
	return command == "" || m.commands[host][command] > 0
}

// startsForeignCommand reports whether text is, or begins, a command that is known only from other chat tools.
func (m *Model) startsForeignCommand(text string, view *View) bool {
	start := Fold(commandOf(text))
	if start == "" {
		return false
	}
	begins := func(prompt string) bool { return strings.HasPrefix(Fold(prompt), start) }
	foreign := false
	for host, commands := range m.commands {
		for command := range commands {
			if !begins(command) {
				continue
			}
			if host == view.scene.Host {
				return false
			}
			foreign = true
		}
	}
	return foreign && !slices.ContainsFunc(view.unlearnt.prompts, func(s sent) bool { return begins(s.text) })
}

var endings = strings.Fields("clear exit quit q new reset logout bye restart close end stop delete drop undo rewind wipe")

// endsConversation reports whether prompt would end or wipe the conversation.
func endsConversation(prompt string) bool {
	prompt = strings.ToLower(bare(prompt))
	if prompt == "exit" || prompt == "quit" || prompt == "clear" || prompt == ":wq" {
		return true
	}
	if !strings.HasPrefix(prompt, "/") && !strings.HasPrefix(prompt, ":") || len(prompt) == 1 {
		return false
	}
	name := prompt[1:][:text.TokenLength(prompt[1:])]
	for _, ending := range endings {
		// Chat tools complete an abbreviated command.
		if strings.HasPrefix(ending, name) {
			return true
		}
	}
	return false
}
