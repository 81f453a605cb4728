package verify

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/testenv"
)

func TestFilesPassTheCheckerAndSplitGraphsTranslateAsTheWholeOne(t *testing.T) {
	model, lines := testenv.Model(3, 16, 2, 60), testenv.Lines(6, 6, 60)
	var padded [][]int32
	for _, line := range lines {
		padded = append(padded, append(model.Source.IDs(strings.Fields(line)), make([]int32, 8)...)[:8])
	}
	for _, int8 := range []bool{false, true} {
		encoder, step := export.Split(model, int8)
		whole, listed := export.Encode(model, export.Options{Int8: int8}), export.Encode(model, export.Options{Int8: int8, Shortlist: listFor(t, model, 32)})
		args := []string{"testdata/stock.py"}
		for _, file := range [][]byte{encoder, step, whole, listed} {
			args = append(args, testenv.File(t, "model.onnx", file))
		}
		var split [][]int32
		if err := json.Unmarshal(testenv.Python(t, testenv.Must(json.Marshal(padded)), args...), &split); err != nil {
			t.Fatal(err)
		}
		for i, want := range testenv.Must(open(t, whole, infer.Options{Beam: 1}).Translate(t.Context(), lines)) {
			if n := min(len(want.IDs), len(split[i])); !slices.Equal(split[i][:n], want.IDs[:n]) {
				t.Errorf("int8 %v, line %d: split %v, whole %v", int8, i, split[i], want.IDs)
			}
		}
	}
}
