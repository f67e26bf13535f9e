package followup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/files"
)

const (
	longestQuote  = 20 // words
	closingBlocks = 4  // an agent narrates its work, so only the end of a reply says how things stand
	mostOfAKind   = 4
)

// A reading is one reply being turned into prompts.
type reading struct {
	reader
	writer *phrasebook
	reply  chat.Turn
	prompt string   // the one that it answers
	edited []string // by the replies before it, newest first
	blocks []block
}

// Patterns returns next steps for the last reply without a model, best first. There are more than are listed, and they are not vetted.
func Patterns(turns []chat.Turn, changes []files.Change) []Item {
	for len(turns) > 0 && turns[len(turns)-1].Role != chat.Assistant {
		turns = turns[:len(turns)-1]
	}
	reply, _ := chat.Reply(turns)
	prompt, _ := chat.Last(turns, chat.User)
	// Redaction comes first, since a secret that was cut in two is no longer recognised.
	r := reading{reply: reply, prompt: prompt.Content, blocks: outline(ending(reply.Content))}
	for _, turn := range slices.Backward(lastOf(turns[:max(len(turns)-1, 0)], 2*closingBlocks)) {
		r.edited = append(r.edited, turn.Files...)
	}
	r.writer, r.reader = languagesOf(turns, strings.Join(sentencesIn(r.blocks), " "))
	var items []Item
	for _, kind := range [][]Item{r.resumption(), r.offers(), r.options(), r.failures(), r.todos(), r.gaps()} {
		items = append(items, firstOf(kind, mostOfAKind)...)
	}
	return slices.Concat(items, r.onSubjects(changes))
}

func firstOf[T any](list []T, n int) []T { return list[:min(len(list), n)] }

