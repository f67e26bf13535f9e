// Package brief writes what a language model is told about a conversation, within a budget. Its input comes cleared by the privacy gate.
// Sizes are bytes inside a JSON string, since that is what a request spends.
package brief

import (
	"fmt"
	"slices"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/text"
	"predict-lsp/files"
)

// An Input is everything a brief may draw on.
type Input struct {
	Turns   []chat.Turn
	Changes []files.Change // the most relevant first
	Repo    files.Repo
	Voice   []string // prompts this person has sent; keep them the same from turn to turn, so that caches hit
	Digests []Digest // oldest first; only the compact brief uses them
	Summary string   // stands for the turns that are too old to be shown
}

// A Digest sums up one exchange.
type Digest struct {
	Prompt string
	Goal   string
	Result string
	Gaps   []string
}

const (
	mostItems       = 6
	longestItem     = 160
	shortestMessage = 80
	// compactBytes stays under 200 tokens at three bytes a token, the rate of paths and of Chinese.
	compactBytes = 560
)

// Full returns the last messages of the conversation and what surrounds them, in at most limit bytes.
// What changes least between turns comes first.
func Full(in Input, messages, limit int) string {
	before := list("Other prompts by this user, for their style:\n", in.Voice, limit/12)
	if in.Summary != "" {
		before += list("Earlier in the conversation:\n", []string{in.Summary}, limit/6)
	}
	reply, _ := chat.Last(in.Turns, chat.Assistant)
	after := list("Open to-dos:\n", reply.Todos, limit/12) + list("Modified files:\n", modified(in.Changes, reply), limit/8) + standing(in, limit/6)
	const heading = "Conversation:\n"
	room := limit - Size(before+heading+after+"\n")
	// A share depends on the settings alone, so an older message reads the same in the next request.
	share := max(shortestMessage, limit*3/4/(messages+4))
	said := conversation(in.Turns[max(0, len(in.Turns)-messages):], share, room)
	if said == "" {
		return before + after
	}
	return before + heading + said + "\n" + after
}

// conversation gives the last message whatever room the others leave, and at least a third of it.
func conversation(turns []chat.Turn, share, room int) string {
	if len(turns) == 0 {
		return ""
	}
	last := turns[len(turns)-1]
	kept := Size(message(last, room/3))
	var lines []string
	for i, turn := range slices.Backward(turns[:len(turns)-1]) {
		allowed := share
		if i == len(turns)-2 {
			allowed *= 2
		}
		line := message(turn, allowed)
		if Size(line) > room-kept {
			break
		}
		lines, room = append(lines, line), room-Size(line)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "") + message(last, room)
}

// message keeps the end of a reply, where it asks or concludes, and both ends of a prompt.
func message(turn chat.Turn, limit int) string {
	label, cut := "User: ", ends
	if turn.Role == chat.Assistant {
		label, cut = "Assistant: ", Tail
	}
	text := cut(turn.Content, limit-Size(label+"\n"))
	if text == "" {
		return ""
	}
	return label + text + "\n"
}

func modified(changes []files.Change, reply chat.Turn) []string {
	var items []string
	for _, change := range textFiles(changes, mostItems) {
		item := change.Path + " (" + change.Status
		if change.From != "" {
			item += " from " + change.From
		}
		if change.Added+change.Removed > 0 {
			item += fmt.Sprintf(", +%d -%d", change.Added, change.Removed)
		}
		item += ")"
		if len(change.Functions) > 0 {
			item += " " + strings.Join(change.Functions, ", ")
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return slices.DeleteFunc(slices.Clone(reply.Files), text.IsBinary)
	}
	return items
}

// textFiles returns the first changes that are not binaries.
func textFiles(changes []files.Change, most int) []files.Change {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change files.Change) bool { return change.Binary })
	return changes[:min(len(changes), most)]
}

// list returns the heading and as many of the first items as fit, or nothing.
func list(heading string, items []string, limit int) string {
	items = items[:min(len(items), mostItems)]
	room := limit - Size(heading+"\n")
	var lines string
	for _, item := range items {
		allowed := room - Size("- \n")
		if len(items) > 1 {
			allowed = min(allowed, longestItem)
		}
		if allowed < min(Size(item), shortestMessage/2) {
			break
		}
		if text := oneLine(item, allowed); text != "" {
			lines += "- " + text + "\n"
			room -= Size("- " + text + "\n")
		}
	}
	if lines == "" {
		return ""
	}
	return heading + lines + "\n"
}

// Compact returns the digests of the last two exchanges and the names of the modified files, in under 200 tokens.
func Compact(in Input) string {
	const limit = compactBytes
	var names []string
	for _, change := range textFiles(in.Changes, 3) {
		names = append(names, change.Path)
	}
	text := field("Modified: ", strings.Join(names, ", "), limit/7)
	digests := in.Digests[max(0, len(in.Digests)-2):]
	for i, digest := range slices.Backward(digests) {
		room := limit - Size(text)
		if i > 0 {
			room = room * 2 / 3
		}
		asked := field("User: ", digest.Goal, room/3)
		open := field("Open: ", strings.Join(digest.Gaps, "; "), room/3)
		text = asked + field("Assistant: ", digest.Result, room-Size(asked+open)) + open + text
	}
	return text
}

func field(label, value string, limit int) string {
	if value = oneLine(value, limit-Size(label+"\n")); value == "" {
		return ""
	}
	return label + value + "\n"
}
