package train

import (
	"errors"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/models"
)

// Checkpoint is a model read from a run folder.
type Checkpoint struct {
	*models.Translator
	// Path is the file that it came from, and Step the number of updates that it has had.
	Path string
	Step int

	stored *runfolder.Checkpoint
}

// Load reads the best checkpoint of a run's last phase. A run that has not been validated yet
// gives its latest one.
func Load(run string) (*Checkpoint, error) {
	stored, err := runfolder.Folder(run).Load()
	if err != nil {
		return nil, err
	}
	return &Checkpoint{
		Translator: stored.Model,
		Path:       stored.Path,
		Step:       stored.Header.Schedule.Step,
		stored:     stored,
	}, nil
}

// Pairs returns the training pairs that the checkpoint's run has kept, as token ids.
// An imported run has none, and the error then wraps fs.ErrNotExist.
func (c *Checkpoint) Pairs() (pairs []models.Pair, err error) {
	if c.stored == nil {
		return nil, errors.New("this checkpoint did not come from Load, so it has no run that keeps pairs")
	}
	return c.stored.Pairs()
}

// Log returns the validations of a run.
func Log(run string) ([]Validation, error) { return runfolder.Folder(run).Log() }

// Logits returns the trainer's logits at each position of each pair's target, and at its end:
// [pairs][tokens + 1][target words]. No source may be empty.
func Logits(model *models.Translator, pairs []models.Pair) ([][][]float32, error) {
	engine, err := kernel.New("", 1)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	return learner.Logits(engine, model, pairs), nil
}
