package ranks

import (
	"errors"
	"os"
	"time"

	"nmtx/internal/cluster/launcher"
	"nmtx/internal/field"
	"nmtx/internal/lock"
	"nmtx/internal/runfolder"
)

// launchSpread is how far apart in time the ranks of one launch may reach their folder.
const launchSpread = 1500 * time.Millisecond

// waitersLockFile is locked by a rank that has found the folder locked, which tells the folder's holder of it.
const waitersLockFile = ".ranks.lock"

// RefuseSharedFolder is for ranks that a launcher has started without MPI. They may each train a run of their own,
// but those that name the same folder all fail: the first to lock it says why, and the others return launcher.ErrTold.
func RefuseSharedFolder(run string) error {
	_, ranks := launcher.Process(os.Getenv)
	if ranks == 1 || run == "" {
		return nil
	}
	refusal := field.Errorf("%d ranks were started with the same %s and without %s; "+
		"add %[3]s to train one model on all of them, or give each its own %[2]s",
		ranks, field.Name("Run"), field.Name("MPI"))
	folder := runfolder.Folder(run)
	unlock, err := folder.Lock()
	if errors.Is(err, lock.ErrHeld) {
		return waitForRefusal(folder)
	}
	if err != nil {
		return err
	}
	defer unlock()
	time.Sleep(launchSpread)
	waiters, err := lock.Try(folder.Path(waitersLockFile))
	if errors.Is(err, lock.ErrHeld) {
		return refusal
	}
	if err == nil {
		waiters.Remove()
	}
	return err
}

// waitForRefusal signals to the folder's holder that another rank wants it, and waits for the holder to fail.
// A holder that keeps the lock is not a rank of this launch, or has missed the signal.
func waitForRefusal(folder runfolder.Folder) error {
	if waiters, err := lock.Try(folder.Path(waitersLockFile)); err == nil {
		defer waiters.Remove()
	}
	time.Sleep(2 * launchSpread)
	if folder.IsLocked() {
		return field.Errorf("another nmtx train is using %s; if it is a rank of the same job, add %s",
			folder, field.Name("MPI"))
	}
	return launcher.ErrTold
}
