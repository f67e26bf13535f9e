package predict_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/modeltest"
	"predict-lsp/predict"
)

const (
	opener  = "explain the lexer"
	guess   = "benchmark the lexer"
	another = "document the token types"
)

func delayed(reply modeltest.Reply) (modeltest.Reply, func()) {
	gate := make(chan struct{})
	reply.After = gate
	return reply, func() {
		close(gate)
		synctest.Wait()
	}
}

func TestAgreementBecomesProbability(t *testing.T) {
	atDesk(t, "samples = 3", func(d *desk) {
		d.model.Script(modeltest.Text(guess, another, "profile it"), modeltest.Text(guess, another), modeltest.Text(`1. "`+guess+`"`))
		d.exchange(opener)
		d.wantRequests(3, "when the reply ends")
		answer := d.wantFromModel(guess, another)
		if first, second := answer.Suggestions[0].P, answer.Suggestions[1].P; first != 0.75 || second != 0.5 {
			d.Errorf("three and two of three give %v and %v", first, second)
		}
		if !slices.Contains(answer.Dropped, predict.Dropped{Text: "profile it", Reason: "unlikely"}) {
			d.Errorf("one of three was not kept back: %+v", answer.Dropped)
		}
		if got := d.announced(); !slices.Equal(got, []string{guess}) {
			d.Errorf("announced %q", got)
		}
	})
}

func TestSamplesAndThresholdAreSettings(t *testing.T) {
	atDesk(t, "samples = 4\nshow_from = 0.2", func(d *desk) {
		d.model.Script(modeltest.Text(guess), modeltest.Text("NONE"))
		d.exchange(opener)
		d.wantRequests(4, "with samples = 4")
		d.wantFromModel(guess)
	})
}

func TestOutcomesRefitTheTable(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Text(guess))
		last := 1.0
		for i := range 4 {
			d.exchange(fmt.Sprintf("%c, why is that so?", 'p'+i))
			p := d.wantFromModel(guess).Suggestions[0].P
			if p >= last {
				d.Errorf("after %d misses the probability went from %v to %v", i, last, p)
			}
			last = p
		}
	})
}

func TestKeysKeepMatchingAndCallNothing(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Text(guess, another))
		d.exchange(opener)
		d.wantRequests(1, "when the reply ends")
		d.wantFromModel(guess, another)
		for n := 1; n < len(guess); n++ {
			d.write(guess[:n])
			d.wantFromModel(guess)
		}
		d.write("doc")
		d.wantFromModel(another)
		d.write("zebra")
		d.wantFromModel()
		d.wantRequests(0, "while typing")
	})
}

func TestAskingByHandContinuesTypedText(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.exchange(opener)
		d.ghostRequests()
		d.model.Script(modeltest.Text("zip the fixtures", "something else"))
		d.write("zip ")
		answer, _ := d.request(true)
		if sent := d.wantRequests(1, "by hand")[0].Text(); !strings.HasSuffix(sent, "zip\n") {
			d.Errorf("the request does not end with the typed text:\n%s", sent)
		}
		if len(answer.Suggestions) == 0 || answer.Suggestions[0].Ghost != "the fixtures" {
			d.Errorf("got %+v", answer)
		}
		if !slices.Contains(answer.Dropped, predict.Dropped{Text: "something else", Reason: "does-not-continue"}) {
			d.Errorf("dropped %+v", answer.Dropped)
		}
		d.request(true)
		d.write("zip th")
		d.wantFromModel("zip the fixtures")
		d.wantRequests(0, "afterwards")
	})
}

func TestAKeyCancelsAContinuationWithoutATrace(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.exchange(opener)
		d.ghostRequests()
		d.model.Script(modeltest.Hang())
		d.write("zq")
		_, wait := d.box.Suggest(predict.Request{Cursor: 2, Invoked: true})
		ended := make(chan error)
		go func() {
			_, err := wait(context.Background())
			ended <- err
		}()
		synctest.Wait()
		request := d.wantRequests(1, "by hand")[0]
		d.write("zqx")
		err := <-ended
		synctest.Wait()
		if status := d.box.Status(-1); !errors.Is(err, context.Canceled) || !hasEnded(request) || strings.HasPrefix(status.Reason, "model-") {
			d.Errorf("got %v and %+v", err, status)
		}
	})
}

