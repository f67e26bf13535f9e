package admin

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/store"
)

// longestEntry is far above any line that an export holds.
const longestEntry = 64 << 10

func entryOf(kept store.Kept) Entry {
	return Entry{
		Role: string(chat.User), Content: kept.Text, Time: kept.Time, Conversation: kept.Conversation,
		Project: kept.Project, Host: kept.Host, Cue: kept.Cue, Digest: kept.Digest, Sighting: kept.Key.String(),
	}
}

func keptOf(e Entry) (store.Kept, error) {
	key, ok := store.ParseKey(e.Sighting)
	if !ok {
		return store.Kept{}, errors.New(`its "sighting" is not one that history --export wrote`)
	}
	prompt := candidate.Prompt{Text: e.Content, Time: e.Time, Conversation: e.Conversation, Project: e.Project, Host: e.Host, Cue: e.Cue}
	return store.Kept{Prompt: prompt, Key: key, Digest: e.Digest}, nil
}

// isExport looks at the first line, and consumes nothing.
func isExport(r *bufio.Reader) bool {
	head, _ := r.Peek(longestEntry)
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	return bytes.HasPrefix(line, []byte("{")) && gjson.GetBytes(line, "sighting").Exists()
}

// restore saves nothing unless every line can be read.
func restore(ctx context.Context, batch store.Batch, r io.Reader) (store.Tally, error) {
	var history []store.Kept
	likenesses := map[string]project.Likeness{}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestEntry)
	for number := 1; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			var e Entry
			err := json.Unmarshal(line, &e)
			kept, unfit := keptOf(e)
			if err = cmp.Or(err, unfit); err != nil {
				return store.Tally{}, fmt.Errorf("line %d of the export: %w", number, err)
			}
			history = append(history, kept)
			if e.Project != "" {
				likenesses[e.Project] = cmp.Or(e.Likeness, project.Named(e.Project))
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return store.Tally{}, fmt.Errorf("a line of the export is over the limit of %d KB", longestEntry>>10)
	} else if lines.Err() != nil {
		return store.Tally{}, lines.Err()
	}
	return batch.Restore(ctx, history, likenesses)
}
