package followup

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
	tellingTail   = lazily(`(?:[^/]+/(?:index|mod|__init__|page|route|SKILL)\.\w+|[^/]*)$`)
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
	for _, name := range firstOf(edited, 4*Listed) {
		name = strings.ReplaceAll(name, `\`, "/")
		if !slices.ContainsFunc(changes, func(c files.Change) bool { return path.Base(c.Path) == path.Base(name) }) {
			add(tellingTail().FindString(name), name, nil)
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
	uncommitted := len(changed) > 0
	if !uncommitted {
		changed = filesOf(changes, r.edited)
	}
	onFiles, onWords := r.onFiles(changed, uncommitted), r.onWords(changed)
	named := slices.ContainsFunc(changed, func(f file) bool { return strings.Contains(r.reply.Content, path.Base(f.name)) })
	steps := alternate(onWords, onFiles, 3)
	if len(r.reply.Files) > 0 || named || r.ends(committed) {
		steps = alternate(onFiles, onWords, 4)
	}
	return slices.Concat(r.onCommands(), steps, r.onPrompt(changed), r.onStatements())
}

// onStatements asks for more on what the reply states, when there is little else to go on.
func (r reading) onStatements() []Item {
	const shortest, longest = 7, 16 // words
	var items []Item
	for _, b := range firstOf(r.blocks, closingBlocks) {
		for _, sentence := range b.lines {
			stated := clipped(sentence, longest)
			if b.kind == paragraph && countWords(stated) >= shortest && !isQuestion(sentence) && !endsInColon(sentence) && !personal().MatchString(stated) {
				items = append(items, r.writer.say("detail", "explain", stated))
			}
		}
	}
	return firstOf(items, 2)
}

// alternate lets two of the minor items in after the first few of the major ones.
func alternate(major, minor []Item, first int) []Item {
	lead, let := min(len(major), first), min(len(minor), 2)
	return slices.Concat(major[:lead], minor[:let], major[lead:], minor[let:])
}

// ends reports whether the end of the reply signals c.
func (r reading) ends(c cue) bool {
	return slices.ContainsFunc(sentencesIn(r.closing()), func(sentence string) bool { return r.signals(c, sentence) })
}

func (r reading) onFiles(changed []file, uncommitted bool) []Item {
	if len(changed) == 0 {
		return nil
	}
	var items []Item
	say := func(name phrase, category, subject string) {
		items = append(items, r.writer.say(name, category, subject))
	}
	source, hasSource := firstOfKind(changed, sourceFile)
	test, hasTest := firstOfKind(changed, testFile)
	switch {
	case strings.Contains(r.reply.Content, "/pull/"), r.ends(failure) && !r.ends(success):
	case r.ends(committed):
		say("pull_request", "ship", r.writer.together(changed))
	case uncommitted:
		say("commit", "ship", r.writer.together(changed))
	}
	if hasTest && !r.ends(passing) {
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
		if f != main && f.kind == sourceFile {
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
			if r.signals(passing, line) {
				command = ""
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
	function   = lazily("^`(?:\\w*[a-z][A-Z]\\w*|\\w+\\(\\))`$")
	object     = lazily(`(?i)^(?:(?:please|now|(?:can|could) you|let's),? )*(?:fix|add|implement|rewrite|refactor|write|create|build) ` +
		`(?:the|an?) ([\w -]+?)(?: (?:in|to|so|for|that|with|when|and|by|from|on|of)\b.*)?$`)
	// A chore or an answer has no other approach worth asking about.
	chore = lazily(`(?i)^(?:yes|yeah|yep|no|ok|okay|sure|thanks?|hi|hello|hey|good|go|do it|continue|proceed|run|sim|sí|tak)\b|^(?:да|はい|好)|commit|push|merge|коммит|コミット|提交`)
	// What the assistant says of itself or to the person is narration.
	personal    = lazily(`(?i)\b(?:I|me|we|you|your|let|eu|vou|você)\b|我|[你您]|(?:^| )(?:я|вы|вас|вам) |ください|します`)
	pronounOnly = lazily(`(?i)\b(?:it|this|that|these|those|them|all|both|me|my|everything|issues?|problems?|errors?|following|same|please)\b`)
)

// onWords returns steps about what the reply names.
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
			say("usage", "explain", names[i])
		}
		if j := slices.IndexFunc(names, function().MatchString); i == 0 && j >= 0 {
			say("edge_cases", "review", names[j])
			say("test_name", "test", names[j])
		}
		if i < len(paths) {
			say("explain_file", "explain", paths[i])
		}
	}
	for _, name := range firstOf(paths, 1) {
		say("edge_cases", "review", name)
		say("test_name", "test", name)
	}
	for _, name := range firstOf(names, 1) {
		say("example", "explain", name)
	}
	for _, topic := range firstOf(topics, 2) {
		say("example", "explain", `"`+topic+`"`)
	}
	return items
}

// onPrompt returns steps about what was asked, for a reply that names little.
func (r reading) onPrompt(changed []file) []Item {
	const longestQuoted = 14 // words
	var items []Item
	say := func(name phrase, category, subject string) {
		items = append(items, r.writer.say(name, category, subject))
	}
	asked := trimStop(oneLine(ending(r.prompt)))
	if command, _ := leadingCommand(asked); command != "" || countWords(asked) < 3 || asked != clipped(asked, longestQuoted) || chore().MatchString(asked) {
		return nil
	}
	if match := object().FindStringSubmatch(asked); match != nil && len(changed) == 0 && countWords(match[1]) <= 4 && !pronounOnly().MatchString(match[1]) {
		say("test_name", "test", "the "+match[1])
		say("edge_cases", "review", "the "+match[1])
		say("example", "explain", "the "+match[1])
	}
	say("verify", "test", asked)
	say("alternative", "explain", asked)
	say("risks", "review", asked)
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

// topics are the headings of a reply that explains something, or else the bold words that lead its points.
func (r reading) topics() []string {
	if len(r.reply.Files) > 0 {
		return nil
	}
	var headings, labels []string
	add := func(topics []string, text string) []string {
		topic := clipped(numbering().ReplaceAllString(text, ""), 8)
		signalled := slices.ContainsFunc([]cue{boiler, nextSteps, problems, choice, option, success}, func(c cue) bool { return r.signals(c, topic) })
		if countWords(topic) < 2 || isQuestion(text) || signalled || imperative().MatchString(topic) {
			return topics
		}
		return append(topics, topic)
	}
	for _, b := range r.blocks {
		if b.kind == heading {
			headings = add(headings, b.lines[0])
		}
		for _, e := range b.entries {
			labels = add(labels, e.label)
		}
	}
	for _, topics := range [][]string{headings, labels} {
		if len(topics) > 1 { // one alone is the reply's title
			return topics
		}
	}
	return nil
}
