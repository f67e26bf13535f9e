package replay

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"predict-lsp/context/chat"
	"predict-lsp/internal/git"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/ahead"
	"predict-lsp/predict/internal/candidate"
	"predict-lsp/predict/internal/model"
	"predict-lsp/predict/internal/privacy"
)

type readAhead struct {
	Jobs          int            `json:"jobs"`
	Found         Rate           `json:"found"`  // of the existing files that the real turns read or edited
	Useful        Rate           `json:"useful"` // of the files that the jobs named
	OnTodaysFiles int            `json:"onTodaysFiles"`
	Failures      map[string]int `json:"failures,omitempty"` // jobs, by message
	admin.Usage
}

// A reader reads ahead on past turns. Nothing that it sees reaches a prediction.
type reader struct {
	client   *model.Client
	settings settings.Settings
	readAhead

	checkout, commit string // the one past state of a project that is on disk
}

func (r *reader) close() {
	r.client.Close()
	r.discard()
}

func (r *reader) discard() {
	if r.checkout != "" {
		_ = os.RemoveAll(r.checkout) // it is a temporary folder, and nothing more can be done
	}
	r.checkout, r.commit = "", ""
}

// measure reads ahead for the predicted prompt, and compares the files with those that the real reply used.
func (r *reader) measure(ctx context.Context, s step, predicted string) {
	r.Jobs++
	root, err := r.projectAt(ctx, s.Root, s.time)
	var result ahead.Result
	if err == nil {
		result, err = ahead.Read(ctx, r.client, ahead.Job{Root: root, Prompt: predicted, Shared: privacy.Blank().Past(chat.Conversation{Root: s.Root, Turns: s.before()}), Settings: r.settings})
	}
	r.Usage = admin.Usage(result.Usage.Plus(candidate.Usage(r.Usage)))
	if err != nil {
		r.Failures[err.Error()]++
	}
	used := filesUsed(s, root)
	for _, file := range used {
		r.Found.count(slices.Contains(result.Files, file))
	}
	for _, file := range result.Files {
		r.Useful.count(slices.Contains(used, file))
	}
}

// filesUsed leaves out files that are not under root, such as those the turn created, since nothing could have found them.
func filesUsed(s step, root string) []string {
	var used []string
	for _, name := range slices.Concat(s.reply().Files, s.reply().Read) {
		if rel, err := filepath.Rel(s.Root, name); err == nil && filepath.IsAbs(name) {
			name = rel
		}
		if info, err := os.Stat(filepath.Join(root, name)); root != "" && filepath.IsLocal(name) && err == nil && !info.IsDir() {
			used = append(used, filepath.ToSlash(filepath.Clean(name)))
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

// projectAt returns a folder that holds the project's last commit before then. With no such commit it is the project itself.
func (r *reader) projectAt(ctx context.Context, root string, then time.Time) (string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return "", errors.New("the project's folder is not on this machine")
	}
	commit := commitBefore(ctx, root, then)
	if commit == "" {
		r.OnTodaysFiles++
		return root, nil
	}
	if commit != r.commit {
		r.discard()
		var err error
		if r.checkout, err = os.MkdirTemp("", "predict-lsp-replay-"); err != nil {
			return "", err
		}
		if err := checkOut(ctx, r.checkout, root, commit); err != nil {
			return "", err
		}
		r.commit = commit
	}
	return r.checkout, nil
}

// commitBefore is empty for a home folder too, whose copy would not be recognised and refused as one.
func commitBefore(ctx context.Context, root string, then time.Time) string {
	repo, err := git.Open(ctx, root)
	if home, _ := os.UserHomeDir(); err != nil || root == filepath.Clean(home) {
		return ""
	}
	commit, err := repo.Output(ctx, "rev-list", "-1", "--first-parent", "--before="+then.UTC().Format(time.RFC3339), "HEAD", "--")
	if err != nil {
		return ""
	}
	return strings.TrimSpace(commit)
}

func checkOut(ctx context.Context, dir, root, commit string) error {
	if err := git.Borrow(ctx, dir, root, commit); err != nil {
		return err
	}
	copied, err := git.Open(ctx, dir)
	if err == nil {
		_, err = copied.Output(ctx, "checkout-index", "--all", "--index")
	}
	return err
}
