package brief

import (
	"encoding/json"
	"sort"
	"strings"
	"unicode"

	"predict-lsp/context/text"
)

const (
	ellipsis = "…"
	// margin is how much more than is kept gets cleaned, since cleaning makes room.
	margin = 2 << 10
)

// Size returns the bytes that text takes inside a JSON string.
func Size(text string) int {
	encoded, _ := json.Marshal(text) // a string always encodes
	return len(encoded) - len(`""`)
}

// Tail returns the end of text in at most limit bytes.
func Tail(text string, limit int) string {
	if limit <= len(ellipsis) {
		return ""
	}
	cut := max(0, len(text)-limit-margin)
	text = clean(text[cut:])
	if cut == 0 && Size(text) <= limit {
		return text
	}
	from := sort.Search(len(text), func(i int) bool { return Size(whole(text[i:])) <= limit-len(ellipsis) })
	return ellipsis + whole(text[from:])
}

func head(text string, limit int) string {
	if limit <= len(ellipsis) {
		return ""
	}
	cut := min(len(text), limit+margin)
	complete := cut == len(text)
	text = clean(text[:cut])
	if complete && Size(text) <= limit {
		return text
	}
	end := sort.Search(len(text), func(i int) bool { return Size(whole(text[:i+1])) > limit-len(ellipsis) })
	return whole(text[:end]) + ellipsis
}

func ends(text string, limit int) string {
	start := head(text, limit)
	if !strings.HasSuffix(start, ellipsis) {
		return start
	}
	return head(text, limit/2) + strings.TrimPrefix(Tail(text, limit/2), ellipsis)
}

func oneLine(text string, limit int) string {
	return strings.Join(strings.Fields(head(text, limit)), " ")
}

// whole drops the pieces of a character that a cut went through.
func whole(text string) string { return strings.ToValidUTF8(text, "") }

var (
	blankLines = text.Lazy(`\s*\n\s*\n`)
	labels     = text.Lazy(`\n(User|Assistant):`)
)

// clean drops what would only cost tokens, and keeps a quoted line from passing for a message.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, whole(text))
	text = blankLines().ReplaceAllString(text, "\n")
	return strings.TrimSpace(labels().ReplaceAllString(text, "\n  $1:"))
}
