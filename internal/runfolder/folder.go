// Package runfolder reads and writes the folder of a training run.
// It needs no trainer: [Folder.Create] makes a run of a model that was trained elsewhere.
// Every file is written atomically, and whoever writes must hold the folder's lock.
//
// A checkpoint is a safetensors file. Its metadata has "format", "version", a CRC-32 of each tensor and of the
// metadata, and "run", which is a [Header] as JSON. A weight matrix is [outputs, inputs]. Version 1 holds an LSTM,
// version 2 adds Transformers, SentencePiece and fine-tuning, and version 3 stores every setting explicitly.
// Reading upgrades the older ones.
//
// ConfigFile and LogFile are written for the user. A run resumes from its checkpoint, which holds both again.
package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"nmtx/internal/atomicfile"
	"nmtx/internal/field"
	"nmtx/internal/lock"
)

// The files of a run folder.
const (
	// LastFile is the checkpoint that a run resumes from. Only this one holds the optimizer's state.
	LastFile = "last.safetensors"
	// BestFile is the checkpoint that validation has found best, and PretrainedFile that of pre-training.
	BestFile       = "best.safetensors"
	PretrainedFile = "pretrained.safetensors"

	// PairsFile has training pairs as ids, from which a shortlist can be learned.
	PairsFile = "pairs.safetensors"
	// VectorsFile has the word vectors of the embedding loss, if the run learned them.
	VectorsFile = "vectors.safetensors"
	// TenseModelFile predicts French tenses.
	TenseModelFile = "tense.model"
	// LessonFile has the labels of tense and address, and the recast pairs. An older run has TenseLabelsFile instead.
	LessonFile      = "lesson.safetensors"
	TenseLabelsFile = "tense.safetensors"
	// BlocksFile has the tokenized pairs of a corpus that is not held in memory, and BlockIndexFile describes it.
	BlocksFile     = "blocks.bin"
	BlockIndexFile = "blocks.index"

	ConfigFile = "config.json"
	LogFile    = "log.jsonl"

	lockFile = ".lock"
)

var writtenFiles = []string{
	LastFile, BestFile, PretrainedFile, PairsFile, VectorsFile, TenseModelFile, LessonFile, TenseLabelsFile,
	ConfigFile, LogFile, BlocksFile, BlockIndexFile,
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

// First returns the first of the named files that exists, or "".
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

// Lock makes the folder if need be, keeps other writers out of it, and removes killed writers' temporary files.
// If another writer has it, the error wraps lock.ErrHeld.
func (f Folder) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	held, err := lock.Try(f.Path(lockFile))
	if errors.Is(err, lock.ErrHeld) {
		// %.0w wraps the error without printing it.
		return nil, field.Errorf("another nmtx train is using %s; wait for it, or choose another %s%.0w",
			f, runField, err)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", f, err)
	}
	for _, name := range writtenFiles {
		atomicfile.Sweep(f.Path(name))
	}
	return held.Release, nil
}

// runField is the option that names a run folder.
const runField = field.Name("Run")

// Refuse returns the error for a folder whose content must not be overwritten. format continues the folder's name.
func (f Folder) Refuse(format string, args ...any) error {
	return field.Errorf("%s %w; choose another %s, or remove that folder", f, field.Errorf(format, args...), runField)
}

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
		return f.Refuse("has a log but no checkpoint")
	}
	if f.Has(ConfigFile) && !f.Has(PairsFile) {
		return field.Errorf("a new run would overwrite %s; move that file, or choose another %s",
			f.Path(ConfigFile), runField)
	}
	return nil
}
