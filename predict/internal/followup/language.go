package followup

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/guard"
)

//go:embed languages/*.toml
var languageFiles embed.FS

// A phrasebook is how replies in one language say things, and how prompts do. languages/en.toml explains each part.
type phrasebook struct {
	Name       string
	Stock      string
	Offers     [][2]string
	Cues       map[cue]string
	Categories map[string]string
	Say        map[phrase][2]string

	compiled sync.Map // a pattern to its expression
}

// A cue is something that a sentence of a reply can signal.
type cue string

const (
	failure   cue = "failure"
	success   cue = "success"
	passing   cue = "passing"
	orElse    cue = "or"
	gap       cue = "gap"
	nextSteps cue = "next"
	problems  cue = "problems"
	choice    cue = "choice"
	option    cue = "option"
	vague     cue = "vague"
	committed cue = "committed"
	boiler    cue = "boilerplate"
)

// A phrase names the template of a prompt.
type phrase string

var phrasebooks = sync.OnceValue(func() map[string]*phrasebook {
	books := map[string]*phrasebook{}
	entries, _ := languageFiles.ReadDir("languages") // embedded, so there
	for _, file := range entries {
		source, _ := languageFiles.ReadFile("languages/" + file.Name())
		book := &phrasebook{}
		if err := toml.Unmarshal(source, book); err != nil {
			panic(fmt.Sprintf("%s: %v", file.Name(), err))
		}
		books[strings.TrimSuffix(file.Name(), ".toml")] = book
	}
	return books
})

func english() *phrasebook { return phrasebooks()["en"] }

func (p *phrasebook) expression(pattern string) *regexp.Regexp {
	known, ok := p.compiled.Load(pattern)
	if !ok {
		known, _ = p.compiled.LoadOrStore(pattern, regexp.MustCompile("(?i)"+strings.ReplaceAll(pattern, "\n", "")))
	}
	return known.(*regexp.Regexp)
}

// say fills in a template. Its title names the subject too.
func (p *phrasebook) say(name phrase, category, subject string, more ...string) Item {
	title, template := p.Say[name][0], p.Say[name][1]
	text := strings.NewReplacer("{x}", subject, "{y}", strings.Join(more, "")).Replace(template)
	return Item{Text: text, Title: titleOf(title + ": " + strings.ReplaceAll(subject, "`", "")), Category: category}
}

// A reader is the phrasebooks by which one reply is understood.
type reader []*phrasebook

func (r reader) signals(c cue, sentence string) bool {
	return slices.ContainsFunc(r, func(p *phrasebook) bool { return p.expression(p.Cues[c]).MatchString(sentence) })
}

// languagesOf returns the phrasebook to write in, and those to read the reply with.
// One prompt misleads when it is a pasted log or a few words, so the last turns vote among the languages of the prompts.
func languagesOf(turns []chat.Turn, replyProse string) (*phrasebook, reader) {
	const recentTurns, fading, promptWeight = 12, 0.8, 2
	var prompts []string
	votes, weight := map[string]float64{}, 1.0
	for _, turn := range slices.Backward(lastOf(turns, recentTurns)) {
		tags, share := guard.Languages(turn.Content), weight
		if weight *= fading; turn.Role == chat.User {
			prompts, share = append(prompts, tags...), share*promptWeight
		}
		for _, tag := range tags {
			votes[tag] += share
		}
	}
	reply := guard.Languages(replyProse)
	for _, tags := range [][]string{prompts, reply} {
		slices.SortStableFunc(tags, func(a, b string) int { return cmp.Compare(votes[b], votes[a]) })
	}
	writer := firstBook(slices.Concat(prompts, reply))
	return writer, slices.Compact(reader{firstBook(reply), writer, english()})
}

func firstBook(tags []string) *phrasebook {
	for _, tag := range tags {
		if book := phrasebooks()[tag]; book != nil {
			return book
		}
	}
	return english()
}

var stockWords = sync.OnceValue(func() *regexp.Regexp {
	var spaced, joined []string
	for _, book := range phrasebooks() {
		for word := range strings.FieldsSeq(book.Stock) {
			if first, _ := utf8.DecodeRuneInString(word); unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				joined = append(joined, word)
			} else {
				spaced = append(spaced, word)
			}
		}
	}
	return regexp.MustCompile(`^(?:(?:` + strings.Join(spaced, "|") + `)[\s\pP]|` + strings.Join(joined, "|") + `|[\s\pP])*$`)
})

// isGeneric reports whether text names nothing, as "review the code for issues" does not.
func isGeneric(text string) bool { return stockWords().MatchString(strings.ToLower(text) + " ") }

// categoryOf goes by the first word that tells, in any language.
func categoryOf(text string) string {
	found, earliest := "extend", len(text)
	text = " " + strings.ToLower(text)
	for _, category := range categories {
		for _, book := range phrasebooks() {
			for stem := range strings.FieldsSeq(book.Categories[category]) {
				if stem[0] < 0x80 {
					stem = " " + stem
				}
				if at := strings.Index(text, stem); at >= 0 && at < earliest {
					found, earliest = category, at
				}
			}
		}
	}
	return found
}
