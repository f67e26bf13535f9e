package redact

import "sync"

// Repeats is [Secrets] that are looked for only when they are first needed.
type Repeats struct{ secrets func() *Secrets }

// NewRepeats returns the recogniser for texts, oldest first.
func NewRepeats(texts []string) *Repeats {
	return &Repeats{sync.OnceValue(func() *Secrets { return SecretsOf(texts) })}
}

// Text returns s with each repeated secret, or long part of one, replaced by [Mark].
func (r *Repeats) Text(s string) string { return r.secrets().Repeats(s) }
