package ahead

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"predict-lsp/context/text"
	"predict-lsp/internal/git"
)

const (
	patchFlags    = "-p --patch --stat --name-only --name-status --no-color"
	loggedCommits = 20
	longestPatch  = 256 << 10 // what is redacted of git's output; the reply is cut well before its end
)

var gitCommands = map[string]command{
	"status": {flags: "-s --short --porcelain -b --branch", run: func(_ context.Context, t *tree, _ arguments) (string, error) { return t.status() }},
	"branch": {flags: "--show-current", run: gitBranch},
	"ls-files": {run: each(func(t *tree, dir string, _ arguments) (string, error) {
		return t.find(findQuery{dir: dir, kind: filesOnly})
	})},
	"diff": {flags: patchFlags + " --cached --staged -w", valued: "-U --unified", run: gitPatch("diff")},
	"log":  {flags: patchFlags + " --oneline --no-merges", valued: "-n --max-count", run: gitPatch("log")},
	"show": {flags: patchFlags + " --oneline -s --no-patch", run: gitPatch("show")},
}

var errNoRepository = errors.New("the project is not a git repository")

func (t *tree) status() (string, error) {
	status := t.listing.Status
	if status == nil {
		return "", errNoRepository
	}
	lines := []string{"on branch " + status.Branch}
	for _, rel := range slices.Sorted(maps.Keys(status.Changes)) {
		if _, err := t.confine(rel); err == nil && len(lines) <= listedPaths {
			lines = append(lines, fmt.Sprintf("%s: %s", status.Changes[rel].Kind, rel))
		}
	}
	for _, rel := range slices.Sorted(maps.Keys(t.drafted)) {
		lines = append(lines, "edited by you: "+rel)
	}
	return strings.Join(lines, "\n"), nil
}

func gitBranch(_ context.Context, t *tree, args arguments) (string, error) {
	switch {
	case len(args.operands) > 0:
		return "", forbidden("git branch " + args.operands[0])
	case t.listing.Status == nil:
		return "", errNoRepository
	}
	return t.listing.Status.Branch, nil
}

// gitPatch runs diff, log or show. The command line is built anew from the checked arguments.
func gitPatch(name string) func(context.Context, *tree, arguments) (string, error) {
	return func(ctx context.Context, t *tree, args arguments) (string, error) {
		if t.listing.Status == nil {
			return "", errNoRepository
		}
		repo, err := git.Open(ctx, t.listing.Dir)
		if err != nil {
			return "", err
		}
		line := append([]string{name, "--no-color", "--no-renames", "--no-prefix", "--relative"}, git.NoDiffPrograms()...)
		if name == "log" {
			line = append(line, fmt.Sprint("--max-count=", args.number(loggedCommits, "-n", "--max-count")))
		}
		if lines := args.number(-1, "-U", "--unified"); lines >= 0 {
			line = append(line, fmt.Sprint("--unified=", lines))
		}
		for _, option := range slices.Sorted(maps.Keys(args.options)) {
			if !slices.Contains([]string{"-n", "--max-count", "-U", "--unified"}, option) {
				line = append(line, option)
			}
		}
		var paths []string
		for _, operand := range args.operands {
			if namesCommits(ctx, repo, operand) {
				line = append(line, operand)
			} else if rel, err := t.confine(operand); err != nil {
				return "", err
			} else {
				paths = append(paths, rel)
			}
		}
		out, err := t.withoutPrivateFiles(ctx, repo, line, paths)
		// A patch shows any slice of a file, so what merely looks random goes too, and so does the line that heads each hunk.
		out = t.pass.Said(hunkHeading().ReplaceAllString(shorten(out, longestPatch), "$1")).String()
		if name == "diff" && len(t.drafted) > 0 {
			out += "\nYour own edits, on top of that:\n" + unified(t.drafted)
		}
		return shorten(out, longestPatch), err
	}
}

// namesCommits reports whether word is a commit or a range of them. A blob, such as HEAD:.env, would be printed whole.
func namesCommits(ctx context.Context, repo *git.Repo, word string) bool {
	ends := slices.DeleteFunc(strings.Split(strings.Replace(word, "...", "..", 1), ".."), func(end string) bool { return end == "" })
	for _, end := range ends {
		if strings.HasPrefix(end, "-") || strings.Contains(end, ":") {
			return false
		}
		if _, err := repo.Output(ctx, "rev-parse", "--verify", "--quiet", end+"^{commit}"); err != nil {
			return false
		}
	}
	return len(ends) > 0
}

var hunkHeading = text.Lazy(`(?m)^(@@+ [-+0-9, ]+ @@+) .*$`)

// withoutPrivateFiles runs a command on only those of its files that the model may read, so that no other is even named.
func (t *tree) withoutPrivateFiles(ctx context.Context, repo *git.Repo, line, paths []string) (string, error) {
	const mostPaths = 500
	bare := slices.DeleteFunc(slices.Clone(line), func(word string) bool {
		return slices.Contains(strings.Fields("-p --patch --stat --name-only --name-status -s --no-patch -w"), word) || strings.HasPrefix(word, "--unified")
	})
	names := []string{"--name-only", "-z"}
	if line[0] != "diff" {
		names = append(names, "--format=", "-m")
	}
	listed, err := repo.Output(ctx, slices.Concat(bare, names, []string{"--"}, paths)...)
	if err != nil {
		return "", err
	}
	touched := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 })))
	public := slices.DeleteFunc(slices.Clone(touched), func(rel string) bool {
		_, err := t.confine(rel)
		return err != nil
	})
	switch {
	case len(public) == len(touched):
	case len(public) == 0 || line[0] == "log" && len(bare) == len(line):
		line = slices.Concat(bare, []string{"--no-patch"})
	default:
		paths = public[:min(len(public), mostPaths)]
	}
	return repo.Output(ctx, slices.Concat(line, []string{"--"}, paths)...)
}
