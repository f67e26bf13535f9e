package budget

import (
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
)

// The reasons that Skip gives.
const (
	NoReply         = "no-reply"
	ReplyFailed     = "reply-failed"
	ReplyCancelled  = "reply-cancelled"
	ReplyUnfinished = "reply-unfinished"
	SmallTalk       = "small-talk"
)

// Skip returns why the prompt after these turns is not worth a request, as a code and a sentence, or "" if it is.
func Skip(turns []chat.Turn) (reason, message string) {
	reply, ok := chat.Reply(turns)
	switch {
	case reply.Status == chat.Failed:
		return ReplyFailed, "The model is not asked after a reply that failed."
	case reply.Status == chat.Cancelled:
		return ReplyCancelled, "The model is not asked after a reply that was cancelled."
	case reply.Status != "":
		return ReplyUnfinished, "The model is not asked until the reply has finished."
	case !ok || strings.TrimSpace(reply.Content) == "" && len(reply.Files) == 0:
		return NoReply, "The model is asked only after a reply."
	}
	if prompt, ok := chat.Last(turns, chat.User); ok && len(reply.Files)+len(reply.Todos) == 0 && isSmallTalk(prompt.Content) {
		return SmallTalk, "The model is not asked after a greeting or small talk."
	}
	return "", ""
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
