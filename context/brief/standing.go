package brief

import (
	"cmp"
	"fmt"
	"strings"

	"predict-lsp/context/chat"
	"predict-lsp/context/reply"
	"predict-lsp/files"
)

// standing says what a long reply's cut may have taken, and what no message shows: its options, and where the work stands.
func standing(in Input, limit int) string {
	turn, _ := chat.Reply(in.Turns)
	reading := reply.Read(turn)
	stands := list("Where the work stands:\n", work(turn, reading, in.Repo), limit/2)
	return list("The reply's options:\n", options(reading), limit-Size(stands)) + stands
}

func options(reading reply.Reading) (items []string) {
	const longest = 70
	for _, option := range reading.Options {
		item := oneLine(option.Text, longest)
		if option.Label != "" {
			item = option.Label + ": " + item
		}
		if option.Recommended {
			item += " (recommended)"
		}
		items = append(items, item)
	}
	return items
}

func work(turn chat.Turn, reading reply.Reading, repo files.Repo) (items []string) {
	_, failed := reply.Ran(turn)
	var stages []string
	for _, part := range []struct {
		label  string
		chores reply.Chores
	}{{"done: ", reading.Done}, {"failed: ", failed}, {"not yet: ", reading.Pending &^ failed}} {
		if part.chores != 0 {
			stages = append(stages, part.label+strings.ReplaceAll(part.chores.String(), " ", ", "))
		}
	}
	if len(stages) > 0 {
		items = append(items, strings.Join(stages, "; "))
	}
	if repo.Present {
		items = append(items, "git: "+gitState(repo))
	}
	return items
}

// gitState gives counts, and no name of a branch or a file.
func gitState(repo files.Repo) string {
	var facts []string
	count := func(n int, what string) {
		if n > 0 {
			facts = append(facts, fmt.Sprintf("%s %d", what, n))
		}
	}
	if repo.Operation != "" {
		facts = append(facts, "a "+repo.Operation+" is under way")
	}
	count(len(repo.Conflicts), "files in conflict")
	count(repo.Dirty, "uncommitted files")
	count(repo.Ahead, "unpushed commits")
	count(repo.Behind, "commits to pull")
	count(repo.Unmerged, "commits not on the default branch")
	return cmp.Or(strings.Join(facts, ", "), "nothing to commit or push")
}
