package verify

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/testenv"
)

func TestFilesPassTheCheckerAndSplitGraphsScoreAsTheWholeOne(t *testing.T) {
	model, lines := testenv.Model(3, 16, 2, 60), testenv.Lines(6, 6, 60)
	pad := func(ids []int32) []int32 { return slices.Concat(ids, make([]int32, 24-len(ids))) }
	for int8, tolerance := range map[bool]float64{false: 1e-4, true: 0.05} {
		encoder, step := export.Split(model, int8)
		whole := export.Encode(model, export.Options{Int8: int8})
		args := []string{"testdata/stock.py"}
		for _, file := range [][]byte{
			encoder, step, whole,
			export.Encode(model, export.Options{Int8: int8, Shortlist: listFor(t, model, 32)}),
			export.Encode(testenv.Model(1, 4, 1, 2100), export.Options{Int8: int8}),
		} {
			args = append(args, testenv.File(t, "model.onnx", file))
		}
		translations := testenv.Must(open(t, whole, infer.Options{}).Translate(t.Context(), lines))
		var pairs [2][][]int32
		for i, line := range lines {
			pairs[0] = append(pairs[0], pad(model.Source.IDs(strings.Fields(line))))
			pairs[1] = append(pairs[1], pad(translations[i].IDs))
		}
		var scores []float64
		if err := json.Unmarshal(testenv.Python(t, testenv.Must(json.Marshal(pairs)), args...), &scores); err != nil {
			t.Fatal(err)
		}
		for i, want := range translations {
			if !(math.Abs(scores[i]-want.Score) < tolerance*float64(len(want.IDs))) {
				t.Errorf("int8 %v, line %d: split %g, whole %g", int8, i, scores[i], want.Score)
			}
		}
	}
}