func TestAnEmptyPromptWaitsForTheModel(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		reply, gate := modeltest.Text(guess), make(chan struct{})
		reply.After = gate
		d.model.Script(reply)
		d.exchange(opener)
		time.AfterFunc(time.Second, func() { close(gate) })
		if answer, held := d.request(false); held != time.Second || len(answer.Suggestions) == 0 || answer.Suggestions[0].Text != guess {
			d.Errorf("after %v got %+v", held, answer)
		}
	})
}

func TestALateAnswerFillsAnEmptyBox(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		reply, arrive := delayed(modeltest.Text(guess))
		d.model.Script(reply)
		d.exchange(opener)
		if answer, held := d.request(false); held != 4*time.Second || answer.Reason != "waiting-for-model" {
			d.Fatalf("after %v got %+v", held, answer)
		}
		arrive()
		if got := d.announced(); !slices.Equal(got, []string{guess}) {
			d.Errorf("announced %q", got)
		}
		d.wantFromModel(guess)
	})
}

func TestALateAnswerNeverReplacesTextOnScreen(t *testing.T) {
	for _, c := range []struct{ typed, late string }{{"", guess}, {"now ru", "now run a benchmark of the lexer on every fixture"}} {
		atDesk(t, "[sequences]\nexplain = 'now run the tests'", func(d *desk) {
			reply, arrive := delayed(modeltest.Text(c.late))
			d.model.Script(reply)
			d.exchange(opener)
			d.write(c.typed)
			before, held := d.request(false)
			if len(before.Suggestions) == 0 || c.typed != "" && held > 0 {
				d.Fatalf("after %v got %+v", held, before)
			}
			arrive()
			after := d.wantFromModel(c.late)
			if after.Suggestions[0].ID != before.Suggestions[0].ID || !slices.Equal(d.announced(), []string{c.late}) {
				d.Errorf("%+v became %+v, and %q was announced", before, after, d.announced())
			}
		})
	}
}

func TestTheJudgeChoosesAndConfirms(t *testing.T) {
	atDesk(t, `judge_model = "wise"`, func(d *desk) {
		d.model.Handle(func(r modeltest.Request) modeltest.Reply {
			if r.Model == "wise" {
				return modeltest.Text("2")
			}
			return modeltest.Text(guess, another)
		})
		d.exchange(opener)
		d.wantRequests(2, "with a judge")
		if answer := d.wantFromModel(another, guess); answer.Suggestions[0].P <= answer.Suggestions[1].P {
			d.Errorf("the judge's choice is no likelier: %+v", answer)
		}
	})
}

func TestTheBriefHoldsTheTurnWithinItsBudget(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		for i := range 8 {
			d.exchange(fmt.Sprintf("question number %d", i))
		}
		d.ghostRequests()
		d.send(opener)
		d.receive(chat.Turn{Content: strings.Repeat("Tokens are read. ", 5000) + "That is the end.", Todos: []string{"handle tabs"}, Files: []string{"lex.go"}})
		request := d.wantRequests(1, "after a long reply")[0]
		for _, want := range []string{"That is the end.", "handle tabs", "lex.go", "User: question number 5", "for their style"} {
			if !strings.Contains(request.Text(), want) {
				d.Errorf("no %q in:\n%s", want, request.Text())
			}
		}
		if len(request.Body) > 6000 || strings.Contains(request.Text(), "User: question number 4") {
			d.Errorf("%d bytes:\n%s", len(request.Body), request.Text())
		}
	})
}

func TestThePreviewIsWhatIsSent(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.openChat("old", opener, "It reads one token at a time.")
		preview, err := d.box.Preview(d.Context(), "")
		if err != nil {
			d.Fatal(err)
		}
		d.wantRequests(0, "for a preview")
		d.request(false)
		if sent := d.wantRequests(preview.Times, "at the prompt")[0].Body; sent != string(preview.Body) {
			d.Errorf("previewed %s\nsent %s", preview.Body, sent)
		}
	})
}
