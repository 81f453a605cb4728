// Package train learns a translation model from a parallel corpus, and keeps it in a run folder.
// Equation numbers are those of arXiv 1807.11219.
package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/tensorfile"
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
	if err := writePairs(t.folder.path(pairsFile), t.corpus, t.model); err != nil {
		return err
	}
	if err := t.folder.writeLog(t.Schedule.Log); err != nil {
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
	saved     time.Time
}

func (t *trainer) stepsPerEpoch() int {
	return (len(t.corpus.train) + t.options.Batch - 1) / t.options.Batch
}

func (t *trainer) train(ctx context.Context) error {
	o, s, perEpoch := t.options, &t.Schedule, t.stepsPerEpoch()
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
		t.useLoss(t.lossOf(epoch))
		batches := t.corpus.batches(t.corpus.train, o.Batch, rand.New(rand.NewPCG(o.Seed, streamBatches|uint64(epoch))))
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
	t.criterion.begin(&t.batch)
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
	t.adam.update(s.Step-s.PhaseStart, s.Rate, length, &o.Recipe)
	s.Since = totals{s.Since.Updates + 1, s.Since.Tokens + tokens, s.Since.Loss + loss, s.Since.Seconds + time.Since(start).Seconds()}
	return nil
}

func (t *trainer) diverged() error {
	return fmt.Errorf("%w after step %d; any checkpoints in %s are from before that; try a lower --lr in another --run",
		ErrDiverged, t.Schedule.Step, t.folder)
}

// validate follows the last update of an epoch or of the run. It saves the best weights before
// the checkpoint that records them, so a kill between the two only repeats work.
func (t *trainer) validate() error {
	o, s, perEpoch := t.options, &t.Schedule, t.stepsPerEpoch()
	epoch := (s.Step - 1) / perEpoch
	t.useLoss(t.lossOf(epoch))
	var valid totals
	for _, pairs := range t.corpus.batches(t.corpus.valid, o.Batch, nil) {
		loss, tokens := t.loss(pairs, graph.Pass{})
		valid.Loss, valid.Tokens = valid.Loss+loss, valid.Tokens+tokens
	}
	if !finite(valid.Loss) {
		return t.diverged()
	}
	v := s.validated(valid.meanLoss(), t.lossOf(epoch), epoch+1, s.Step%perEpoch == 0)
	best := bestFile
	if epoch < o.PretrainEpochs {
		best = pretrainedFile
	}
	if v.Best {
		if err := t.save(best, nil); err != nil {
			return err
		}
	}
	endsPretraining := s.Step == o.PretrainEpochs*perEpoch
	if endsPretraining {
		if err := t.startFrom(pretrainedFile); err != nil {
			return err
		}
	}
	if err := t.save(lastFile, t.adam); err != nil {
		return err
	}
	o.Validated(v)
	if endsPretraining {
		o.notef("pre-training is over: going on from its best weights with --loss %s", o.Loss)
	}
	return t.folder.writeLog(s.Log)
}

// startFrom begins a phase with the weights of a checkpoint.
func (t *trainer) startFrom(name string) error {
	t.adam.reset()
	t.Schedule.startPhase(t.options.Rate)
	return readCheckpoint(t.folder.path(name), func(_ *header, f *tensorfile.File) error {
		return f.Read(tensorsOf(t.model.Network.Params(), nil)...)
	})
}

// saveIfDue saves when the time has come or ctx has ended, and then returns ctx's error.
func (t *trainer) saveIfDue(ctx context.Context) error {
	every, stop := t.options.SaveEvery, ctx.Err()
	if stop == nil && (every == 0 || time.Since(t.saved) < every) {
		return nil
	}
	if t.Schedule.Since.Updates > 0 {
		if err := t.save(lastFile, t.adam); err != nil {
			return err
		}
	}
	if stop != nil && t.Schedule.Step > 0 {
		t.options.notef("saved %s at step %d; the same command resumes it", t.folder, t.Schedule.Step)
	}
	return stop
}

func (t *trainer) save(name string, moments *adam) error {
	params := t.model.Network.Params()
	for _, p := range params {
		if !finite(float64(t.engine.Dot(p.Data, p.Data))) {
			return t.diverged()
		}
	}
	t.saved = time.Now()
	return writeCheckpoint(t.folder.path(name), &t.header, tensorsOf(params, moments))
}
