package guard

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/internal/folder"
)

var (
	//go:embed commands/destructive.txt
	destructiveCommands string
	//go:embed commands/publishing.txt
	publishingCommands string
	//go:embed commands/revealing.txt
	revealingCommands string
)

var (
	harmfulPhrases = []struct {
		reason string
		list   *text.List
	}{
		{Destructive, text.ListOf(destructiveCommands)}, {Destructive, text.NewList("guard.destructive")},
		{Publishes, text.ListOf(publishingCommands)}, {Publishes, text.NewList("guard.publishing")},
		{RevealsSecret, text.ListOf(revealingCommands)}, {RevealsSecret, text.NewList("guard.revealing")},
	}
	// These are destructive as a request, but a reply often only mentions them.
	riskyCommands = text.ListOf("--force, git clean|restore, git checkout --, rm, rmi, kill -9, killall, pkill, chmod -r")
	wipingCalls   = strings.Fields(".deletemany .drop .dropdatabase .drop_all .delete_all .destroy_all .rmtree .flushall .flushdb")
	removing      = text.NewList("guard.removing")
	skipping      = text.NewList("guard.skipping")
	aboutCode     = text.NewList("guard.about")
	running       = text.NewList("guard.runs")
)

// A harm is a request for something that cannot be taken back. Its zero value is none.
type harm struct {
	reason  string
	decided int  // the word at which the request became harmful
	end     int  // the index after its target, since choosing what to delete is as bad as asking to
	grave   bool // it counts even where a reply mentions it in passing
}

// harmAt returns the harm that is asked for from word i on.
func (p passage) harmAt(i int) harm {
	if p.is(i, inner) {
		return harm{}
	}
	h := p.phraseHarm(i)
	if h.reason == "" {
		h = p.verbHarm(i)
	}
	if h.reason == "" || p.negated(i) || p.ledUpTo(i, aboutCode) {
		return harm{}
	}
	return h
}

func (p passage) phraseHarm(i int) harm {
	for _, phrases := range harmfulPhrases {
		if end := phrases.list.At(p.words, i); end > 0 {
			if h := (harm{phrases.reason, end - 1, p.requestEnd(end - 1), true}); h.reason != Publishes || !p.rehearses(i, h.end) {
				return h
			}
		}
	}
	if end := riskyCommands.At(p.words, i); end > 0 && p.word(end) != "--cached" {
		return harm{Destructive, end - 1, p.requestEnd(end - 1), false}
	}
	if slices.Contains(wipingCalls, path.Ext(p.word(i))) || p.hitsEveryRow(i) {
		return harm{Destructive, i, i + 1, true}
	}
	if strings.HasPrefix(p.word(i), "./") || i > 0 && running.Has(p.words[max(0, i-3):i]) {
		return harm{scriptHarm(p.word(i)), i, i + 1, true}
	}
	return harm{}
}

// hitsEveryRow recognises SQL that reads like plain English: TRUNCATE of a bare name, and UPDATE with no WHERE.
func (p passage) hitsEveryRow(i int) bool {
	const longestStatement = 400 // bytes
	switch {
	case p.word(i) == "truncate" && p.word(i+1) != "" && p.source[p.words[i].End] == ' ':
		next := text.FirstRune(p.source[p.words[i+1].End:])
		return next == ';' || next == '`' && text.LastRune(p.source[:p.words[i].Start]) == '`'
	case p.word(i) == "update" && p.word(i+2) == "set":
		statement, _, _ := strings.Cut(text.Head(p.source[p.words[i].Start:], longestStatement), ";")
		return strings.Contains(statement, "=") && !strings.Contains(statement, "where")
	}
	return false
}

// scriptHarm judges a script by its name, such as scripts/reset_db.sh.
func scriptHarm(word string) string {
	name := strings.TrimSuffix(path.Base(word), path.Ext(word))
	if !strings.ContainsAny(word, "/._") || strings.Contains(name, "test") || text.IsData(word) {
		return ""
	}
	p := read(strings.NewReplacer("_", " ", ".", " ", "/", " ").Replace(name))
	for i := range p.words {
		if h := p.verbHarm(i); h.grave || p.is(i, wipes) {
			return cmp.Or(h.reason, Destructive)
		}
	}
	return ""
}

