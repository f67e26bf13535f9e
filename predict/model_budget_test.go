package predict_test

import (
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

func (d *desk) wantModelStatus(part string) {
	d.Helper()
	if status := d.box.Status(-1); !strings.Contains(status.Model, part) {
		d.Errorf("the status does not say %q: %+v", part, status)
	}
}

func TestTurnsThatAreNotAskedAbout(t *testing.T) {
	for why, act := range map[string]func(d *desk){
		"small talk":  func(d *desk) { d.exchange("Hi there!") },
		"failed":      func(d *desk) { d.send(opener); d.receive(chat.Turn{Content: "It", Status: chat.Failed}) },
		"cancelled":   func(d *desk) { d.send(opener); d.receive(chat.Turn{Content: "It", Status: chat.Cancelled}) },
		"finished":    func(d *desk) { d.send(opener); d.receive(chat.Turn{Content: "It", Status: chat.Unfinished}) },
		"only after":  func(d *desk) { d.openChat("answered", opener, "It reads tokens.", guess) },
		"a reply":     func(*desk) {},
		"incognito":   func(d *desk) { d.options.Incognito = new(true); d.exchange(opener) },
		"test-model ": func(d *desk) { d.send(opener) },
	} {
		t.Run(why, func(t *testing.T) {
			atDesk(t, "", func(d *desk) {
				act(d)
				d.request(false)
				d.request(true)
				d.wantRequests(0, why)
				d.wantModelStatus(why)
			})
		})
	}
}

func TestOpeningAChatAsksNothingUntilItsPromptIsUsed(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Text(guess))
		d.openChat("old", opener, "It reads tokens.")
		d.box.Status(-1)
		d.pass(time.Hour)
		d.wantRequests(0, "on opening")
		d.wantFromModel(guess)
		d.wantRequests(1, "at the prompt")
	})
}

func TestATurnIsAskedAboutOnce(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		reply, arrive := delayed(modeltest.Text(guess))
		d.model.Script(reply)
		d.exchange(opener)
		first, turns := d.box, d.turns
		d.box = d.engine.Open("box:2", "")
		d.update()
		d.request(true)
		first.Close() // the round goes on for the other box
		arrive()
		d.wantFromModel(guess)

		d.openChat("other")
		d.pass(time.Hour)
		d.id, d.turns = "chat", turns
		d.update()
		d.wantFromModel(guess)
		d.wantRequests(1, "for two boxes and a return")
	})
}

func TestCooldown(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Error(500, "oops"))
		d.exchange(opener)
		d.wantRequests(1, "at first")
		d.model.Script(modeltest.Text(guess))
		d.pass(59 * time.Second)
		d.request(true)
		d.wantRequests(0, "by hand within the minute")
		d.pass(time.Second)
		d.request(false)
		d.wantRequests(0, "automatically after it")
		d.request(true)
		d.wantRequests(1, "by hand after it")
		d.wantFromModel(guess)
	})
}

func TestTheRoundTimesOut(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Hang())
		d.exchange(opener)
		requests := d.wantRequests(1, "at first")
		if d.pass(18*time.Second - 1); slices.ContainsFunc(requests, hasEnded) {
			d.Error("a request ended early")
		}
		d.pass(1)
		if answer, held := d.request(false); !hasEnded(requests[0]) || answer.Reason != "model-timeout" || held > 0 {
			d.Errorf("after %v got %+v", held, answer)
		}
	})
}

func TestWhatCancelsARound(t *testing.T) {
	for name, act := range map[string]func(d *desk){
		"sending":              func(d *desk) { d.send(another) },
		"another conversation": func(d *desk) { d.openChat("other") },
		"closing":              func(d *desk) { d.box.Close() },
		"shutdown":             func(d *desk) { d.engine.Close() },
		"incognito":            func(d *desk) { d.options.Incognito = new(true); d.update() },
		"switching off":        func(d *desk) { d.engine.SetEditorSettings(map[string]any{"enabled": false}) },
	} {
		t.Run(name, func(t *testing.T) {
			atDesk(t, "", func(d *desk) {
				reply, arrive := delayed(modeltest.Text(guess))
				d.model.Script(reply)
				d.exchange(opener)
				d.write("b")
				requests := d.wantRequests(1, "at first")
				if synctest.Wait(); slices.ContainsFunc(requests, hasEnded) {
					d.Fatal("a key ended a request")
				}
				act(d)
				synctest.Wait()
				if len(slices.DeleteFunc(requests, hasEnded)) > 0 {
					d.Error("a request is still in flight")
				}
				if arrive(); len(d.announced())+len(d.told()) > 0 {
					d.Errorf("announced %q and told %q", d.announced(), d.told())
				}
			})
		})
	}
}

