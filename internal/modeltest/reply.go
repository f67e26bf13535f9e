package modeltest

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// InputTokens is what every successful reply reports having read.
const InputTokens = 100

// A Reply is what the server does with one request.
type Reply struct {
	Text   string
	CutOff bool            // the output cap ended it
	After  <-chan struct{} // if not nil, the reply waits for this to close

	Status int // 0 is 200
	Header http.Header
	Body   string // if not empty, sent in place of a completion

	call           openai.FunctionCall
	reset, endless bool
}

// Text answers with these lines.
func Text(lines ...string) Reply { return Reply{Text: strings.Join(lines, "\n")} }

// Call answers with one tool call. Its arguments are encoded as JSON.
func Call(name string, arguments any) Reply {
	encoded, _ := json.Marshal(arguments)
	return Reply{call: openai.FunctionCall{Name: name, Arguments: string(encoded)}}
}

// Error answers with an error body under any status, 200 included.
func Error(status int, message string) Reply {
	body, _ := json.Marshal(map[string]any{"error": map[string]string{"message": message}})
	return Reply{Status: status, Body: string(body)}
}

// RateLimited answers 429 with this Retry-After.
func RateLimited(retryAfter string) Reply {
	reply := Error(http.StatusTooManyRequests, "slow down")
	reply.Header = http.Header{"Retry-After": {retryAfter}}
	return reply
}

// Hang never answers.
func Hang() Reply { return Reply{After: make(chan struct{})} }

// Reset drops the connection.
func Reset() Reply { return Reply{reset: true} }

// Endless sends a body that never ends.
func Endless() Reply { return Reply{endless: true} }

// OnlyThinking answers as a reasoning model does when its thoughts use up the output cap.
func OnlyThinking() Reply { return Reply{CutOff: true} }

func (r Reply) write(w http.ResponseWriter) {
	if r.reset {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	switch {
	case r.endless:
		_, err := io.WriteString(w, `{"choices":[{"message":{"content":"`)
		for chunk := strings.Repeat("on and ", 4096); err == nil; {
			_, err = io.WriteString(w, chunk)
		}
	case r.Body != "":
		_, _ = io.WriteString(w, r.Body)
	default:
		_ = json.NewEncoder(w).Encode(r.completion())
	}
}

func (r Reply) completion() openai.ChatCompletionResponse {
	choice := openai.ChatCompletionChoice{
		Message:      openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: r.Text},
		FinishReason: openai.FinishReasonStop,
	}
	if r.call.Name != "" {
		choice.FinishReason = openai.FinishReasonToolCalls
		choice.Message.ToolCalls = []openai.ToolCall{{ID: "call_1", Type: openai.ToolTypeFunction, Function: r.call}}
	}
	if r.CutOff {
		choice.FinishReason = openai.FinishReasonLength
	}
	return openai.ChatCompletionResponse{
		Choices: []openai.ChatCompletionChoice{choice},
		Usage: openai.Usage{
			PromptTokens:        InputTokens,
			CompletionTokens:    10,
			PromptTokensDetails: &openai.PromptTokensDetails{CachedTokens: 60},
		},
	}
}
