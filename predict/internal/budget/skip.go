package budget

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"predict-lsp/context/chat"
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

// Agreement, such as "ok" or "great", is left out: alone it tells the assistant to go on with real work.
var smallTalk = sync.OnceValue(func() *regexp.Regexp {
	const (
		pleasantry = `h+i+|he+y+|hel+o+|hiya|howdy|yo|sup|greetings|ping|(good )?(morning|afternoon|evening|night)|good day|gm|` +
			`(good)?bye|see (you|ya)( later| tomorrow)?|thanks?( you)?|thx|ty|cheers|lol|(ha)+|nice to meet you|` +
			`how (are|r) (you|u)( doing)?|hows (it going|your day|the weather)|how is it going|whats up|who are you|whats your name|` +
			`are you there|tell me a joke|have a (good|nice|great) (day|one|weekend)|` +
			`你好吗?|您好|嗨|哈喽|在吗|早上好|晚上好|早安|晚安|谢谢你?|謝謝|多谢|再见|你是谁|` +
			`こんにちは|こんばんは|おはよう(ございます)?|ありがとう(ございます|ございました)?|お疲れ様(です|でした)?|おやすみ|안녕(하세요)?|감사합니다|고마워|` +
			`привет|здравствуй(те)?|добрый (день|вечер)|доброе утро|как дела|спасибо|пока|` +
			`cześć|hej|siema|dzień dobry|dzięki|dziękuję|olá|ola|oi|bom dia|boa (tarde|noite)|tudo bem|obrigad[oa]|valeu|tchau|` +
			`hola|buenos días|buenas( tardes| noches)?|qué tal|cómo estás|gracias|adiós|bonjour|salut|bonsoir|ça va|merci|` +
			`hallo|guten (morgen|tag|abend)|danke|tschüss|ciao|buongiorno|grazie`
		padding = `there|again|all|everyone|friend|buddy|mate|today|so much|very much|a lot|for (the|your) help|thats (all|it)|` +
			`ok|okay|great|cool|nice|perfect|awesome|oh|and|claude|copilot|codex|chatgpt|gpt|gemini|assistant|beaucoup|muchas|muito|большое`
	)
	return regexp.MustCompile(`^((` + padding + `) )*(` + pleasantry + `) ((` + pleasantry + `|` + padding + `) )*$`)
})

func isSmallTalk(prompt string) bool {
	const longest = 120 // bytes
	if len(prompt) > longest || strings.HasPrefix(prompt, "/") {
		return false
	}
	prompt = strings.NewReplacer("'", "", "’", "", "👋", " hi ").Replace(strings.ToLower(prompt))
	words := strings.FieldsFunc(prompt, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return smallTalk().MatchString(strings.Join(words, " ") + " ")
}
