package similar

import (
	"math"
	"testing"

	"predict-lsp/predict/internal/candidate"
)

func TestPromptsThatMeanTheSameReachTheCut(t *testing.T) {
	for _, pair := range [][2]string{
		{"commit this", "please commit it"},
		{"Run the tests.", "run tests"},
		{"yes", "ok, go ahead"},
		{"option 2", "option two"},
		{"don't commit this", "do not commit"},
		{"remove the unused imports", "delete unused import"},
		{"运行测试", "请运行一下测试"},
		{"テストを実行して", "テストを実行してください"},
	} {
		if got := Score(pair[0], pair[1]); got < Cut {
			t.Errorf("Score(%q, %q) = %.2f, want at least %.2f", pair[0], pair[1], got, Cut)
		}
	}
}

func TestPromptsThatDisagreeScoreLow(t *testing.T) {
	for _, pair := range [][2]string{
		{"commit this", "don't commit this"},
		{"commit this", "don’t commit this"},
		{"option 1", "option 2"},
		{"go with option A", "go with option B"},
		{"take the first one", "take the second one"},
		{"commit but don't push", "don't commit but push"},
		{"add tests for the error paths in store.go", "add tests for the error paths in cache.go"},
		{"enable the cache for every request we send", "disable the cache for every request we send"},
		{"yes", "no"},
		{"提交代码", "不要提交代码"},
		{"用方案一", "用方案二"},
		{"コミットして", "コミットしないで"},
		{"исправь это", "не исправь это"},
		{"run the tests", "write the docs"},
		{"👍", "👎"},
	} {
		if got := Score(pair[0], pair[1]); got > conflictFactor {
			t.Errorf("Score(%q, %q) = %.2f, want at most %.2f", pair[0], pair[1], got, conflictFactor)
		}
	}
}

func TestWordOrderCounts(t *testing.T) {
	if got := Score("rename open to load", "rename load to open"); got >= 0.85 {
		t.Errorf("swapped names score %.2f", got)
	}
}

func TestOutcome(t *testing.T) {
	for _, test := range []struct {
		suggested, sent string
		taken           bool
		want            candidate.Outcome
	}{
		{"commit this", "commit this\n", false, candidate.Accepted},
		{"commit this", "Commit this.", true, candidate.Edited},
		{"commit this", "commit this, then open a pull request for review", true, candidate.Edited},
		{"提交", "提交然后推送到远程分支", true, candidate.Edited},
		{"commit this", "don't commit this", true, candidate.ChangedCourse},
		{"option 1", "option 12", true, candidate.ChangedCourse},
		{"yes", "yesterday's build broke", false, candidate.Ignored},
	} {
		if got := Outcome(test.suggested, test.sent, test.taken, Cut); got != test.want {
			t.Errorf("Outcome(%q, %q, %v) = %s, want %s", test.suggested, test.sent, test.taken, got, test.want)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add("don't use option 1 in a.go", "不要用方案一")
	f.Fuzz(func(t *testing.T, a, b string) {
		score := Score(a, b)
		if score < 0 || score > 1 || math.Abs(score-Score(b, a)) > 1e-9 || Score(a, a) != 1 {
			t.Errorf("Score(%q, %q) = %v, reversed %v, with itself %v", a, b, score, Score(b, a), Score(a, a))
		}
	})
}
