package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A claudeRecord holds the fields of a line, found in one pass over it.
type claudeRecord struct {
	kind, subtype, session, cwd, entrypoint     string
	id, parent                                  string
	message, content, attachment, result, stamp gjson.Result
	first, sidechain, injected, failed          bool
}

func isClaudeRecord(record gjson.Result) bool {
	switch record.Get("type").Str {
	case "user", "assistant":
		return record.Get("message").IsObject()
	case "file-history-snapshot":
		return true
	default:
		return record.Get("type").Exists() && !record.Get("role").Exists() && (record.Get("sessionId").Exists() || record.Get("leafUuid").Exists())
	}
}

func parseClaudeRecord(line string) claudeRecord {
	var r claudeRecord
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "subtype":
			r.subtype = value.Str
		case "sessionId":
			r.session = value.Str
		case "cwd":
			r.cwd = value.Str
		case "entrypoint":
			r.entrypoint = value.Str
		case "message":
			r.message = value
		case "content":
			r.content = value
		case "attachment":
			r.attachment = value
		case "toolUseResult":
			r.result = value
		case "timestamp":
			r.stamp = value
		case "parentUuid":
			r.first, r.parent = value.Type == gjson.Null, value.Str
		case "uuid":
			r.id = value.Str
		case "isSidechain":
			r.sidechain = value.Bool()
		case "isApiErrorMessage":
			r.failed = value.Bool()
		default:
			r.injected = r.injected || marksInjected(key.Str, value)
		}
		return true
	})
	return r
}

// marksInjected reports whether a field says that a program wrote the record's text.
func marksInjected(key string, value gjson.Result) bool {
	switch key {
	case "isMeta", "isCompactSummary":
		return value.Bool()
	case "planContent":
		return value.Type != gjson.Null
	case "origin":
		return cmp.Or(value.Get("kind").Str, "human") != "human"
	case "promptSource":
		return value.Str == "system"
	default:
		return false
	}
}

// A claudeQueue holds the prompts typed during a reply. One that the reply takes in may get no record but the queue's.
type claudeQueue struct{ waiting, absorbed []claudeQueued }

type claudeQueued struct {
	text string
	time time.Time
}

const maxQueued = 100

func (q *claudeQueue) read(line string) {
	record := gjson.Parse(line)
	entry := claudeQueued{clean(joinedText(record.Get("content"))), timeOf(record.Get("timestamp"))}
	at := slices.IndexFunc(q.waiting, func(e claudeQueued) bool { return entry.text == "" || e.text == entry.text })
	switch operation := record.Get("operation").Str; {
	case !whole(line):
	case operation == "enqueue":
		q.waiting = append(q.waiting[max(0, len(q.waiting)+1-maxQueued):], entry)
	case operation == "popAll":
		q.waiting = nil
	case at >= 0:
		if operation == "remove" && record.Get("reason").Str == "absorbed_mid_turn" {
			q.absorbed = append(q.absorbed, q.waiting[at])
		}
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
}

// remove forgets a prompt that has a record of its own after all.
func (q *claudeQueue) remove(text string) {
	same := func(e claudeQueued) bool { return strings.TrimSpace(e.text) == strings.TrimSpace(text) }
	if at := slices.IndexFunc(q.absorbed, same); at >= 0 {
		q.absorbed = slices.Delete(q.absorbed, at, at+1)
	} else if at := slices.IndexFunc(q.waiting, same); at >= 0 {
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
}

func (q *claudeQueue) deliver(out *builder) {
	for _, entry := range q.absorbed {
		if typed, kind := claudeTyped(entry.text); kind == claudePrompt {
			step{is: typedPrompt, text: typed, time: entry.time}.addTo(out)
		}
	}
	q.absorbed = nil
}
