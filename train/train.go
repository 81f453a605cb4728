// Package train learns a translation model from a parallel corpus, and keeps it in a run folder.
// "The paper" and the equation numbers are those of arXiv 1807.11219.
//
// [Run] has three stages. [Resolve] settles the settings, unless the folder holds a run, whose stored settings are
// used. The setup then reads the corpus, chooses the tokens and builds the model. Last, the trainer alternates
// between updates and validations.
package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"nmtx/internal/field"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/train/internal/dataset"
	"nmtx/train/internal/ranks"
)

// ErrDiverged is wrapped by the error that ends a run whose loss is no longer a finite number.
var ErrDiverged = ranks.ErrDiverged

// Run trains until the epochs or the steps are done. If the folder holds a run, Run resumes it, or refuses options
// and inputs that contradict it. When ctx ends, Run saves and returns ctx's error.
func Run(ctx context.Context, o Options) error {
	if err := o.expandFolders(); err != nil {
		return err
	}
	if o.MPI {
		return ranks.Run(ctx, o.Threads, o.identity(), func(ctx context.Context, team *ranks.Team, threads int) error {
			o.Threads = threads
			return lead(ctx, o, team)
		})
	}
	if err := ranks.RefuseSharedFolder(o.Run); err != nil {
		return err
	}
	return lead(ctx, o, new(ranks.Team))
}

// identity returns what the ranks of an MPI job must agree on.
func (o Options) identity() ranks.Identity {
	o.sortFiles()
	id := ranks.Identity{Settings: map[name]string{
		"Init": o.Init, "Steps": fmt.Sprint(o.Steps), "Weights": o.spellWeights(), "Encoding": o.Encoding,
		"SourceColumn": o.Table.SourceColumn, "TargetColumn": o.Table.TargetColumn,
	}}
	for _, s := range o.givenSettings() {
		id.Settings[s.name] = s.String()
	}
	id.Files = append(o.validationFiles().Paths(), o.Vectors)
	for _, c := range o.corpora() {
		id.Files = append(id.Files, c.Files.Paths()...)
	}
	return id
}

// lead is Run for a lone process, or for rank 0 of an MPI job.
func lead(ctx context.Context, o Options, team *ranks.Team) error {
	s, err := newSetup(ctx, o, team)
	if err != nil {
		return err
	}
	defer s.close()
	unlock, err := s.folder.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	t, err := s.start(ctx)
	if err != nil {
		return err
	}
	if t.fineTunes() {
		err = t.fineTune(ctx)
	} else {
		err = t.train(ctx)
	}
	if errors.Is(err, ErrDiverged) {
		return field.Errorf("%w after step %d; any checkpoints in %s are from before that; "+
			"try a lower %s in another %s", err, t.schedule.Step, t.Run, name("Rate"), name("Run"))
	}
	return err
}

// Each use of randomness has a stream of its own. The epoch or the step goes into the stream's low bits,
// so a checkpoint needs no random state.
const (
	streamWeights = iota << 56
	streamBatches
	streamDropout
	streamLesson
	streamGeneralText
)

func (o *Options) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(o.Seed, stream)) }

// trainer is the training loop of a run whose Options are resolved.
type trainer struct {
	*Options
	data        *dataset.Dataset
	learner     *learner.Learner
	team        *ranks.Team
	schedule    *schedule
	checkpoints *checkpoints
	validator   validator

	// work is the update under way. Each update reuses its memory.
	work ranks.Work
	// addsSubject says that the run teaches a choice, such as the tense, that its starting model cannot obey.
	addsSubject bool
	// hasEstimated says that the user has been told how long the run will take.
	hasEstimated bool
}

