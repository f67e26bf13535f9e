package git

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	listedBranches = 200
	countedCommits = 1000
	refFolders     = 200
)

// Refs says where a repository's branches stand. Nothing is fetched, so remotes are as they were last seen.
type Refs struct {
	Branch    string   // empty when HEAD is detached; in a rebase, the branch being rebased
	Default   string   // the branch that the remote's HEAD names, or else main, master or trunk if there is one
	Branches  []string // local and remote, without the remote's name, the newest commit first
	HasRemote bool
	Ahead     int    // commits not pushed: beyond the upstream or, with none, on no remote
	Behind    int    // commits that the upstream has and this branch lacks
	Unmerged  int    // commits that the default branch lacks
	Operation string // rebase, merge, cherry-pick, revert or bisect, while one is under way
}

// Refs reads the branches of the repository whose HEAD is in gitDir.
func (r *Repo) Refs(ctx context.Context, gitDir string, status Status) (Refs, error) {
	out, err := r.Output(ctx, "for-each-ref", "--sort=-committerdate", "--format=%(refname) %(symref) %(upstream)", "refs/heads", "refs/remotes")
	if err != nil {
		return Refs{}, err
	}
	refs := Refs{Branch: status.Branch, HasRemote: r.hasRemote, Operation: operationIn(gitDir)}
	if refs.Operation == "" && slices.ContainsFunc(slices.Collect(maps.Values(status.Changes)), func(e Entry) bool { return e.Conflicted }) {
		refs.Operation = r.operationInRefs(ctx)
	}
	if refs.Branch == "(detached)" {
		refs.Branch = rebasedBranch(gitDir)
	}
	upstreams, defaultRef := map[string]string{}, ""
	for line := range strings.Lines(out) {
		ref, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		target, upstream, _ := strings.Cut(rest, " ")
		upstreams[ref] = upstream
		switch name := branchOf(ref); {
		case name == "HEAD" && (defaultRef == "" || ref == "refs/remotes/origin/HEAD"):
			defaultRef = target
		case name != "HEAD" && len(refs.Branches) < listedBranches && !slices.Contains(refs.Branches, name):
			refs.Branches = append(refs.Branches, name)
		}
	}
	exists := func(ref string) bool { _, ok := upstreams[ref]; return ok }
	for _, ref := range []string{"remotes/origin/main", "remotes/origin/master", "heads/main", "heads/master", "heads/trunk"} {
		if defaultRef == "" && exists("refs/"+ref) {
			defaultRef = "refs/" + ref
		}
	}
	refs.Default = branchOf(defaultRef)
	if status.Head == "" {
		return refs, nil
	}
	if upstream := upstreams["refs/heads/"+refs.Branch]; exists(upstream) {
		refs.Ahead, refs.Behind = r.count(ctx, upstream+"..HEAD"), r.count(ctx, "HEAD.."+upstream)
	} else if refs.HasRemote {
		refs.Ahead = r.count(ctx, "HEAD", "--not", "--remotes")
	}
	if defaultRef != "" && refs.Branch != refs.Default {
		refs.Unmerged = r.count(ctx, defaultRef+"..HEAD")
	}
	return refs, nil
}

// count is 0 for a range that git cannot walk, as in a damaged or partial clone.
func (r *Repo) count(ctx context.Context, revisions ...string) int {
	out, _ := r.Output(ctx, slices.Concat([]string{"rev-list", "--count", "--max-count=" + strconv.Itoa(countedCommits)}, revisions, []string{"--"})...)
	n, _ := strconv.Atoi(strings.TrimSpace(out))
	return n
}

func branchOf(ref string) string {
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, name, _ := strings.Cut(remote, "/")
		return cmp.Or(name, remote)
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

// operations are the files by which git remembers that one is under way. A rebase can hold any of the others, so it is first.
var operations = []struct{ file, name string }{
	{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
}

func operationIn(gitDir string) string {
	for _, operation := range operations {
		if _, err := os.Lstat(filepath.Join(gitDir, operation.file)); err == nil {
			return operation.name
		}
	}
	return ""
}

// operationInRefs finds the operations whose heads a reftable keeps to itself.
func (r *Repo) operationInRefs(ctx context.Context) string {
	for _, operation := range operations {
		if strings.HasSuffix(operation.file, "_HEAD") && r.count(ctx, operation.file, "--max-count=1") > 0 {
			return operation.name
		}
	}
	return ""
}

func rebasedBranch(gitDir string) string {
	for _, dir := range []string{"rebase-merge", "rebase-apply"} {
		if name, ok := strings.CutPrefix(readLine(filepath.Join(gitDir, dir, "head-name")), "refs/heads/"); ok {
			return name
		}
	}
	return ""
}

// readLine returns the text of a small regular file, or "". Reading a named pipe would never end.
func readLine(file string) string {
	const longest = 4096
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	content, _ := os.ReadFile(file)
	return strings.TrimSpace(string(content))
}

// commonDir returns where the branches and configuration are. Linked worktrees share them.
func commonDir(gitDir string) string {
	return resolve(gitDir, readLine(filepath.Join(gitDir, "commondir")))
}

// RefFolders returns the folders in which a file is replaced whenever a branch moves, whichever way refs are stored.
func RefFolders(gitDir string) []string {
	common := commonDir(gitDir)
	var folders []string
	for _, top := range slices.Compact([]string{
		filepath.Join(gitDir, "reftable"), filepath.Join(common, "reftable"), filepath.Join(common, "refs", "heads"), filepath.Join(common, "refs", "remotes"),
	}) {
		_ = filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error { // one that is missing is left out
			if len(folders) == refFolders {
				return fs.SkipAll
			}
			if err == nil && entry.IsDir() {
				folders = append(folders, dir)
			}
			return nil
		})
	}
	return folders
}

// StateFiles returns the files and folders whose times change when git's answers do though the working tree does not.
// The index is first.
func StateFiles(gitDir string) []string {
	common := commonDir(gitDir)
	files := []string{
		filepath.Join(gitDir, "index"), filepath.Join(gitDir, "HEAD"), filepath.Join(gitDir, "logs", "HEAD"),
		filepath.Join(common, "info", "exclude"), filepath.Join(common, "config"), filepath.Join(common, "packed-refs"),
	}
	for _, operation := range operations {
		files = append(files, filepath.Join(gitDir, operation.file))
	}
	return append(files, RefFolders(gitDir)...)
}
