package files

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"predict-lsp/context/text"
	"predict-lsp/internal/git"
)

const (
	namedFunctions = 8
	longestHeader  = 300 // a longer line is minified code or data
)

var (
	statementWords = strings.Fields("if else elif for foreach while switch match catch return new throw await yield case with using lock defer go func function super do try assert print not and or in when synchronized")

	// headers match the line that opens a function, and capture its name.
	headers = sync.OnceValue(func() []*regexp.Regexp {
		const name = `([\pL_$][\pL\pN_$]*)`
		return []*regexp.Regexp{
			regexp.MustCompile(`^func\s+(?:\([^)]*\)\s*)?` + name + `\s*[(\[<]`),
			regexp.MustCompile(`^(?:[a-z]+(?:\([a-z]+\))?\s+)*(?:defp?|fn|fun|func|function[*!]?|sub|proc)\s+(?:\w+[.:])*` + name + `(?:[?!]?\s*(?:[(<\[{]|do\b|$))`),
			regexp.MustCompile(`^(?:[a-z]+\s+)*(?:\w+\.)*` + name + `\s*(?::[^=]+)?(?:=|<-|:)\s*(?:async\s+)?(?:function\b|(?:\([^)]*\)|\w+)\s*(?::[^=]+)?=>)`),
			regexp.MustCompile(`^(?:[\w<>\[\],.?:*&]+[\s*&]+)*(?:\w+::)*` + name + `\s*\([^;"'()]*\)[\w\s:<>\[\],.|&?]*\{(?:.*\})?$`),
			regexp.MustCompile(`^(?:[\w<>\[\].?:*&]+[\s*&]+)+(?:\w+::)*` + name + `\s*\([^;"'()=]*\)(?:\s*const)?$`),
		}
	})
)

// changedFunctions names the functions that hunks add, remove or fall in. It goes by indentation, which suits every
// language's usual layout and needs no parser.
func changedFunctions(rel string, lines []string, hunks []git.Hunk) []string {
	if !text.IsCode(rel) || len(hunks) == 0 {
		return nil
	}
	var names []string
	note := func(name string) {
		if name != "" && len(names) < namedFunctions && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var open scopes
	next := 0
	advance := func(to int, each func(string)) {
		for ; next < min(to, len(lines)); next++ {
			each(open.enter(lines[next]))
		}
	}
	for _, hunk := range hunks {
		before := hunk.Line - min(hunk.Added, 1)
		advance(before, func(string) {})
		old := slices.Clone(open)
		advance(before+hunk.Added, note)
		for _, line := range hunk.Removed {
			note(old.enter(line))
		}
		if len(names) == namedFunctions {
			break
		}
	}
	return names
}

// scopes are the functions that enclose a line, outermost first.
type scopes []scope

type scope struct {
	name   string
	indent int
}

// enter moves on to line, and returns the innermost function it belongs to. Blank lines and closing brackets belong to none.
func (s *scopes) enter(line string) string {
	code := strings.TrimSpace(line)
	if code == "" || code == "end" || isConflictMark(line) || strings.ContainsAny(code[:1], "{})]") {
		return ""
	}
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	for len(*s) > 0 && (*s)[len(*s)-1].indent >= indent {
		*s = (*s)[:len(*s)-1]
	}
	if name := functionName(code); name != "" {
		*s = append(*s, scope{name, indent})
	}
	if len(*s) == 0 {
		return ""
	}
	return (*s)[len(*s)-1].name
}

// isConflictMark reports whether git wrote the line between the sides of a conflict. It names a commit, and looks like a header.
func isConflictMark(line string) bool {
	const length = 7
	return len(line) >= length && strings.ContainsAny(line[:1], "<|=>") && strings.Count(line[:length], line[:1]) == length
}

func functionName(code string) string {
	if len(code) > longestHeader {
		return ""
	}
	first, _, _ := strings.Cut(code, " ")
	for i, header := range headers() {
		// The first two patterns look for a keyword. The others go by shape, which a statement or comment can share.
		if i == 2 && (strings.Trim(first, "*<>.,?:&") == "" || slices.Contains(statementWords, first)) {
			break
		}
		if match := header.FindStringSubmatch(code); match != nil && (i < 2 || !slices.Contains(statementWords, match[1])) {
			return match[1]
		}
	}
	return ""
}
