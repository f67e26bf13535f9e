package model

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/privacy"
)

// The reasons for which a request is not sent.
const (
	Private          = "private"
	NoModel          = "no-model"
	NoEndpoint       = "no-endpoint"
	NoLender         = "no-lender"
	NeedsAllowRemote = "needs-allow-remote"
	DailyCap         = "daily-cap"
)

// The reasons for which a request fails. The first four also stop or pause later ones.
const (
	BadKey      = "bad-key"
	BadModel    = "bad-model"
	NoCredit    = "no-credit"
	RateLimited = "rate-limited"
	TimedOut    = "model-timeout"
	Unreachable = "model-unreachable"
	SmallWindow = "model-window"
	EmptyReply  = "model-empty"
	Failed      = "model-failed"
)

// An Error says why the model gave no answer. Its message is safe to log and to show.
type Error struct {
	Reason  string
	Message string

	status int       // HTTP's, if there was a response
	detail string    // the endpoint's own words
	until  time.Time // the end of a pause
}

func (e *Error) Error() string { return e.Message }

// Explain returns the code and the sentence for an error from a [Client], which may be nil.
func Explain(err error) (why candidate.Silence) {
	if known, ok := errors.AsType[*Error](err); ok {
		why = candidate.Silence{Reason: known.Reason, Message: known.Message}
	} else if err != nil {
		why = candidate.Silence{Reason: Failed, Message: err.Error()}
	}
	return why
}

// quote makes another program's words fit for a log or a screen.
func quote(text, key string) string {
	const read, kept = 4096, 200
	if key != "" {
		text = strings.ReplaceAll(text, key, privacy.Mark)
	}
	words := strings.FieldsFunc(privacy.Masked(text[:min(len(text), read)]), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	letters := []rune(strings.Join(words, " "))
	if len(letters) > kept {
		return string(letters[:kept]) + "…"
	}
	return strings.TrimRight(string(letters), ".")
}

// ErrWithheld is the answer to a question about a turn that may not be sent.
var ErrWithheld = &Error{Reason: Private, Message: "The last turn was incognito or has been forgotten, so no model is asked."}
