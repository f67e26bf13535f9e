package store

import (
	"encoding/json"
	"slices"

	"predict-lsp/context/chat"
	"predict-lsp/predict/internal/digest"
	"predict-lsp/predict/internal/privacy"
)

// An exchange is a prompt and its digest.
type exchange struct {
	Sent
	body []byte
}

// A Digest sums up the exchange that a prompt began, as it is stored and exported.
type Digest struct {
	Goal   string   `json:"goal,omitempty"`
	Result string   `json:"result,omitempty"`
	Gaps   []string `json:"gaps,omitempty"`
}

func exchangeOf(pass privacy.Pass, sent Sent, d Digest) exchange {
	stored := Digest{Goal: pass.Derived(d.Goal).String(), Result: pass.Derived(d.Result).String()}
	for _, gap := range d.Gaps {
		if gap = pass.Derived(gap).String(); gap != "" {
			stored.Gaps = append(stored.Gaps, gap)
		}
	}
	body, _ := json.Marshal(stored) // strings always encode
	return exchange{sent, body}
}

// lastPromptsStart returns the index of the first of the last n prompts.
func lastPromptsStart(turns []chat.Turn, n int) int {
	prompts := 0
	for i, turn := range slices.Backward(turns) {
		if turn.Role == chat.User {
			if prompts++; prompts == n {
				return i
			}
		}
	}
	return 0
}

// SaveDigests sums up the last n exchanges of a conversation. Call it when a reply ends.
// Only remembered prompts get a digest, and a retried one keeps its row.
// The replies also help to recognise these prompts if the conversation's log is imported later.
func (s *Store) SaveDigests(shared privacy.Shared, n int) {
	s.push(change{prepare: func(c *change) {
		turns := shared.Turns()
		t := threadOf(shared, lastPromptsStart(turns, min(n+1, digest.Kept)), len(turns), noCue) // the one before has gained a sequel
		exchanges := t.lastExchanges(n)
		for i := range exchanges {
			exchanges[i].body = s.queue.withoutSecrets(t.ID, exchanges[i].body)
		}
		c.write = func(w *writer) error {
			for _, e := range t.recentPrompts {
				if e == nil {
					continue
				}
				err := w.exec(`UPDATE sightings SET answer = coalesce(nullif(?, 0), answer), next = coalesce(nullif(?, 0), next)
					WHERE id = (SELECT max(id) FROM sightings WHERE slot = ?)`,
					w.vault.blind(e.key.Answer), w.vault.blind(e.key.Next), w.vault.blind(e.key.Slot))
				if err != nil {
					return err
				}
			}
			return w.putDigests(exchanges)
		}
	}})
}

func noCue([]chat.Turn) string { return "" }

func (w *writer) putDigests(exchanges []exchange) error {
	conversations := map[int64]bool{}
	for _, e := range exchanges {
		prompt, err := w.promptAt(e.key.Slot)
		if err != nil {
			return err
		}
		if prompt == 0 || w.holdsErased(e.about.Project, e.body) {
			continue
		}
		conversation := w.vault.blindText(e.about.Conversation)
		conversations[conversation] = true
		if err := w.exec("REPLACE INTO digests VALUES (?, ?, ?)", prompt, conversation, w.vault.seal(e.body)); err != nil {
			return err
		}
	}
	for conversation := range conversations {
		err := w.exec("DELETE FROM digests WHERE prompt IN (SELECT prompt FROM digests WHERE conversation = ? ORDER BY prompt DESC LIMIT -1 OFFSET ?)",
			conversation, digest.Kept)
		if err != nil {
			return err
		}
	}
	return nil
}
