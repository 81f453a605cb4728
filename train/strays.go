package train

import (
	"errors"
	"fmt"
	"os"
	"time"

	"nmtx/internal/cluster/launcher"
	"nmtx/internal/lock"
	"nmtx/internal/runfolder"
)

// strayWait is how long the ranks of a launch get to reach their folder.
const strayWait = 1500 * time.Millisecond

// strayLockFile is held by ranks that have found their folder taken.
const strayLockFile = ".ranks.lock"

// refuseStrays is for ranks that a launcher has started without MPI. They may each train a run of their own,
// but those that name the same folder all fail: the first to lock it says why, and the others return launcher.ErrTold.
func refuseStrays(run string) error {
	_, ranks := launcher.Process(os.Getenv)
	if ranks == 1 || run == "" {
		return nil
	}
	refusal := fmt.Errorf("%d ranks were started with the same --run and without --mpi; "+
		"add --mpi to train one model on all of them, or give each its own --run", ranks)
	folder := runfolder.Folder(run)
	unlock, err := folder.Lock()
	if errors.Is(err, lock.ErrHeld) {
		return waitForRefusal(folder)
	}
	if err != nil {
		return err
	}
	defer unlock()
	time.Sleep(strayWait)
	strays, err := lock.Try(folder.Path(strayLockFile))
	if errors.Is(err, lock.ErrHeld) {
		return refusal
	}
	if err == nil {
		strays.Remove()
	}
	return err
}

// waitForRefusal shows the folder's holder that it has company. A holder that stays is no rank of this launch,
// or has not seen that.
func waitForRefusal(folder runfolder.Folder) error {
	if strays, err := lock.Try(folder.Path(strayLockFile)); err == nil {
		defer strays.Remove()
	}
	time.Sleep(2 * strayWait)
	if folder.IsLocked() {
		return fmt.Errorf("another nmtx train is using %s; if it is a rank of the same job, add --mpi", folder)
	}
	return launcher.ErrTold
}
