package store

import (
	"context"
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var errDamaged = errors.New("it is damaged, and was left as it is; move it aside to start afresh")

// An Error is a failure of the store itself.
type Error struct {
	path  string
	cause error
}

func (e *Error) Error() string { return "the store " + e.path + ": " + e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

// explain gives an error its cause and fix in the person's terms. Damage also stops all later writes.
func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	switch codeOf(err) {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		err = errDamaged
	case codes.SQLITE_BUSY:
		err = errLocked
	case codes.SQLITE_FULL:
		err = errors.New("its disk is full")
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_IOERR:
		err = fmt.Errorf("it cannot be written; check its permissions and the room on its disk (%w)", err)
	}
	if errors.Is(err, errDamaged) {
		s.damaged.Store(true)
	}
	return &Error{s.path, err}
}

func unwritable(err error) bool {
	return codeOf(err) == codes.SQLITE_READONLY || codeOf(err) == codes.SQLITE_CANTOPEN
}

func isFull(err error) bool {
	return codeOf(err) == codes.SQLITE_FULL || codeOf(err) == codes.SQLITE_IOERR
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return codes.SQLITE_OK
}
