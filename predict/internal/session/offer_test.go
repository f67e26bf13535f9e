package session

import (
	"testing"

	"predict-lsp/predict/internal/similar"
)

func TestEachKeyOfAnAcceptIsCounted(t *testing.T) {
	english, chinese := []string{"run", " the", " linter", " again"}, []string{"运行", "全部", "测试"}
	for name, c := range map[string]struct {
		pieces        []string
		before, after bool // the client reports each piece
		saved         int
	}{
		"reported before the edit":   {english, true, false, 20 - 4},
		"reported after the edit":    {english, false, true, 20 - 4},
		"never reported":             {english, false, false, 20 - 4},
		"with the space after words": {[]string{"run ", "the ", "linter"}, false, true, 14 - 3},
		"without spaces, before":     {chinese, true, false, 6 - 3},
		"without spaces, after":      {chinese, false, true, 6 - 3},
		"typed, then a word":         {[]string{"r", "u", "n", " the", " ", "x"}, false, false, 3},
		"typed key by key":           {[]string{"p", "u", "s", "h"}, false, false, 0},
		"by an input method":         {[]string{"运行", "全部", "。"}, false, false, 0},
	} {
		var screen Screen
		whole, typed := "", ""
		for _, piece := range c.pieces {
			whole += piece
		}
		for _, piece := range c.pieces {
			offer := screen.Show(entries(whole, whole+" now"), typed)[0]
			if typed += piece; c.before {
				offer.TakeWord()
			}
			if screen.Type(typed); c.after {
				screen.Show(screen.Standing(typed), typed) // the editor asks again before it reports
				offer.TakeWord()
			}
		}
		if got := screen.Settle(whole, similar.Cut, nil); len(got) != 1 || got[0].Saved != c.saved {
			t.Errorf("%s: want %d keys saved, got %+v", name, c.saved, got)
		}
	}
}
