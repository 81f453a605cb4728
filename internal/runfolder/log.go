package runfolder

import (
	"encoding/json"
	"io"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tensorfile"
)

// Validation is a line of LogFile. It is the stored form of train.Validation, which explains the fields.
type Validation struct {
	Step            int      `json:"step"`
	Epoch           int      `json:"epoch"`
	Loss            string   `json:"loss"`
	TrainLoss       float64  `json:"train_loss"`
	ValidLoss       float64  `json:"valid_loss"`
	ValidBLEU       *float64 `json:"valid_bleu,omitempty"`
	ValidChrF       *float64 `json:"valid_chrf,omitempty"`
	Rate            float64  `json:"lr"`
	Seconds         float64  `json:"seconds"`
	TokensPerSecond float64  `json:"tokens_per_s"`
	Best            bool     `json:"best"`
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
