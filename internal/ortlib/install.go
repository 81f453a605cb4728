package ortlib

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 50 * time.Millisecond

// Install puts the library in the user's cache and returns its path. If it is there already,
// Install reports that and does nothing else. archive is the file that `npm pack` makes of the package;
// if it is "", Install runs npm to get it. The archive must have the pinned hash.
//
// Several processes may install at once, and one that is killed leaves nothing that Find would return.
func Install(ctx context.Context, archive string) (path string, already bool, err error) {
	return thisHost().install(ctx, archive, integrity)
}

func (h host) install(ctx context.Context, archive, wantHash string) (path string, already bool, err error) {
	if archiveDirs[h.platform()] == "" {
		return "", false, fmt.Errorf("%s has no library for %s; get ONNX Runtime elsewhere, and %w",
			npmPackage, h.platform(), useYourOwn)
	}
	if h.cache == "" {
		return "", false, fmt.Errorf("there is no cache folder to install in; "+
			"set HOME (LocalAppData on Windows), or %w", useYourOwn)
	}
	if path, ok := h.installed(); ok {
		return path, true, nil
	}

	lock, err := acquire(ctx, h.installDir()+".lock")
	if err != nil {
		return "", false, err
	}
	defer func() { _ = lock.Unlock() }()
	path, already = h.installed()
	if !already {
		if err := h.installLocked(ctx, archive, wantHash); err != nil {
			return "", false, err
		}
	}
	return path, already, nil
}

// acquire waits for the lock at path, which the system releases if the process dies.
func acquire(ctx context.Context, path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, cacheError(err)
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, cacheError(err)
	}
	return lock, nil
}

// installLocked works in a folder of a fixed name, so that it clears away what a killed process left.
func (h host) installLocked(ctx context.Context, archive, wantHash string) error {
	work := h.installDir() + ".partial"
	libraries := filepath.Join(work, "lib")
	if err := os.RemoveAll(work); err != nil {
		return cacheError(err)
	}
	defer func() { _ = os.RemoveAll(work) }()
	if err := os.MkdirAll(libraries, 0o777); err != nil {
		return cacheError(err)
	}

	name := archive
	if archive == "" {
		var err error
		archive, err = npmPack(ctx, work)
		if err != nil {
			return err
		}
		name = npmPackage + " from npm"
	}
	data, err := readChecked(archive, name, wantHash)
	if err != nil {
		return err
	}
	if err := unpack(ctx, data, archiveDirs[h.platform()], libraries); err != nil {
		return fmt.Errorf("unpacking %s: %w", name, err)
	}
	if !isFile(filepath.Join(libraries, h.libraryName())) {
		return fmt.Errorf("%s holds no %s for %s; %w", name, h.libraryName(), h.platform(), useYourOwn)
	}

	// A cache cleaner may have taken the library and left its folder.
	if err := os.RemoveAll(h.installDir()); err != nil {
		return cacheError(err)
	}
	if err := os.Rename(libraries, h.installDir()); err != nil {
		return cacheError(err)
	}
	return nil
}

func cacheError(err error) error {
	return fmt.Errorf("%w; make the cache folder writable, or %w", err, useYourOwn)
}
