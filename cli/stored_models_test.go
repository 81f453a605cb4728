package cli

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

type hypothesis struct {
	Model string
	Words []string
	Links [][2]int
	Score float64
}

func decodeLines[T any](t *testing.T, jsonLines string) (all []T) {
	for line := range strings.Lines(jsonLines) {
		var record T
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		all = append(all, record)
	}
	return all
}

// TestStoredModelsTranslateAsTheyDid compares the two best translations by each stored model file and run folder
// with those that were recorded beside them. testdata/script/formats.txtar resumes the unfinished runs and jobs.
func TestStoredModelsTranslateAsTheyDid(t *testing.T) {
	const lines = "I drink water.\nWhere is the cat?\nYesterday she said where the water is.\n"
	formats := testenv.Must(filepath.Abs("testdata/formats"))
	recorded := map[string][]hypothesis{}
	for _, h := range decodeLines[hypothesis](t, content(filepath.Join(formats, "translations.jsonl"))) {
		recorded[h.Model] = append(recorded[h.Model], h)
	}
	if len(recorded) == 0 {
		t.Fatal("no translations are recorded")
	}
	t.Chdir(t.TempDir())
	for name, want := range recorded {
		t.Run(name, func(t *testing.T) {
			model := filepath.Join(formats, name)
			if filepath.Ext(name) != ".onnx" {
				nmtx(t, "", "export model.onnx --int8=false --run "+model)
				model = "model.onnx"
			}
			var got []hypothesis
			output := nmtx(t, lines, "infer --quiet --no-protect --beam 5 --n-best 2 --model "+model)
			for _, line := range decodeLines[struct {
				NBest []hypothesis `json:"n_best"`
			}](t, output) {
				got = append(got, line.NBest...)
			}
			// The order of a sum depends on the CPU, and quantizing magnifies the difference.
			tolerance := 1e-3
			if strings.Contains(name, "int8") || name == "3/ssru.onnx" {
				tolerance = 5e-2
			}
			alike := func(a, b hypothesis) bool {
				// A model that has hardly been trained ties the same words in another order.
				sorted := func(h hypothesis) []string { return slices.Sorted(slices.Values(h.Words)) }
				isTie := a.Score == b.Score && slices.Equal(sorted(a), sorted(b))
				return (isTie || slices.Equal(a.Words, b.Words)) && slices.Equal(a.Links, b.Links) &&
					math.Abs(a.Score-b.Score) <= tolerance
			}
			if !slices.EqualFunc(got, want, alike) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
