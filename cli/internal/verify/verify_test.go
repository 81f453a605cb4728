package verify

import (
	"math"
	"testing"

	"nmtx/export"
	"nmtx/internal/testenv"
)

func TestAFilePassesOnlyWithItsOwnWeights(t *testing.T) {
	model := testenv.Model(1, 16, 2, 60)
	eachKind(t, model, func(t *testing.T, o export.Options) {
		file := export.Encode(model, o)
		if _, err := Export(t.Context(), file, model, o, ""); err != nil {
			t.Error(err)
		}
		_, err := Export(t.Context(), file, testenv.Model(2, 16, 2, 60), o, "")
		testenv.ExpectError(t, err, "differ from the trainer's")
	})
}

// Without VNNI, sums of the largest bytes and weights saturate unless the weights leave room.
// make test-emulated runs this on such a CPU.
func TestInt8SurvivesTheLargestActivationsAndWeights(t *testing.T) {
	model := testenv.Model(1, 64, 1, 20)
	for _, p := range model.Network.Params() {
		switch p.Name {
		case "combine.bias":
			for i := range p.Data {
				p.Data[i] = 100
			}
		case "output.weight":
			for i := range p.Data {
				p.Data[i] = float32(i/p.Cols%5) / 200
			}
		}
	}
	o := export.Options{Int8: true}
	difference, err := Export(t.Context(), export.Encode(model, o), model, o, "")
	if err != nil || math.Abs(difference) > 3e-3 {
		t.Errorf("difference %g, %v", difference, err)
	}
}
