package text

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed languages/*.toml
var languageFiles embed.FS

// A Language is one file of the languages folder; en.toml explains the parts. It is safe for concurrent use.
type Language struct {
	Tag  string // the file's name, such as "pt"
	Name string // in English

	bit      uint64 // its own, in a set of languages
	script   string
	values   map[string]string // by "table.key"
	patterns sync.Map          // a name to its expression
}

var languages = sync.OnceValue(func() []*Language {
	var all []*Language
	files, _ := languageFiles.ReadDir("languages") // embedded, so there
	for _, file := range files {
		source, _ := languageFiles.ReadFile("languages/" + file.Name())
		language, err := parseLanguage(strings.TrimSuffix(file.Name(), ".toml"), source)
		if err != nil {
			panic(fmt.Sprintf("%s: %v", file.Name(), err))
		}
		if language.bit = 1 << len(all); language.Tag == "en" { // first, so that it wins a tie
			all = slices.Insert(all, 0, language)
		} else {
			all = append(all, language)
		}
	}
	return all
})

func parseLanguage(tag string, source []byte) (*Language, error) {
	var tables map[string]map[string]string
	if err := toml.Unmarshal(source, &tables); err != nil {
		return nil, err
	}
	values := map[string]string{}
	for table, keys := range tables {
		for key, value := range keys {
			values[table+"."+key] = value
		}
	}
	return &Language{Tag: tag, Name: values["language.name"], script: values["language.script"], values: values}, nil
}

// Languages returns every language that has a file, English first. The slice is shared.
func Languages() []*Language { return languages() }

// English returns the language whose phrases stand in for those that another lacks.
func English() *Language { return languages()[0] }

// ByTag returns the language with that tag, or nil.
func ByTag(tag string) *Language {
	if i := slices.IndexFunc(languages(), func(l *Language) bool { return l.Tag == tag }); i >= 0 {
		return languages()[i]
	}
	return nil
}

// Get returns the value under a name such as "say.option" as it is written, or "".
func (l *Language) Get(name string) string { return l.values[name] }

// Table returns the values of a table such as "say", in no order.
func (l *Language) Table(table string) (values []string) {
	for name, value := range l.values {
		if strings.HasPrefix(name, table+".") {
			values = append(values, value)
		}
	}
	return values
}

// Entries returns the entries of a list as they are written.
func (l *Language) Entries(name string) []string { return entriesOf(l.values[name]) }

// AllEntries returns those of every language.
func AllEntries(name string) (entries []string) {
	for _, language := range Languages() {
		entries = append(entries, language.Entries(name)...)
	}
	return entries
}

// Say returns a phrase with {x} and {y} filled in, in English if this language lacks it.
func (l *Language) Say(name string, xy ...string) string {
	phrase, ok := l.values[name]
	if !ok {
		phrase = English().values[name]
	}
	if len(xy) == 0 {
		return phrase
	}
	return strings.NewReplacer("{x}", xy[0], "{y}", strings.Join(xy[1:], "")).Replace(phrase)
}

// Pattern returns a value as a regular expression that ignores case, or nil. Line breaks in the value mean nothing.
func (l *Language) Pattern(name string) *regexp.Regexp {
	if l.values[name] == "" {
		return nil
	}
	known, ok := l.patterns.Load(name)
	if !ok {
		known, _ = l.patterns.LoadOrStore(name, regexp.MustCompile("(?i)"+strings.ReplaceAll(l.values[name], "\n", "")))
	}
	return known.(*regexp.Regexp)
}
