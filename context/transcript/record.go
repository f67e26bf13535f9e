package transcript

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// streamed is embedded by readers that hold nothing back. A half-written last record is left out.
type streamed struct{}

func (streamed) flush(*builder, string) error { return nil }

// whole reports whether a record is intact. An agent that crashed leaves a cut one in the middle of its log.
// Checking every line would halve the speed, so readers check the records that hold a prompt.
func whole(line string) bool { return json.Valid([]byte(line)) }

// each visits the elements of a JSON array, and nothing for any other value.
func each(list gjson.Result, visit func(gjson.Result)) {
	if list.IsArray() {
		list.ForEach(func(_, item gjson.Result) bool {
			visit(item)
			return true
		})
	}
}

// texts returns the text of a message's content, which is a string or a list of typed blocks.
func texts(content gjson.Result) []string {
	if content.Type == gjson.String {
		return []string{content.Str}
	}
	var parts []string
	each(content, func(block gjson.Result) {
		if strings.HasSuffix(strings.ToLower(block.Get("type").Str), "text") {
			parts = append(parts, block.Get("text").Str)
		}
	})
	return parts
}

func joinedText(content gjson.Result) string { return strings.Join(texts(content), "\n\n") }

// openTodos returns the named field of each item in a to-do list that is still open.
func openTodos(list gjson.Result, field string) []string {
	var open []string
	each(list, func(item gjson.Result) {
		if text := item.Get(field).Str; text != "" && isOpenTodo(item.Get("status").Str) {
			open = append(open, clean(text))
		}
	})
	return open
}

func isOpenTodo(status string) bool {
	return status != "completed" && status != "cancelled" && status != "deleted"
}

// timeOf reads a written time, or Unix seconds or milliseconds. Anything else is the zero time.
func timeOf(value gjson.Result) time.Time {
	const year2001, year5138 = 1e9, 1e11 // in seconds; as milliseconds, both are before 1974
	switch number := value.Num; {
	case number >= 1000*year2001 && number < 1000*year5138:
		return time.UnixMilli(int64(number)).UTC()
	case number >= year2001 && number < year5138:
		return time.UnixMilli(int64(1000 * number)).UTC()
	default:
		return parseTime(value.Str)
	}
}

// timeLayouts are RFC 3339 and its looser spellings. Those without a zone are taken as UTC.
var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

func parseTime(text string) time.Time {
	if text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1); text == "" {
		return noTime
	}
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at
		}
	}
	return noTime
}
