package vocabulary

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/candidate"
)

// Limits that keep a key and a turn cheap in any project.
const (
	mostScripts  = 100 // of one file
	mostFiles    = 12
	mostNames    = 600
	namesPerFile = 200
	longestLine  = 300 // bytes; a longer one was generated
	shortestName = 4
)

var (
	nodeRunners = []string{"npm run", "pnpm run", "yarn run", "bun run", "pnpm", "yarn", "bun"}
	scriptFiles = []struct {
		names, runners []string
		read           func(content string) []string
	}{
		{[]string{"GNUmakefile", "Makefile", "makefile"}, []string{"make"}, targets},
		{[]string{"justfile", "Justfile", ".justfile"}, []string{"just"}, recipes},
		{[]string{"package.json"}, nodeRunners, keysOf("scripts")},
		{[]string{"composer.json"}, []string{"composer run", "composer"}, keysOf("scripts")},
		{[]string{"deno.json"}, []string{"deno task"}, keysOf("tasks")},
	}
)

// scripts returns those that the files at the top of a project declare.
func (r *reading) scripts() (scripts []candidate.Script) {
	for _, kind := range scriptFiles {
		for _, file := range kind.names {
			names, found := r.wordsIn(file, kind.read)
			if !found {
				continue
			}
			for _, name := range distinct(names, mostScripts) {
				if plainName().MatchString(name) {
					scripts = append(scripts, candidate.Script{Name: name, Runners: kind.runners})
				}
			}
			break
		}
	}
	return scripts
}

var (
	plainName = text.Lazy(`^[\pL\d][\pL\d_:/.-]{0,59}$`)
	rule      = text.Lazy(`^([^\s#:=][^#:=]*)::?(?:[^=:]|$)`)
	recipe    = text.Lazy(`^@?([\pL][\w-]*)(?: [^:]*)?:(?:[^=]|$)`)

	// A definition is a keyword and a name, a name that is given a value at the top level, or a typed function.
	definitions = []func() *regexp.Regexp{
		text.Lazy(`^\s*(?:(?:export|default|pub(?:\([^)]*\))?|public|private|protected|internal|static|final|abstract|sealed|async|unsafe|data|open|override|suspend|local|declare)\s+)*` +
			`(?:func|function\*?|fun|fn|def|defp|defmodule|class|struct|enum|interface|trait|type|module|record|object|protocol|#define)\s+` +
			`(?:\([^)]*\)\s*|\w+[.:])?([\pL_][\pL\d_]*)`),
		text.Lazy(`^(?:(?:export|pub|static|local)\s+)*(?:const|let|var|val)\s+([\pL_][\pL\d_]*)`),
		text.Lazy(`^\s?([A-Z][\pL\d_]*|[a-z][\pL\d]*[A-Z][\pL\d_]*)\s*(?::[^=]+|\s[\w.]+\s*)?=[^=]`),
		text.Lazy(`^\s*(?:[\w<>\[\],.*&:?]+\s+[*&]*)*(?:\w+::)?([\pL_][\pL\d_]*)\s*\([^;"'=()]*\)[^;=()]*\{\s*$`),
		text.Lazy(`^\s*(?:public|private|protected|internal)\s[^=(]*?([\pL_][\pL\d_]*)\s*\(`),
	}
	statements = strings.Fields("if for go defer match while switch catch foreach return else elseif using synchronized constructor select")
)

func targets(makefile string) (names []string) {
	for line := range strings.Lines(makefile) {
		if match := rule().FindStringSubmatch(line); match != nil {
			names = append(names, slices.DeleteFunc(strings.Fields(strings.Clone(match[1])), func(name string) bool { return strings.Contains(name, ".") })...)
		}
	}
	return names
}

func recipes(justfile string) (names []string) {
	for line := range strings.Lines(justfile) {
		if match := recipe().FindStringSubmatch(line); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}

func keysOf(field string) func(string) []string {
	return func(content string) []string {
		var manifest, scripts map[string]json.RawMessage
		if json.Unmarshal([]byte(content), &manifest) != nil || json.Unmarshal(manifest[field], &scripts) != nil {
			return nil
		}
		return slices.Sorted(maps.Keys(scripts))
	}
}

// names returns what the first few source files among the changes define, in order.
func (r *reading) names(changes []files.Change) []string {
	var names []string
	read := 0
	for _, change := range changes {
		if change.Status != "mentioned" && text.IsCode(change.Path) && read < mostFiles {
			defines, _ := r.wordsIn(change.Path, defined)
			names, read = append(names, defines...), read+1
		}
	}
	return distinct(names, mostNames)
}

func defined(source string) (names []string) {
	const mostLines = 5000
	lines := 0
	for line := range strings.Lines(source) {
		if lines++; lines > mostLines || len(names) == namesPerFile {
			break
		}
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if len(line) > longestLine || first == "" || slices.Contains(statements, first) {
			continue
		}
		for _, pattern := range definitions {
			if match := pattern().FindStringSubmatch(line); match != nil {
				if name := match[1]; len(name) >= shortestName && !slices.Contains(statements, name) && !strings.HasPrefix("function", name) { //nolint:gocritic // a start of the keyword is no name
					names = append(names, strings.Clone(name))
				}
				break
			}
		}
	}
	return names
}

func distinct(names []string, most int) (kept []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] && len(kept) < most {
			kept, seen[name] = append(kept, name), true
		}
	}
	return kept
}
