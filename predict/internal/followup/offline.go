package followup

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/nextstep"
)

const longestQuote = 20 // words

// offline is what a list is made from without a model: the guesses that ghost text is chosen from, and the work in hand.
type offline struct {
	Guesses  []nextstep.Guess
	Turns    []chat.Turn
	Reading  reply.Reading
	Changes  []files.Change
	Language *text.Language
}

// items returns the guesses written out in full, and then what the reply left open and the changed files invite. They are not vetted.
// Each names something in the reply or the project, so there may be few or none.
func (o offline) items() (items []Item) {
	changed := o.changed()
	for _, guess := range o.Guesses {
		items = append(items, o.writtenOut(guess, changed)...)
	}
	for _, gap := range o.Reading.Gaps {
		if o.Reading.Pending == 0 || len(o.Reading.Gaps) > 1 { // else it is the chore that is due
			items = append(items, o.quoting("gap", "extend", reply.Clip(gap, longestQuote))...)
		}
	}
	if len(changed) == 0 {
		return items
	}
	main := changed[max(0, slices.IndexFunc(changed, isSource))]
	if len(o.Turns) == 0 {
		items = append([]Item{phrased(o.Language, "finish", "extend", main.Path)}, items...)
	}
	if isDocument(main) {
		return append(items, phrased(o.Language, "check_document", "docs", main.Path))
	}
	items = append(items, phrased(o.Language, "bugs", "review", subjectOf(main)))
	if isSource(main) && !slices.ContainsFunc(changed, isDocument) {
		items = append(items, phrased(o.Language, "document", "docs", main.Path))
	}
	return items
}

// writtenOut words a guess so that it makes sense in a list, where there is room to say what it is about.
func (o offline) writtenOut(g nextstep.Guess, changed []files.Change) []Item {
	one := func(phrase, category, subject string, label ...string) []Item {
		return []Item{phrased(o.Language, phrase, category, subject, label...)}
	}
	subject, isLong := reply.Clip(g.Subject, longestQuote), text.CountWords(g.Text) >= fewestWords
	switch kind := g.Kind; {
	case kind == nextstep.Offer && text.CountWords(subject) >= fewestWords:
		return asItStands(subject)
	case kind == nextstep.Offer && subject != "" && o.Reading.Language.Get("followup.accept") != "":
		return []Item{phrased(o.Reading.Language, "accept", categoryOf(subject), subject)}
	case kind == nextstep.Pick && g.Label != "" && subject != "":
		return one("option", categoryOf(subject), subject, g.Label)
	case kind == nextstep.Pick && !isLong:
		return one("choose", categoryOf(subject), subject)
	case kind == nextstep.Recommend:
		compare := phrased(o.Language, "compare", "explain", strconv.Itoa(len(o.Reading.Options)))
		compare.Title, _, _ = strings.Cut(compare.Title, ":")
		return []Item{compare}
	case kind == nextstep.Phase, kind == nextstep.Step && !isLong:
		return o.quoting("todo", categoryOf(subject), subject)
	case kind == nextstep.Finding:
		return o.quoting("address", "fix", subject)
	case kind == nextstep.Fix:
		return append(o.quoting("fix", "fix", subject), o.quoting("why", "explain", subject)...)
	case kind == nextstep.Retry, kind == nextstep.Continue && o.Reading.CutShort:
		prompt, _ := chat.Last(o.Turns, chat.User)
		return o.quoting("resume", "extend", reply.Clip(oneLine(text.Head(prompt.Content, longestField)), longestQuote))
	case (kind == nextstep.Commit || kind == nextstep.PullRequest) && len(changed) > 0 && !isLong && g.Text[0] != '/':
		return one(string(kind), "ship", o.together(changed))
	case kind == nextstep.AddTests && slices.ContainsFunc(changed, isSource):
		return one("test_change", "test", subjectOf(changed[slices.IndexFunc(changed, isSource)]))
	case kind == nextstep.Test && slices.ContainsFunc(changed, isTest):
		return one("run_tests", "test", changed[slices.IndexFunc(changed, isTest)].Path)
	case (kind == nextstep.Test || kind == nextstep.Push) && o.Language.Get("followup."+string(kind)) != "":
		return one(string(kind), categoryOf(string(kind)), "")
	case kind == nextstep.Habit && g.P < nextstep.ShowFrom/2, kind == nextstep.Continue:
		return nil
	}
	return asItStands(g.Text)
}

func asItStands(prompt string) []Item {
	prompt = text.Capitalize(prompt)
	return []Item{{Text: prompt, Title: titleOf(prompt), Category: categoryOf(prompt)}}
}

// quoting returns a phrase filled with a stretch of the conversation, or nothing if that is too slight.
func (o offline) quoting(phrase, category, stretch string) []Item {
	if text.CountWords(stretch) < 2 {
		return nil
	}
	return []Item{phrased(o.Language, phrase, category, stretch)}
}

// notWork matches what tools write: lock files, logs, plans and the chats themselves.
var notWork = text.Lazy(`(?i)(?:\.lock|-lock\.\w+|\.sum|\.log|\.min\.\w+|\.DS_Store|(?:^|[/._-])chats?(?:[._-]history)?\.(?:md|jsonl?|txt))$|` +
	`(?:^|/)(?:\.claude/(?:plans|projects)/|\.specstory/|\.aider\.)`)

// isWork reports whether a change is part of what the person is working on.
func isWork(c files.Change) bool {
	return c.Status != "deleted" && c.Status != "mentioned" && !c.Binary && !notWork().MatchString(c.Path)
}

// changed returns the changed files, and then those that only the reply says were edited.
func (o offline) changed() []files.Change {
	changes := slices.Clone(o.Changes)
	turn, _ := chat.Reply(o.Turns)
	for _, name := range turn.Files[:min(len(turn.Files), listed)] {
		name = path.Base(strings.ReplaceAll(name, `\`, "/"))
		if !slices.ContainsFunc(changes, func(c files.Change) bool { return path.Base(c.Path) == name }) {
			changes = append(changes, files.Change{Path: name})
		}
	}
	return slices.DeleteFunc(changes, func(c files.Change) bool { return !isWork(c) })
}

func isTest(c files.Change) bool   { return text.IsCode(c.Path) && nextstep.IsTest(c.Path) }
func isSource(c files.Change) bool { return text.IsCode(c.Path) && !nextstep.IsTest(c.Path) }

func isDocument(c files.Change) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".txt", ".adoc"}, path.Ext(c.Path))
}

// subjectOf names the function that changed, if that is known.
func subjectOf(c files.Change) string {
	if function := cmp.Or(c.Functions...); function != "" {
		return "`" + function + "` (" + c.Path + ")"
	}
	return c.Path
}

// together names one file, two, or one and the rest.
func (o offline) together(changed []files.Change) string {
	switch len(changed) {
	case 1:
		return changed[0].Path
	case 2:
		return o.Language.Say("followup.two", changed[0].Path, changed[1].Path)
	}
	return o.Language.Say("followup.many", changed[0].Path)
}
