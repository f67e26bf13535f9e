package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const commonWords = `the to and a it that in is of this for you we can i not on with be please do now add fix run test tests file code make use
should all when what why check update remove change commit show but so if from then also error build new one function only still again`

// A writer makes up prompts and replies with the shape of real ones: a few common words, a long tail of rare ones,
// about 60 characters to a prompt, and one prompt in five a repeat.
type writer struct {
	random *rand.Rand
	ranks  *rand.Zipf
	words  []string
	sent   []string
}

func newWriter(seed uint64) *writer {
	const vocabulary = 30_000
	spelling := rand.New(rand.NewPCG(0, 0))
	words := strings.Fields(commonWords)
	for len(words) < vocabulary {
		var word []byte
		for range 2 + spelling.IntN(3) {
			word = append(word, "bcdfglmnprstv"[spelling.IntN(13)], "aeiou"[spelling.IntN(5)])
		}
		if spelling.IntN(20) == 0 {
			word = fmt.Appendf(nil, "src/%s.go", word)
		}
		words = append(words, string(word))
	}
	random := rand.New(rand.NewPCG(seed, 1))
	return &writer{random: random, ranks: rand.NewZipf(random, 1.1, 3, vocabulary-1), words: words}
}

func (w *writer) sentence(words int) string {
	parts := make([]string, words)
	for i := range parts {
		parts[i] = w.words[w.ranks.Uint64()]
	}
	return strings.Join(parts, " ")
}

func (w *writer) prompt() string {
	if len(w.sent) > 0 && w.random.IntN(5) == 0 {
		return w.sent[w.random.IntN(min(len(w.sent), 1+w.random.IntN(200)))]
	}
	w.sent = append(w.sent, w.sentence(2+w.random.IntN(18)))
	return w.sent[len(w.sent)-1]
}

func (w *writer) reply() string {
	var reply strings.Builder
	for range 2 + w.random.IntN(20) {
		reply.WriteString(w.sentence(12) + ".\n")
	}
	return reply.String()
}

// answer is what follows a prompt in a Markdown chat, up to the next prompt.
func (w *writer) answer() string { return "\n\n## Assistant\n\n" + w.reply() + "\n## User\n\n" }

func (w *writer) chat(size int) string {
	var chat strings.Builder
	for chat.WriteString("## User\n\n"); chat.Len() < size; {
		chat.WriteString(w.prompt() + w.answer())
	}
	return chat.String()
}
