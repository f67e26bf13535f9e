// Package digest sums up a conversation's exchanges without a model.
package digest

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
)

// Kept is how many exchanges of a conversation have a digest.
const Kept = 10

const (
	longestLine = 160 // characters of a goal, a result or a gap
	mostGaps    = 5
	mostFiles   = 3
	readOfReply = 4000 // bytes at each end of a reply
)

// Pasted stands for a prompt too long to have been typed, which is not memorised.
const Pasted = "[pasted text]"

// Of returns a digest for each of the last [Kept] prompts, oldest first. A prompt with no reply yet has no result.
func Of(turns []chat.Turn) []candidate.Digest {
	var digests []candidate.Digest
	var reply chat.Turn
	for _, turn := range slices.Backward(turns) {
		if turn.Role == chat.Assistant {
			if reply.Role == "" {
				reply = turn
			}
			continue
		}
		if digests = append(digests, exchange(turn.Content, reply)); len(digests) == Kept {
			break
		}
		reply = chat.Turn{}
	}
	slices.Reverse(digests)
	return digests
}

func exchange(prompt string, reply chat.Turn) candidate.Digest {
	said := sentencesOf(ends(reply.Content))
	summary := candidate.Digest{Prompt: Pasted, Result: result(reply, said), Gaps: gaps(reply, said)}
	if prompt = strings.TrimSpace(prompt); utf8.RuneCountInString(prompt) <= candidate.LongestTyped {
		summary.Prompt = prompt
		summary.Goal = goal(sentencesOf(prompt))
	}
	return summary
}

// goal is the sentence that asks for something, or else the first.
func goal(said []string) string {
	if len(said) == 0 {
		return ""
	}
	chosen := said[max(0, slices.IndexFunc(said, asks.in))]
	return shorten(strings.TrimRight(courtesy().ReplaceAllString(chosen, ""), ".。"))
}

// result is how the reply ended, the sentence that reports work done or else the first, and the files edited.
func result(reply chat.Turn, said []string) string {
	var parts []string
	if reply.Status != "" {
		parts = append(parts, "("+string(reply.Status)+")")
	}
	if len(said) > 0 {
		parts = append(parts, shorten(said[max(0, slices.IndexFunc(said, reportsWork.in))]))
	}
	var names []string
	for _, file := range reply.Files[:min(len(reply.Files), mostFiles)] {
		names = append(names, path.Base(strings.ReplaceAll(file, `\`, "/")))
	}
	if len(names) > 0 {
		parts = append(parts, "Edited "+strings.Join(names, ", ")+".")
	}
	return strings.Join(parts, " ")
}

// gaps are the open to-dos, what the reply admits is missing, and the question it ends on.
func gaps(reply chat.Turn, said []string) []string {
	open := slices.Clone(reply.Todos)
	for i, sentence := range said {
		isLastQuestion := i == len(said)-1 && (strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？"))
		if task, unticked := strings.CutPrefix(sentence, "[ ] "); unticked || isLastQuestion || admitsGap.in(sentence) {
			open = append(open, task)
		}
	}
	var distinct []string
	for _, gap := range open {
		if gap = shorten(gap); len(distinct) < mostGaps && !slices.Contains(distinct, gap) {
			distinct = append(distinct, gap)
		}
	}
	return distinct
}

// ends drops the middle of a long reply's prose.
func ends(reply string) string {
	prose := withoutCode(reply)
	if len(prose) <= 2*readOfReply {
		return prose
	}
	head := prose[:strings.LastIndexAny(prose[:readOfReply], " \n")+1]
	_, tail, _ := strings.Cut(prose[len(prose)-readOfReply:], "\n")
	return head + "\n" + tail
}

func withoutCode(text string) string {
	var prose strings.Builder
	inCode := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		} else if !inCode {
			prose.WriteString(line)
		}
	}
	return prose.String()
}

func sentencesOf(text string) []string {
	var said []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == '|' {
			continue
		}
		parts := sentences.FromString(strings.ReplaceAll(bullet().ReplaceAllString(line, ""), "**", ""))
		for parts.Next() {
			said = append(said, strings.TrimSpace(parts.Value()))
		}
	}
	return said
}

func shorten(line string) string {
	characters := []rune(line)
	if len(characters) <= longestLine {
		return string(characters)
	}
	return string(characters[:longestLine-1]) + "…"
}
