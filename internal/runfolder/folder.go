// Package runfolder reads and writes the folder of a training run, which docs/formats.md describes.
// It needs no trainer: [Create] makes a run of a model that was trained elsewhere.
//
// Every file is written atomically. Whoever writes must hold the folder's lock.
package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"nmtx/internal/atomicfile"
	"nmtx/internal/lock"
)

// The files of a run folder.
const (
	// LastFile is the checkpoint that a run resumes from. Only this one holds the optimizer's state.
	LastFile = "last.safetensors"
	// BestFile is the checkpoint with the lowest validation loss, and PretrainedFile that of pre-training.
	BestFile       = "best.safetensors"
	PretrainedFile = "pretrained.safetensors"

	PairsFile       = "pairs.safetensors"
	VectorsFile     = "vectors.safetensors"
	TenseModelFile  = "tense.model"
	TenseLabelsFile = "tense.safetensors"
	ConfigFile      = "config.json"
	LogFile         = "log.jsonl"
	BlocksFile      = "blocks.bin"
	BlockIndexFile  = "blocks.index"

	lockFile = ".lock"
)

var writtenFiles = []string{
	LastFile, BestFile, PretrainedFile, PairsFile, VectorsFile, TenseModelFile, TenseLabelsFile, ConfigFile, LogFile,
	BlocksFile, BlockIndexFile,
}

// Folder is the path of a run.
type Folder string

// Path returns the path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// Files returns the paths of all the files that a run may write.
func (f Folder) Files() []string {
	var paths []string
	for _, name := range writtenFiles {
		paths = append(paths, f.Path(name))
	}
	return paths
}

// First returns the first of the names that a file in the folder has, or "".
func (f Folder) First(names ...string) string {
	for _, name := range names {
		if f.Has(name) {
			return name
		}
	}
	return ""
}

// Has reports whether a file exists. One that cannot be examined counts, so that reading it reports why.
func (f Folder) Has(name string) bool {
	_, err := os.Stat(f.Path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// Lock makes the folder if need be, keeps other writers out of it, and removes what killed ones left behind.
// If another writer has it, the error wraps lock.ErrHeld.
func (f Folder) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	held, err := lock.Try(f.Path(lockFile))
	if errors.Is(err, lock.ErrHeld) {
		return nil, takenError{f}
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", f, err)
	}
	for _, name := range writtenFiles {
		atomicfile.Sweep(f.Path(name))
	}
	return held.Release, nil
}

type takenError struct{ folder Folder }

func (e takenError) Error() string {
	return fmt.Sprintf("another nmtx train is using %s; wait for it, or choose another --run", e.folder)
}

func (takenError) Unwrap() error { return lock.ErrHeld }

// IsLocked reports whether a writer has the folder. It tries a few times, since another IsLocked may have it briefly.
func (f Folder) IsLocked() bool {
	for range 10 {
		if held, err := lock.Try(f.Path(lockFile)); err == nil {
			held.Release()
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}

// CheckUnused refuses a folder with no checkpoint if a run would overwrite something there: the
// log of a run that is gone, or a recipe that nmtx did not write.
func (f Folder) CheckUnused() error {
	if info, err := os.Stat(f.Path(LogFile)); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s has a log but no checkpoint; choose another --run, or remove that folder", f)
	}
	if f.Has(ConfigFile) && !f.Has(PairsFile) {
		return fmt.Errorf("a new run would overwrite %s; move that file, or choose another --run", f.Path(ConfigFile))
	}
	return nil
}
