package admin

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"predict-lsp/context/transcript"
	"predict-lsp/internal/settings"
	"predict-lsp/predict/internal/logs"
	"predict-lsp/predict/internal/privacy"
	"predict-lsp/predict/internal/store"
)

// A Tally counts what became of the prompts that were read.
type Tally = store.Tally

// Imported is what came of one file.
type Imported struct {
	Path string
	Host string // the chat tool; empty when unknown
	Tally
	Skipped bool  // it was found in a folder, and is no transcript
	Empty   error // says that no turns were found in a log
	Err     error // names the file
}

// An Importer learns from past transcripts and from exports.
type Importer struct {
	Settings settings.Settings
	Stdin    io.Reader                  // read for the path "-"
	Progress func(size int64) io.Writer // is given the number of bytes to read, and is then sent them, from several goroutines
	Report   func(Imported)
}

// Import reads the files and folders at paths, or with none, the agents' usual log folders.
// A file that cannot be read is reported and does not stop the others.
func (i Importer) Import(ctx context.Context, paths []string) error {
	if !i.Settings.Enabled {
		return errors.New("nothing was imported: predict-lsp is disabled, so it learns nothing (see predict-lsp config)")
	}
	if i.Settings.Incognito {
		return errors.New("nothing was imported: incognito is on, so nothing is stored (see predict-lsp config)")
	}
	files, err := logs.Find(paths)
	if errors.Is(err, logs.ErrNoLogs) {
		return nil
	} else if err != nil {
		return err
	}
	var size int64
	for _, file := range files {
		size += file.Size
	}
	return store.Use(ctx, i.Settings, false, func(s *store.Store) error {
		if err := s.Check(ctx); err != nil {
			return err
		}
		var unread atomic.Pointer[error]
		gate := privacy.Open(func(err error) { unread.Store(&err) })
		err := s.Importing(ctx, gate, true, func(batch store.Batch) error { return i.readAll(ctx, batch, files, i.Progress(size)) })
		return errors.Join(err, *cmp.Or(unread.Load(), new(error)))
	})
}

// readAll reads several files at once, but stores and reports them in order.
func (i Importer) readAll(ctx context.Context, batch store.Batch, files []logs.File, progress io.Writer) error {
	const atOnce = 4
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	previous := make(chan struct{})
	close(previous)
	for _, file := range files {
		turn, done := previous, make(chan struct{})
		previous = done
		group.Go(func() error {
			defer close(done)
			tally, host, err := i.read(ctx, batch, file, progress, turn)
			<-turn
			if _, storeFailed := errors.AsType[*store.Error](err); storeFailed || ctx.Err() != nil {
				return cmp.Or(ctx.Err(), err)
			}
			result := Imported{Path: file.Path, Host: host, Tally: tally}
			switch unknown := !file.Asked && errors.Is(err, transcript.ErrUnknown); {
			case errors.Is(err, transcript.ErrNoTurns), unknown && file.Tool != "":
				result.Empty = logs.Blame(file.Path, transcript.ErrNoTurns)
			case unknown:
				result.Skipped = true
			case err != nil:
				result.Err = logs.Blame(file.Path, err)
			}
			i.Report(result)
			return nil
		})
	}
	return group.Wait()
}

func (i Importer) read(ctx context.Context, batch store.Batch, file logs.File, progress io.Writer, turn <-chan struct{}) (store.Tally, string, error) {
	input, err := file.Open(i.Stdin)
	if err != nil {
		return store.Tally{}, "", err
	}
	defer input.Close()
	if file.Path == logs.Stdin {
		file.Path = "stdin " + rand.Text() // two chats read this way are not one conversation
	}
	// PowerShell's > writes UTF-16.
	content := bufio.NewReaderSize(transform.NewReader(io.TeeReader(input, progress), unicode.BOMOverride(transform.Nop)), longestEntry)
	if isExport(content) {
		<-turn
		tally, err := restore(ctx, batch, content)
		return tally, "export", err
	}
	return logs.Learn(ctx, batch, file.Log, content, transcript.Markers{User: i.Settings.UserMarkers, Assistant: i.Settings.AssistantMarkers}, turn)
}
