//go:build !windows

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// pending is a temporary file, with a lock on it that tells a sweep that its writer is alive.
type pending struct {
	*renameio.PendingFile
	alive *flock.Flock
}

// newPending creates the temporary file for target beside it, where a sweep looks.
func newPending(target string, mode fs.FileMode) (*pending, error) {
	for {
		file, err := renameio.NewPendingFile(target,
			renameio.WithTempDir(filepath.Dir(target)),
			renameio.WithPermissions(mode),
			renameio.WithExistingPermissions())
		if err != nil {
			return nil, err
		}
		p := &pending{PendingFile: file, alive: flock.New(file.Name(), flock.SetFlag(os.O_WRONLY))}
		_ = p.alive.Lock() // a file system without locks can still be written to
		// Another writer's sweep may have come between the creation and the lock.
		if _, err := os.Stat(file.Name()); !os.IsNotExist(err) {
			return p, nil
		}
		_ = p.Cleanup()
	}
}

// Cleanup removes the temporary file, unless it has replaced the target.
func (p *pending) Cleanup() error {
	_ = p.alive.Unlock()
	return p.PendingFile.Cleanup()
}

// removeAbandoned removes a temporary file unless its writer holds the lock.
func removeAbandoned(path string) {
	alive := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := alive.TryRLock()
	if free || err != nil && !os.IsPermission(err) {
		_ = os.Remove(path)
	}
	_ = alive.Unlock()
}

// fileKey returns a number that is the same for all names of a file.
func fileKey(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
