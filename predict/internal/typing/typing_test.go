package typing

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/smollm"
	"predict-lsp/predict/internal/smollm/smollmtest"
)

var before = Context{Prompts: []string{"add a retry to the client", "run the tests"}, Reply: "I added **backoff** to `fetchWithRetry`. Shall I update the documentation?"}

func reading(t *testing.T, model *smollm.Model) *Reader {
	t.Helper()
	r, err := NewReader(t.Context(), model, before)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// after returns the first outlook that is not empty once that many passes were allowed.
func after(r *Reader, typed string, passes int, drafts ...candidate.Candidate) (last candidate.Outlook) {
	for last = range r.Outlooks(typed, drafts) {
		if passes--; passes < 0 && len(last.Paths) > 0 {
			break
		}
	}
	return last
}

func chance(o candidate.Outlook, start string) (p float64) {
	for _, path := range o.Starting(start) {
		p += float64(path.P)
	}
	return p
}

func TestEditingGivesWhatTypingAfreshWould(t *testing.T) {
	model := smollmtest.Open(t, smollmtest.Folder(t))
	random, edited := rand.New(rand.NewPCG(1, 2)), reading(t, model)
	words := []string{" the", " tests", " run", " é", ",", " ", "\n", " 12"}
	typed := "fix"
	for range 40 {
		switch at := 1 + random.IntN(len(typed)); random.IntN(4) {
		case 0:
			typed = strings.ToValidUTF8(typed[:at], "")
		case 1:
			typed = strings.ToValidUTF8(typed[:at]+" add"+typed[at:], "")
		default:
			typed += words[random.IntN(len(words))]
		}
		if o := after(edited, typed, MostPasses); math.Abs(chance(o, "")-1) > 0.01 {
			t.Fatalf("after %q the chances add up to %v", typed, chance(o, ""))
		}
		fresh := reading(t, model)
		after(fresh, typed, 0)
		if !slices.EqualFunc(edited.anchor().chances, fresh.anchor().chances, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Fatalf("after %q the edited reader expects something else than a new one", typed)
		}
	}
}

func TestADraftIsReadInOnePass(t *testing.T) {
	r := reading(t, smollmtest.Open(t, smollmtest.Folder(t)))
	after(r, "please r", 0, candidate.Candidate{Text: "please run the tests", P: 0.9})
	if b, _ := r.unread(r.model.Encode(" run the tests")); len(b.tokens) > 0 {
		t.Errorf("%d of its tokens were left unread", len(b.tokens))
	}
}

// The published vocabulary has no token for a few control characters.
func TestACharacterWithNoTokenIsPassedOver(t *testing.T) {
	source, folder := smollmtest.Published(t), t.TempDir()
	path := filepath.Join(source, smollm.TokenizerFile)
	tokenizer, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	const byte4 = "\u0104" // as a tokenizer.json spells it
	if err := os.WriteFile(path, bytes.Replace(tokenizer, []byte(byte4), []byte("zz"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := smollm.Convert(t.Context(), source, folder); err != nil {
		t.Fatal(err)
	}
	r := reading(t, smollmtest.Open(t, folder))
	if o := after(r, "run\x04", MostPasses, candidate.Candidate{Text: "run\x04\x04", P: 0.9}); len(o.Paths) > 0 {
		t.Errorf("it expects %v", o.Paths)
	}
	if len(after(r, "run\x04 t", MostPasses).Paths) == 0 {
		t.Error("the next word got no outlook")
	}
}

func TestALongPromptIsReadFromNearItsEnd(t *testing.T) {
	typed := strings.Repeat("run the tests é ", 4000)
	finished, pending := split(typed + "ru")
	if len(finished) > 2*typedWindow || pending != " ru" || !strings.HasSuffix(typed, finished[1:]+" ") {
		t.Errorf("got %d bytes and %q", len(finished), pending)
	}
}

func TestOnlyLatinScriptIsFollowed(t *testing.T) {
	for typed, want := range map[string]bool{"fix it 👍": true, "dodaj więcej": true, "修正 the": false, "テスト": false, "почини": false, " ": false} {
		if Follows(typed) != want {
			t.Errorf("%q: got %v", typed, !want)
		}
	}
}

func TestAWriterOfJapaneseIsFollowedOnlyIntoAnEnglishSentence(t *testing.T) {
	turn := TurnOf(privacy.Shared{}, []string{"テストを直して", "commit", "README を更新して"})
	if turn.Follows("git sta") || !turn.Follows("please translate this into Ger") {
		t.Error("it goes by something else")
	}
}

func TestSecretsAreTakenOutOfTheContext(t *testing.T) {
	turns := []chat.Turn{{Role: chat.User, Content: "my password is tangerine-Walrus7"}, {Role: chat.Assistant, Content: "I will log in with tangerine-Walrus7 now."}}
	c := TurnOf(privacy.Blank().Past(chat.Conversation{ID: "c", Turns: turns}), []string{turns[0].Content}).Context()
	if all := c.Prompts[0] + c.Reply; strings.Contains(all, "Walrus") || strings.Contains(all, privacy.Mark) || !strings.Contains(all, "log in") {
		t.Errorf("got %q", c)
	}
}

func TestTheRealModelFinishesWords(t *testing.T) {
	r := reading(t, smollmtest.Open(t, smollmtest.Real(t)))
	for _, test := range [][2]string{{"yes, please update the docu", "mentation"}, {"yes, and don't f", "orget"}, {"yes, and rename fetchW", "ithRetry"}} {
		after(r, test[0][:len(test[0])-1], MostPasses)
		if p := chance(after(r, test[0], MostPasses), test[1]); p < 0.5 {
			t.Errorf("after %q, %q has a chance of %.2f", test[0], test[1], p)
		}
	}
}

func TestATurnIsReadOnceUntilTheModelIsIdle(t *testing.T) {
	folder := smollmtest.Folder(t)
	synctest.Test(t, func(t *testing.T) {
		var readings atomic.Int32
		turn := &Turn{Context: func() Context { readings.Add(1); return before }}
		r := Start(folder, func(err error) { t.Error(err) })
		defer r.Close()
		for want := range int32(2) {
			if r.Press(turn, "r", nil) != nil {
				t.Fatal("a key waits though the turn is not read")
			}
			synctest.Wait()
			for _, typed := range []string{"ru", "run", "run t"} {
				if len(r.Press(turn, typed, nil).Outlook(t.Context()).Paths) == 0 {
					t.Errorf("%q got no outlook", typed)
				}
			}
			if got := readings.Load(); got != want+1 {
				t.Errorf("the turn was read %d times, want %d", got, want+1)
			}
			time.Sleep(idleTimeout + time.Second)
		}
	})
}

func TestAKeyDoesNotWaitPastItsPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turn, stalled := &Turn{}, &Runner{} // it has no goroutine
		stalled.ready.Store(turn)
		start := time.Now()
		if o := stalled.Press(turn, "run", nil).Outlook(t.Context()); len(o.Paths) > 0 || time.Since(start) != patience {
			t.Errorf("got %v after %v", o, time.Since(start))
		}
	})
}

func TestASlowProcessorOnlyKeepsUpWithWhatIsTyped(t *testing.T) {
	model := smollmtest.Open(t, smollmtest.Folder(t))
	draft := candidate.Candidate{Text: "please run the tests", P: 0.9}
	for perPass, wantAhead := range map[time.Duration]bool{0: true, time.Second: false} {
		synctest.Test(t, func(t *testing.T) {
			turn := &Turn{}
			w := &worker{Runner: &Runner{}, model: model, reader: reading(t, model), perPass: perPass}
			w.ready.Store(turn)
			for i, typed := range []string{"please ", "please r"} {
				key := w.Press(turn, typed, []candidate.Candidate{draft}[:i])
				if w.follow(t.Context(), w.key.Swap(nil)); len(key.Outlook(t.Context()).Paths) == 0 {
					t.Errorf("%q was never read", key.typed)
				}
			}
			if b, _ := w.reader.unread(model.Encode(" run the")); (len(b.tokens) == 0) != wantAhead {
				t.Errorf("at %v a pass, looking ahead is %v", perPass, !wantAhead)
			}
		})
	}
}

func TestAMissingModelIsReportedOnceATurn(t *testing.T) {
	folder := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		var failures []error
		r, turn := Start(folder, func(err error) { failures = append(failures, err) }), &Turn{}
		for range 3 {
			if r.Press(turn, "run", nil) != nil {
				t.Error("a key waits for it")
			}
			synctest.Wait()
		}
		if o := r.PressPatiently(turn, "run", nil).Outlook(t.Context()); len(o.Paths) > 0 {
			t.Errorf("got %v", o)
		}
		if r.Close(); len(failures) != 1 || !errors.Is(failures[0], smollm.ErrMissing) {
			t.Errorf("got %v", failures)
		}
	})
}
