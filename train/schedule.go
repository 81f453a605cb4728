package train

import (
	"math"
	"time"

	"nmtx/internal/runfolder"
)

// Validation is one line of log.jsonl.
type Validation struct {
	// Step counts the updates so far, and Epoch is the one that the last of them belongs to, from 1.
	// Fine-tuning has a line before its first update, where both are 0.
	Step  int `json:"step"`
	Epoch int `json:"epoch"`
	// Loss names the loss in use. TrainLoss and ValidLoss are its means per target token.
	Loss      string  `json:"loss"`
	TrainLoss float64 `json:"train_loss"`
	ValidLoss float64 `json:"valid_loss"`
	// ValidBLEU is that of greedy translations, if it was asked for.
	ValidBLEU *float64 `json:"valid_bleu,omitempty"`
	// ValidChrF goes with it in fine-tuning and with Model.Pieces, where both are computed on the lines as they are.
	ValidChrF *float64 `json:"valid_chrf,omitempty"`
	// Rate is the learning rate of the updates since the last line, before warm-up and any steady decay.
	Rate float64 `json:"lr"`
	// Seconds is the time that those updates took, and TokensPerSecond their target tokens,
	// with </s> and without padding, over that time.
	Seconds         float64 `json:"seconds"`
	TokensPerSecond float64 `json:"tokens_per_s"`
	// Best tells whether this is the lowest ValidLoss of its phase so far.
	Best bool `json:"best"`
}

// Progress describes the state after an update.
type Progress struct {
	// Step of Steps updates are done, and the last belongs to Epoch of Epochs.
	Step, Steps, Epoch, Epochs int
	// Loss and TokensPerSecond are means since the last validation.
	Loss, TokensPerSecond float64
	// Left estimates the time to the end.
	Left time.Duration
}

// schedule is where a run stands, with the rules that move it on.
type schedule runfolder.Schedule

// startPhase forgets what was learned about another loss, whose scale differs.
func (s *schedule) startPhase(learningRate float64) {
	s.PhaseStart = s.Step
	s.Rate = learningRate
	s.Best = nil
	s.Previous = nil
	s.Stale = 0
}

// stepInPhase counts the updates of the present phase.
func (s *schedule) stepInPhase() int { return s.Step - s.PhaseStart }

// learningRate is that of the update numbered Step. It rises from zero over the first warmup updates of a phase.
func (s *schedule) learningRate(warmup int) float64 {
	return s.Rate * min(1, float64(s.stepInPhase())/float64(max(warmup, 1)))
}

// decay returns the share of the learning rate that a kind of schedule leaves to the update numbered Step.
// phaseEnd is the last step of the present phase.
func (s *schedule) decay(kind string, warmup, phaseEnd int) float64 {
	switch {
	case s.stepInPhase() <= warmup:
		return 1
	case kind == ScheduleLinear:
		return float64(phaseEnd-s.Step+1) / float64(phaseEnd-s.PhaseStart-warmup)
	case kind == ScheduleInverseSqrt:
		return math.Sqrt(float64(warmup) / float64(s.stepInPhase()))
	}
	return 1
}

// timeLeft estimates how long the updates up to lastStep will take, from those since the last validation.
func (s *schedule) timeLeft(lastStep int) time.Duration {
	secondsPerUpdate := s.Since.Seconds / float64(s.Since.Updates)
	return time.Duration(secondsPerUpdate * float64(lastStep-s.Step) * float64(time.Second))
}

// record completes a validation that has its Epoch, Loss and scores, and logs it.
func (s *schedule) record(v Validation, isRegular bool) Validation {
	loss := v.ValidLoss
	v.Step = s.Step
	v.TrainLoss = s.Since.MeanLoss()
	v.Rate = s.Rate
	v.Seconds = s.Since.Seconds
	v.TokensPerSecond = math.Round(s.Since.TokensPerSecond())
	v.Best = s.Best == nil || loss < *s.Best
	s.Log = append(s.Log, runfolder.Validation(v))
	s.Since = runfolder.Totals{}

	if v.Best {
		s.Best = &loss
		s.Stale = 0
	} else if isRegular {
		s.Stale++
	}
	return v
}

// cutRateIfWorse takes the loss of a regular validation. If the one before had a lower, it divides the rate by √2.
func (s *schedule) cutRateIfWorse(loss float64) {
	if s.Previous != nil && loss > *s.Previous {
		s.Rate /= math.Sqrt2
	}
	s.Previous = &loss
}
