package followup

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"predict-lsp/context/redact"
	"predict-lsp/files"
)

// A file is one that was changed.
type file struct {
	name     string // as a prompt calls it
	function string // the first that changed in it, if known
	kind     fileKind
}

type fileKind int

const (
	otherFile fileKind = iota
	sourceFile
	testFile
	documentFile
)

var (
	testPath      = lazily(`(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test_|[_.](?:test|spec)\.|Tests?\.\w+$`)
	sourcePath    = lazily(`\.(?:c|cc|cpp|cs|clj|dart|erl|exs?|go|hs|java|jl|[cm]?js|jsx|kt|lua|ml|php|py|rb|rs|scala|sh|svelte|swift|tsx?|vue|zig)$`)
	documentPath  = lazily(`\.(?:mdx?|rst|txt|adoc)$`)
	generatedPath = lazily(`(?:\.lock|-lock\.\w+|\.sum|\.log|\.min\.\w+|\.DS_Store|\.png|\.jpe?g|\.pyc)$|(?:^|/)\.claude/(?:plans|projects)/`)
)

// filesOf returns the changed files, each once, and then those that only the transcript says were edited.
func filesOf(changes []files.Change, edited []string) []file {
	var found []file
	add := func(name, fullPath string, functions []string) {
		if generatedPath().MatchString(fullPath) || slices.ContainsFunc(found, func(f file) bool { return path.Base(f.name) == path.Base(name) }) {
			return
		}
		f := file{name: name, function: cmp.Or(functions...)}
		switch {
		case documentPath().MatchString(name):
			f.kind = documentFile
		case sourcePath().MatchString(name) && testPath().MatchString(fullPath):
			f.kind = testFile
		case sourcePath().MatchString(name):
			f.kind = sourceFile
		}
		found = append(found, f)
	}
	for _, change := range changes {
		if change.Status != "deleted" && change.Status != "mentioned" {
			add(change.Path, change.Path, change.Functions)
		}
	}
	for _, name := range lastOf(edited, 4*Listed) {
		name = strings.ReplaceAll(name, `\`, "/")
		if !slices.ContainsFunc(changes, func(c files.Change) bool { return path.Base(c.Path) == path.Base(name) }) {
			add(path.Base(name), name, nil)
		}
	}
	return found
}

func firstOfKind(found []file, kind fileKind) (file, bool) {
	i := slices.IndexFunc(found, func(f file) bool { return f.kind == kind })
	if i < 0 {
		return file{}, false
	}
	return found[i], true
}

// subject names the function that changed, if that is known.
func (f file) subject() string {
	if f.function == "" {
		return f.name
	}
	return "`" + f.function + "` (" + f.name + ")"
}

// together names two files, or one and how many more.
func (p *phrasebook) together(found []file) string {
	switch len(found) {
	case 1:
		return found[0].name
	case 2:
		return strings.NewReplacer("{x}", found[0].name, "{y}", found[1].name).Replace(p.Say["and"][0])
	default:
		return strings.ReplaceAll(p.Say["and"][1], "{x}", found[0].name)
	}
}

// onSubjects returns the steps that any work on these files, names and topics invites.
func (r reading) onSubjects(changes []files.Change) []Item {
	changed := filesOf(changes, r.reply.Files)
	onFiles, onWords := r.onFiles(changed), r.onWords(changed)
	if len(r.reply.Files) > 0 || slices.ContainsFunc(changed, func(f file) bool { return strings.Contains(r.reply.Content, path.Base(f.name)) }) {
		return slices.Concat(r.onCommands(), onFiles, onWords)
	}
	// The reply was about something else, so the files take turns with it.
	lead := min(len(onWords), 2)
	return slices.Concat(r.onCommands(), onWords[:lead], firstOf(onFiles, 2), onWords[lead:], onFiles)
}

func (r reading) onFiles(changed []file) []Item {
	if len(changed) == 0 {
		return nil
	}
	var items []Item
	say := func(name phrase, category, subject string) {
		items = append(items, r.writer.say(name, category, subject))
	}
	source, hasSource := firstOfKind(changed, sourceFile)
	test, hasTest := firstOfKind(changed, testFile)
	said := sentencesIn(r.closing())
	if !slices.ContainsFunc(said, func(s string) bool { return r.signals(committed, s) }) {
		say("commit", "ship", r.writer.together(changed))
	} else {
		say("pull_request", "ship", r.writer.together(changed))
	}
	if hasTest && !slices.ContainsFunc(said, func(s string) bool { return r.signals("passing", s) }) {
		say("run_tests", "test", test.name)
	} else if hasSource && !hasTest {
		say("test_change", "test", source.subject())
	}
	main := cmp.Or(source, changed[0])
	if main.kind == documentFile {
		say("check_document", "docs", main.name)
		say("tighten", "docs", main.name)
	} else {
		say("bugs", "review", main.subject())
	}
	say("walk_through", "explain", main.name)
	if hasSource {
		say("simplify", "refactor", source.subject())
		if _, documented := firstOfKind(changed, documentFile); !documented {
			say("document", "docs", source.name)
		}
	}
	for _, f := range firstOf(changed, Listed) {
		if f != main && f.kind != documentFile {
			say("bugs", "review", f.subject())
		}
	}
	return items
}

var checkCommand = lazily(`^(?:(?:npm|pnpm|yarn|bun|mise|go|cargo|mix|make|just|dotnet|mvn|gradle|swift|uv)(?: run)? (?:test|build|lint|check|vet|clippy|typecheck)|(?:uv run |python3? -m )?pytest)[\w ./:=-]{0,50}$`)

// onCommands offers to run a check that the reply leaves to the person.
func (r reading) onCommands() []Item {
	var command string
	for _, b := range r.closing() {
		for _, line := range slices.Concat(b.lines, sentencesIn([]block{{entries: b.entries}})) {
			for _, candidate := range append(codeSpan().FindAllString(line, -1), line) {
				if candidate = strings.Trim(candidate, "`$ "); checkCommand().MatchString(candidate) {
					command = candidate
				}
			}
			if r.signals("passing", line) {
				return nil
			}
		}
	}
	if command == "" {
		return nil
	}
	return []Item{r.writer.say("run", "test", "`"+command+"`")}
}

