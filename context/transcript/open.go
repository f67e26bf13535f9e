package transcript

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// In a path, this parts a database from the one of its conversations that is meant.
const conversationMark = ".db#"

// The first bytes of the files that are not text.
const (
	gzipStart   = "\x1f\x8b"
	zstdStart   = "\x28\xb5\x2f\xfd"
	sqliteStart = "SQLite format 3\x00"
)

func splitPath(path string) (file, conversation string) {
	if at := strings.LastIndex(path, conversationMark); at >= 0 && !strings.ContainsAny(path[at+len(conversationMark):], `./\`) {
		return path[:at] + ".db", path[at+len(conversationMark):]
	}
	return path, ""
}

// Stat is [os.Stat] for a log. A database counts as changed when its write-ahead log has.
func Stat(path string) (Log, error) {
	file, _ := splitPath(path)
	info, err := os.Stat(file)
	if err != nil {
		return Log{}, err
	}
	if !info.Mode().IsRegular() {
		return Log{}, &fs.PathError{Op: "read", Path: file, Err: errors.New("not a regular file")}
	}
	log := Log{Path: path, Size: info.Size(), Modified: info.ModTime()}
	if !strings.HasSuffix(file, ".db") {
		return log, nil
	}
	if ahead, err := os.Stat(file + "-wal"); err == nil && ahead.Size() > 0 {
		if log.Size += ahead.Size(); ahead.ModTime().After(log.Modified) {
			log.Modified = ahead.ModTime()
		}
	}
	return log, nil
}

// Open is [os.Open] for a log. It gives a database as JSON Lines.
func Open(path string) (io.ReadCloser, error) {
	name, conversation := splitPath(path)
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	if !startsWith(file, sqliteStart) {
		return file, nil
	}
	r, w := io.Pipe()
	go func() { // ends once r is closed
		err := ErrUnknown
		for _, f := range Formats {
			if f.dump != nil && errors.Is(err, ErrUnknown) {
				err = f.dump(w, name, conversation)
			}
		}
		w.CloseWithError(err)
	}()
	return r, file.Close()
}

func startsWith(file io.ReaderAt, starts ...string) bool {
	head := make([]byte, len(sqliteStart))
	n, _ := file.ReadAt(head, 0) // a pipe has no start to look at
	return hasAnyPrefix(string(head[:n]), starts...)
}

// unpacked undoes the compression that agents and people give old logs.
func unpacked(r io.Reader) (io.Reader, error) {
	input := bufio.NewReaderSize(r, 64<<10)
	switch head, err := input.Peek(len(zstdStart)); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(head, []byte(zstdStart)):
		return zstd.NewReader(input, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(2*maxHeld))
	case bytes.HasPrefix(head, []byte(gzipStart)):
		return gzip.NewReader(input)
	default:
		return input, nil
	}
}

// fileValue returns a value from a small JSON file that a tool keeps beside its logs. A missing file has none.
func fileValue(file, key string) gjson.Result {
	text, _ := os.ReadFile(file)
	return gjson.GetBytes(text, key)
}
