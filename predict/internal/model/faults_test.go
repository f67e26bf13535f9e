package model

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"predict-lsp/internal/modeltest"
	"predict-lsp/internal/settings"
)

func reasonOf(client *Client) string {
	reason, _ := client.Unavailable()
	return reason
}

// failure returns the reason for which a round fails, or "".
func failure(t *testing.T, client *Client) string {
	_, err := client.Predict(t.Context(), turn)
	return Explain(err).Reason
}

func TestPassingFaults(t *testing.T) {
	for name, c := range map[string]struct {
		reply modeltest.Reply
		want  string
	}{
		"reset":            {modeltest.Reset(), Unreachable},
		"500":              {modeltest.Error(500, "oops"), Failed},
		"200 with error":   {modeltest.Error(200, "overloaded"), Failed},
		"endless body":     {modeltest.Endless(), Failed},
		"not JSON":         {modeltest.Reply{Body: "<html>"}, Failed},
		"no choices":       {modeltest.Reply{Body: "{}"}, EmptyReply},
		"only thinking":    {modeltest.OnlyThinking(), EmptyReply},
		"too long":         {modeltest.Error(400, "this model's context is 512 tokens"), SmallWindow},
		"moderation block": {modeltest.Error(403, "input was flagged"), Failed},
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.New(t, c.reply)
			client := connect(t, server, oneSample)
			same(t, failure(t, client), c.want)
			server.Script(modeltest.Text("commit it"))
			same(t, failure(t, client), "")
		})
	}
}

func TestAHangEndsAtTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := modeltest.InMemory(t, modeltest.Text("commit it"), modeltest.Hang())
		client, start := connect(t, server, nil), time.Now()
		same(t, predict(t, client).Clusters, []Cluster{{Text: "commit it", Votes: 1}})
		same(t, failure(t, client), TimedOut)
		same(t, time.Since(start), 2*18*time.Second)
	})
}

func TestCancelAndCloseEndTheRequests(t *testing.T) {
	for _, closing := range []bool{false, true} {
		server := modeltest.New(t, modeltest.Text("commit it"), modeltest.Hang())
		client := connect(t, server, nil)
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		go func() {
			_, err := client.Predict(ctx, turn)
			done <- err
		}()
		requests := server.Wait(3)
		if closing {
			client.Close()
		} else {
			cancel()
		}
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		for _, request := range requests {
			<-request.Ended
		}
		if _, err := client.Predict(ctx, turn); err == nil || len(server.Requests()) > 3 {
			t.Error("a later round was sent")
		}
		cancel()
	}
}

func TestLastingFaultsStopTheCallsAndAreReportedOnce(t *testing.T) {
	for _, c := range []struct {
		reply modeltest.Reply
		want  string
	}{
		{modeltest.Error(401, "no"), BadKey},
		{modeltest.Error(403, "no"), BadKey},
		{modeltest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid."}}]`}, BadKey},
		{modeltest.Reply{Body: `{"error":{"code":401,"message":"no"}}`}, BadKey},
		{modeltest.Reply{Status: 404, Body: `{"error":"model 'x' not found"}`}, BadModel},
		{modeltest.Error(400, "x is not a valid model ID"), BadModel},
		{modeltest.Error(400, "Model Not Exist"), BadModel},
		{modeltest.Error(402, "pay up"), NoCredit},
		{modeltest.Reply{Status: 429, Body: `{"error":{"code":"insufficient_quota","message":"no"}}`}, NoCredit},
	} {
		server := modeltest.InMemory(t, c.reply)
		var reports atomic.Int32
		client := New(Options{Settings: server.Settings(), Transport: server.Transport, Report: func(string) { reports.Add(1) }})
		same(t, failure(t, client), c.want)
		sent := len(server.Requests())
		_, err := client.Chat(t.Context(), Request{})
		same(t, []any{failure(t, client), reasonOf(client), err != nil, len(server.Requests()), reports.Load()}, []any{c.want, c.want, true, sent, int32(1)})
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := modeltest.InMemory(t, modeltest.RateLimited("90"), modeltest.Text("commit it"))
		client := connect(t, server, oneSample)
		same(t, failure(t, client), RateLimited)
		time.Sleep(89 * time.Second)
		same(t, []any{failure(t, client), reasonOf(client), len(server.Requests())}, []any{RateLimited, RateLimited, 1})
		time.Sleep(time.Second)
		same(t, failure(t, client), "")
	})
}

func TestDailyCaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := modeltest.InMemory(t, modeltest.Text("commit it"))
		client := connect(t, server, func(s *settings.Settings) { s.DailyRequests = 4 })
		same(t, []int{predict(t, client).Samples, predict(t, client).Samples}, []int{3, 1})
		same(t, []any{failure(t, client), reasonOf(client), len(server.Requests())}, []any{DailyCap, DailyCap, 4})
		time.Sleep(24 * time.Hour)
		same(t, failure(t, client), "")

		sent := len(server.Requests())
		same(t, failure(t, connect(t, server, func(s *settings.Settings) { s.DailyTokens = 50 })), DailyCap)
		same(t, len(server.Requests()), sent)
	})
}

func redirectTo(location string) modeltest.Reply {
	return modeltest.Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {location}}}
}

func TestRedirects(t *testing.T) {
	other := modeltest.New(t)
	server := modeltest.New(t, redirectTo(other.URL+"/chat/completions"))
	client := connect(t, server, oneSample)
	same(t, failure(t, client), Failed)
	same(t, len(other.Requests()), 0)

	server.Script(redirectTo("/v2/chat/completions"), modeltest.Text("commit it"))
	same(t, failure(t, client), "")
	server.Script(redirectTo("/loop"))
	same(t, failure(t, client), Failed)
}
