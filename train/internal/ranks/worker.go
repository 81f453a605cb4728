package ranks

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// work carries out rank 0's commands until the last.
func (t *Team) work(threads int) error {
	for {
		var c command
		message := t.world.Broadcast(0, nil)
		err := cmp.Or(t.world.Err(), json.Unmarshal(message, &c))
		if err != nil {
			return err
		}
		switch c.Kind {
		case commandEnd:
			return nil
		case commandStart:
			var engine *kernel.Engine
			if engine, err = kernel.New(os.Getenv(kernel.PathVariable), threads); err != nil {
				return err
			}
			defer engine.Close()
			err = t.startWorker(engine, c.Setup)
		case commandShareState:
			t.ShareState()
		case commandGatherState:
			err = t.GatherState()
		case commandUpdate:
			_, _, err = t.Update(c.Work)
		}
		// Rank 0 sees a divergence too, and reports it.
		if err != nil && !errors.Is(err, ErrDiverged) {
			return err
		}
	}
}

// startWorker builds a copy of rank 0's learner, whose weights follow with commandShareState.
func (t *Team) startWorker(engine *kernel.Engine, s *Setup) error {
	architecture, err := arch.Find(s.Header.Architecture, s.Header.Shape())
	if err != nil {
		return err
	}
	model := s.Header.Translator(architecture.New(s.Header.Shape()))
	var vectors kernel.Matrix
	if s.VectorDim > 0 {
		vectors = kernel.NewMatrix(int(vocab.Controls)+len(s.TargetTypes), s.VectorDim)
	}
	t.start(model, learner.New(engine, model, s.Options), s, vectors)
	return nil
}
