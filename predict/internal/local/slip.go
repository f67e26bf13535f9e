package local

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"predict-lsp/context/text"
)

// Limits in bytes on text that is taken for an earlier prompt with slips in it.
const (
	shortestSlipped = 8
	bytesPerSlip    = 20 // beyond the first slip
	longestSlipped  = 400
	rightAfterSlip  = 3 // or it may be another word that has only begun
)

// slippedLeads finds the earlier prompts that typed would begin, had it no typos in its finished words.
func (g *gatherer) slippedLeads(typed, finished string, keys []key) (leads []lead) {
	if len(typed) < shortestSlipped || len(typed) > longestSlipped || finished == "" {
		return nil
	}
	slips, tokens := 1+min(1, len(typed)/bytesPerSlip), len(keys)-contextSize
	for _, h := range g.histories(g.view) {
		var found []int32
		try := func(at int32) {
			b := &h.habits[at]
			untyped, ok := cutSlipped(b.text, typed, slips)
			from := len(b.text) - len(untyped) - (len(typed) - len(finished))
			if !ok || from < 0 || slices.Contains(found, at) || len(leads) == mostLeads || !g.mayRecall(h, b) {
				return
			}
			if _, ok := text.CutFold(b.text[from:], typed[len(finished):]); ok {
				found = append(found, at)
				leads = append(leads, lead{untyped: untyped, rest: b.text[from:], count: float32(b.count), recent: fade(h.total-int(b.last), 12), slipped: true})
			}
		}
		// A prompt is found by the words after the slip, or until there are any, by the letters before it.
		h.stream.search(keys, 0, min(max(1, tokens-fewWords), contextSize), func(at, _ int) {
			s := &h.prompts[h.stream.place(at).text.at()]
			if behind := at - int(s.start) - tokens; -slips <= behind && behind <= slips {
				try(s.habit)
			}
		})
		if tokens <= fewWords {
			_, size := utf8.DecodeRuneInString(typed)
			for _, start := range []string{text.Head(typed, 9), text.Head(typed, 5), text.Head(typed, 3), text.Head(typed, 2), typed[:size], text.Head(typed[size:], 1)} {
				shelf := h.byPrefix.near(start)
				for _, at := range slices.Backward(shelf[max(0, len(shelf)-newestTried):]) {
					try(at)
				}
			}
		}
	}
	return leads
}

const (
	fewWords    = 3
	newestTried = 24 // of the prompts that start with the same letters
)

// cutSlipped is text.CutFold for a typed start in which some letters are wrong, extra, missing or swapped.
func cutSlipped(written, typed string, slips int) (rest string, ok bool) {
	for typed != "" {
		got, gotSize := utf8.DecodeRuneInString(typed)
		want, wantSize := utf8.DecodeRuneInString(written)
		if wantSize == 0 {
			return "", false
		}
		if got == want || text.Lower(got) == text.Lower(want) {
			written, typed = written[wantSize:], typed[gotSize:]
			continue
		}
		// Another number, or another Chinese or Japanese character, is another meaning.
		if slips == 0 || unicode.IsDigit(want) || text.Unspaced(want) || text.Unspaced(got) || breaksLine(want) {
			return "", false
		}
		repairs := [][2]string{{written[wantSize:], typed[gotSize:]}, {written, typed[gotSize:]}, {written[wantSize:], typed}, {}}
		if text.Lower(text.FirstRune(typed[gotSize:])) == text.Lower(want) && text.Lower(text.FirstRune(written[wantSize:])) == text.Lower(got) {
			both := min(gotSize+wantSize, len(written), len(typed))
			repairs[3] = [2]string{written[both:], typed[both:]}
		}
		for _, r := range repairs {
			if len(r[1]) >= rightAfterSlip {
				if rest, ok := cutSlipped(r[0], r[1], slips-1); ok {
					return rest, true
				}
			}
		}
		return "", false
	}
	return written, true
}
