package followup

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"predict-lsp/context/reply"
	"predict-lsp/context/text"
)

const (
	summaryWords = 20
	mostRead     = 2 * listed // entries of a list, which leaves some to spare for the guards
	longestField = 1200       // bytes
	mostHarm     = 10
)

var categories = []string{"fix", "test", "explain", "extend", "refactor", "review", "docs", "ship"}

// An Answer is what the model said. Any part may be missing, and only the summary is ready to be shown.
type Answer struct {
	FollowUps []Item   `json:"followUps"` // best first
	Summary   string   `json:"summary"`
	Topics    []string `json:"topics"`
	Commands  []string `json:"commands"`
	Harm      *int     `json:"-"` // passed on to the client, and never kept
	Starters  []Item   `json:"-"` // kept in the pool
}

var jsonStart = text.Lazy(`\{\s*"|\[\s*[{"]`)

// parse reads what it can of an answer, which may be fenced, wrapped in prose, cut off or loosely typed.
func parse(text string) Answer {
	start := jsonStart().FindStringIndex(text)
	if start == nil {
		return Answer{}
	}
	root := gjson.Parse(text[start[0]:])
	if root.IsArray() {
		return Answer{FollowUps: itemsOf(root)}
	}
	fields := fieldsOf(root)
	answer := Answer{
		FollowUps: itemsOf(fields.first("followups", "suggestions", "items")),
		Summary:   firstWords(plain(stringOf(fields["summary"])), summaryWords),
		Starters:  itemsOf(fields["starters"]),
	}
	for _, topic := range itemsOf(fields["topics"]) {
		answer.Topics = append(answer.Topics, topic.Text)
	}
	for _, entry := range entriesOf(fields["commands"]) {
		if entry.IsObject() {
			entry = fieldsOf(entry).first("command", "name", "text")
		}
		if name, _, _ := strings.Cut(stringOf(entry), " "); name != "" {
			answer.Commands = append(answer.Commands, reply.TrimStop(name))
		}
	}
	if harm, err := strconv.ParseFloat(fields["harm"].String(), 64); err == nil && harm >= 0 && harm <= mostHarm {
		answer.Harm = new(int(math.Round(harm)))
	}
	return answer
}

// fields are the members of an object by their names in lower case, without separators.
type fields map[string]gjson.Result

func fieldsOf(object gjson.Result) fields {
	found, bare := fields{}, strings.NewReplacer("_", "", "-", "", " ", "")
	for name, value := range object.ForEach {
		found[bare.Replace(strings.ToLower(name.Str))] = value
	}
	return found
}

func (f fields) first(names ...string) gjson.Result {
	for _, name := range names {
		if f[name].Exists() {
			return f[name]
		}
	}
	return gjson.Result{}
}

// stringOf returns "" for any other type, and for a string that was cut off.
func stringOf(value gjson.Result) string {
	if value.Type != gjson.String || len(value.Raw) > longestField || !gjson.Valid(strings.ReplaceAll(value.Raw, "\n", " ")) {
		return ""
	}
	return oneLine(value.Str)
}

func entriesOf(list gjson.Result) []gjson.Result {
	entries := list.Array()
	return entries[:min(len(entries), mostRead)]
}

func itemsOf(list gjson.Result) []Item {
	var items []Item
	for _, entry := range entriesOf(list) {
		f := fields{"text": entry}
		if entry.IsObject() {
			f = fieldsOf(entry)
		}
		item := Item{
			Text: stringOf(f.first("text", "prompt", "topic", "name")), Category: strings.ToLower(stringOf(f["category"])),
			Title: titleOf(stringOf(f["title"])), Priority: priorityOf(f["priority"]), Command: stringOf(f["command"]),
		}
		if !slices.Contains(categories, item.Category) {
			item.Category = categoryOf(item.Category + " " + item.Text)
		}
		if item.Text != "" {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.Priority, b.Priority) })
	return items
}

func priorityOf(value gjson.Result) int {
	if named := slices.Index([]string{"high", "medium", "low"}, strings.ToLower(value.Str)); named >= 0 {
		return named + 1
	}
	if n := value.Int(); n >= 1 && n < mostRead || value.Raw == "0" {
		return int(n)
	}
	return mostRead
}
