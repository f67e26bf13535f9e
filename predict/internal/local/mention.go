package local

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"predict-lsp/context/text"
)

const (
	mostFiles    = 24
	leadingFiles = 5 // these are completed even from letters that could start an ordinary word
)

// changedFiles lists the modified files, then those the conversation edited, newest first.
func changedFiles(scene Scene) []string {
	if scene.Ungrounded {
		return nil
	}
	files := slices.Clone(firstOf(scene.Paths, mostFiles))
	root := strings.TrimSuffix(slashed(scene.Project), "/") + "/"
	for _, turn := range slices.Backward(scene.Turns[max(0, len(scene.Turns)-4*mostFiles):]) {
		for _, file := range firstOf(turn.Files, mostFiles) {
			if file = strings.TrimPrefix(slashed(file), "./"); scene.Project != "" {
				file = strings.TrimPrefix(file, root)
			}
			if len(files) < mostFiles && !slices.Contains(files, file) && !slices.Contains(scene.Deleted, file) {
				files = append(files, file)
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" || strings.ContainsFunc(file, breaksLine) })
}

func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// shortName leaves out the folders of a file that is outside the project.
func shortName(file string) string {
	if path.IsAbs(file) || strings.Contains(file, ":/") {
		return path.Base(file)
	}
	return file
}

// readFiles reads the best file last, since recent text counts for most.
func readFiles(files, names []string) *reading {
	var texts []string
	for _, name := range slices.Backward(slices.Concat(files, names)) {
		texts = append(texts, abridged(name))
	}
	r := newReading(fileSlots)
	r.add(texts)
	return r
}

// A mention is the file or function name that typed text may end in.
type mention struct {
	begun    string // what is typed of the name
	gap      string // the space that must come before it
	marked   bool   // it follows "@" or "#file:"
	asked    claim  // how strongly the words before it call for a file
	wordLike bool   // begun could as well be the start of a plain word
}

var callsForFile, takesFile = endsWithEntry("typing.calls_for_file"), endsWithEntry("typing.takes_file")

// endsWithEntry returns a test of whether text in lower case ends with an entry of a list.
func endsWithEntry(name string) func(written string) bool {
	entries := sync.OnceValue(func() []string { return text.AllEntries(name) })
	return func(written string) bool {
		return slices.ContainsFunc(entries(), func(words string) bool { return endsWithWords(written, words) })
	}
}

func inName(r rune) bool {
	return text.InWord(r) || text.Attaches(r) || strings.ContainsRune("/._-~+", r)
}

func mentionAfter(typed string) mention {
	typed = text.Tail(typed, contextBytes)
	field := typed[len(strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsSpace(r) })):]
	for _, mark := range []string{"#file:", "@"} {
		if before, begun, ok := strings.Cut(field, mark); ok && !text.InWord(text.LastRune(before)) {
			return mention{begun: begun, marked: true}
		}
	}
	if callFor(typed) == due && field != "" {
		return mention{gap: " ", asked: due}
	}
	before := strings.TrimRightFunc(typed, inName)
	m := mention{begun: strings.TrimPrefix(typed[len(before):], "./"), asked: callFor(strings.TrimRight(before, " `"))}
	m.wordLike = !looksLikeName(m.begun)
	return m
}

func callFor(written string) claim {
	switch written = Fold(text.Tail(written, 32)); {
	case callsForFile(written):
		return due
	case takesFile(written):
		return spare
	default:
		return onMerit
	}
}

// rest returns what is left of name, which may be begun at its start, at its last part, or with a slash at any folder.
func (m mention) rest(name string) (string, bool) {
	if m.begun == "" {
		return m.gap + shortName(name), true
	}
	for from := name; ; {
		_, below, inFolder := strings.Cut(from, "/")
		if from == name || !inFolder || strings.Contains(m.begun, "/") {
			if rest, ok := text.CutFold(from, m.begun); ok {
				return rest, !text.Attaches(text.FirstRune(rest))
			}
		}
		if !inFolder {
			return "", false
		}
		from = below
	}
}

// claim says how firmly the name at rank is offered, if at all.
func (m mention) claim(rank int, everyday bool) (claim, bool) {
	switch length := characters(m.begun); {
	case m.marked, m.asked == due, length >= 2 && !m.wordLike:
		return due, true
	case length == 0:
		return spare, m.asked == spare
	case rank >= leadingFiles:
		return onMerit, length >= 2
	case length >= 3 && (m.asked == spare || !everyday):
		return due, true
	case length >= 3 || m.asked == spare:
		return spare, true
	default:
		return onMerit, length >= 2
	}
}

type mentionInputs struct{ is, rank, marked, wordLike, begun, everyday float32 }

// addMentions offers the changed files and functions whose name typed ends in, or calls for.
func (l *optionList) addMentions(model *Model, view *View, typed string) {
	if len(view.paths)+len(view.names) == 0 {
		return
	}
	m, room := mentionAfter(typed), mostShown
	everyday := model.startsEveryday(m.begun)
	offer := func(names []string, areFunctions bool) {
		for rank, name := range names {
			rest, fits := m.rest(name)
			if !fits || room == 0 {
				continue
			}
			if rest == "" {
				room = 0 // it is typed in full
				return
			}
			if claim, ok := m.claim(rank, everyday); ok {
				if room < mostShown {
					claim = min(claim, spare)
				}
				l.add(rest, claim, OptionInputs{mention: mentionInputs{
					is: 1, rank: fade(rank, 2), marked: when(m.marked), wordLike: when(m.wordLike),
					begun: squash(characters(m.begun)), everyday: when(everyday && !areFunctions),
				}})
				l.branches, room = l.branches+1, room-1
			}
		}
	}
	offer(view.paths, false)
	if !m.marked && m.begun != "" {
		offer(view.names, true)
	}
}
