package model

import (
	"strconv"
	"strings"

	"predict-lsp/context/text"
)

const number = `[*_\x60(\[]*(?:p(?:robability)? ?[=:] ?)?~?(\d{0,3}[.,]?\d+) ?(%?)[*_\x60)\]]*`

var (
	// The form that is asked for, also as an item of a list or a row of a table.
	leadingProbability = text.Lazy(`(?i)^(?:[-*•]\s+|\d{1,2}[.)]\s+|\|\s*)?["\x60]?` + number + `\s*[|｜]\s*(.*?)(?:\s+\|)?$`)
	// Other forms count only with a number that could not begin or end a prompt.
	looseProbability    = text.Lazy(`^(?:[-*•]\s+|\d{1,2}[.)]\s+)?[(\[]?(0\.\d\d?|\d\d?(%))(?:[)\]]\s+|:\s+|\s+[-–—]\s+|\t)(.+)$`)
	trailingProbability = text.Lazy(`^(.+?)\s+(?:\|\s*|\((?:p ?= ?)?)(0?\.\d\d?|\d\d?(%))\)?$`)
)

// leastStated stands for a stated zero, since zero means that nothing was stated.
const leastStated = 0.01

// statedIn splits a line such as "0.6 | add the tests" into its text and its probability.
func statedIn(line string) (text string, p float64, ok bool) {
	line = strings.TrimSpace(line)
	if inner := unquote(line); leadingProbability().MatchString(inner) {
		line = inner
	}
	var figure, percent string
	if m := leadingProbability().FindStringSubmatch(line); m != nil {
		figure, percent, text = m[1], m[2], m[3]
	} else if m := looseProbability().FindStringSubmatch(line); m != nil {
		figure, percent, text = m[1], m[2], m[3]
	} else if m := trailingProbability().FindStringSubmatch(line); m != nil {
		text, figure, percent = cleanLine(m[1]), m[2], m[3]
	}
	p, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "%", "").Replace(figure), 64)
	if err != nil {
		return line, 0, false
	}
	if percent != "" || p >= 2 {
		p /= 100
	}
	return text, min(max(p, leastStated), 1), true
}
