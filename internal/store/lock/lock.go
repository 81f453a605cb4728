// Package lock keeps two processes from writing the same run or the same output.
// The system releases a lock when its process dies, so a killed process leaves nothing to clear away.
package lock

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// ErrHeld is the error of Try when the lock has another holder, in this process or another.
var ErrHeld = errors.New("the lock is held")

// Lock is an exclusive lock on a file.
type Lock struct {
	file *flock.Flock
}

// Try locks the file at path without waiting, and creates it if need be. Its folder must exist.
// The holder may remove the file as the last thing it does before Release.
func Try(path string) (*Lock, error) {
	l := &Lock{file: flock.New(path)}
	locked, err := l.file.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked || !l.isAt(path) {
		l.Release()
		return nil, ErrHeld
	}
	return l, nil
}

// isAt reports whether path still names the locked file. A holder that was just ending may have removed
// the file between its opening and its locking, and a lock on a file without a name keeps nobody out.
func (l *Lock) isAt(path string) bool {
	held, err := l.file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(held, named)
}

// Release gives up the lock, and leaves its file in place. A second call does nothing.
func (l *Lock) Release() { _ = l.file.Unlock() }
