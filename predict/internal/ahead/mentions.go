package ahead

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/context/transcript"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/rank"
	"predict-lsp/predict/internal/scene"
	"predict-lsp/predict/internal/suggest"
)

// mentionSource keeps mentions out of the two predictors' calibration.
const mentionSource candidate.Source = "ahead"

// Propose is the source that adds the files read ahead, once the prompt they were read for is typed.
func (w *Work) Propose(s *scene.Scene, q suggest.Query) suggest.Proposal {
	j := w.job
	if j == nil || j.state != Ready || len(q.Typed) < len(j.offer.Text) {
		return suggest.Proposal{}
	}
	named, added := text.Paths(j.offer.Text), ""
	for _, path := range j.files {
		if slices.Contains(named, path) {
			continue
		}
		if strings.Contains(path, " ") {
			path = strconv.Quote(path)
		}
		if longer := added + " " + transcript.Mention(s.Host, path); utf8.RuneCountInString(longer) <= candidate.LongestGhost {
			added = longer
		}
	}
	whole, fits := rank.Continue(q.Typed, j.offer.Text+added)
	if !fits {
		return suggest.Proposal{}
	}
	entry := rank.Entry{Candidate: candidate.Candidate{Text: whole, P: j.offer.P, Source: mentionSource}, Raw: j.offer.Raw}
	return suggest.Proposal{Entries: []rank.Entry{entry}, Ahead: true}
}
