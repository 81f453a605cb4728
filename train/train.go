// Package train learns a translation model from a parallel corpus, and keeps it in a run folder.
// Equation numbers are those of arXiv 1807.11219.
package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"time"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/arch"
)

// ErrDiverged is wrapped by the error that ends a run whose loss is no longer a finite number.
var ErrDiverged = errors.New("the loss turned NaN or infinite")

// Run trains until the epochs or the steps are done. If the run folder holds the same run, it
// resumes it; if it holds another, it is an error. When ctx ends, Run saves and returns ctx's error.
func Run(ctx context.Context, o Options) error {
	if o.MPI {
		return runOnRanks(ctx, o)
	}
	if err := refuseStrays(o.Run); err != nil {
		return err
	}
	return lead(ctx, o, nil)
}

// lead is Run for a lone process, whose ranks are nil, or for rank 0.
func lead(ctx context.Context, o Options, ranks *ranks) error {
	t, err := newTrainer(ctx, &o, ranks)
	if err != nil {
		return err
	}
	defer t.close()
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
	t.enlist()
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

	// stored describes the run that is in the folder. It is zero if there is none.
	stored runfolder.Header

	// corpus has the validation pairs, and the training pairs unless those are in blocks; until the blocks are
	// written, it has a sample of them. pairs counts the training pairs, and data is their checksum.
	corpus        *corpus.Corpus
	pairs         int
	data          string
	batches       batchSource
	stepsPerEpoch int

	// A run in blocks has a survey while they have yet to be written, and from then on an index.
	inBlocks   bool
	stamp      string
	survey     *corpus.Survey
	index      *runfolder.BlockIndex
	blocksFile *os.File

	architecture arch.Architecture
	model        *models.Translator
	starts       []learner.Start // by parameter; nil without Init
	engine       *kernel.Engine
	bf16         bool
	learner      *learner.Learner
	ranks        *ranks
	updater      updater
	work         work

	lastSave time.Time
	// owesEstimate says that the user has yet to be told how long the run will take.
	owesEstimate bool
}

func (t *trainer) close() {
	t.engine.Close()
	if t.blocksFile != nil {
		_ = t.blocksFile.Close()
	}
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

// train goes from the schedule's step to the last, and validates regularly and at the end.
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
			unit := "validations"
			if t.validationPeriod() == t.stepsPerEpoch {
				unit = "epochs"
			}
			o.notef("stopping early: %d %s without a better validation loss", s.Stale, unit)
			return nil
		}
		if err := t.trainUntil(ctx, min(t.nextValidation(), lastStep), lastStep); err != nil {
			return err
		}
		if err := t.validate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// trainUntil makes updates until the schedule's step is the given one.
func (t *trainer) trainUntil(ctx context.Context, step, lastStep int) error {
	s := &t.schedule
	for s.Step < step {
		if err := t.saveIfDue(ctx); err != nil {
			return err
		}
		epoch := s.Step / t.stepsPerEpoch
		t.useLoss(t.lossOf(epoch))
		if err := t.fetchBatches(); err != nil {
			return err
		}
		if err := t.step(); err != nil {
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
	if t.owesEstimate && (since.Seconds >= leastSeconds || since.Updates == t.validationPeriod()) {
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
	t.work.Loss = learner.Loss{Entropy: name != LossEmbedding, Embedding: name != LossEntropy}
	t.learner.UseLoss(t.work.Loss)
}
