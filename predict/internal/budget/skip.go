package budget

import (
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

// Skip returns why the prompt after these turns is not worth a request.
func Skip(turns []chat.Turn) candidate.Silence {
	reply, ok := chat.Reply(turns)
	switch {
	case reply.Status == chat.Failed:
		return candidate.Silence{Reason: "reply-failed", Message: "The model is not asked after a reply that failed."}
	case reply.Status == chat.Cancelled:
		return candidate.Silence{Reason: "reply-cancelled", Message: "The model is not asked after a reply that was cancelled."}
	case reply.Status != "":
		return candidate.Silence{Reason: "reply-unfinished", Message: "The model is not asked until the reply has finished."}
	case !ok || strings.TrimSpace(reply.Content) == "" && len(reply.Files) == 0:
		return candidate.Silence{Reason: "no-reply", Message: "The model is asked only after a reply."}
	}
	if prompt, ok := chat.Last(turns, chat.User); ok && len(reply.Files)+len(reply.Todos) == 0 && isSmallTalk(prompt.Content) {
		return candidate.Silence{Reason: "small-talk", Message: "The model is not asked after a greeting or small talk."}
	}
	return candidate.Silence{}
}

var (
	pleasantries = text.NewList("language.pleasantries")
	padding      = text.NewList("language.padding")
)

func isSmallTalk(prompt string) bool {
	const longest = 120 // bytes
	if len(prompt) > longest {
		return false
	}
	words := text.Words(prompt)
	for i := 0; i < len(words); {
		if i = max(pleasantries.At(words, i), padding.At(words, i)); i == 0 {
			return false
		}
	}
	return pleasantries.Has(words)
}
