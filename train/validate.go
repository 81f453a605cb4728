package train

import (
	"cmp"
	"context"

	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
)

// A run in blocks whose epoch has more than longEpoch updates is validated after every longEpoch/2.
const longEpoch = 10_000

// validationPeriod is the number of updates from one regular validation to the next.
// Only those count towards the patience, and cut the learning rate.
func (t *trainer) validationPeriod() int {
	switch {
	case t.options.ValidEvery > 0:
		return t.options.ValidEvery
	case t.inBlocks && t.stepsPerEpoch > longEpoch:
		return longEpoch / 2
	}
	return t.stepsPerEpoch
}

// nextValidation returns the step of the next regular validation, or that at which pre-training ends before it.
func (t *trainer) nextValidation() int {
	step, period := t.schedule.Step, t.validationPeriod()
	next := (step/period + 1) * period
	if pretrainingEnd := t.options.PretrainEpochs * t.stepsPerEpoch; step < pretrainingEnd {
		return min(next, pretrainingEnd)
	}
	return next
}

// validate follows the last update of a period, of pre-training or of the run. It saves the best weights before
// the checkpoint that records them, so a kill between the two only repeats work.
func (t *trainer) validate(ctx context.Context) error {
	o := t.options
	restore := t.learner.Blend()
	// The work since the last checkpoint is saved only afterwards, so an interruption waits.
	validation, err := t.keepIfBest(context.WithoutCancel(ctx), o.ValidBLEU)
	restore()
	if err != nil {
		return err
	}
	endsPretraining := t.schedule.Step == o.PretrainEpochs*t.stepsPerEpoch
	if endsPretraining {
		if err := t.startFromPretrained(); err != nil {
			return err
		}
	}
	if err := t.saveLast(); err != nil {
		return err
	}
	o.Validated(validation)
	if endsPretraining {
		o.notef("pre-training is over: going on from its best weights with --loss %s", o.Loss)
	}
	return t.folder.WriteLog(t.schedule.Log)
}

// keepIfBest judges the model on the validation pairs, and saves its weights if they are the best.
func (t *trainer) keepIfBest(ctx context.Context, translates bool) (Validation, error) {
	step := t.schedule.Step
	v := Validation{Epoch: (step + t.stepsPerEpoch - 1) / t.stepsPerEpoch}
	epoch := max(v.Epoch-1, 0)
	v.Loss = t.lossOf(epoch)
	t.useLoss(v.Loss)
	v.ValidLoss = t.validLoss()
	if !learner.IsFinite(v.ValidLoss) {
		return Validation{}, t.diverged()
	}
	if translates {
		if err := t.scoreTranslations(ctx, &v); err != nil {
			return Validation{}, err
		}
	}
	isRegular := step > 0 && step%t.validationPeriod() == 0
	v = t.schedule.record(v, isRegular)
	if isRegular && cmp.Or(t.options.Schedule, SchedulePlateau) == SchedulePlateau {
		t.schedule.cutRateIfWorse(v.ValidLoss)
	}
	switch {
	case !v.Best:
		return v, nil
	case epoch < t.options.PretrainEpochs:
		return v, t.save(runfolder.PretrainedFile, t.weights())
	default:
		return v, t.save(runfolder.BestFile, t.weights())
	}
}

func (t *trainer) validBatches() [][]int32 {
	return t.corpus.Batches(t.corpus.Valid, t.options.batchSize(), nil)
}

// validLoss returns the loss per target token.
func (t *trainer) validLoss() float64 {
	var totals runfolder.Totals
	for _, pairs := range t.validBatches() {
		loss, tokens := t.learner.Evaluate(t.corpus, pairs)
		totals.Loss += loss
		totals.Tokens += tokens
	}
	return totals.MeanLoss()
}

// startFromPretrained begins a new phase with the best weights of pre-training.
func (t *trainer) startFromPretrained() error {
	t.learner.ResetOptimizer()
	t.schedule.startPhase(t.options.Rate)
	if err := t.readWeights(runfolder.PretrainedFile); err != nil {
		return err
	}
	t.shareState()
	return nil
}

// readWeights gives the model the weights of one of the run's checkpoints.
func (t *trainer) readWeights(name string) error {
	return t.folder.ReadCheckpoint(name, func(_ *runfolder.Header, file *tensorfile.File) error {
		return file.Read(t.weights()...)
	})
}
