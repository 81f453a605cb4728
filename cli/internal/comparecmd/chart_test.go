package comparecmd

import (
	"testing"

	"nmtx/train"
)

func TestAnEpochWithoutBLEUHasNoPoint(t *testing.T) {
	log := []train.Validation{{ValidBLEU: new(10.0)}, {}, {ValidBLEU: new(11.0)}}
	c := newChart([]*row{{log: log}}, 0)
	if got, want := c.Curves[0].Points, "0,260 600,130 "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
