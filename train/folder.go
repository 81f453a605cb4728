package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"nmtx/internal/store/atomicfile"
)

// The files of a run folder.
const (
	lastFile        = "last.safetensors"
	bestFile        = "best.safetensors"
	pretrainedFile  = "pretrained.safetensors"
	pairsFile       = "pairs.safetensors"
	vectorsFile     = "vectors.safetensors"
	tenseModelFile  = "tense.model"
	tenseLabelsFile = "tense.safetensors"
	configFile      = "config.json"
	logFile         = "log.jsonl"
	lockFile        = ".lock"
)

// folder is the path of a run.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// first returns the path of the first of the named files that exists, or "".
func (f folder) first(names ...string) string {
	for _, name := range names {
		if _, err := os.Stat(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
			return f.path(name)
		}
	}
	return ""
}

// lock makes the folder if need be, and keeps other processes out of it.
func (f folder) lock() (unlock func(), err error) {
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(f.path(lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", f, err)
	} else if !locked {
		return nil, fmt.Errorf("another nmtx train is using %s; wait for it, or choose another --run", f)
	}
	for _, name := range []string{lastFile, bestFile, pretrainedFile, pairsFile, vectorsFile, tenseModelFile, tenseLabelsFile, configFile, logFile} {
		atomicfile.Sweep(f.path(name))
	}
	return func() { _ = lock.Unlock() }, nil
}

// checkUnused refuses a folder with no checkpoint if a run would overwrite something there: the
// log of a run that is gone, or a recipe that nmtx did not write.
func (f folder) checkUnused() error {
	if info, err := os.Stat(f.path(logFile)); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s has a log but no checkpoint; choose another --run, or remove that folder", f)
	}
	if f.first(configFile) != "" && f.first(pairsFile) == "" {
		return fmt.Errorf("a new run would overwrite %s; move that file, or choose another --run", f.path(configFile))
	}
	return nil
}

// writeLog writes the whole log, which the checkpoint holds too. So after a kill it has no line twice.
func (f folder) writeLog(log []Validation) error {
	return atomicfile.Write(f.path(logFile), func(w io.Writer) error {
		for _, v := range log {
			if err := json.NewEncoder(w).Encode(v); err != nil {
				return err
			}
		}
		return nil
	})
}

// writeConfig writes the run's recipe under the names of its flags, as nmtx train --config reads it.
func (f folder) writeConfig(o *Options) error {
	return atomicfile.Write(f.path(configFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		weight := o.EmbWeight
		if weight == embWeights[o.EmbForm] {
			weight = 0 // left out, so that it follows another --emb-form
		}
		return encoder.Encode(struct {
			Model
			Recipe
			EmbWeight float64 `json:"emb-weight,omitzero"`
			Epochs    int     `json:"epochs"`
			Steps     int     `json:"steps,omitzero"`
			Patience  int     `json:"patience,omitzero"`
			Precision string  `json:"precision"`
		}{o.Model, o.Recipe, weight, o.Epochs, o.Steps, o.Patience, o.Precision})
	})
}