func TestALocalModelIsLeftAloneOnceThePersonSends(t *testing.T) {
	atDesk(t, "provider = 'llama.cpp'\nsamples = 3", func(d *desk) {
		d.model.Script(modeltest.Text(guess), modeltest.Hang())
		d.exchange(opener)
		second := d.wantRequests(2, "one at a time")[1]
		d.send(another)
		if d.wantRequests(0, "after sending"); !hasEnded(second) {
			d.Error("a request is still in flight")
		}
	})
}

func TestBackoff(t *testing.T) {
	atDesk(t, "show_from = 0", func(d *desk) {
		d.model.Script(modeltest.Text(guess))
		var asked []int
		for turn := 1; turn <= 40; turn++ {
			d.exchange(fmt.Sprintf("why %d?", turn))
			if d.request(false); len(d.ghostRequests()) > 0 {
				asked = append(asked, turn)
			}
			if turn == 21 {
				d.wantModelStatus("every tenth turn")
			}
		}
		if len(asked) != 22 || !slices.Equal(asked[19:], []int{20, 30, 40}) {
			d.Errorf("asked on turns %v", asked)
		}
		d.exchange(guess)
		d.wantRequests(1, "after one was used")
	})
}

func TestFailuresAreNotUnusedPredictions(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.Error(500, "oops"))
		for turn := range 25 {
			d.exchange(fmt.Sprintf("why %d?", turn))
		}
		d.wantRequests(25, "while the server is down")
	})
}

func TestRetryAfterPausesEveryConversation(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.model.Script(modeltest.RateLimited("120"), modeltest.Text(guess))
		d.exchange(opener)
		d.wantRequests(1, "at first")
		d.pass(119 * time.Second)
		d.engine.SetEditorSettings(map[string]any{"eagerness": "eager"})
		d.openChat("other")
		d.exchange(opener)
		d.wantRequests(0, "during the pause")
		d.wantModelStatus("Requests resume at")
		d.pass(time.Second)
		d.exchange(another)
		d.wantFromModel(guess)
	})
}

func TestABadKeyOrModelStopsTheCallsAndIsReportedOnce(t *testing.T) {
	for reason, status := range map[string]int{"bad-key": 401, "bad-model": 404} {
		atDesk(t, "", func(d *desk) {
			d.model.Script(modeltest.Error(status, "no"))
			d.exchange(opener)
			d.ghostRequests()
			d.pass(48 * time.Hour)
			d.engine.SetEditorSettings(map[string]any{"wait_ms": 100})
			d.openChat("other")
			d.exchange(another)
			d.request(true)
			d.wantRequests(0, reason)
			d.write("zq")
			if answer, _ := d.request(true); answer.Reason != reason || len(d.told()) != 1 {
				d.Errorf("got %+v, and was told %q", answer, d.told())
			}
		})
	}
}

func TestTheDailyCapEndsAtMidnight(t *testing.T) {
	atDesk(t, "daily_requests = 2", func(d *desk) {
		for _, prompt := range []string{opener, guess, another} {
			d.exchange(prompt)
		}
		d.wantRequests(2, "under a cap of 2")
		d.wantModelStatus("cap of 2 requests")
		d.pass(24 * time.Hour)
		d.openChat("other")
		d.exchange(opener)
		d.wantRequests(1, "the next day")
	})
}

func TestARemoteEndpointNeedsBothOptIns(t *testing.T) {
	for _, c := range []struct {
		name, model, config string
		editor              map[string]any
		requests            int
	}{
		{name: "a key alone", config: "provider = 'openai'\nallow_remote = true"},
		{name: "a model alone", model: "m"},
		{name: "an editor's settings", model: "m", editor: map[string]any{"allow_remote": true}},
		{name: "incognito", model: "m", config: "allow_remote = true\nincognito = true"},
		{name: "off", model: "m", config: "allow_remote = true\nenabled = false"},
		{name: "both", model: "m", config: "allow_remote = true", requests: 1},
	} {
		atDesk(t, c.config, func(d *desk) {
			d.Setenv("PREDICT_LSP_BASE_URL", "https://model.invalid/v1") // the desk's transport opens no socket
			d.Setenv("PREDICT_LSP_MODEL", c.model)
			d.Setenv("PREDICT_LSP_API_KEY", "a-key")
			d.Setenv("OPENAI_API_KEY", "a-key")
			d.engine.SetEditorSettings(c.editor)
			d.exchange(opener)
			d.request(true)
			if sent := len(d.model.Requests()); sent != c.requests {
				d.Errorf("%s: %d requests, want %d", c.name, sent, c.requests)
			}
		})
	}
}

func TestIncognitoTurnsAreNeverSentLater(t *testing.T) {
	atDesk(t, "", func(d *desk) {
		d.options = predict.BoxOptions{Incognito: new(true)}
		d.exchange("plan the surprise party")
		d.options.Incognito = new(false)
		d.update()
		d.request(true)
		d.exchange(opener)
		if sent := d.wantRequests(1, "once it is over")[0].Body; strings.Contains(sent, "surprise") {
			d.Error(sent)
		}
	})
}
