package train

import (
	"math"
	"time"
)

// Validation is one line of log.jsonl.
type Validation struct {
	// Step counts the updates so far, and Epoch is the one that the last of them belongs to, from 1.
	Step  int `json:"step"`
	Epoch int `json:"epoch"`
	// Loss names the loss in use. TrainLoss and ValidLoss are its means per target token.
	Loss      string  `json:"loss"`
	TrainLoss float64 `json:"train_loss"`
	ValidLoss float64 `json:"valid_loss"`
	// ValidBLEU is that of greedy translations, if it was asked for.
	ValidBLEU *float64 `json:"valid_bleu,omitempty"`
	// Rate is the learning rate of the updates since the last line.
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

// schedule is where a run stands. With the weights and Adam's moments, it is all that resuming needs.
type schedule struct {
	Step int `json:"step"`
	// PhaseStart is the step at which Adam was last reset.
	PhaseStart int     `json:"phase_start"`
	Rate       float64 `json:"lr"`
	// Best is the phase's lowest validation loss, and Previous that of its last whole epoch.
	Best     *float64 `json:"best"`
	Previous *float64 `json:"previous"`
	// Stale counts the whole epochs since the one with the best.
	Stale int `json:"stale"`
	// Since sums up the updates since the last validation.
	Since totals       `json:"since"`
	Log   []Validation `json:"log"`
}

type totals struct {
	Updates int     `json:"updates"`
	Tokens  int     `json:"tokens"`
	Loss    float64 `json:"loss"`
	Seconds float64 `json:"seconds"`
}

func (t totals) meanLoss() float64 { return t.Loss / float64(t.Tokens) }

// speed guards against a clock too coarse for a tiny model.
func (t totals) speed() float64 { return float64(t.Tokens) / max(t.Seconds, 1e-6) }

// startPhase forgets what was learned about another loss, whose scale differs.
func (s *schedule) startPhase(rate float64) {
	s.PhaseStart, s.Rate, s.Best, s.Previous, s.Stale = s.Step, rate, nil, nil, 0
}

// validated logs a validation loss. If it ends an epoch and is worse than the last one that did,
// the rate is cut by √2.
func (s *schedule) validated(loss float64, bleu *float64, name string, epoch int, endsEpoch bool) Validation {
	v := Validation{
		Step: s.Step, Epoch: epoch, Loss: name, TrainLoss: s.Since.meanLoss(), ValidLoss: loss, ValidBLEU: bleu, Rate: s.Rate,
		Seconds: s.Since.Seconds, TokensPerSecond: math.Round(s.Since.speed()), Best: s.Best == nil || loss < *s.Best,
	}
	s.Log, s.Since = append(s.Log, v), totals{}
	if v.Best {
		s.Best, s.Stale = &loss, 0
	} else if endsEpoch {
		s.Stale++
	}
	if endsEpoch {
		if s.Previous != nil && loss > *s.Previous {
			s.Rate /= math.Sqrt2
		}
		s.Previous = &loss
	}
	return v
}
