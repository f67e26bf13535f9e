package scene

import (
	"slices"
	"testing"

	"predict-lsp/context/chat"
)

func TestKeyTellsStatesApart(t *testing.T) {
	exchange := func(prompt, reply string, status chat.Status) []chat.Turn {
		return []chat.Turn{{Role: chat.User, Content: prompt}, {Role: chat.Assistant, Content: reply, Status: status}}
	}
	usual := exchange("a", "b", "")
	keys := []string{Key("1", usual), Key("2", usual), Key("1", exchange("ab", "", "")), Key("1", exchange("a", "b", chat.Failed)), Key("1", nil)}
	if keys[0] != Key("1", exchange("a", "b", "")) || len(slices.Compact(slices.Sorted(slices.Values(keys)))) != len(keys) {
		t.Errorf("keys = %q", keys)
	}
}
