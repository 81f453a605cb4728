package train

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"nmtx/internal/cluster/mpi"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// worker is a rank other than 0.
type worker struct {
	world   *mpi.World
	engine  *kernel.Engine
	model   *models.Translator
	learner *learner.Learner
	updater updater
}

// follow carries out rank 0's orders until the last.
func follow(world *mpi.World, threads int) error {
	w := &worker{world: world}
	for {
		var o order
		message := world.Broadcast(0, nil)
		if err := world.Err(); err != nil {
			return err
		}
		if err := json.Unmarshal(message, &o); err != nil {
			return err
		}
		var err error
		switch o.Kind {
		case orderEnd:
			return nil
		case orderBuild:
			w.engine, err = kernel.New(os.Getenv(kernel.PathVariable), threads)
			if err != nil {
				return err
			}
			defer w.engine.Close()
			err = w.build(o.Briefing)
		case orderAdopt:
			broadcastState(world, w.model, w.learner)
		case orderUpdate:
			_, _, err = w.updater.do(w.learner, o.Work)
		case orderReport:
			w.learner.GatherMoments()
		}
		// Rank 0 has seen a divergence too, and reports it.
		if err != nil && !errors.Is(err, ErrDiverged) {
			return err
		}
	}
}

func (w *worker) build(b *briefing) error {
	architecture, err := arch.Find(b.Header.Architecture, b.Header.Shape())
	if err != nil {
		return err
	}
	w.model = b.Header.Translator(architecture.New(b.Header.Shape()))
	w.learner = learner.New(w.engine, w.model, b.Options)
	targetIDs := int(vocab.Controls) + len(b.TargetTypes)
	w.updater.packing = corpus.Packing{Factors: len(w.model.Factors), TargetIDs: targetIDs}
	if b.VectorDim > 0 {
		vectors := kernel.NewMatrix(targetIDs, b.VectorDim)
		w.world.BroadcastFloats(vectors.Data)
		w.learner.UseVectors(vectors, &corpus.Side{Types: b.TargetTypes}, b.Form)
	}
	w.learner.Accumulate(w.world)
	return nil
}

// broadcastState overwrites every rank's weights and moments by those of rank 0.
func broadcastState(world *mpi.World, model *models.Translator, l *learner.Learner) {
	for _, p := range model.Network.Params() {
		world.BroadcastFloats(p.Data)
	}
	firstMoments, secondMoments, _ := l.State()
	for _, moment := range slices.Concat(firstMoments, secondMoments) {
		world.BroadcastFloats(moment)
	}
}
