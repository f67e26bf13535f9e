package git

import (
	"context"
	"strings"
)

// A Kind says how a file differs from HEAD.
type Kind string

// The kinds of change. An untracked file is Added.
const (
	Modified Kind = "modified"
	Added    Kind = "added"
	Deleted  Kind = "deleted"
	Renamed  Kind = "renamed"
)

// An Entry is one uncommitted change.
type Entry struct {
	Kind       Kind
	Untracked  bool
	Conflicted bool
	Staged     bool   // the index differs from HEAD
	From       string // the old path of a renamed file
	Blob       string // the id of its content in HEAD
}

// Status is the state of a Repo's folder. Paths are relative to it, and those of folders end in a slash.
type Status struct {
	Head    string // a commit id; empty before the first commit
	Branch  string
	Changes map[string]Entry
	Ignored []string // files, and folders that are ignored as a whole; "./" when that is the folder itself
}

// Status lists what is uncommitted or ignored, among the given paths if there are any.
func (r *Repo) Status(ctx context.Context, paths ...string) (Status, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	out, err := r.Output(ctx, append([]string{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--find-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=all", "--"}, paths...)...)
	if err != nil {
		return Status{}, err
	}
	status := parseStatus(out, r.prefix)
	if r.hasFilters {
		err = r.dropOnlyTouched(ctx, status.Changes)
	}
	return status, err
}

func parseStatus(out, prefix string) Status {
	status := Status{Changes: map[string]Entry{}}
	for out != "" {
		var record string
		record, out, _ = strings.Cut(out, "\x00")
		tag, rest, _ := strings.Cut(record, " ")
		switch tag {
		case "#":
			if head, ok := strings.CutPrefix(rest, "branch.oid "); ok && head != "(initial)" {
				status.Head = head
			} else if branch, ok := strings.CutPrefix(rest, "branch.head "); ok {
				status.Branch = branch
			}
		case "!":
			if strings.HasPrefix(prefix, rest) && strings.HasSuffix(rest, "/") {
				rest = prefix + "./"
			}
			status.Ignored = append(status.Ignored, strings.TrimPrefix(rest, prefix))
		case "?":
			status.Changes[strings.TrimPrefix(rest, prefix)] = Entry{Kind: Added, Untracked: true}
		case "1", "2", "u":
			fields := strings.SplitN(rest, " ", fieldCounts[tag])
			entry := Entry{Kind: kindOf(fields[0]), Staged: fields[0][0] != '.', Blob: fields[5]}
			if tag == "2" {
				entry.From, out, _ = strings.Cut(out, "\x00")
				entry.From = strings.TrimPrefix(entry.From, prefix)
			}
			if tag == "u" {
				entry = Entry{Kind: Modified, Conflicted: true, Staged: true}
			}
			status.Changes[strings.TrimPrefix(fields[len(fields)-1], prefix)] = entry
		}
	}
	return status
}

// fieldCounts is the length of an ordinary, a renamed and an unmerged record. The last field is the path.
var fieldCounts = map[string]int{"1": 8, "2": 9, "u": 10}

func kindOf(letters string) Kind {
	switch {
	case strings.Contains(letters, "D"):
		return Deleted
	case strings.Contains(letters, "R"):
		return Renamed
	case strings.ContainsAny(letters, "AC"):
		return Added
	default:
		return Modified
	}
}

// Tracked lists the files in the index, and apart from them the submodules.
func (r *Repo) Tracked(ctx context.Context) (files, submodules []string, err error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, nil, err
	}
	for record := range strings.SplitSeq(out, "\x00") {
		_, path, ok := strings.Cut(record, "\t")
		switch {
		case !ok:
		case strings.HasPrefix(record, "160000"):
			submodules = append(submodules, strings.Clone(path))
		default:
			files = append(files, strings.Clone(path)) // a copy, so that the object ids can be freed
		}
	}
	return files, submodules, nil
}
