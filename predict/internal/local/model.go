// Package local is the offline model. It learns how one person prompts, reads the conversation in front of them,
// and continues what they type. It touches no disk, network or clock, and is not safe for concurrent use.
package local

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/cue"
)

// A Model is what has been learnt from one person's prompts.
type Model struct {
	*Fitted  // nil until first needed, so that New never waits for it
	history  *history
	scratch  gatherer
	paths    map[projectPath]struct{}
	commands map[string]map[string]int // by host, how often each led a prompt
}

type projectPath struct {
	project label
	path    string
}

const historySlots = 1 << 18

// New returns a model that knows only what was shipped with it.
func New() *Model {
	return &Model{history: newHistory(historySlots), paths: map[projectPath]struct{}{}, commands: map[string]map[string]int{}}
}

// NewWith returns a model that uses fitted in place of what was shipped.
func NewWith(fitted *Fitted) *Model {
	m := New()
	m.Fitted = fitted
	return m
}

func (m *Model) load() {
	if m.Fitted == nil {
		m.Fitted = shipped()
	}
}

// histories returns the person's prompts, and those of the conversation that were never learnt.
func (m *Model) histories(view *View) [2]*history { return [2]*history{m.history, view.unlearnt} }

func (m *Model) gathererFor(view *View) *gatherer {
	m.load()
	view.meet(m)
	m.scratch.Model, m.scratch.view = m, view
	return &m.scratch
}

// Learn takes in prompts that the person sent, oldest first. It skips pastes.
func (m *Model) Learn(prompts ...candidate.Prompt) {
	kept := make([]candidate.Prompt, 0, len(prompts))
	for _, p := range prompts {
		if p.Text = strings.TrimSpace(p.Text); !learnable(p.Text) {
			continue
		}
		kept = append(kept, p)
		for _, path := range text.EachPath(p.Text) {
			m.paths[pathIn(p.Project, path)] = struct{}{}
		}
		if command := commandOf(p.Text); command != "" {
			if m.commands[p.Host] == nil {
				m.commands[p.Host] = map[string]int{}
			}
			m.commands[p.Host][command]++
		}
	}
	m.history.add(kept)
}

func pathIn(project, path string) projectPath {
	return projectPath{labelOf(project), strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./"), "/")}
}

// Len returns how many prompts were learnt.
func (m *Model) Len() int { return m.history.total }

// Habit returns how often the person sent text, ignoring case and end punctuation.
// It is 0 for a prompt that is particular to another project.
func (m *Model) Habit(text, project string) int {
	if b := m.history.habitOf(text); b != nil && m.fits(b, labelOf(project)) {
		return int(b.count)
	}
	return 0
}

// TypedPath reports whether the person has typed path in project, or in a prompt whose project is unknown.
func (m *Model) TypedPath(path, project string) bool {
	_, here := m.paths[pathIn(project, path)]
	_, anywhere := m.paths[pathIn("", path)]
	return here || anywhere
}

// Commands returns the /commands, @participants and $skills that led the person's prompts in host, most used first.
func (m *Model) Commands(host string) []string {
	return mostUsed(m.commands[host], len(m.commands[host]))
}

const (
	voiceStep    = 16 // prompts between changes of Voice, so that a provider's prompt cache stays valid
	voiceSample  = 600
	longestVoice = 120 // bytes
	openerSample = 5000
)

// Voice returns up to n short prompts that are typical of the person and safe to show in project.
func (m *Model) Voice(project string, n int) []string {
	prompts := m.history.prompts
	if len(prompts) > voiceStep {
		prompts = prompts[:len(prompts)-m.Len()%voiceStep]
	}
	return m.typical(prompts[max(0, len(prompts)-voiceSample):], project, n, func(s *sent) bool {
		return len(s.text) <= longestVoice && !s.isCommand
	})
}

// Openers returns up to n prompts with which the person starts conversations, most used first.
func (m *Model) Openers(project, host string, n int) []string {
	prompts := m.history.prompts
	return m.typical(prompts[max(0, len(prompts)-openerSample):], project, n, func(s *sent) bool {
		return s.cue.Is(cue.FirstPrompt) && len(s.text) <= candidate.LongestGhost && m.knowsCommand(s.text, host)
	})
}

// typical returns the n most repeated of the wanted one-line prompts, and the newest among equals.
func (m *Model) typical(prompts []sent, project string, n int, wanted func(*sent) bool) []string {
	var newest []*sent
	counts, here := map[int32]int{}, labelOf(project)
	for i := range slices.Backward(prompts) {
		s := &prompts[i]
		if !wanted(s) || strings.Contains(s.text, "\n") || s.ends || !m.fits(&m.history.habits[s.habit], here) {
			continue
		}
		if counts[s.habit]++; counts[s.habit] == 1 {
			newest = append(newest, s)
		}
	}
	slices.SortStableFunc(newest, func(a, b *sent) int { return counts[b.habit] - counts[a.habit] })
	var texts []string
	for _, s := range firstOf(newest, n) {
		texts = append(texts, s.text)
	}
	return texts
}

func mostUsed(counts map[string]int, n int) []string {
	return firstOf(slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	}), n)
}

func firstOf[T any](list []T, n int) []T { return list[:max(0, min(n, len(list)))] }
