package privacy

import (
	"strings"
	"sync"

	"predict-lsp/context/chat"
	"predict-lsp/context/redact"
)

// Mark stands where a secret was.
const Mark = redact.Mark

// Masked returns s without what looks like a secret by itself. It is for text that belongs to no conversation, such as an error,
// and for naming a prompt in a way that does not depend on the turns around it.
func Masked(s string) string { return redact.Text(s) }

// Secrets are those told anywhere in one conversation, its withheld turns too. They are looked for when first needed.
type Secrets struct{ told func() *redact.Secrets }

// LatestSecretsIn returns the secrets of as much of a conversation as a key can wait for: its end, and every prompt that was typed.
func LatestSecretsIn(turns []chat.Turn) Secrets {
	const mostRead = 128 << 10
	from := len(turns)
	for room := mostRead; from > 0 && room > 0; from-- {
		room -= min(len(turns[from-1].Content), mostRead/4) // one long paste does not push out all the rest
	}
	return secretsIn(turns, from)
}

// secretsIn reads only the typed prompts among the turns before from.
func secretsIn(turns []chat.Turn, from int) Secrets {
	return Secrets{sync.OnceValue(func() *redact.Secrets {
		secrets, previous := &redact.Secrets{}, ""
		for i, turn := range turns {
			if i >= from || turn.Role == chat.User && !IsPaste(turn.Content) {
				hear(secrets, previous, turn)
			}
			previous = turn.Content
		}
		return secrets
	})}
}

func hear(secrets *redact.Secrets, previous string, turn chat.Turn) {
	secrets.Hear(previous, turn.Content)
	for _, todo := range turn.Todos {
		secrets.Hear("", todo)
	}
	for _, command := range turn.Commands {
		secrets.Hear("", command.Line)
	}
}

// Completes reports whether text goes on from typed with a secret, a part or the mark of one, or a string that looks random.
func (s Secrets) Completes(typed, text string) bool {
	mark, added := strings.TrimSuffix(Mark, "]"), text[len(typed):]
	lastWord := strings.LastIndexAny(typed, " \n") + 1
	hides := func(hide func(string) string, from int) bool { return !strings.HasSuffix(hide(text[from:]), added) }
	return strings.Contains(strings.ToLower(text[max(0, len(typed)-len(mark)+1):]), mark) ||
		hides(redact.Text, 0) || hides(redact.Unexplained, lastWord) || hides(s.told().Repeats, lastWord) ||
		lastWord < len(typed) && hides(s.told().Repeats, len(typed)) // its start may be typed in another case
}

// A Purge removes secrets from text that was stored before they were recognised. The zero value removes none.
type Purge struct {
	everywhere redact.Secrets
	plain      map[string]*redact.Secrets // by conversation: in any other, the same word is only a word
}

// Add takes in the secrets of a conversation, but for those that skip passes over.
func (p *Purge) Add(conversation string, pass Pass, skip func(secret string) bool) {
	if pass.Private() {
		return
	}
	for _, secret := range pass.grant.secrets.told().Told() {
		if skip == nil || !skip(secret) {
			p.add(conversation, secret)
		}
	}
}

// Hear takes in the secrets of one stored text, which may answer question.
func (p *Purge) Hear(conversation, question, text string) {
	var secrets redact.Secrets
	secrets.Hear(question, text)
	for _, secret := range secrets.Told() {
		p.add(conversation, secret)
	}
}

func (p *Purge) add(conversation, secret string) {
	if !redact.Plain(secret) {
		p.everywhere.Add(secret)
		return
	}
	if p.plain == nil {
		p.plain = map[string]*redact.Secrets{}
	}
	if p.plain[conversation] == nil {
		p.plain[conversation] = &redact.Secrets{}
	}
	p.plain[conversation].Add(secret)
}

// Empty reports whether there is nothing to remove.
func (p *Purge) Empty() bool { return len(p.everywhere.Told()) == 0 && len(p.plain) == 0 }

// From returns a text of some conversation without the secrets.
func (p *Purge) From(conversation, stored string) string {
	if own := p.plain[conversation]; own != nil {
		stored = own.Repeats(stored)
	}
	return p.everywhere.Repeats(stored)
}
