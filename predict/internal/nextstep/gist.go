package nextstep

import (
	"hash/maphash"
	"slices"
	"strings"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

// acts is a set of the routine things that a prompt can ask for.
type acts uint16

const (
	commit acts = 1 << iota
	push
	pullRequest
	merge
	addTests
	test
	resolve
	fix
	retry
	implement
	report // "done"
)

type routine struct {
	act   acts
	name  string
	words *text.List
	chore reply.Chores // what a reply calls it once it is done
}

func newRoutine(act acts, name string, chore reply.Chores) routine {
	return routine{act, name, text.NewList("prompt." + name), chore}
}

var routines = []routine{
	newRoutine(commit, "commit", reply.Commit), newRoutine(push, "push", reply.Push), newRoutine(pullRequest, "pull_request", reply.PullRequest),
	newRoutine(merge, "merge", reply.Merge), newRoutine(addTests, "add_tests", 0), newRoutine(test, "test", reply.Test), newRoutine(resolve, "resolve", 0),
	newRoutine(fix, "fix", 0), newRoutine(retry, "retry", 0), newRoutine(implement, "implement", 0), newRoutine(report, "done", 0),
}

var (
	courtesies    = text.NewList("prompt.courtesy")
	yesWords      = text.NewList("prompt.yes")
	agreeWords    = text.NewList("prompt.agree")
	continueWords = text.NewList("prompt.continue")
	noWords       = text.NewList("prompt.no")
	allWords      = text.NewList("prompt.all")
	plainWords    = text.NewList("prompt.plain")
	openers       = text.NewList("prompt.opener")
	requests      = text.NewList("prompt.request")
	alsoWords     = text.NewList("prompt.also")
	optionWords   = text.NewList("reply.option")

	gistSeed = maphash.MakeSeed()
)

// A gist is what a prompt does, whatever its wording or language. It holds no text.
type gist struct {
	whole, command uint64 // hashes: of its words, and of the command that leads it
	acts, first    acts   // all that it asks for, and what it opens with
	yesEnd         int    // where its opening "yes" ends
	words          int
	agrees         bool // it opens with assent
	goesOn         bool // it opens with "continue"
	bare           bool // it is nothing more than those
	plain          bool // it names nothing of one project
	refuses, asks  bool
	goesFurther    bool // it opens with "and" or "also", so it only fits after another
	picks          bool // it opens with the label of an option
	all            bool // it says "all" or "both"
}

func hashOf(s string) uint64 { return maphash.String(gistSeed, s) }

func gistOf(prompt string) gist {
	const enough = 240 // bytes
	prompt = strings.TrimSpace(prompt)
	start := text.Head(prompt, enough)
	words := text.Words(start)
	g := gist{whole: hashOf(text.Fold(reply.TrimStop(prompt))), words: text.CountWords(start), plain: len(prompt) == len(start)}
	if command, _ := text.Command(start); command != "" && command[0] != '@' {
		// A command's name says what it does, as /commit does, and its arguments do not.
		g.command, g.plain = hashOf(strings.ToLower(command)), command == prompt
		name := command[1+max(0, strings.LastIndex(command, ":")):]
		named := gistOf(strings.ReplaceAll(name, "_", " "))
		g.acts, g.first, g.goesOn = named.acts&^(fix|report|implement), named.first&^(fix|report|implement), named.goesOn
		return g
	}
	at := g.readOpening(words)
	g.goesFurther = alsoWords.At(words, 0) > 0
	g.bare = at == len(words) && (g.agrees || g.goesOn)
	if at < len(words) {
		g.refuses = noWords.At(words, at) > 0
		g.picks = opensWithLabel(start, words[at:])
		firstSentence, _, _ := strings.Cut(start, ". ")
		g.asks = strings.ContainsAny(firstSentence, "?？") && !requests.Has(words[:at])
	}
	if !g.refuses && !g.asks {
		g.readActs(words, at)
	}
	return g
}

// readOpening returns the index of the first word that is neither courtesy nor assent.
func (g *gist) readOpening(words []text.Word) (at int) {
	for at < len(words) {
		yes, agree, goOn := yesWords.At(words, at), agreeWords.At(words, at), continueWords.At(words, at)
		end := max(yes, agree, goOn, courtesies.At(words, at))
		if end == 0 {
			break
		}
		if at == 0 && yes == end {
			g.yesEnd = words[end-1].End
		}
		g.agrees, g.goesOn, at = g.agrees || yes == end || agree == end, g.goesOn || goOn == end, end
	}
	return at
}

// readActs finds the routines that are asked for: those that open a clause or follow "and", or anywhere in a script whose verbs come last.
func (g *gist) readActs(words []text.Word, from int) {
	const shortPrompt, firstOfEastAsia = 12, 0x2E80 // words, and a character
	opens, verbsLast := true, slices.ContainsFunc(words, func(w text.Word) bool { return text.FirstRune(w.Text) >= firstOfEastAsia })
	for at := from; at < len(words) && (at == from || g.words <= 2*shortPrompt); {
		opens = opens || words[at].Clause != words[at-1].Clause || verbsLast && g.words <= shortPrompt
		end := 0
		for _, r := range routines {
			if end = r.words.At(words, at); end > 0 && opens && (r.act != report || at == from) {
				if g.acts |= r.act; g.first == 0 {
					g.first = r.act
				}
				break
			}
			end = 0
		}
		courtesy := max(courtesies.At(words, at), continueWords.At(words, at))
		all := allWords.At(words, at)
		g.all = g.all || all > 0
		if end = max(end, courtesy, plainWords.At(words, at)); end == 0 {
			if noWords.At(words, at) > 0 && g.first == 0 {
				break
			}
			g.plain, end = false, at+1
		}
		opens, at = courtesy == end, end
	}
	g.plain = g.plain && g.words <= shortPrompt
}

func opensWithLabel(prompt string, words []text.Word) bool {
	if end := optionWords.At(words, 0); end > 0 && end < len(words) {
		return reply.Place(words[end].Text) > 0
	}
	return reply.Place(words[0].Text) > 0 && !text.InWord(text.FirstRune(strings.TrimLeft(prompt[words[0].End:], " ")))
}

// does reports whether g asks for all of some, and starts with one of them. To push what is uncommitted is to commit it too.
func (g gist) does(some acts) bool {
	asked := g.acts
	if some&(commit|push) == commit|push && g.first == push {
		asked |= commit
	}
	return some != 0 && asked&some == some && g.first&some != 0
}

// assents reports whether g lets the assistant go on with what it had in mind.
func (g gist) assents() bool { return (g.agrees || g.goesOn) && !g.refuses && !g.asks }
