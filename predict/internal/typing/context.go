package typing

import (
	"slices"
	"strings"
	"unicode"

	"predict-lsp/context/text"
	"predict-lsp/predict/internal/smollm"
)

// A Context is what the model reads before a prompt. It may repeat any of it, so it holds no secret and nothing of another project.
type Context struct {
	Prompts []string // the person's last RecentPrompts, oldest first
	Reply   string
}

// RecentPrompts is how many prompts can fit in a Context.
const RecentPrompts = 12

// Limits in tokens. Reading more gains little, and the first keys would go without.
const (
	fullContext   = 144
	leastContext  = 32
	longestPrompt = 40
	bytesPerToken = 8 // generously, so that a long text is cut before it is encoded
)

// tokens writes c as a chat that ends at the person's turn, in about size tokens. The reply gets a quarter: their own prompts tell more.
func (c Context) tokens(m *smollm.Model, size int) []smollm.Token {
	tokens := m.Encode("\nUser:")
	if reply := oneParagraph(text.Tail(c.Reply, size*bytesPerToken)); reply != "" {
		end := m.Encode(" " + reply)
		tokens = slices.Concat(m.Encode("\nAssistant:"), end[max(0, len(end)-size/4):], tokens)
	}
	for _, prompt := range slices.Backward(c.Prompts) {
		start := m.Encode("\nUser: " + oneParagraph(text.Head(prompt, longestPrompt*bytesPerToken)))
		start = start[:min(len(start), longestPrompt, size/2)]
		if len(tokens)+len(start) > size {
			break
		}
		tokens = append(start, tokens...)
	}
	return tokens
}

var markup = strings.NewReplacer("**", "", "`", "")

// oneParagraph spends no tokens on layout and Markdown, which people leave out when they quote.
func oneParagraph(s string) string { return strings.Join(strings.Fields(markup.Replace(s)), " ") }

// Follows reports whether the model is of use after typed. It was trained on English, and needs several steps
// for one character of most other scripts.
func Follows(typed string) bool {
	const lookedAt = 200 // bytes
	return strings.TrimSpace(typed) != "" && !strings.ContainsFunc(text.Tail(typed, lookedAt), func(r rune) bool {
		return r > unicode.MaxLatin1 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
	})
}

// typedWindow is how many bytes the start of what is read of a long prompt moves by. It moves seldom, since all must be read again.
const typedWindow = 400

// split returns the part of typed that is tokenised for good, and the piece after it that the next key may change.
func split(typed string) (finished, pending string) {
	from := max(0, len(typed)/typedWindow*typedWindow-typedWindow/2)
	typed = " " + strings.TrimLeftFunc(text.Tail(typed, len(typed)-from), unicode.IsSpace)
	for piece := range smollm.Pieces(typed) {
		pending = piece
	}
	return typed[:len(typed)-len(pending)], pending
}
