package ahead

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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
		out, err := repo.Output(ctx, slices.Concat(line, []string{"--"}, paths)...)
		out = t.withoutPrivatePatches(out)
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

// withoutPrivatePatches drops the patch of each file that the model may not read.
func (t *tree) withoutPrivatePatches(out string) string {
	var kept strings.Builder
	hiding := false
	for line := range strings.Lines(out) {
		if rel, ok := patchHeader(strings.TrimSuffix(line, "\n")); ok {
			_, err := t.confine(rel)
			hiding = err != nil
		} else if strings.HasPrefix(line, "commit ") { // a patch's own lines start with a sign or a space
			hiding = false
		}
		if !hiding && kept.Len() <= longestPatch {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func patchHeader(line string) (rel string, ok bool) {
	if twice, isPatch := strings.CutPrefix(line, "diff --git "); isPatch {
		rel = twice[:len(twice)/2]
	} else if rel, ok = strings.CutPrefix(line, "diff --cc "); !ok {
		return "", false
	}
	if unquoted, err := strconv.Unquote(rel); err == nil && rel[0] == '"' {
		rel = unquoted
	}
	return rel, true
}
