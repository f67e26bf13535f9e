package predict_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/lsptest"
	"predict-lsp/internal/modeltest"
	"predict-lsp/predict"
)

// A desk is a person at one input box, with a scripted model and a fake clock.
// Each of its actions returns once the engine has done all that it can without time passing.
type desk struct {
	*testing.T
	model  *modeltest.Server
	engine *predict.Engine
	box    *predict.Box

	id      string
	turns   []chat.Turn
	options predict.BoxOptions
	typed   string
	counted int

	mu       sync.Mutex // guards the rest
	events   []predict.Event
	problems []string
}

// atDesk runs a test with config added to the user's settings. The model abstains until it is given a script.
func atDesk(t *testing.T, config string, test func(d *desk)) {
	lsptest.Home(t)
	lsptest.Configure(t, config)
	synctest.Test(t, func(t *testing.T) {
		d := &desk{T: t, model: modeltest.InMemory(t), id: "chat"}
		t.Setenv("PREDICT_LSP_BASE_URL", d.model.URL)
		t.Setenv("PREDICT_LSP_MODEL", "test-model")
		d.engine = predict.New(predict.WithTransport(predict.Options{
			Memory: predict.Scratch,
			OnEvent: func(event predict.Event) {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.events = append(d.events, event)
			},
			OnProblem: func(message string) {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.problems = append(d.problems, message)
			},
		}, d.model.Transport))
		defer d.engine.Close()
		d.box = d.engine.Open("box:1", "")
		d.update()
		test(d)
	})
}

func (d *desk) update() {
	d.box.SetText([]byte(d.typed), 0)
	d.box.SetConversation(d.id, slices.Clone(d.turns), d.options)
	synctest.Wait()
}

// openChat switches to a conversation that is already under way.
func (d *desk) openChat(id string, contents ...string) {
	d.id, d.turns = id, lsptest.Turns(contents...)
	d.update()
}

func (d *desk) send(prompt string) {
	d.turns, d.options.Busy, d.typed = append(d.turns, chat.Turn{Role: chat.User, Content: prompt}), true, ""
	d.update()
}

func (d *desk) receive(reply chat.Turn) {
	reply.Role = chat.Assistant
	d.turns, d.options.Busy = append(d.turns, reply), false
	d.update()
}

// exchange sends a prompt and gets a reply after which the local model has no guess.
func (d *desk) exchange(prompt string) {
	d.send(prompt)
	d.receive(chat.Turn{Content: "It reads one token at a time."})
}

func (d *desk) write(text string) {
	d.typed = text
	d.box.SetText([]byte(text), 0)
}

// request returns the answer to a request at the end of the prompt, and how long it was held.
func (d *desk) request(invoked bool) (predict.Answer, time.Duration) {
	d.Helper()
	start := time.Now()
	answer, wait := d.box.Suggest(predict.Request{Cursor: len(d.typed), Invoked: invoked})
	if wait != nil {
		var err error
		if answer, err = wait(context.Background()); err != nil {
			d.Fatal(err)
		}
	}
	synctest.Wait()
	return answer, time.Since(start)
}

func (d *desk) pass(duration time.Duration) {
	<-time.After(duration)
	synctest.Wait()
}

// wantFromModel checks the model's part of an automatic answer, in order.
func (d *desk) wantFromModel(want ...string) predict.Answer {
	d.Helper()
	answer, _ := d.request(false)
	var got []string
	for _, s := range answer.Suggestions {
		if s.Source == "model" {
			got = append(got, s.Text)
		}
	}
	if !slices.Equal(got, want) {
		d.Errorf("after %q the model's suggestions are %q, want %q: %+v", d.typed, got, want, answer)
	}
	return answer
}

// ghostRequests returns the requests for ghost text since the last call.
func (d *desk) ghostRequests() []modeltest.Request {
	all := d.model.Requests()
	fresh := all[d.counted:]
	d.counted = len(all)
	return slices.DeleteFunc(fresh, func(r modeltest.Request) bool { return !isForGhostText(r) })
}

func (d *desk) wantRequests(n int, when string) []modeltest.Request {
	d.Helper()
	requests := d.ghostRequests()
	if len(requests) != n {
		d.Fatalf("%s: %d requests, want %d; status %+v", when, len(requests), n, d.box.Status(-1))
	}
	return requests
}

// announced returns the model's predictions that the client was told of.
func (d *desk) announced() (texts []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, event := range d.events {
		if event.Kind == "prediction" && event.Source == "model" {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

func (d *desk) told() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.problems)
}

func isForGhostText(r modeltest.Request) bool {
	return !strings.Contains(r.Messages[0].Content, "follow_ups")
}

func hasEnded(request modeltest.Request) bool {
	select {
	case <-request.Ended:
		return true
	default:
		return false
	}
}
