package runfolder

import (
	"encoding/json"
	"io"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tensorfile"
)

// Validation is one line of LogFile.
type Validation struct {
	// Step counts the updates so far, and Epoch is the one that the last of them belongs to, from 1.
	// Fine-tuning has a line before its first update, where both are 0.
	Step  int `json:"step"`
	Epoch int `json:"epoch"`
	// Loss names the loss in use. TrainLoss and ValidLoss are its means per target token.
	Loss      string  `json:"loss"`
	TrainLoss float64 `json:"train_loss"`
	ValidLoss float64 `json:"valid_loss"`
	// ValidMisses counts the reference tokens that are not the model's first choice, given those before them.
	ValidMisses int `json:"valid_misses"`
	// ValidBLEU is that of greedy translations, if it was asked for. ValidChrF comes with it in fine-tuning and
	// with SentencePiece, where both are computed on raw lines.
	ValidBLEU *float64 `json:"valid_bleu,omitempty"`
	ValidChrF *float64 `json:"valid_chrf,omitempty"`
	// Rate is the learning rate of the updates since the last line, before warm-up and decay scale it.
	Rate float64 `json:"lr"`
	// Seconds is the time that those updates took. TokensPerSecond counts their target tokens, with </s> and
	// without padding.
	Seconds         float64 `json:"seconds"`
	TokensPerSecond float64 `json:"tokens_per_s"`
	// Best tells whether these are the best weights so far, by Recipe.BestBy. Pre-training is counted apart.
	Best bool `json:"best"`
}

// WriteLog replaces LogFile. Since the checkpoint holds the whole log too, a kill never leaves a line twice.
func (f Folder) WriteLog(log []Validation) error {
	return atomicfile.Write(f.Path(LogFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, validation := range log {
			if err := encoder.Encode(validation); err != nil {
				return err
			}
		}
		return nil
	})
}

// Log returns the validations that the latest checkpoint records. A run that Create made has none.
func (f Folder) Log() ([]Validation, error) {
	var schedule Schedule
	keepSchedule := func(h *Header, _ *tensorfile.File) error {
		schedule = h.Schedule
		return nil
	}
	if !f.Has(LastFile) {
		if err := f.ReadCheckpoint(BestFile, keepSchedule); err == nil && schedule.Step == 0 {
			return nil, nil
		}
	}
	if err := f.ReadCheckpoint(LastFile, keepSchedule); err != nil {
		return nil, err
	}
	return schedule.Log, nil
}
