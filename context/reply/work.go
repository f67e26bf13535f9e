package reply

import (
	"regexp"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

// Chores is a set of the routine stages through which work goes.
type Chores uint8

// The stages, in their usual order.
const (
	Edit Chores = 1 << iota
	Test
	Commit
	Push
	PullRequest
	Merge
)

// A stage is a chore, and how replies and shells show it.
type stage struct {
	chore         Chores
	name          string
	done, pending *text.List
	signs         []string // a command holds one of these, which spares most the pattern
	command       func() *regexp.Regexp
}

func newStage(chore Chores, name, signs, command string) stage {
	const starts = `(?:^|[;&|(\n] *)(?:\w+=\S* +)*`
	return stage{chore, name, text.NewList("reply.done_" + name), text.NewList("reply.pending_" + name), strings.Split(signs, "|"), text.Lazy(starts + `(?:` + command + `)(?:$|[\s;&|)])`)}
}

const git = `git(?: -[Cc] \S+)* `

var stages = []stage{
	newStage(Edit, "edit", "apply|sed -i", git+`apply|sed -i`),
	newStage(Test, "test", "test|jest|rspec|tox|phpunit", `(?:\S+ (?:run|exec|-m) |npx )?(?:pytest|jest|vitest|rspec|tox|phpunit|unittest|ctest)|`+
		`(?:go|cargo|npm|pnpm|yarn|bun|deno|make|just|mise|mix|dotnet|swift|mvn|\S*gradlew?)(?: run)? (?:test|nextest)\S*`),
	newStage(Commit, "commit", "commit", git+`commit|jj commit`),
	newStage(Push, "push", "push", git+`push|jj git push`),
	newStage(PullRequest, "pull_request", "r create", `gh pr create|glab mr create`),
	newStage(Merge, "merge", "r merge", `gh pr merge|glab mr merge`),
}

func (s stage) isRunBy(line string) bool {
	holds := func(part string) bool { return strings.Contains(line, part) }
	return slices.ContainsFunc(s.signs, holds) && !holds("--dry-run") && s.command().MatchString(line)
}

// Has reports whether any of some is in c.
func (c Chores) Has(some Chores) bool { return c&some != 0 }

func (c Chores) String() string {
	var names []string
	for _, s := range stages {
		if c.Has(s.chore) {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, " ")
}

// Ran returns the chores that a turn's edits and commands did, and those whose last try failed.
func Ran(turn chat.Turn) (done, failed Chores) {
	if len(turn.Files) > 0 {
		done = Edit
	}
	for _, command := range turn.Commands {
		for _, s := range stages {
			switch {
			case !s.isRunBy(command.Line):
			case command.Failed:
				done, failed = done&^s.chore, failed|s.chore
			default:
				done, failed = done|s.chore, failed&^s.chore
			}
		}
	}
	return done, failed
}

var (
	supposes     = text.NewList("reply.supposes")
	failureWords = text.NewList("reply.failure")
	mendedWords  = text.NewList("reply.mended")
	gapWords     = text.NewList("reply.gap")
	contrasts    = text.NewList("reply.but")
	warningWords = text.NewList("guard.warning")
	proposals    = text.NewList("reply.proposal")
	underWay     = text.NewList("reply.under_way")
	stoppedWords = text.NewList("reply.stopped")

	errorLine   = text.Lazy(`^(?:E\s+)?(?:[\w.]*(?:Error|Exception): \S|panic: |error(?:\[\w+\]| TS\d+)?: |--- FAIL: |FAILED \S|[\w./-]+:\d+:\d+: )`)
	statusLine  = text.Lazy(`^(?:[MAD]{1,2}|modified:) +\S+\.\w+$`)
	pullAddress = text.Lazy(`/(?:pull|merge_requests)/\d`)
)

func (r *reader) readWork() {
	const opening = 3 // sentences, in which a summary says what was done
	for i := range r.Sentences {
		s := &r.Sentences[i]
		if s.Closing || i < opening {
			r.readReport(s)
		}
		if s.Kind != Code && r.own(warningWords).In(withoutCode(s.Text)) || strings.Contains(s.Text, "⚠") {
			r.Warnings = append(r.Warnings, s.Text)
		}
		if s.Closing {
			r.readTrouble(s)
		}
	}
	// The log knows better than the prose.
	r.Done, r.Pending = (r.Done|r.ran)&^r.failed, r.Pending&^(r.ran&Test)|r.failed
	if len(r.Failures) > 0 {
		r.Done &^= Test
	}
	if first := slices.IndexFunc(r.Sentences, func(s Sentence) bool { return s.Kind == Prose || s.Kind == Listed }); r.Summary == "" && first >= 0 {
		r.Summary = r.Sentences[first].Text
	}
	r.CutShort = !r.ended || r.breaksOff()
	r.Proposes = r.Proposes && !r.Done.Has(Edit|Commit) && !r.CutShort
}

// readReport takes in what a sentence says is done and not done.
func (r *reader) readReport(s *Sentence) {
	if s.Kind == Code {
		if statusLine().MatchString(s.Text) {
			r.Pending |= Commit
		}
		return
	}
	supposed, _, supposing := r.own(supposes).Find(s.words())
	for _, stage := range stages {
		end, done := r.affirms(stage.done, s)
		switch {
		case r.says(stage.pending, s), end > 0 && !done && stage.chore != Edit:
			r.Pending |= stage.chore
		case s.Asks || supposing && supposed < end:
		case done, stage.chore == PullRequest && pullAddress().MatchString(s.Text):
			r.Done, r.Pending = r.Done|stage.chore, r.Pending&^stage.chore
			if r.Summary == "" && s.Kind != Heading {
				r.Summary = s.Text
			}
		}
	}
	r.Proposes = r.Proposes || s.Closing && r.says(proposals, s)
}

// readTrouble keeps the failures that the reply does not go on to call mended, and what it admits is missing.
func (r *reader) readTrouble(s *Sentence) {
	if errorLine().MatchString(s.Text) {
		r.Failures = append(r.Failures, strings.TrimPrefix(s.Text, "--- "))
		return
	}
	if s.Kind == Code || s.Asks || r.own(supposes).At(s.words(), 0) > 0 {
		return
	}
	news := s.Text // of "I added it, but the build fails", the second half
	if from, to, ok := r.own(contrasts).Find(s.words()); ok && to < len(s.words()) && !r.own(failureWords).Has(s.words()[:from]) {
		news = strings.TrimLeft(s.Text[s.words()[to-1].End:], " ,:，、")
	}
	failedAt, fails := r.affirms(failureWords, s)
	mendedAt, mended := r.affirms(mendedWords, s)
	switch {
	case fails && (!mended || news != s.Text || mendedAt < failedAt && s.words()[mendedAt-1].Clause != s.words()[failedAt-1].Clause):
		r.Failures = append(r.Failures, news)
	case r.says(gapWords, s) && !endsInColon(s.Text) && s.Kind != Heading:
		r.Gaps = append(r.Gaps, news)
	case mended:
		r.Failures = nil
	}
}

// breaksOff reports whether the reply ends by announcing work that never came.
func (r *reader) breaksOff() bool {
	for i := range slices.Backward(r.closingSentences()) {
		s := &r.closingSentences()[i]
		if s.Kind == Code {
			continue
		}
		isLast := s.after == 0
		afterAsking := i > 0 && r.closingSentences()[i-1].Asks && r.closingSentences()[i-1].Block == s.Block // "Which one? I'll start at once."
		return r.says(stoppedWords, s) || isLast && endsInColon(s.Text) ||
			s.Kind == Prose && !s.Asks && !afterAsking && r.says(underWay, s) && !r.says(supposes, s) && !r.says(errandWords, s)
	}
	return false
}
