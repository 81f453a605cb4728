package train

import (
	"fmt"
	"os"

	"nmtx/internal/store/tensorfile"
	"nmtx/models"
	"nmtx/models/tense"
)

// Checkpoint is a model read from a run folder.
type Checkpoint struct {
	*models.Translator
	// Path is the file that it came from, and Step the number of updates that it has had.
	Path string
	Step int

	run      folder
	settings settings
	factors  []storedFactor
	checksum string
}

// Load reads the best checkpoint of a run's last phase. A run that has not been validated yet
// gives its latest one.
func Load(run string) (*Checkpoint, error) {
	c := &Checkpoint{run: folder(run), Path: folder(run).first(bestFile, pretrainedFile, lastFile)}
	if c.Path == "" {
		return nil, fmt.Errorf("%s holds no checkpoint; run nmtx train first, or name the folder that it made", run)
	}
	err := readCheckpoint(c.Path, func(h *header, f *tensorfile.File) error {
		c.Translator, c.Step, c.settings = h.translator(), h.Schedule.Step, h.Settings
		c.factors, c.checksum = h.Factors, f.TensorsChecksum()
		return f.Read(weightsOf(c.Network.Params())...)
	})
	if err != nil {
		return nil, err
	}
	if c.settings.Tense {
		if c.Tense, err = os.ReadFile(c.run.path(tenseModelFile)); err != nil {
			return nil, fmt.Errorf("%w; the run's nmtx train command writes that file again", err)
		}
		if _, err := tense.Load(c.Tense); err != nil {
			return nil, fmt.Errorf("%s: %w; remove it, and the run's nmtx train command writes it again", c.run.path(tenseModelFile), err)
		}
	}
	return c, nil
}

// Log returns the validations of a run.
func Log(run string) (log []Validation, err error) {
	err = readCheckpoint(folder(run).path(lastFile), func(h *header, _ *tensorfile.File) error {
		log = h.Schedule.Log
		return nil
	})
	return log, err
}
