package setup

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"predict-lsp/context/chat"
	"predict-lsp/internal/settings"
	"predict-lsp/predict"
	"predict-lsp/predict/admin"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/store"
	"predict-lsp/predict/replay"
)

func importOffers(ctx context.Context, config settings.Settings) []Offer {
	files, _ := logs.Find(nil)
	if len(files) == 0 || config.Private() {
		return nil
	}
	unread := make([]store.Log, len(files))
	for i, file := range files {
		unread[i] = file.Log
	}
	// A store that cannot be read has imported nothing, and the import will say what is wrong with it.
	_ = store.Use(ctx, config, true, func(s *store.Store) error {
		changed, err := s.Unread(ctx, unread)
		if err == nil {
			unread = changed
		}
		return err
	})
	offer := Offer{ID: string(KindImport), Kind: KindImport, Title: "Learn from your past chats", Plan: Plan{Import: true}}
	if offer.Done = len(unread) == 0; offer.Done {
		offer.Detail = "Every log that was found has been read."
		return []Offer{offer}
	}
	var size int64
	for _, log := range unread {
		size += log.Size
	}
	offer.Detail = fmt.Sprintf("Logs not yet read: %d (%.1f MB), in\n", len(unread), max(float64(size)/1e6, 0.1))
	for _, agent := range admin.FindAgents("") {
		for _, folder := range agent.Folders {
			offer.Detail += "  " + short(folder) + "\n"
		}
	}
	offer.Detail += "Your prompts are kept on this machine, with secrets removed. Nothing is sent, and `predict-lsp forget` erases them."
	return []Offer{offer}
}

// Import learns from the agents' logs, and says what it learnt. progress is as for [admin.Importer].
func Import(ctx context.Context, config settings.Settings, progress func(size int64) io.Writer) (string, error) {
	var read []string
	var added, failed int
	var failure error
	err := admin.Importer{Settings: config, Progress: progress, Report: func(file admin.Imported) {
		if file.Err != nil {
			failed, failure = failed+1, cmp.Or(failure, file.Err)
		} else if added += file.New; file.New+file.Known > 0 {
			read = append(read, file.Path)
		}
	}}.Import(ctx, nil)
	switch {
	case err != nil:
		return "", err
	case len(read) == 0 && failure != nil:
		return "", failure
	case len(read) == 0:
		return "Found no prompt of yours in the usual log folders. `predict-lsp import PATH` reads other transcripts.", nil
	}
	history, err := admin.History(ctx, config, admin.Selection{})
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("New prompts learnt: %d. In all: %d.", added, len(history))}
	if failure != nil {
		lines = append(lines, fmt.Sprintf("Logs that could not be read: %d. The first is %v.", failed, failure))
	}
	habits := commonest(history)
	if len(habits) > 0 {
		lines = append(lines, "Your commonest:")
	}
	for _, h := range habits {
		lines = append(lines, fmt.Sprintf("%5d × %s", h.times, h.text))
	}
	lines = append(lines, wouldHaveSaved(ctx, config, read), demonstration(ctx, habits))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), nil
}

// A habit is a short prompt that was sent more than once.
type habit struct {
	text, project string // as it was last sent
	times         int
}

func commonest(history []admin.Entry) []habit {
	const shown, longest = 5, 64
	counts := map[string]habit{}
	for _, entry := range history {
		if text := strings.TrimSpace(entry.Content); text != "" && utf8.RuneCountInString(text) <= longest && !strings.Contains(text, "\n") {
			key := strings.ToLower(text)
			counts[key] = habit{text, entry.Project, counts[key].times + 1}
		}
	}
	habits := slices.SortedFunc(maps.Values(counts), func(a, b habit) int { return cmp.Or(b.times-a.times, cmp.Compare(a.text, b.text)) })
	habits = slices.DeleteFunc(habits, func(h habit) bool { return h.times == 1 })
	return habits[:min(len(habits), shown)]
}

// wouldHaveSaved retypes the newest prompts with no model. It is a courtesy, so it gives up rather than keep the person waiting.
func wouldHaveSaved(ctx context.Context, config settings.Settings, read []string) string {
	const prompts, mostBytes, patience = 100, 64 << 20, 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	files, _ := logs.Find(read)
	slices.SortFunc(files, func(a, b logs.File) int { return b.Modified.Compare(a.Modified) })
	var newest []string
	var size int64
	for _, file := range files {
		if size += file.Size; size > mostBytes && len(newest) > 0 {
			break
		}
		newest = append(newest, file.Path)
	}
	config.Model = ""
	past, err := replay.Prepare(ctx, replay.Options{Paths: newest, Settings: config, Last: prompts, Warn: func(string) {}})
	var report *replay.Report
	if err == nil {
		report, err = past.Run(ctx, func() {})
	}
	if err != nil {
		return "`predict-lsp eval` says how many keys it would have saved you."
	}
	saved := report.Keystrokes.Engine.Saved
	return fmt.Sprintf("On your last %d prompts, taking each right suggestion would have saved %d of %d keys (%.0f%%).",
		report.Prompts, saved.Count, saved.Of, 100*saved.Share)
}

// demonstration has the real engine finish one of the habits, from as few keys as it can.
func demonstration(ctx context.Context, habits []habit) string {
	const mostKeys, worthShowing = 6, 8
	engine := predict.New(predict.Options{Memory: predict.Consult})
	defer engine.Close()
	turns := []chat.Turn{{Role: chat.User, Content: "fix it"}, {Role: chat.Assistant, Content: "Done."}}
	for _, h := range habits {
		letters := []rune(h.text)
		box := engine.Open(h.text, "")
		box.SetConversation(h.text, turns, predict.BoxOptions{Root: h.project, Incognito: new(true)})
		for keys := 1; keys <= mostKeys && len(letters)-keys >= worthShowing; keys++ {
			answer, err := box.Forecast(ctx, string(letters[:keys]))
			if err == nil && len(answer.Suggestions) > 0 && answer.Suggestions[0].Text == h.text {
				return fmt.Sprintf("Try it: after a reply, type %q, and Tab makes it %q.", string(letters[:keys]), h.text)
			}
		}
	}
	return ""
}
