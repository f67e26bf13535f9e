package local

import (
	"math/bits"
	"strconv"
	"strings"

	"predict-lsp/context/chat"
)

// A kind is one thing that can be true of the moment at which a prompt is written.
type kind uint32

const (
	firstPrompt kind = 1 << iota
	noReply
	question
	offer
	options
	failure
	edit
	todos
	cutShort
	asksCommit
	asksPush
	committed
	pushed
	passing
	brief
	lengthy
	nextStep
	namesCommand
	openQuestion
	kindCount = iota
)

// kindNames are stored with prompts, so a name keeps its meaning for good.
var kindNames = [kindCount]string{
	"first", "no-reply", "question", "offer", "options", "failure", "edit", "todos", "cut-short", "asks-commit",
	"asks-push", "committed", "pushed", "passing", "brief", "long", "next-step", "command", "open-question",
}

// A cue describes the reply that a prompt answers.
type cue struct {
	kinds  kind
	ending uint64 // one bit for each of the reply's last words: enough to compare replies, too little to read
}

func (c cue) is(k kind) bool { return c.kinds&k != 0 }

// likeness is the share of two replies' last words that they have in common.
func (c cue) likeness(other cue) float32 {
	return float32(bits.OnesCount64(c.ending&other.ending)) / float32(max(1, bits.OnesCount64(c.ending|other.ending)))
}

// resemblance is 1 for replies of the same kinds, and halves with each kind in which they differ.
func (c cue) resemblance(other cue) float32 {
	return 1 / float32(int(1)<<bits.OnesCount32(uint32(c.kinds^other.kinds)))
}

const endingField = "end:"

// CueOf describes the reply that the next prompt answers, for candidate.Prompt.Cue. It holds no text.
func CueOf(turns []chat.Turn) string {
	c := readCue(turns)
	var parts []string
	for i, name := range kindNames {
		if c.is(1 << i) {
			parts = append(parts, name)
		}
	}
	if c.ending != 0 {
		parts = append(parts, endingField+strconv.FormatUint(c.ending, 36))
	}
	return strings.Join(parts, " ")
}

// parseCue skips what it does not know, since another release may have written it.
func parseCue(text string) cue {
	var c cue
	for part := range strings.FieldsSeq(text) {
		if digits, ok := strings.CutPrefix(part, endingField); ok {
			if ending, err := strconv.ParseUint(digits, 36, 64); err == nil {
				c.ending = ending
			}
			continue
		}
		for i, name := range kindNames {
			if part == name {
				c.kinds |= 1 << i
			}
		}
	}
	return c
}

// How much of a reply is read for each purpose, in bytes.
const (
	briefReply   = 250
	lengthyReply = 1800
	closingBytes = 260
	summaryBytes = 700
	endingWords  = 10
)

func readCue(turns []chat.Turn) cue {
	reply, ok := chat.Reply(turns)
	switch {
	case len(turns) == 0:
		return cue{kinds: firstPrompt}
	case !ok:
		return cue{kinds: noReply}
	}
	text := strings.TrimSpace(reply.Content)
	summary := strings.Map(lower, tail(text, summaryBytes))
	closing := tail(summary, closingBytes)
	opening := strings.Map(lower, head(text, closingBytes))
	asked := lastQuestion(closing)

	var c cue
	set := func(k kind, holds bool) {
		if holds {
			c.kinds |= k
		}
	}
	set(question, asked != "")
	set(openQuestion, mentions(asked, choiceWords))
	set(offer, mentions(asked, offerQuestions) || mentions(closing, offerStatements))
	set(options, asked != "" && strings.Contains(summary, "\n2") && c.is(openQuestion))
	set(passing, mentions(summary, successWords))
	set(failure, reply.Status == chat.Failed || reportsFailure(summary) || len(text) > summaryBytes && reportsFailure(opening) && !c.is(passing))
	set(edit, len(reply.Files) > 0 || mentions(opening, editWords) || mentions(closing, editWords))
	set(todos, len(reply.Todos) > 0 || strings.Contains(summary, "- [ ]"))
	set(cutShort, reply.Status == chat.Cancelled || reply.Status == chat.Unfinished ||
		strings.HasSuffix(closing, ":") || strings.HasSuffix(closing, "\ncancelled"))
	set(asksCommit, mentions(asked, commitWords) || mentions(closing, []string{"to commit", "uncommitted"}))
	set(asksPush, mentions(asked, []string{"push"}) || mentions(closing, []string{"to push", "ahead of"}))
	set(committed, mentions(opening, committedWords) || mentions(closing, committedWords))
	set(pushed, mentions(opening, pushedWords) || mentions(closing, pushedWords))
	set(brief, len(text) < briefReply)
	set(lengthy, len(text) > lengthyReply)
	set(nextStep, mentions(closing, nextWords))
	set(namesCommand, strings.Contains(summary, "`/"))
	c.ending = endingOf(closing)
	return c
}

func endingOf(closing string) uint64 {
	var words []key
	eachToken(closing, func(t token, _ int) {
		if t.key != edge && !isMark(t.text) {
			words = append(words, t.key)
		}
	})
	var ending uint64
	for _, word := range words[max(0, len(words)-endingWords):] {
		ending |= 1 << (mix(word, 1) % 64)
	}
	return ending
}

// lastQuestion returns the last sentence of text that asks something.
func lastQuestion(text string) string {
	for end := len(text); ; {
		if end = strings.LastIndexAny(text[:end], "?？"); end < 0 {
			return ""
		}
		if text[end] == '?' && end+1 < len(text) && !strings.ContainsRune(" \r\n*_)\"", rune(text[end+1])) {
			continue // code or an address
		}
		start := 0
		for _, stop := range []string{"\n", ". ", "! ", "? ", "。"} {
			if at := strings.LastIndex(text[:end], stop); at >= 0 {
				start = max(start, at+len(stop))
			}
		}
		return text[start:end]
	}
}

// reportsFailure reports whether text tells of a failure and not, after that, of its repair.
func reportsFailure(text string) bool {
	at := lastMention(text, failureWords)
	if at < 0 || lastMention(text, successWords) > at {
		return false
	}
	sentence := text[:at]
	sentence = sentence[strings.LastIndexAny(sentence, "\n,;")+1:]
	if stop := strings.LastIndex(sentence, ". "); stop >= 0 {
		sentence = sentence[stop:]
	}
	return mentions(sentence, []string{"but ", "still "}) ||
		!mentions(tail(sentence, 12), denials) && !mentions(sentence, repairWords)
}

func mentions(text string, phrases []string) bool { return lastMention(text, phrases) >= 0 }

// lastMention returns where the last of phrases starts a word in text, or -1.
func lastMention(text string, phrases []string) int {
	last := -1
	for _, phrase := range phrases {
		for from := 0; ; {
			at := strings.Index(text[from:], phrase)
			if at < 0 {
				break
			}
			at += from
			if !isWord(phrase) || !inWord(lastRune(text[:at])) {
				last = max(last, at)
			}
			from = at + len(phrase)
		}
	}
	return last
}
