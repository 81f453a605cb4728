package train

import (
	"context"
	"time"

	"nmtx/graph"
	"nmtx/internal/store/tensorfile"
)

// validate follows the last update of an epoch or of the run. It saves the best weights before
// the checkpoint that records them, so a kill between the two only repeats work.
func (t *trainer) validate() error {
	o, s := t.options, &t.Schedule
	v, err := t.keepIfBest()
	if err != nil {
		return err
	}
	endsPretraining := s.Step == o.PretrainEpochs*t.perEpoch
	if endsPretraining {
		if err := t.startFrom(pretrainedFile); err != nil {
			return err
		}
	}
	if err := t.save(lastFile, t.resumable()); err != nil {
		return err
	}
	o.Validated(v)
	if endsPretraining {
		o.notef("pre-training is over: going on from its best weights with --loss %s", o.Loss)
	}
	return t.folder.writeLog(s.Log)
}

// keepIfBest judges the weights, or their average, on the validation pairs.
func (t *trainer) keepIfBest() (Validation, error) {
	t.average.swap()
	defer t.average.swap()
	o, s := t.options, &t.Schedule
	epoch := (s.Step - 1) / t.perEpoch
	t.useLoss(t.lossOf(epoch))
	var valid totals
	for _, pairs := range t.corpus.batches(t.corpus.valid, &o.Recipe, nil) {
		loss, tokens := t.loss(pairs, graph.Pass{})
		valid.Loss, valid.Tokens = valid.Loss+loss, valid.Tokens+tokens
	}
	if !finite(valid.Loss) {
		return Validation{}, t.diverged()
	}
	var bleu *float64
	if o.ValidBLEU {
		value, err := t.validBLEU()
		if err != nil {
			return Validation{}, err
		}
		bleu = &value
	}
	v := s.validated(valid.meanLoss(), bleu, t.lossOf(epoch), epoch+1, s.Step%t.perEpoch == 0)
	switch weights := weightsOf(t.model.Network.Params()); {
	case !v.Best:
		return v, nil
	case epoch < o.PretrainEpochs:
		return v, t.save(pretrainedFile, weights)
	default:
		return v, t.save(bestFile, weights)
	}
}

// startFrom begins a phase with the weights of a checkpoint.
func (t *trainer) startFrom(name string) error {
	t.adam.reset()
	t.Schedule.startPhase(t.options.Rate)
	return readCheckpoint(t.folder.path(name), func(_ *header, f *tensorfile.File) error {
		return f.Read(weightsOf(t.model.Network.Params())...)
	})
}

// saveIfDue saves when the time has come or ctx has ended, and then returns ctx's error.
func (t *trainer) saveIfDue(ctx context.Context) error {
	every, stop := t.options.SaveEvery, ctx.Err()
	if stop == nil && (every == 0 || time.Since(t.saved) < every) {
		return nil
	}
	if t.Schedule.Since.Updates > 0 {
		if err := t.save(lastFile, t.resumable()); err != nil {
			return err
		}
	}
	if stop != nil && t.Schedule.Step > 0 {
		t.options.notef("saved %s at step %d; the same command resumes it", t.folder, t.Schedule.Step)
	}
	return stop
}

func (t *trainer) save(name string, tensors []tensorfile.Tensor) error {
	for _, p := range t.model.Network.Params() {
		if !finite(float64(t.engine.Dot(p.Data, p.Data))) {
			return t.diverged()
		}
	}
	t.saved = time.Now()
	return writeCheckpoint(t.folder.path(name), &t.header, tensors)
}
