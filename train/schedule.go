package train

import (
	"math"
	"time"

	"nmtx/internal/runfolder"
)

// A run in blocks whose epoch has more than longEpoch updates is validated after every longEpoch/2.
const longEpoch = 10_000

// FurtherRateShare is the share of the learning rate with which the paper's recipe goes on after pre-training. It has
// no warm-up or decay, and at the full rate would undo what the end of pre-training has gained.
const FurtherRateShare = 0.25

// schedule is a run's progress, with the rules for its learning rate, its losses and its validations.
type schedule struct {
	runfolder.Schedule
	recipe *Recipe
	// perEpoch counts the updates of an epoch, and period those from one regular validation to the next.
	// Only regular validations count towards the patience, and cut the learning rate.
	perEpoch, period int
}

// plan sets perEpoch and period, given the number of batches in an epoch.
func (s *schedule) plan(batches int, inBlocks bool) {
	s.perEpoch = (batches + s.recipe.Accumulate - 1) / s.recipe.Accumulate
	switch {
	case s.recipe.ValidEvery > 0:
		s.period = s.recipe.ValidEvery
	case inBlocks && s.perEpoch > longEpoch:
		s.period = longEpoch / 2
	default:
		s.period = s.perEpoch
	}
}

// epochs counts the epochs that so many updates have begun.
func (s *schedule) epochs(updates int) int { return (updates + s.perEpoch - 1) / s.perEpoch }

func (s *schedule) pretrainingEnd() int { return s.recipe.PretrainEpochs * s.perEpoch }

func (s *schedule) end() int { return s.recipe.Epochs * s.perEpoch }

// isPretraining reports whether the latest update, or at step 0 the first, belongs to pre-training.
func (s *schedule) isPretraining() bool { return max(s.Step, 1) <= s.pretrainingEnd() }

// loss names the loss of that update.
func (s *schedule) loss() string {
	if s.isPretraining() {
		return LossEntropy
	}
	return s.recipe.Loss
}

// nextValidation returns the step of the next regular validation, or of the end of pre-training if that is earlier.
func (s *schedule) nextValidation() int {
	next := (s.Step/s.period + 1) * s.period
	if s.Step < s.pretrainingEnd() {
		return min(next, s.pretrainingEnd())
	}
	return next
}

func (s *schedule) hasLostPatience() bool {
	return s.recipe.Patience > 0 && s.Stale >= s.recipe.Patience && s.Step >= s.pretrainingEnd()
}

// startPhase resets the learning rate, and forgets the validation losses so far, since a new loss has another scale.
func (s *schedule) startPhase() {
	s.PhaseStart, s.Rate = s.Step, s.recipe.Rate
	if s.Step > 0 && s.recipe.Schedule == SchedulePlateau {
		s.Rate *= FurtherRateShare
	}
	s.Best, s.Previous, s.Stale = nil, nil, 0
}

// stepInPhase counts the updates of the present phase.
func (s *schedule) stepInPhase() int { return s.Step - s.PhaseStart }

// learningRate is that of the update numbered Step. Each phase has its own warm-up and decay.
func (s *schedule) learningRate() float64 {
	step, warmup := s.stepInPhase(), s.recipe.Warmup
	phaseEnd := s.end()
	if s.isPretraining() {
		phaseEnd = s.pretrainingEnd()
	}
	switch {
	case step <= warmup:
		return s.Rate * (float64(step) / float64(warmup))
	case s.recipe.Schedule == ScheduleLinear:
		return s.Rate * (float64(phaseEnd-s.Step+1) / float64(phaseEnd-s.PhaseStart-warmup))
	case s.recipe.Schedule == ScheduleInverseSqrt:
		return s.Rate * math.Sqrt(float64(warmup)/float64(step))
	}
	return s.Rate
}

// timeLeft estimates how long the updates up to lastStep will take, from those since the last validation.
func (s *schedule) timeLeft(lastStep int) time.Duration {
	secondsPerUpdate := s.Since.Seconds / float64(s.Since.Updates)
	return time.Duration(secondsPerUpdate * float64(lastStep-s.Step) * float64(time.Second))
}

// missNoise estimates the standard error of the difference between two related models' counts of misses, taking
// them to differ on a quarter as many tokens as they miss.
func missNoise(misses int) float64 { return math.Sqrt(float64(misses) / 4) }

// isBest reports whether a new validation is the best of its phase.
func (s *schedule) isBest(v Validation) bool {
	if s.Best == nil || s.recipe.BestBy != BestByAccuracy {
		return s.Best == nil || v.ValidLoss < *s.Best
	}
	fewest := math.MaxInt
	for _, earlier := range s.Log {
		if earlier.Step > s.PhaseStart || s.PhaseStart == 0 {
			fewest = min(fewest, earlier.ValidMisses)
		}
	}
	return float64(v.ValidMisses) <= float64(fewest)+missNoise(fewest)
}

// record completes a validation that has only its measures, logs it, and adjusts the rate and the patience.
func (s *schedule) record(v Validation) Validation {
	loss := v.ValidLoss
	v.Step, v.Epoch, v.Loss, v.Rate = s.Step, s.epochs(s.Step), s.loss(), s.Rate
	v.TrainLoss = s.Since.MeanLoss()
	v.Seconds = s.Since.Seconds
	v.TokensPerSecond = math.Round(s.Since.TokensPerSecond())
	v.Best = s.isBest(v)
	s.Log = append(s.Log, v)
	s.Since = runfolder.Totals{}

	isRegular := s.Step > 0 && s.Step%s.period == 0
	if v.Best {
		s.Best, s.Stale = &loss, 0
	} else if isRegular {
		s.Stale++
	}
	if isRegular && s.recipe.Schedule == SchedulePlateau {
		if s.Previous != nil && loss > *s.Previous {
			s.Rate /= math.Sqrt2
		}
		s.Previous = &loss
	}
	return v
}
