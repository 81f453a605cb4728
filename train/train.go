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
	if t.fineTunes {
		return t.fineTune(ctx)
	}
	return t.train(ctx)
}

// trainer is a run under way.
type trainer struct {
	options *Options
	// fineTunes says that the run starts from a model which it may enlarge, and must not make worse.
	fineTunes bool
	folder    runfolder.Folder
	// header goes into each checkpoint, with a copy of schedule.
	header   runfolder.Header
	schedule schedule

	corpus        *corpus.Corpus
	stepsPerEpoch int

	architecture arch.Architecture
	model        *models.Translator
	starts       []learner.Start // by parameter; nil without Init
	engine       *kernel.Engine
	bf16         bool
	learner      *learner.Learner

	lastSave time.Time
	// owesEstimate says that the user has yet to be told how long the run will take.
	owesEstimate bool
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
		advice := "raise --epochs or --steps to train it further"
		if o.Schedule == ScheduleLinear && s.Step >= o.Epochs*t.stepsPerEpoch {
			advice = "to train it further, give it as --init, with another --run"
		}
		o.notef("%s has already had %d updates; %s", t.folder, s.Step, advice)
		if s.Since.Updates > 0 {
			return t.validate(ctx)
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
		if err := t.validate(ctx); err != nil {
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
		t.estimateOnce(lastStep)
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

// estimateOnce says how long the run will take, as soon as enough updates have been timed.
func (t *trainer) estimateOnce(lastStep int) {
	const leastSeconds = 10
	since := t.schedule.Since
	if t.owesEstimate && (since.Seconds >= leastSeconds || since.Updates == t.stepsPerEpoch) {
		t.owesEstimate = false
		t.options.notef("the %d updates that are left will take about %v",
			lastStep-t.schedule.Step, t.schedule.timeLeft(lastStep).Round(time.Second))
	}
}

// learningRate is that of the update numbered by the schedule's Step.
func (t *trainer) learningRate() float64 {
	o, s := t.options, &t.schedule
	phaseEnd := o.PretrainEpochs * t.stepsPerEpoch
	if s.Step > phaseEnd {
		phaseEnd = o.Epochs * t.stepsPerEpoch
	}
	return s.learningRate(o.Warmup) * s.decay(o.Schedule, o.Warmup, phaseEnd)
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
	t.learner.Update(s.stepInPhase(), t.learningRate(), gradientNorm)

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
