// Package lock keeps two processes from writing the same run or the same output.
// The system releases a lock when its process dies, so a killed process leaves nothing to clear away.
package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// ErrHeld is the error of Try when the lock has another holder, in this process or another.
var ErrHeld = errors.New("the lock is held")

// Lock is an exclusive lock on a file.
type Lock struct {
	file *flock.Flock
}

// Try locks the file at path without waiting, and creates it if need be. Its folder must exist.
// The file gets mode 0666 less the umask, so that whoever may write the folder's other files may lock it.
func Try(path string) (*Lock, error) {
	l := &Lock{file: flock.New(path, flock.SetPermissions(0o666))}
	locked, err := l.file.TryLock()
	if _, statErr := os.Stat(path); errors.Is(err, fs.ErrPermission) && statErr == nil {
		return nil, fmt.Errorf("%w; if no nmtx is at work there, remove that file", err)
	}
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

// Remove gives up the lock and removes its file.
func (l *Lock) Remove() {
	err := os.Remove(l.file.Path())
	l.Release()
	// Windows removes no open file. By the same rule, this cannot take the file from a new holder.
	if err != nil && runtime.GOOS == "windows" {
		_ = os.Remove(l.file.Path())
	}
}
