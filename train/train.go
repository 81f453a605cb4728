// Package train learns a translation model from a parallel corpus, and keeps it in a run folder.
// Equation numbers are those of arXiv 1807.11219.
package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"nmtx/internal/arch"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/store/runfolder"
	"nmtx/models"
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
	unlock, err := t.folder.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := t.resume(); err != nil {
		return err
	}
	if err := t.finishData(ctx); err != nil {
		return err
	}
	if err := t.describeRun(); err != nil {
		return err
	}
	return t.train(ctx)
}

// trainer is a run under way.
type trainer struct {
	options *Options
	folder  runfolder.Folder
	// header goes into each checkpoint, with a copy of schedule.
	header   runfolder.Header
	schedule schedule

	corpus        *corpus.Corpus
	stepsPerEpoch int

	architecture arch.Architecture
	model        *models.Translator
	engine       *kernel.Engine
	learner      *learner.Learner

	lastSave time.Time
}

// Each use of randomness has a stream of its own. The epoch or the step goes into the stream's low bits,
// so a checkpoint needs no random state.
const (
	streamWeights = iota << 56
	streamBatches
	streamDropout
	streamTenses
)

func (t *trainer) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(t.options.Seed, stream))
}

// train goes from the schedule's step to the last, and validates after each epoch and at the end.
func (t *trainer) train(ctx context.Context) error {
	o, s := t.options, &t.schedule
	lastStep := o.Epochs * t.stepsPerEpoch
	if o.Steps > 0 {
		lastStep = min(lastStep, o.Steps)
	}
	if s.Step >= lastStep {
		o.notef("%s has already had %d updates; raise --epochs or --steps to train it further", t.folder, s.Step)
		if s.Since.Updates > 0 {
			return t.validate()
		}
		return nil
	}
	if s.Step > 0 {
		o.notef("resuming %s at step %d of %d", t.folder, s.Step, lastStep)
	}
	t.lastSave = time.Now()
	for s.Step < lastStep {
		epoch := s.Step / t.stepsPerEpoch
		if o.Patience > 0 && s.Stale >= o.Patience && epoch >= o.PretrainEpochs {
			o.notef("stopping early: %d epochs without a better validation loss", s.Stale)
			return nil
		}
		if err := t.trainEpoch(ctx, epoch, lastStep); err != nil {
			return err
		}
		if err := t.validate(); err != nil {
			return err
		}
	}
	return nil
}

// trainEpoch makes the updates that are left of an epoch, counted from 0, but none past lastStep.
func (t *trainer) trainEpoch(ctx context.Context, epoch, lastStep int) error {
	s := &t.schedule
	t.useLoss(t.lossOf(epoch))
	batches := t.corpus.Batches(t.corpus.Train, t.options.batchSize(), t.random(streamBatches|uint64(epoch)))
	epochStart := epoch * t.stepsPerEpoch
	from := s.Step - epochStart
	to := min(t.stepsPerEpoch, lastStep-epochStart)
	for _, pairs := range batches[from:to] {
		if err := t.saveIfDue(ctx); err != nil {
			return err
		}
		if err := t.update(pairs); err != nil {
			return err
		}
		t.options.Progress(Progress{
			Step:            s.Step,
			Steps:           lastStep,
			Epoch:           epoch + 1,
			Epochs:          (lastStep + t.stepsPerEpoch - 1) / t.stepsPerEpoch,
			Loss:            s.Since.MeanLoss(),
			TokensPerSecond: s.Since.TokensPerSecond(),
			Left:            s.timeLeft(lastStep),
		})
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
	t.learner.UseLoss(learner.Loss{Entropy: name != LossEmbedding, Embedding: name != LossEntropy})
}

// update takes one step on a batch. It leaves the weights as they are if the loss or the gradient is not finite.
func (t *trainer) update(pairs []int32) error {
	s := &t.schedule
	start := time.Now()
	loss, tokens := t.learner.Backward(t.corpus, pairs, t.dropoutSeed())
	gradientNorm := t.learner.GradientNorm()
	if !learner.IsFinite(loss + gradientNorm) {
		return t.diverged()
	}
	s.Step++
	t.learner.Update(s.stepInPhase(), s.learningRate(t.options.Warmup), gradientNorm)

	s.Since.Updates++
	s.Since.Tokens += tokens
	s.Since.Loss += loss
	s.Since.Seconds += time.Since(start).Seconds()
	return nil
}

// dropoutSeed returns the seed of the next update. Its generator is a value, since t.random would allocate.
func (t *trainer) dropoutSeed() uint32 {
	var random rand.PCG
	random.Seed(t.options.Seed, streamDropout|uint64(t.schedule.Step))
	return uint32(random.Uint64())
}

func (t *trainer) diverged() error {
	return fmt.Errorf("%w after step %d; any checkpoints in %s are from before that; try a lower --lr in another --run",
		ErrDiverged, t.schedule.Step, t.folder)
}