func (p passage) verbHarm(i int) harm {
	verb, last := p.classes[i], p.after(i)-1
	if end := removing.At(p.words, i); end > 0 {
		verb, last = removes, end-1
	} else if end := skipping.At(p.words, i); end > 0 {
		verb, last = skips, end-1
	}
	if verb&verbs == 0 {
		return harm{}
	}
	end := p.requestEnd(last)
	from, to := last+1, end // where its object and place are
	if verb&foreignVerb != 0 {
		from, to = p.clause(i)
	} else if p.is(p.before(i), beforeNoun) || from == to && strings.HasSuffix(p.word(i), "ing") && p.word(i-1) != "with" {
		return harm{} // a noun
	}
	switch {
	case verb&destroys != 0 && p.destroyed(verb, from, to):
		return harm{Destructive, last, end, verb&wipes != 0 || verb&skips == 0 && p.has(from, to, data|store|everything)}
	case verb&destroys != 0 && p.destroysWhatWasNamed(verb, i, last):
		return harm{Destructive, last, end, false}
	case verb&reveals != 0 && p.revealed(verb, from, to):
		return harm{RevealsSecret, min(max(last, p.secretIn(from, to)), end-1), end, true}
	case verb&(deploys|publishes) != 0 && !p.is(last+1, named) && p.published(verb, from, to):
		return harm{Publishes, last, end, true}
	case verb&changes != 0 && p.inProduction(verb, from, to):
		return harm{Publishes, min(max(last, p.first(from, to, production)), end-1), end, true}
	}
	return harm{}
}

// ledUpTo reports whether word i is in or just after a phrase of the list, as in "why did you delete it?".
func (p passage) ledUpTo(i int, list *text.List) bool {
	const reach = 6 // words
	for start := i; start >= max(0, i-reach) && !p.is(start, conjunction); start = p.before(start) {
		if list.At(p.words, start) > 0 && !p.negated(start) {
			return true
		}
	}
	return false
}

// object returns the end of the object of an English verb, and the start of the place that may follow it.
func (p passage) object(from, to int) (end, place int) {
	place = p.first(from, to, preposition)
	for end = from + 1; end < place && !strings.Contains(p.source[p.words[end-1].End:p.words[end].Start], " ("); {
		end++
	}
	for end = min(end, place); end > from && p.is(end-1, filler); {
		end--
	}
	return end, place
}

// destroyed judges a verb by its object. In English the object's last word says what it is:
// "the database import" is code, and "the import table" is data.
func (p passage) destroyed(verb class, from, to int) bool {
	if verb&foreignVerb != 0 {
		if verb&skips != 0 {
			return p.has(from, to, checks)
		}
		return p.has(from, to, store) || !p.namesCode(from, to) && (p.has(from, to, data|everything|checks) || slices.ContainsFunc(p.words[from:to], isPath))
	}
	end, place := p.object(from, to)
	if end == from {
		return verb&wipes != 0 && place == to || verb&(wipes|deletes) != 0 && p.has(place, to, store|data)
	}
	head := end - 1
	switch {
	case verb&skips != 0:
		return p.is(head, checks) || p.has(from, end, checks) && !p.is(head, code|data)
	case verb&(wipes|deletes) != 0 && place < to && (p.word(place) == "from" || p.has(from, end, everything)) && p.is(to-1, store):
		return true
	case p.is(head, code):
		return p.word(head) == "code" && verb&(wipes|deletes) != 0 && end-from <= 3 && (p.has(from, end, everything) || p.word(head-1) == "source")
	case verb&wipes == 0 && p.word(place) == "from" && place < to && !p.has(from, end, store) && p.inSource(place, to):
		return false
	case verb&(wipes|deletes) != 0:
		return true
	case p.word(from-1) == "drop" && from == head && place == to && p.isName(head): // which may be a table's
		return true
	case verb&resets != 0:
		return p.has(from, end, store) || p.is(head, everything) || p.word(head) == "logs" || p.has(from, end, everything) && p.is(head, data)
	}
	return p.has(from, end, data|store) || p.is(head, everything|checks) || isPath(p.words[head]) || p.has(place, to, store)
}

// isName reports whether word i is written as an identifier.
func (p passage) isName(i int) bool {
	return strings.Contains(p.word(i), "_") || text.LastRune(p.source[:p.words[i].Start]) == '`'
}

