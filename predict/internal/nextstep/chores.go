package nextstep

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/files"
	"predict-lsp/predict/internal/cue"
)

// work is where the work stands, by the log, the reply and git.
type work struct {
	done     reply.Chores // nothing is left of these
	waiting  reply.Chores // these are known to be due
	said     reply.Chores // those that the reply speaks of
	unpushed bool         // there are commits to push
	edits    int          // replies that edited since the last commit
	previous gist         // of the last prompt
	asked    acts         // what prompts have asked for since the last edit
}

func (p *Predictor) workOf(m Moment) work {
	const recent = 40 // turns
	var w work
	for _, turn := range m.Turns[max(0, len(m.Turns)-recent):] {
		if turn.Role == chat.User {
			if w.previous = p.gistOf(turn.Content); w.previous.acts&(commit|push|pullRequest) != 0 {
				w.edits = 0
			}
			w.asked |= w.previous.acts
			continue
		}
		ran, _ := reply.Ran(turn)
		if ran.Has(reply.Edit) && w.previous.acts&(commit|push|pullRequest) == 0 {
			w.edits, w.asked = w.edits+1, 0
		}
		if ran.Has(reply.Commit) {
			w.edits = 0
		}
		w.done |= ran & reply.PullRequest
	}
	r := &m.Reading
	w.done, w.waiting, w.said = (w.done|r.Done)&^r.Pending, r.Pending, r.Done|r.Pending
	if r.Done.Has(reply.Push | reply.PullRequest | reply.Merge) {
		w.done |= (reply.Commit | reply.Push) &^ r.Pending
	}
	if r.Done.Has(reply.Merge) {
		w.done |= reply.PullRequest
	}
	w.unpushed = r.Done.Has(reply.Commit)
	if m.Repo.Present {
		w.settle(m.Repo)
	}
	if w.done.Has(reply.Commit) {
		w.edits = 0
	}
	return w
}

// settle rules out what git shows to be needless, and marks what it shows to be due.
// It never overrules the reply's word that something is done, since the reply may speak of another folder or branch.
func (w *work) settle(repo files.Repo) {
	dirty, ahead, hasRemote := repo.Dirty > 0, repo.Ahead > 0, repo.HasRemote
	switch {
	case dirty && w.said.Has(reply.Edit):
		w.edits = max(w.edits, 1)
	case !dirty && !w.waiting.Has(reply.Commit):
		w.done |= reply.Commit
	}
	switch {
	case ahead && hasRemote && !dirty:
		w.unpushed = true
	case !ahead && !dirty && !w.said.Has(reply.Commit|reply.Push):
		w.done |= reply.Push
	}
	if (repo.OnDefault() || repo.Unmerged == 0 && !dirty || !hasRemote) && !w.said.Has(reply.Push) {
		w.done |= reply.PullRequest
	}
	if !hasRemote && !w.said.Has(reply.Commit|reply.Push) {
		w.done |= reply.Push
	}
}

// rulesOut reports whether any of some acts has been done, or cannot be.
func (w *work) rulesOut(some acts) bool {
	return slices.ContainsFunc(routines, func(r routine) bool { return r.act&some != 0 && w.done.Has(r.chore) })
}

var testWords = text.NewList("prompt.tests")

// chores adds the routine steps that the state of the work allows, in the person's words.
func (g *gathering) chores() {
	r, w := &g.Reading, &g.work
	turn, replied := chat.Reply(g.Turns)
	chore := func(kind Kind, some acts, phrase string, xy ...string) evidence {
		words := g.person.wordsFor(func(past gist) bool { return past.does(some) && past.acts&^some == 0 && len(xy) == 0 })
		if words == "" {
			words = g.say(phrase, xy...)
		}
		return g.add(Guess{Kind: kind, Text: words, Subject: strings.Join(xy, ""), usual: doing(some)})
	}
	if len(g.Repo.Conflicts) > 0 {
		chore(Resolve, resolve, "resolve", shortName(g.Repo.Conflicts[0]))
		return
	}
	if replied && r.Asks == reply.Nothing {
		g.carryOn()
	}
	switch failure := strings.Join(r.Failures, "\n"); {
	case turn.Status == chat.Failed:
		chore(Retry, retry, "retry")
	case failure != "" && testWords.In(failure):
		g.add(Guess{Kind: Fix, Text: g.say("fix_tests"), Subject: r.Failures[len(r.Failures)-1], usual: doing(fix)}).flag(AllItSays, g.saysLittle())
	case failure != "":
		g.add(Guess{Kind: Fix, Text: g.say("fix"), Subject: r.Failures[len(r.Failures)-1], usual: doing(fix)}).flag(AllItSays, g.saysLittle())
	case r.Proposes && r.Asks == reply.Nothing:
		g.add(Guess{Kind: Implement, Text: g.say("implement"), usual: func(past gist) bool { return past.first&(fix|implement) != 0 || past.assents() }})
	}
	if len(r.Failures) > 0 && !w.waiting.Has(reply.Commit) && g.person.wordsFor(doing(commit)) == "" {
		return // broken work goes no further, unless that is how this person works
	}
	edited := r.Done.Has(reply.Edit)
	if edited || r.Pending.Has(reply.Test) {
		chore(Test, test, "test").flag("due", r.Pending.Has(reply.Test))
	}
	if file := g.untested(turn); edited && file != "" && !r.Names(reply.Errand) {
		chore(AddTests, addTests, "add_tests", file)
	}
	if edited || w.edits > 0 || w.waiting.Has(reply.Commit) || g.Repo.Dirty > 0 || g.person.wordsFor(doing(commit)) != "" {
		g.commits()
	}
	if w.unpushed || w.waiting.Has(reply.Push) || w.asked&commit != 0 {
		chore(Push, push, "push").flag("due", w.waiting.Has(reply.Push))
	}
	if r.Done.Has(reply.Commit|reply.Push) || w.asked&(commit|push) != 0 || w.waiting.Has(reply.PullRequest) || g.Repo.Unmerged > 0 && g.Repo.Dirty == 0 {
		chore(PullRequest, pullRequest, "pull_request")
	}
	if r.Done.Has(reply.PullRequest) || r.Pending.Has(reply.Merge) {
		chore(Merge, merge, "merge").flag("due", r.Pending.Has(reply.Merge))
	}
}

