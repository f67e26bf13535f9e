package model

import (
	"strings"
	"unicode/utf8"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/candidate"
)

const (
	thought = `(?:\w+:)?(?:think|thinking|thought|reasoning|reflection)`
	// controlToken is the spellings of the chat templates in common use, which a server may fail to take out.
	controlToken = `(?:<[|｜][^<>\s]{1,40}>|<\w{1,20}\|>|\[\|\w{1,20}\|\]|</?s>|<(?:\w+:)?(?:bos|eos|eot|eod|pad|unk)>|<(?:start|end)_of_\w+>|` +
		`</?tool_(?:call|response)>|<(?:extra_id_|unused|SPECIAL_)\d+>|\[/?(?:INST|TOOL_CALLS|SYSTEM_PROMPT)\]|<</?SYS>>|\[(?:EOS|PAD)\])`
)

var (
	// A block opens the answer. Its opening tag may have been part of the prompt, and the output cap may have taken its end.
	reasoningBlock = text.Lazy(`(?is)^\s*(?:<` + thought + `>.*?(?:</` + thought + `>|$)|\[THINK\].*?(?:\[/THINK\]|$)|◁think▷.*?(?:◁/think▷|$)|` +
		`<\|START_THINKING\|>.*?(?:<\|END_THINKING\|>|$)|<\|channel>.*?(?:<channel\|>|$)|` +
		`.*<\|channel\|>final[^\n]{0,40}?<\|message\|>|<\|channel\|>(?:analysis|commentary).*)\s*`)
	unopenedBlock = text.Lazy(`(?ism)\A.*?</` + thought + `>[ \t]*$\s*`)
	laterBlock    = text.Lazy(`(?is)<` + thought + `>.*?(?:</` + thought + `>|$)|^.*?</` + thought + `>`)

	anyToken   = text.Lazy(controlToken)
	turnHeader = text.Lazy(`^\s*(?:(?:<\|(?:im_start|start|start_header_id|start_of_role|header_start|turn)\|?>|<start_of_turn>)(?:assistant|model|user)\s*|` +
		`<\|(?:channel|message|end_header_id|end_of_role|header_end|im_sep|begin_of_\w+|startoftext|assistant|START_(?:RESPONSE|TEXT|OF_TURN_TOKEN)|CHATBOT_TOKEN)\|>|` +
		`<｜(?:Assistant|begin▁of▁sentence)｜>|<s>|<bos>)`)

	// musing is how a model that cannot stop thinking begins, when nothing marks its thoughts.
	musing = text.Lazy(`(?i)^\s*(?:(?:okay|ok|alright|hm+|so|well|first|right)\b[^\n]{0,60}?` +
		`\b(?:the user(?:'s| is| was| wants| asked| has| had| said| just| will| might)|let me (?:think|see|try|figure|tackle|break|look|analy|start|go)|` +
		`let's (?:see|think|tackle this|break this)[^\n]*\bthe (?:user|assistant)|I (?:need|have) to (?:predict|guess|figure|come up))|` +
		`we (?:are (?:given|asked|predicting)|need to (?:predict|guess|produce|output))|let me (?:think|analy)|[*#\s]*(?:thinking|thought) process|` +
		`the user (?:is asking|wants|asked) me to|(?:好的|嗯|首先)[，,][^\n]{0,30}用户(?:想|让|需要|现在|的下一))`)
)

// withoutReasoning removes the thoughts that precede an answer, and leaves alone an answer that speaks of such tags.
func withoutReasoning(text string) string {
	if end := reasoningBlock().FindStringIndex(text); end != nil {
		return text[end[1]:]
	}
	return unopenedBlock().ReplaceAllString(text, "")
}

// withoutControlTokens returns the model's own turn: what follows a template's header, up to the next control token.
func withoutControlTokens(text string) string {
	for {
		text = withoutReasoning(text)
		header := turnHeader().FindString(text)
		if header == "" {
			break
		}
		text = text[len(header):]
	}
	token := anyToken().FindStringIndex(text)
	if token == nil {
		return text
	}
	before, after := text[:token[0]], text[token[1]:]
	if rest, _, _ := strings.Cut(after, "\n"); strings.ContainsAny(before[max(0, len(before)-1):], " `'\"") && anyToken().ReplaceAllString(strings.TrimSpace(rest), "") != "" {
		return before[:strings.LastIndex(before, "\n")+1] // the line speaks of the token, and half of it would mislead
	}
	return before
}

// muses reports whether an answer that should be a few short lines begins with unmarked thoughts.
func muses(r Response) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(r.Text), "\n")
	if isStated(first) {
		return false
	}
	return musing().MatchString(first) || r.CutOff && utf8.RuneCountInString(first) > candidate.LongestGhost
}