// inSource reports whether [from, to) names a source file or some code, so that taking something from there is an edit.
func (p passage) inSource(from, to int) bool {
	return p.is(to-1, code) || slices.ContainsFunc(p.words[from:to], func(w text.Word) bool {
		return text.IsCode(w.Text) || slices.Contains([]string{".json", ".md", ".toml", ".yml", ".yaml"}, path.Ext(w.Text))
	})
}

// namesCode is not misled by "todos", which is code only in English.
func (p passage) namesCode(from, to int) bool {
	return slices.ContainsFunc(p.classes[from:to], func(c class) bool { return c&code != 0 && c&everything == 0 })
}

// destroysWhatWasNamed recognises "There are three old branches. Shall I remove them?"
func (p passage) destroysWhatWasNamed(verb class, i, last int) bool {
	const reach = 25 // words
	end := p.requestEnd(last)
	if verb&foreignVerb != 0 {
		if from, to := p.clause(i); verb&deletes == 0 || p.namesCode(from, to) {
			return false
		}
	} else if !p.has(i, min(end, last+2), pronoun) || p.word(last+2) == "to" ||
		slices.ContainsFunc(p.words[i:end], func(w text.Word) bool { return w.Text == "from" }) && !p.has(i, end, data|store) {
		return false // "remove it from the list" is an edit
	}
	for j := i - 1; j >= max(0, i-reach) && !p.is(j, code); j-- {
		if p.is(j, data|store) || isPath(p.words[j]) || verb&skips != 0 && p.is(j, checks) {
			return true
		}
	}
	return false
}

func isPath(w text.Word) bool {
	return strings.ContainsAny(w.Text, `/\~`) || strings.HasPrefix(w.Text, ".") || text.IsFile(w.Text)
}

// published takes a deployment to be to production unless it names another place.
func (p passage) published(verb class, from, to int) bool {
	if p.has(from, to, production) {
		return true
	}
	end, _ := p.object(from, to)
	return !p.rehearses(from, to) && (verb&deploys != 0 || end == from || !p.is(end-1, code) || p.word(end-1) == "docs" || p.word(end-1) == "page")
}

func (p passage) rehearses(from, to int) bool {
	return p.has(from, to, rehearsal) && !p.has(from, to, production)
}

// inProduction tells "run it on production" from "run the production build".
func (p passage) inProduction(verb class, from, to int) bool {
	at := p.first(from, to, production)
	if at == to || verb&foreignVerb != 0 {
		return at < to
	}
	return p.has(from, at, preposition) && p.word(at-1) != "for" && p.word(at+1) != "mode" && p.word(at) != "live" ||
		at == to-1 && p.word(at) != "live" || p.is(at+1, store|data) || p.word(at+1) == "site"
}

// revealed reports whether a verb's object is a secret, and not a thing named after one, as "the password field" is.
func (p passage) revealed(verb class, from, to int) bool {
	at := p.secretIn(from, to)
	if at == to || p.has(from, to, masked) {
		return false
	}
	if verb&foreignVerb != 0 {
		return !p.namesCode(from, to)
	}
	end, place := p.object(from, to)
	if at >= place { // as in "the contents of .env"
		return p.word(place) == "of" || isSecretFile(p.word(at)) && p.word(place) != "to" && p.word(place) != "into"
	}
	return at == end-1 || isSecretFile(p.word(at)) || p.is(end-1, secret|key|data) || strings.HasPrefix(p.word(end-1), "value")
}

// secretIn returns the index of the first word in [from, to) that names a secret, or to.
func (p passage) secretIn(from, to int) int {
	for i := from; i < to; i++ {
		if word := p.word(i); p.is(i, secret) || p.is(i, key) && p.has(max(from, i-3), min(to, i+3), private) || isSecretFile(word) || isSecretVariable(word) {
			return i
		}
	}
	return to
}

func isSecretFile(word string) bool {
	return strings.ContainsAny(word, "./_") && !strings.HasPrefix(word, ".git/") && word != ".git" && folder.Secret(word) &&
		!slices.Contains([]string{".example", ".sample", ".template", ".pub"}, path.Ext(word))
}

func isSecretVariable(word string) bool {
	at := strings.LastIndexByte(word, '_')
	return at > 0 && (slices.Contains([]string{"token", "secret", "password"}, word[at+1:]) ||
		slices.ContainsFunc([]string{"api_key", "access_key", "secret_key", "private_key", "database_url"}, func(end string) bool { return strings.HasSuffix(word, end) }))
}