// commits adds the person's usual way to commit, which may go on to push and open a pull request, and their other ways.
func (g *gathering) commits() {
	const ship = commit | push | pullRequest
	chains, weights := []acts{commit}, map[acts]float64{commit: 0.5}
	if !g.work.rulesOut(push) {
		chains = append(chains, commit|push)
		if !g.work.rulesOut(pullRequest) {
			chains = append(chains, ship)
		}
	}
	chainOf := func(past gist) acts {
		switch {
		case past.first&(commit|push) == 0:
			return 0
		case past.acts&pullRequest != 0:
			return ship
		}
		return past.acts&push | commit
	}
	for _, past := range g.person.past {
		if past.first == commit || past.Cue.Is(cue.Edit) && !past.Cue.Is(cue.Committed) { // "push" after an edit commits it too
			weights[chainOf(past.gist)] += past.like.ever
		}
	}
	slices.SortStableFunc(chains, func(a, b acts) int { return cmp.Compare(weights[b], weights[a]) })
	for i, chain := range chains {
		if weights[chain] == 0 {
			break
		}
		guess := Guess{Kind: Commit, usual: doing(commit)}
		if i > 0 {
			guess.Kind, guess.usual = CommitOtherwise, func(past gist) bool { return chainOf(past) == chain }
		}
		phrase := map[acts]string{commit: "commit", commit | push: "commit_push", ship: "commit_pull_request"}[chain]
		guess.Text = cmp.Or(g.person.wordsFor(func(past gist) bool { return past.first == commit && past.acts&^ship == 0 && chainOf(past) == chain }), g.say(phrase))
		e := g.add(guess)
		e.flag("due", g.work.waiting.Has(reply.Commit))
		e.flag(itsMoment, g.Reading.Done.Has(reply.Edit) && !g.Reading.CutShort && g.Reading.Asks == reply.Nothing)
		e.flag("no-known-edit", g.work.edits == 0 && !g.Reading.Done.Has(reply.Edit))
		e.flag("and-more", chain != commit)
	}
}

// carryOn adds the person's word for going on.
func (g *gathering) carryOn() {
	words := g.person.wordsFor(func(past gist) bool { return past.goesOn && past.bare })
	if words == "" {
		words = g.say("continue")
	}
	g.add(Guess{Kind: Continue, Text: words, usual: func(past gist) bool { return past.goesOn || past.bare }}).flag(itsMoment, g.Reading.CutShort)
}

// untested returns a source file that was changed, unless a test was too.
func (g *gathering) untested(turn chat.Turn) string {
	var changed []string
	for _, change := range g.Changes {
		if change.Status != "deleted" && change.Status != "mentioned" {
			changed = append(changed, change.Path)
		}
	}
	changed = append(changed, turn.Files...)
	if at := slices.IndexFunc(changed, text.IsCode); at >= 0 && !slices.ContainsFunc(changed, IsTest) {
		return shortName(changed[at])
	}
	return ""
}

// IsTest reports whether a path is that of a test.
func IsTest(file string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(file, func(r rune) bool { return strings.ContainsRune(`/\._-`, r) }), func(part string) bool {
		return part == "test" || part == "tests" || part == "spec" || strings.HasSuffix(part, "Test") || strings.HasSuffix(part, "Tests")
	})
}

// shortName keeps a short relative path whole.
func shortName(file string) string {
	const longest = 32 // bytes
	if file = strings.ReplaceAll(file, `\`, "/"); len(file) > longest || path.IsAbs(file) || strings.Contains(file, ":") {
		return path.Base(file)
	}
	return file
}