// train goes from the schedule's step to the last, and validates regularly and at the end.
func (t *trainer) train(ctx context.Context) error {
	s := t.schedule
	lastStep := s.end()
	if t.Steps > 0 {
		lastStep = min(lastStep, t.Steps)
	}
	if s.Step >= lastStep {
		advice := field.Errorf("raise %s or %s to train it further", name("Epochs"), name("Steps"))
		if t.Schedule == ScheduleLinear && s.Step >= s.end() {
			advice = field.Errorf("to train it further, give it as %s, with another %s", name("Init"), name("Run"))
		}
		t.notef("%s has already had %d updates; %v", t.Run, s.Step, advice)
		if s.Since.Updates > 0 {
			return t.validate(ctx)
		}
		return nil
	}
	if s.Step > 0 {
		t.notef("resuming %s at step %d of %d", t.Run, s.Step, lastStep)
	}
	t.checkpoints.lastSave = time.Now()
	for s.Step < lastStep {
		if s.hasLostPatience() {
			unit := "validations"
			if s.period == s.perEpoch {
				unit = "epochs"
			}
			t.notef("stopping early: %d %s without a better validation", s.Stale, unit)
			return nil
		}
		for next := min(s.nextValidation(), lastStep); s.Step < next; t.reportProgress(lastStep) {
			if err := t.saveIfDue(ctx); err != nil {
				return err
			}
			if err := t.fetchBatches(); err != nil {
				return err
			}
			if err := t.update(); err != nil {
				return err
			}
		}
		if err := t.validate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// saveIfDue saves if SaveEvery has passed or ctx has ended, and then returns ctx's error.
func (t *trainer) saveIfDue(ctx context.Context) error {
	stop := ctx.Err()
	isDue := t.SaveEvery > 0 && time.Since(t.checkpoints.lastSave) >= t.SaveEvery
	if (stop != nil || isDue) && t.schedule.Since.Updates > 0 {
		if err := t.checkpoints.saveLast(); err != nil {
			return err
		}
	}
	if stop != nil && t.schedule.Step > 0 {
		t.notef("saved %s at step %d; the same command resumes it", t.Run, t.schedule.Step)
	}
	return stop
}

// fetchBatches puts the batches of the next update into t.work. The last update of an epoch may have fewer.
func (t *trainer) fetchBatches() error {
	s := t.schedule
	epoch, from := s.Step/s.perEpoch, s.Step%s.perEpoch*t.Accumulate
	t.work.Reset()
	for place := from; place < min(from+t.Accumulate, t.data.PerEpoch()); place++ {
		c, pairs, err := t.data.Batch(epoch, place)
		if err != nil {
			return err
		}
		t.work.Add(c, pairs)
	}
	return nil
}

// update makes one update from the batches in t.work.
func (t *trainer) update() error {
	s, w := t.schedule, &t.work
	start := time.Now()
	var random rand.PCG // a value, since t.random would allocate
	random.Seed(t.Seed, streamDropout|uint64(s.Step))
	for range w.Sizes {
		w.Seeds = append(w.Seeds, uint32(random.Uint64()))
	}
	s.Step++
	w.Step, w.LearningRate, w.Loss = s.stepInPhase(), s.learningRate(), lossTerms(s.loss())
	loss, tokens, err := t.team.Update(w)
	if err != nil {
		s.Step--
		return err
	}
	s.Since.Updates++
	s.Since.Tokens += tokens
	s.Since.Loss += loss
	s.Since.Seconds += time.Since(start).Seconds()
	return nil
}

func lossTerms(loss string) learner.Loss {
	return learner.Loss{Entropy: loss != LossEmbedding, Embedding: loss != LossEntropy}
}

// reportProgress follows an update. Once enough updates have been timed, it also says how long the run will take.
func (t *trainer) reportProgress(lastStep int) {
	const leastSeconds = 10
	s := t.schedule
	left := s.timeLeft(lastStep)
	isTimed := s.Since.Seconds >= leastSeconds || s.Since.Updates == s.period
	if isTimed && !t.hasEstimated && t.Preset != PresetPaper && s.Step < lastStep {
		t.hasEstimated = true
		t.notef("the %d updates that are left will take about %v", lastStep-s.Step, left.Round(time.Second))
	}
	if t.Progress != nil {
		t.Progress(Progress{
			Step: s.Step, Steps: lastStep, Epoch: s.epochs(s.Step), Epochs: s.epochs(lastStep),
			Loss: s.Since.MeanLoss(), TokensPerSecond: s.Since.TokensPerSecond(), Left: left,
		})
	}
}

// validate follows the last update of a period, of pre-training or of the run. It saves the best weights before
// the checkpoint that records them, so a kill between the two only repeats work.
func (t *trainer) validate(ctx context.Context) error {
	restore := t.learner.Blend(t.keepForValidation())
	// The updates since the last checkpoint are saved only afterwards, so an interruption waits.
	validation, err := t.evaluate(context.WithoutCancel(ctx), t.ValidBLEU)
	restore()
	if err != nil {
		return err
	}
	endsPretraining := t.schedule.Step == t.schedule.pretrainingEnd()
	if endsPretraining {
		t.learner.ResetOptimizer()
		t.schedule.startPhase()
		if err := t.checkpoints.readWeights(runfolder.PretrainedFile); err != nil {
			return err
		}
		t.team.ShareState()
	}
	if err := t.checkpoints.saveLast(); err != nil {
		return err
	}
	err = t.publish(validation)
	if endsPretraining {
		t.notef("pre-training is over: going on from its best weights with %s %s", name("Loss"), t.Loss)
	}
	return err
}

// evaluate measures the model on the validation pairs, records the result, and saves the weights if they are the best.
func (t *trainer) evaluate(ctx context.Context, translates bool) (Validation, error) {
	t.learner.UseLoss(lossTerms(t.schedule.loss()))
	v := t.validator.measure(t.learner, t.batchSize())
	if !learner.IsFinite(v.ValidLoss) {
		return Validation{}, ErrDiverged
	}
	if translates {
		if err := t.validator.score(ctx, &v); err != nil {
			return Validation{}, err
		}
	}
	switch v = t.schedule.record(v); {
	case !v.Best:
		return v, nil
	case t.schedule.isPretraining():
		return v, t.checkpoints.save(runfolder.PretrainedFile, t.checkpoints.weights())
	default:
		return v, t.checkpoints.save(runfolder.BestFile, t.checkpoints.weights())
	}
}

// publish hands the latest validation to the caller, and writes the log.
func (t *trainer) publish(v Validation) error {
	if t.Validated != nil {
		t.Validated(v)
	}
	return t.checkpoints.folder.WriteLog(t.schedule.Log)
}
