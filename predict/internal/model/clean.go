package model

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/guard"
)

// The reasons for dropping a line before it reaches the guards.
const (
	cutOff          = "cut-off"
	doesNotContinue = "does-not-continue"
	judgeRejected   = "judge-rejected"
	thinking        = "thinking"
)

// mostLines is generous, so that good candidates outlast a preamble or bad ones before them.
const mostLines = 12

var (
	codeFence  = text.Lazy("^\\s*```([^`\\s]*)\\s*$")
	listMarker = text.Lazy(`^(?:[-*•–>]\s+|\(?\d{1,2}[.):]\s+|\d{1,2}[、．]\s*)`)
	label      = text.Lazy(`(?i)^[*_]*(?:user|human|me|output|(?:(?:the|next|likely|predicted|suggested|user|user's) )*` +
		`(?:prompt|message|suggestion|prediction|candidate|guess|answer)|用户|建议|ユーザー)(?: ?#?\d| is| would be)?[*_]*\s*[:：][*_]*\s*`)
	assistantLabel = text.Lazy(`(?i)^[*_]*(?:assistant|ai|system)[*_]*\s*:`)
)

// A guess is one line of an answer.
type guess struct {
	text   string
	stated float64 // the model's own probability; 0 if it gave none
}

// guessesIn returns the guesses of an answer, best first. None means that the model abstained.
func guessesIn(response Response, start opening) (guesses []guess, dropped []candidate.Dropped) {
	lines := linesOf(laterBlock().ReplaceAllString(response.Text, ""))
	if muses(response) {
		dropped = append(dropped, candidate.Dropped{Text: quote(response.Text, ""), Reason: thinking})
		lines = conclusion(lines)
	}
	anyStated, inCode := slices.ContainsFunc(lines, isStated), false
	for i, raw := range lines {
		if fence := codeFence().FindStringSubmatch(raw); fence != nil {
			inCode = !slices.Contains([]string{"", "text", "txt", "plaintext", "markdown", "md"}, fence[1])
			continue
		}
		line, p, stated := statedIn(raw)
		switch {
		case stated:
			line = strings.TrimSpace(label().ReplaceAllString(unquote(line), "")) // a number that is left belongs to the prompt
			raw = line
		case anyStated:
			continue // a preamble or a remark
		default:
			line = cleanLine(raw)
		}
		if line == "" || strings.EqualFold(strings.TrimRight(line, "."), abstain) {
			continue
		}
		whole, continues := start.finish(raw, line)
		switch {
		case response.CutOff && i == len(lines)-1:
			dropped = append(dropped, candidate.Dropped{Text: line, Reason: cutOff})
		case inCode && !stated, assistantLabel().MatchString(line):
			dropped = append(dropped, candidate.Dropped{Text: line, Reason: guard.AssistantVoice})
		case !continues:
			dropped = append(dropped, candidate.Dropped{Text: line, Reason: doesNotContinue})
		default:
			guesses = append(guesses, guess{whole, p})
		}
		if len(guesses)+len(dropped) == mostLines {
			break
		}
	}
	return withinCertainty(guesses), dropped
}

func linesOf(text string) (lines []string) {
	if json.Unmarshal([]byte(strings.TrimPrefix(strings.Trim(text, "` \n"), "json")), &lines) != nil {
		return strings.Split(text, "\n")
	}
	return lines
}

func isStated(line string) bool {
	_, _, stated := statedIn(line)
	return stated
}

// conclusion returns the guesses that end a model's thoughts. Only their probabilities tell them from more thoughts.
func conclusion(lines []string) []string {
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" || codeFence().MatchString(line) })
	first := len(lines)
	for first > 0 && isStated(lines[first-1]) {
		first--
	}
	return lines[first:]
}

// withinCertainty scales down probabilities that add up to more than 1, as a small model's often do: only one prompt is sent.
func withinCertainty(guesses []guess) []guess {
	total := 0.0
	for _, g := range guesses {
		total += g.stated
	}
	for i := range guesses {
		guesses[i].stated /= max(total, 1)
	}
	return guesses
}

// cleanLine takes off numbering, labels and quotes, however they are nested.
func cleanLine(line string) string {
	line = strings.TrimSpace(line)
	const deepest = 6
	for range deepest {
		before := line
		line = label().ReplaceAllString(listMarker().ReplaceAllString(line, ""), "")
		if line = strings.TrimSpace(unquote(line)); line == before {
			break
		}
	}
	return line
}

func unquote(line string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"```", "```"}, {"`", "`"}, {"**", "**"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}} {
		inner, opens := strings.CutPrefix(strings.TrimRight(line, ",."), pair[0])
		inner, closes := strings.CutSuffix(inner, pair[1])
		// In `a` or `b` the outer marks are not a pair. An apostrophe inside is no such sign.
		if opens && closes && (!strings.Contains(inner, pair[1]) || pair[0] == "'" && !strings.Contains(inner, "' ")) {
			return inner
		}
	}
	return line
}

// An opening is the start of a prompt: as the person typed it, and as the model was shown it, redacted and shortened.
type opening struct{ typed, shown string }

// finish joins a model's line to the typed text. A line must repeat the end of that text or be marked as following it,
// since otherwise it may as well be a different prompt.
func (o opening) finish(raw, line string) (string, bool) {
	if o.shown == "" {
		return o.typed + line, true
	}
	for from := range o.shown {
		tail := o.shown[from:]
		if from > 0 && o.shown[from-1] != ' ' && o.shown[from-1] != '\n' && !strings.HasPrefix(o.shown, "…") {
			continue
		}
		const shortestOverlap = 3
		if (from == 0 || utf8.RuneCountInString(tail) >= shortestOverlap) && len(tail) <= len(line) && strings.EqualFold(line[:len(tail)], tail) {
			rest := line[len(tail):]
			if strings.TrimRight(o.typed, " \t\n") == o.typed {
				return o.typed + rest, rest != ""
			}
			return o.typed + strings.TrimLeft(rest, " "), strings.HasPrefix(rest, " ")
		}
	}
	rest := strings.TrimLeft(line, ".… ")
	marked := strings.HasPrefix(raw, " "+line) || strings.HasPrefix(line, "...") || strings.HasPrefix(line, "…")
	if strings.TrimRight(o.typed, " \t\n") == o.typed {
		rest = " " + rest
	}
	return o.typed + rest, marked && strings.TrimSpace(rest) != ""
}
