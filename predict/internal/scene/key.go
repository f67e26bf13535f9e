package scene

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"predict-lsp/context/chat"
)

// keyTurns bounds the work of a key. Older turns no longer move a prediction.
const keyTurns = 64

// Key names the state of a conversation that a prediction answers. It is the same in every process.
func Key(id string, turns []chat.Turn) string {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %d", id, len(turns)) // a hash takes every write
	for _, turn := range turns[max(len(turns)-keyTurns, 0):] {
		_, _ = fmt.Fprintf(hash, "%q %q %q %q %x:", turn.Role, turn.Status, turn.Files, turn.Todos, xxhash.Sum64String(turn.Content))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
