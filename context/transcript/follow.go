package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"predict-lsp/context/chat"
	"predict-lsp/internal/project"
)

// abandonedAfter is the silence after which a reply is no longer coming. An agent that is killed logs no end.
const abandonedAfter = 10 * time.Minute

// Follow calls each with the last conversation of the transcript at path, and again whenever the file changes.
// It reads only what was appended, and starts over if the file was replaced or cut. A missing file is an empty conversation.
// It returns nil once ctx ends, or an error if the file is no chat. One that cannot be watched is still read once.
func Follow(ctx context.Context, path string, markers Markers, each func(chat.Conversation)) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	watcher, unwatched := fsnotify.NewWatcher()
	if unwatched == nil {
		defer watcher.Close()
	}
	log := followed{markers: markers}
	log.restart()
	for first := true; ctx.Err() == nil; first = false {
		file, _ := splitPath(path)
		target := project.Real(file)
		if unwatched == nil {
			unwatched = watchToward(watcher, target)
		}
		changed, err := log.catchUp(ctx, path)
		if err == nil && (changed || first) {
			err = log.report(each)
		}
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if unwatched != nil {
			return fmt.Errorf("watching %s: %w", path, unwatched)
		}
		awaitChange(ctx, watcher, target)
	}
	return nil
}

// watchToward watches the folder of path, since a watch on a file ends when the file is replaced.
// While that folder is missing it watches the nearest one above.
func watchToward(watcher *fsnotify.Watcher, path string) error {
	folder := filepath.Dir(path)
	err := watcher.Add(folder)
	if errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		if err := watchToward(watcher, folder); err != nil {
			return err
		}
		err = watcher.Add(folder) // it may have been made meanwhile
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	return err
}

// awaitChange returns when path or a folder on the way to it may have changed, or ctx ends.
func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, path string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Errors: // events were lost
			return
		case event := <-watcher.Events:
			if project.Inside(event.Name, path) || event.Name == path+"-wal" {
				return
			}
		}
	}
}

// A followed file remembers how far it has been read.
type followed struct {
	markers Markers
	seen    *recent
	parser  *parser
	input   io.Writer
	info    fs.FileInfo
	log     Log
	offset  int64
	end     []byte // the last bytes read; if they change, the file was rewritten
}

func (f *followed) restart() {
	*f = followed{markers: f.markers, seen: &recent{}}
	f.parser = newParser(f.markers, f.seen.add)
	f.input = f.parser.decoded()
}

// catchUp reads what is new and reports whether there was anything.
func (f *followed) catchUp(ctx context.Context, path string) (bool, error) {
	log, err := Stat(path)
	var input io.ReadCloser
	if err == nil {
		input, err = Open(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		changed := f.offset > 0
		f.restart()
		return changed, nil
	}
	if err != nil {
		return false, err
	}
	defer input.Close()
	file, plain := input.(*os.File)
	if !plain || startsWith(file, zstdStart, gzipStart) { // these can only be read whole
		if log == f.log {
			return false, nil
		}
		f.restart()
		f.log, f.offset = log, log.Size
		return true, f.parser.readAll(input)
	}
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	changed := f.offset > 0 && !f.continues(file, info)
	if changed {
		f.restart()
	}
	f.info, f.log = info, log
	chunk := make([]byte, 64<<10)
	for ctx.Err() == nil {
		n, err := file.ReadAt(chunk, f.offset)
		if n == 0 && errors.Is(err, io.EOF) {
			return changed, f.parser.takeRest()
		}
		if n == 0 {
			return false, err
		}
		if _, err := f.input.Write(chunk[:n]); err != nil {
			return false, err
		}
		const compared = 4096
		f.end = append(f.end, chunk[max(0, n-compared):n]...)
		f.end = f.end[max(0, len(f.end)-compared):]
		f.offset, changed = f.offset+int64(n), true
	}
	return false, ctx.Err()
}

// continues reports whether file is the one read so far, with nothing changed but its length.
func (f *followed) continues(file *os.File, info fs.FileInfo) bool {
	now := make([]byte, len(f.end))
	n, _ := file.ReadAt(now, f.offset-int64(len(now)))
	return os.SameFile(f.info, info) && bytes.Equal(now[:n], f.end)
}

func (f *followed) report(each func(chat.Conversation)) error {
	latest, err := f.seen.with(f.parser)
	// A file that is only just being written is not yet known to be no chat.
	if err != nil && f.parser.reader != nil && !errors.Is(err, errCutShort) {
		return err
	}
	latest.Busy = latest.Busy && time.Since(f.log.Modified) < abandonedAfter
	each(latest.Conversation)
	return nil
}