func lastOf[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// sentencesIn returns all the prose of blocks, with that of their lists.
func sentencesIn(blocks []block) []string {
	var said []string
	for _, b := range blocks {
		if b.kind != code {
			said = append(said, b.lines...)
		}
		for _, e := range b.entries {
			said = append(said, e.text)
		}
	}
	return said
}

func (r reading) closing() []block { return lastOf(r.blocks, closingBlocks) }

// quote returns the template filled with a stretch of the reply, or nothing if that is too long or too slight.
func (r reading) quote(name phrase, category, stretch string) []Item {
	if stretch = clipped(stretch, longestQuote); countWords(stretch) < 2 {
		return nil
	}
	return []Item{r.writer.say(name, category, stretch)}
}

func (r reading) resumption() []Item {
	if r.reply.Status == "" {
		return nil
	}
	return r.quote("resume", "extend", oneLine(ending(r.prompt)))
}

func (r reading) offers() []Item {
	var items []Item
	for _, b := range slices.Backward(r.closing()) {
		var offered []Item
		for _, sentence := range sentencesIn([]block{b}) {
			offered = append(offered, r.accept(sentence)...)
		}
		items = append(items, offered...)
	}
	return items
}

// lastList returns the last list near the end whose lead-in passes the test.
func (r reading) lastList(introduces func(leadIn string) bool) []entry {
	blocks := lastOf(r.blocks, 2*closingBlocks)
	for i, b := range slices.Backward(blocks) {
		if b.kind != list || i == 0 || blocks[i-1].kind > heading {
			continue
		}
		if leadIn := blocks[i-1].lines[len(blocks[i-1].lines)-1]; introduces(leadIn) {
			return slices.DeleteFunc(slices.Clone(b.entries), func(e entry) bool { return e.ticked || r.signals(vague, e.text) })
		}
	}
	return nil
}

var (
	optionLabel  = lazily(`^(?:\p{L}+ ?)??([A-E1-9])\s*(?:\([^()]*\))?\s*[:：).—–-]\s*(.+)`)
	aroundOption = lazily(`(?i),? or$|^(?:or,? )?(?:(?:I|we) (?:can|could) )?`)
)

func (r reading) options() []Item {
	if len(r.reply.Files) > 0 && !slices.ContainsFunc(sentencesIn(r.closing()), func(s string) bool { return isQuestion(s) || r.signals(choice, s) }) {
		return nil // the assistant chose, and did it
	}
	var items []Item
	pick := func(label, text string) {
		text = clipped(aroundOption().ReplaceAllString(trimStop(text), ""), longestQuote)
		switch {
		case text == "":
		case label != "":
			items = append(items, r.writer.say("option", categoryOf(text), text, label))
		case r.isRequest(text):
			items = append(items, request(r.writer, "", text))
		default:
			items = append(items, r.writer.say("choose", categoryOf(text), text))
		}
	}
	asksWhich := slices.ContainsFunc(sentencesIn(lastOf(r.blocks, 1)), func(s string) bool { return isQuestion(s) && r.signals(choice, s) })
	var labels []string
	for _, sentence := range sentencesIn(r.blocks) {
		match := optionLabel().FindStringSubmatch(sentence)
		if match == nil || slices.Contains(labels, match[1]) {
			continue
		}
		if r.signals(option, sentence) || asksWhich && slices.Contains(sentencesIn(r.closing()), sentence) {
			labels = append(labels, match[1])
			pick(match[1], match[2])
		}
	}
	if len(items) < 2 {
		items = nil
		entries := r.lastList(func(leadIn string) bool { return r.signals(choice, leadIn) })
		if before := lastOf(r.blocks, 2); entries == nil && asksWhich {
			entries = before[0].entries
		}
		for _, e := range entries {
			if e.number > 0 {
				pick(strconv.Itoa(e.number), e.text)
			} else {
				pick("", e.text)
			}
		}
	}
	if len(items) < 2 {
		return items
	}
	count := strconv.Itoa(len(items))
	compare := Item{Text: strings.ReplaceAll(r.writer.Say["compare"][1], "{x}", count), Title: r.writer.Say["compare"][0], Category: "explain"}
	return append(items, compare)
}

// isRequest reports whether text can be sent as it stands.
func (r reading) isRequest(text string) bool {
	return r.writer == english() && imperative().MatchString(text)
}

var (
	errorLine = lazily(`^(?:E\s+)?(?:[\w.]*(?:Error|Exception): \S|panic: |error(?:\[\w+\]| TS\d+)?: |--- FAIL: |FAILED \S|[\w./-]+:\d+:\d+: )`)
	// A sentence that supposes, or a test runner's banner, names no fault.
	supposition = lazily(`(?i)^(?:(?:if|when|unless|previously|before|se|si|wenn|falls|jeśli)\b|если|如果|もし|==)`)
	codeSpan    = lazily("`[^`]*`")
)

// prose hides code, in which a word such as "error" is only a name.
func prose(sentence string) string { return codeSpan().ReplaceAllString(sentence, "`…`") }

// failures are those that the end of the reply tells of, and does not go on to call mended.
func (r reading) failures() []Item {
	var open []string
	for _, b := range r.closing() {
		if i := slices.IndexFunc(b.lines, errorLine().MatchString); i >= 0 && b.kind == code {
			open = append(open, oneLine(strings.TrimPrefix(b.lines[i], "--- ")))
		}
		for _, sentence := range sentencesIn([]block{b}) {
			switch {
			case isQuestion(sentence) || supposition().MatchString(sentence):
			case r.signals(failure, prose(sentence)) && !endsInColon(sentence) || errorLine().MatchString(sentence):
				open = append(open, afterContrast(sentence))
			case r.signals(success, prose(sentence)):
				open = nil
			}
		}
	}
	var items []Item
	for _, failed := range lastOf(open, 2) {
		items = append(items, r.quote("fix", "fix", failed)...)
	}
	if len(open) > 0 {
		items = append(items, r.quote("why", "explain", open[len(open)-1])...)
	}
	for _, e := range r.lastList(func(leadIn string) bool { return r.signals(problems, leadIn) && !r.signals(success, leadIn) }) {
		if len(r.reply.Files) == 0 {
			items = append(items, r.quote("address", "fix", e.text)...)
		}
	}
	return items
}

var contrast = lazily(`(?i)^.*(?:[,;—] ?(?:but|though|although|mas|pero|mais|aber|ma|ale|maar|но) |，但是?|^(?:however|note|unfortunately|also)[,:] |^but )`)

// afterContrast keeps the bad news of "I added it, but the build fails".
func afterContrast(sentence string) string { return contrast().ReplaceAllString(sentence, "") }

// A remark is in a list of next steps, but is none for the assistant.
var remark = lazily(`(?i)\b(?:I|me|you|please|is|are|was|uses|will|você|możesz)\b`)

func (r reading) todos() []Item {
	var tasks []string
	for _, todo := range firstOf(r.reply.Todos, mostOfAKind) {
		tasks = append(tasks, oneLine(todo))
	}
	for _, b := range r.blocks {
		for _, e := range b.entries {
			if e.unticked {
				tasks = append(tasks, e.text)
			}
		}
	}
	for _, e := range r.lastList(func(leadIn string) bool { return r.signals(nextSteps, leadIn) }) {
		if !remark().MatchString(prose(e.text)) || r.isRequest(e.text) && !strings.Contains(e.text, " me ") {
			tasks = append(tasks, e.text)
		}
	}
	for _, sentence := range sentencesIn(r.closing()) {
		if label := clauseMark().FindStringIndex(sentence); label != nil && strings.ContainsAny(sentence[label[0]:label[1]], ":：") &&
			countWords(sentence[:label[0]]) <= 3 && r.signals(nextSteps, sentence[:label[0]]) {
			tasks = append(tasks, strings.TrimSpace(sentence[label[1]:]))
		}
	}
	var items []Item
	for _, task := range tasks {
		if short := clipped(task, longestAsk); r.isRequest(short) {
			items = append(items, request(r.writer, "", short))
		} else if !isQuestion(task) {
			items = append(items, r.quote("todo", categoryOf(task), task)...)
		}
	}
	return items
}

var (
	undone = lazily(`(?i)\bI (?:(?:did|could|have)(?:n['’]t| not)(?: yet)?|(?:wasn['’]t |was not |was un)able to) (\w+)(.*?)(?: yet| here| in this environment)?` +
		`(?:[,;] .*| (?:because|since|as|so|yet) .*| —.*)?$`)
	infinitives = map[string]string{
		"added": "add", "tested": "test", "implemented": "implement", "verified": "verify", "updated": "update", "written": "write",
		"handled": "handle", "checked": "check", "fixed": "fix", "wired": "wire", "migrated": "migrate",
	}
)

func (r reading) gaps() []Item {
	var items []Item
	for _, sentence := range sentencesIn(r.closing()) {
		if isQuestion(sentence) || endsInColon(sentence) || supposition().MatchString(sentence) || !r.signals(gap, prose(sentence)) || r.signals(failure, prose(sentence)) {
			continue
		}
		if match := undone().FindStringSubmatch(trimStop(sentence)); match == nil {
			items = append(items, r.quote("gap", "extend", afterContrast(sentence))...)
		} else if action := clipped(cmp.Or(infinitives[match[1]], match[1])+match[2], longestAsk); r.isRequest(action) {
			items = append(items, request(r.writer, "", strings.Replace(action, " any ", " the ", 1)))
		}
	}
	return items
}