var (
	identifier = lazily("^`[A-Za-z_][\\w.:]*(?:[a-z][A-Z]|[a-z]_[a-z]|\\w\\(\\))[\\w.:]*(?:\\(\\))?`$")
	numbering  = lazily(`^\d+[.)]\s*`)
	object     = lazily(`(?i)^(?:(?:please|ok(?:ay)?|now|(?:can|could) you|let's),? )*(fix|add|implement|rewrite|refactor|write|create|build|update|explain|describe|what is|what are) ` +
		`((?:the|a|an) [\w -]+?|[\w-]+(?: [\w-]+)?)(?: (?:in|to|so|for|that|with|when|and|by|from|on|of)\b.*)?$`)
	pronounOnly = lazily(`(?i)\b(?:it|this|that|these|those|them|all|both|me|my|everything|issues?|problems?|errors?|following|same|please)\b`)
)

// onWords returns steps about what the reply names, and failing that about what was asked.
func (r reading) onWords(changed []file) []Item {
	var items []Item
	say := func(name phrase, category, subject string) {
		items = append(items, r.writer.say(name, category, subject))
	}
	names, paths := r.named(changed)
	topics := r.topics()
	for i := range 3 {
		if i < len(topics) {
			say("detail", "explain", topics[i])
		}
		if i < len(names) {
			say([]phrase{"usage", "test_name", "usage"}[i], []string{"explain", "test", "explain"}[i], names[i])
		}
		if i < len(paths) {
			say([]phrase{"explain_file", "edge_cases", "explain_file"}[i], []string{"explain", "review", "explain"}[i], paths[i])
		}
	}
	subjects := slices.Concat(firstOf(names, 1), firstOf(paths, 1))
	asked := trimStop(oneLine(redact.Text(ending(r.prompt))))
	if match := object().FindStringSubmatch(asked); match != nil && r.writer == english() && countWords(match[2]) <= 5 && !pronounOnly().MatchString(match[2]) {
		subjects = append(subjects, match[2])
	}
	for _, subject := range subjects {
		say("test_name", "test", subject)
		say("edge_cases", "review", subject)
		say("example", "explain", subject)
	}
	if command, _ := leadingCommand(asked); command == "" && countWords(asked) >= 3 && asked == clipped(asked, longestQuote/2+2) {
		say("verify", "test", asked)
		say("alternative", "explain", asked)
		say("risks", "review", asked)
	}
	return items
}

// named returns the identifiers and the unchanged source files that the reply names, the most often named first.
func (r reading) named(changed []file) (names, paths []string) {
	const longestName = 60
	text := strings.Join(sentencesIn(r.blocks), "\n")
	for _, span := range codeSpan().FindAllString(text, 200) {
		if len(span) <= longestName && identifier().MatchString(span) && len(files.Paths(span)) == 0 && !slices.Contains(names, span) {
			names = append(names, span)
		}
	}
	for _, name := range firstOf(files.Paths(text), 200) {
		isChanged := slices.ContainsFunc(changed, func(f file) bool { return path.Base(f.name) == path.Base(name) })
		if len(name) <= longestName && sourcePath().MatchString(name) && !testPath().MatchString(name) && !isChanged && !strings.Contains(name, "*") {
			paths = append(paths, name)
		}
	}
	byCount := func(a, b string) int { return strings.Count(text, b) - strings.Count(text, a) }
	slices.SortStableFunc(names, byCount)
	slices.SortStableFunc(paths, byCount)
	return names, paths
}

// topics are the headings of a reply that explains something.
func (r reading) topics() []string {
	var topics []string
	for _, b := range r.blocks {
		if b.kind != heading || len(r.reply.Files) > 0 || isQuestion(b.lines[0]) {
			continue
		}
		topic := clipped(numbering().ReplaceAllString(b.lines[0], ""), 8)
		if countWords(topic) >= 2 && !slices.ContainsFunc([]cue{boiler, nextSteps, problems, choice, option, success}, func(c cue) bool { return r.signals(c, topic) }) {
			topics = append(topics, topic)
		}
	}
	return topics
}
