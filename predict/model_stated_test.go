package predict_test

import (
	"fmt"
	"slices"
	"testing"

	"predict-lsp/internal/modeltest"
	"predict-lsp/predict"
)

func TestOneRequestGivesGuessesByTheirStatedProbabilities(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Text("0.2 | "+another, "0.7 | "+guess))
		d.exchange(opener)
		d.wantRequests(1, "by default")
		answer := d.wantFromModel(guess)
		if p := answer.Suggestions[0].P; p < 0.5 || p > 0.8 || !slices.Contains(answer.Dropped, predict.Dropped{Text: another, Reason: "unlikely"}) {
			d.Errorf("got %+v", answer)
		}
		d.write("docu")
		d.wantFromModel(another)
	})
}

func TestOutcomesCorrectAStatedProbability(t *testing.T) {
	for _, taken := range []bool{true, false} {
		atDesk(t, "", func(d *desk) {
			var odds []float64
			sent := opener
			for i := range 5 {
				text := fmt.Sprintf("benchmark lexer number %d", i)
				d.model.Script(modeltest.Text("0.7 | " + text))
				d.exchange(sent)
				odds = append(odds, d.wantFromModel(text).Suggestions[0].P)
				if sent = fmt.Sprintf("%c, why is that so?", 'p'+i); taken {
					sent = text
				}
			}
			if !taken {
				slices.Reverse(odds)
			}
			if !slices.IsSorted(odds) || odds[4]-odds[0] < 0.04 {
				d.Errorf("taken = %t gave %.2f", taken, odds)
			}
		})
	}
}
