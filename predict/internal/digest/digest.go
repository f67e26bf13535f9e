// Package digest sums up a conversation's exchanges without a model.
package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// Kept is how many exchanges of a conversation have a digest.
const Kept = 10

const (
	longestLine = 160 // characters of a goal, a result or a gap
	mostGaps    = 5
	mostFiles   = 3
)

// Pasted stands for a prompt too long to have been typed, which is not memorised.
const Pasted = "[pasted text]"

// Of returns a digest for each of the last [Kept] prompts, oldest first. A prompt with no reply yet has no result.
func Of(turns []chat.Turn) []candidate.Digest {
	var digests []candidate.Digest
	var answer chat.Turn
	for _, turn := range slices.Backward(turns) {
		if turn.Role == chat.Assistant {
			if answer.Role == "" {
				answer = turn
			}
			continue
		}
		if digests = append(digests, exchange(turn.Content, answer)); len(digests) == Kept {
			break
		}
		answer = chat.Turn{}
	}
	slices.Reverse(digests)
	return digests
}

func exchange(prompt string, answer chat.Turn) candidate.Digest {
	reading := reply.Skim(answer)
	summary := candidate.Digest{Prompt: Pasted, Result: result(answer, reading), Gaps: gaps(reading)}
	if prompt = strings.TrimSpace(prompt); utf8.RuneCountInString(prompt) <= candidate.LongestTyped {
		summary.Prompt, summary.Goal = prompt, goal(prompt)
	}
	return summary
}

var (
	courtesies = text.NewList("prompt.courtesy")
	requests   = text.NewList("prompt.request")
	verbs      = text.NewList("reply.verb")
)

// goal is the sentence that asks for something, or else the first, without its courtesies.
func goal(prompt string) string {
	var first string
	for line := range strings.Lines(prompt) {
		for _, sentence := range reply.Split(line) {
			request := sentence
			for rest, ok := courtesies.Opens(request); ok && reply.TrimStop(rest) != ""; rest, ok = courtesies.Opens(request) {
				request = strings.TrimLeft(rest, " ,!")
			}
			request = shorten(strings.TrimRight(request, ".。"))
			if _, orders := verbs.Opens(request); orders || requests.In(sentence) {
				return request
			}
			first = cmp.Or(first, request)
		}
	}
	return first
}

// result is how the reply ended, its summary, and the files edited.
func result(answer chat.Turn, reading reply.Reading) string {
	var parts, names []string
	if answer.Status != "" {
		parts = append(parts, "("+string(answer.Status)+")")
	}
	if reading.Summary != "" {
		parts = append(parts, shorten(reading.Summary))
	}
	for _, file := range answer.Files[:min(len(answer.Files), mostFiles)] {
		names = append(names, path.Base(strings.ReplaceAll(file, `\`, "/")))
	}
	if len(names) > 0 {
		parts = append(parts, "Edited "+strings.Join(names, ", ")+".")
	}
	return strings.Join(parts, " ")
}

// gaps are the open to-dos, what is broken, missing or at risk, and the question that waits for an answer.
func gaps(reading reply.Reading) (distinct []string) {
	var todos []string
	for _, step := range reading.Steps {
		if step.Kind == reply.Todo {
			todos = append(todos, step.Text)
		}
	}
	for _, gap := range slices.Concat(todos, reading.Failures, reading.Gaps, reading.Warnings, []string{reading.Question}) {
		if gap = shorten(gap); gap != "" && len(distinct) < mostGaps && !slices.Contains(distinct, gap) {
			distinct = append(distinct, gap)
		}
	}
	return distinct
}

func shorten(line string) string {
	characters := []rune(line)
	if len(characters) <= longestLine {
		return string(characters)
	}
	return string(characters[:longestLine-1]) + "…"
}
