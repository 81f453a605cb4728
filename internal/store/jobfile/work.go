package jobfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/lock"
)

// The files of a work folder.
const (
	lockFile   = "lock"
	stateFile  = "state.json"
	outputFile = "output"
)

// Work is the hidden folder beside an output. While it is open, no other job can have that output.
type Work struct {
	State
	target Target
	// name is the output that is locked.
	name, folder string
	lock         *lock.Lock
	output       *os.File // nil until Begin
}

// Lock opens the work folder of a target, or of one of its shards.
func Lock(target Target, shard, shards int) (*Work, error) {
	w := &Work{target: target, name: target.Path}
	base := target.base()
	if shards > 0 {
		base += ShardSuffix(shard, shards)
		w.name = base
	}
	w.Shard, w.folder = shard, workFolder(base)
	if target.Folder {
		if err := os.MkdirAll(target.Path, 0o777); err != nil {
			return nil, err
		}
	}
	if err := os.Mkdir(w.folder, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot write %s: %w", w.name, errors.Unwrap(err))
	}
	held, err := lock.Try(w.path(lockFile))
	if errors.Is(err, lock.ErrHeld) {
		return nil, fmt.Errorf("another nmtx is writing %s; wait for it, or choose another --output", w.name)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", w.name, err)
	}
	w.lock = held
	atomicfile.Sweep(w.path(stateFile))
	return w, nil
}

func workFolder(output string) string {
	return filepath.Join(filepath.Dir(output), "."+filepath.Base(output)+".nmtx")
}

func (w *Work) path(name string) string { return filepath.Join(w.folder, name) }

// Spool returns the path at which to keep the n-th input that can be read only once.
func (w *Work) Spool(n int) string { return w.path(fmt.Sprint("input-", n)) }

// Finished reports whether the shard's file is already that of the job, and takes its State if so.
func (w *Work) Finished(job Job) bool {
	if job.Shards == 0 || w.Saved() {
		return false
	}
	p, err := readShard(w.name)
	if err != nil || p.Shard != w.Shard || p.differences(job) != "" {
		return false
	}
	w.State = p.State
	return true
}

// Begin takes up what was saved of the same job. What another job saved is an error, unless restart drops it.
func (w *Work) Begin(job Job, restart bool, warn func(string)) (err error) {
	fresh := State{Format: format, Version: version, Job: job, Shard: w.Shard, Sizes: make([]int64, len(job.Names))}
	saved, err := w.saved()
	if restart || errors.Is(err, fs.ErrNotExist) {
		saved = fresh
	} else if err != nil {
		return fmt.Errorf("%s: %w; --restart begins again", w.path(stateFile), err)
	} else if found := saved.differences(job); found != "" {
		return fmt.Errorf("%s was begun with %s, and %d lines are done; run that job again to finish it, or give --restart to drop them", w.name, found, saved.Lines)
	}
	if w.output, err = os.OpenFile(w.path(outputFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return err
	}
	if intact, err := saved.holds(io.NewSectionReader(w.output, 0, saved.size())); err != nil {
		return err
	} else if !intact {
		warn(fmt.Sprintf("%s is damaged, so the job begins again", w.path(outputFile)))
		saved = fresh
	}
	if w.State = saved; saved.Next == 0 {
		w.Drop()
	}
	return os.Truncate(w.path(outputFile), saved.size())
}

func (w *Work) saved() (State, error) {
	file, err := os.Open(w.path(stateFile))
	if err != nil {
		return State{}, err
	}
	defer func() { _ = file.Close() }()
	s, _, err := readState(file)
	return s, err
}

// holds reports whether r has just the output that s describes.
func (s *State) holds(r io.Reader) (bool, error) {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, r)
	return n == s.size() && sum.Sum32() == s.CRC, err
}

// Save adds text to the output. The caller has brought Sizes, Next and Counts up to date with it.
func (w *Work) Save(text []byte) error {
	w.CRC = crc32.Update(w.CRC, crc32.IEEETable, text)
	_, err := w.output.Write(text)
	if err = cmp.Or(err, w.output.Sync()); err == nil {
		err = atomicfile.Write(w.path(stateFile), w.write)
	}
	return resumable(err)
}

func resumable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; the same command goes on from the last lines saved", err)
}

// Finish writes the output, or the shard's file, and gives up what was saved.
func (w *Work) Finish(ctx context.Context) (err error) {
	if w.Shards == 0 {
		err = w.target.write(ctx, []piece{{State: w.State, path: w.path(outputFile)}})
	} else {
		atomicfile.Sweep(w.name)
		err = atomicfile.Write(w.name, func(out io.Writer) error {
			err := w.write(out)
			if err == nil {
				_, err = io.Copy(out, io.NewSectionReader(w.output, 0, w.size()))
			}
			return err
		})
	}
	if err == nil {
		w.Drop()
	}
	return resumable(err)
}

// Drop gives up the saved lines, if there are any.
func (w *Work) Drop() { _ = os.Remove(w.path(stateFile)) }

// Saved reports whether the folder holds lines to go on from.
func (w *Work) Saved() bool { return hasState(w.folder) }

func hasState(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, stateFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close unlocks the folder, and removes it unless it holds saved lines.
func (w *Work) Close() {
	if w.output != nil {
		_ = w.output.Close()
	}
	if !w.Saved() {
		entries, _ := os.ReadDir(w.folder)
		for _, entry := range entries {
			if entry.Name() != lockFile {
				_ = os.Remove(w.path(entry.Name()))
			}
		}
		// The lock goes last, since another job may take the folder from then on.
		_, _ = os.Remove(w.path(lockFile)), os.Remove(w.folder)
	}
	w.lock.Release()
}
