// Package train learns a translation model from a parallel corpus, and keeps it in a run folder.
// Equation numbers are those of arXiv 1807.11219.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

// ErrDiverged is wrapped by the error that ends a run whose loss is no longer a finite number.
var ErrDiverged = errors.New("the loss turned NaN or infinite")

// Run trains until the epochs or the steps are done. If the run folder holds the same run, it
// resumes it; if it holds another, it is an error. When ctx ends, Run saves and returns ctx's error.
func Run(ctx context.Context, o Options) error {
	t, err := newTrainer(ctx, &o)
	if err != nil {
		return err
	}
	defer t.engine.Close()
	unlock, err := t.folder.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := t.resume(); err != nil {
		return err
	}
	if t.Settings.Vectors == learnedVectors {
		vectors, err := t.learnVectors(ctx)
		if err != nil {
			return err
		}
		t.useVectors(vectors)
	}
	if o.Tense {
		if err := t.labelTenses(ctx); err != nil {
			return err
		}
	}
	t.numberLabels()
	if err := writePairs(t.folder.path(pairsFile), t.corpus, t.model); err != nil {
		return err
	}
	if err := cmp.Or(t.folder.writeLog(t.Schedule.Log), t.folder.writeConfig(&o)); err != nil {
		return err
	}
	return t.train(ctx)
}

type trainer struct {
	header
	runner
	options   *Options
	folder    folder
	engine    *kernel.Engine
	corpus    *corpus
	space     *space
	criterion criterion
	adam      *adam
	average   *average // nil if it is off
	perEpoch  int      // updates
	saved     time.Time
}

func (t *trainer) train(ctx context.Context) error {
	o, s, perEpoch := t.options, &t.Schedule, t.perEpoch
	steps := o.Epochs * perEpoch
	if o.Steps > 0 {
		steps = min(steps, o.Steps)
	}
	if s.Step >= steps {
		o.notef("%s has already had %d updates; raise --epochs or --steps to train it further", t.folder, s.Step)
		if s.Since.Updates > 0 {
			return t.validate()
		}
		return nil
	}
	if s.Step > 0 {
		o.notef("resuming %s at step %d of %d", t.folder, s.Step, steps)
	}
	t.saved = time.Now()
	for s.Step < steps {
		epoch := s.Step / perEpoch
		if o.Patience > 0 && s.Stale >= o.Patience && epoch >= o.PretrainEpochs {
			o.notef("stopping early: %d epochs without a better validation loss", s.Stale)
			return nil
		}
		t.useLoss(t.lossOf(epoch))
		batches := t.corpus.batches(t.corpus.train, &o.Recipe, rand.New(rand.NewPCG(o.Seed, streamBatches|uint64(epoch))))
		for _, pairs := range batches[s.Step%perEpoch : min(perEpoch, steps-epoch*perEpoch)] {
			if err := t.saveIfDue(ctx); err != nil {
				return err
			}
			if err := t.update(pairs); err != nil {
				return err
			}
			o.Progress(Progress{
				Step: s.Step, Steps: steps, Epoch: epoch + 1, Epochs: (steps + perEpoch - 1) / perEpoch,
				Loss: s.Since.meanLoss(), TokensPerSecond: s.Since.speed(),
				Left: time.Duration(s.Since.Seconds / float64(s.Since.Updates) * float64(steps-s.Step) * float64(time.Second)),
			})
		}
		if err := t.validate(); err != nil {
			return err
		}
	}
	return nil
}

// lossOf names the loss of an epoch, counted from 0.
func (t *trainer) lossOf(epoch int) string {
	if epoch < t.options.PretrainEpochs {
		return LossEntropy
	}
	return t.options.Loss
}

func (t *trainer) useLoss(name string) {
	t.criterion.entropy, t.criterion.space = name != LossEmbedding, t.space
	if name == LossEntropy {
		t.criterion.space = nil
	}
}

// loss returns the summed loss of some pairs, and their target tokens.
func (t *trainer) loss(pairs []int32, pass graph.Pass) (float64, int) {
	t.load(t.corpus, pairs)
	if s := t.criterion.space; s != nil && s.standIns != nil {
		t.batch.feed(s.standIns)
	}
	smoothing := 0.0
	if pass.Learn {
		smoothing = t.options.LabelSmoothing
	}
	t.criterion.begin(&t.batch, smoothing)
	t.forward(pass, &t.criterion)
	return t.criterion.total(), len(t.batch.references)
}

func (t *trainer) update(pairs []int32) error {
	o, s, start := t.options, &t.Schedule, time.Now()
	var random rand.PCG
	random.Seed(o.Seed, streamDropout|uint64(s.Step))
	loss, tokens := t.loss(pairs, graph.Pass{Learn: true, Dropout: float32(o.Dropout), Seed: uint32(random.Uint64())})
	t.tape.Backward()
	length := t.adam.gradientLength()
	if !finite(loss + length) {
		return t.diverged()
	}
	s.Step++
	n := s.Step - s.PhaseStart
	t.adam.update(n, s.Rate*min(1, float64(n)/float64(max(o.Warmup, 1))), length, &o.Recipe)
	if t.average != nil {
		t.average.update(n, o.Average)
	}
	s.Since = totals{s.Since.Updates + 1, s.Since.Tokens + tokens, s.Since.Loss + loss, s.Since.Seconds + time.Since(start).Seconds()}
	return nil
}

func (t *trainer) diverged() error {
	return fmt.Errorf("%w after step %d; any checkpoints in %s are from before that; try a lower --lr in another --run",
		ErrDiverged, t.Schedule.Step, t.folder)
}
