package cli

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nmtx/infer"
	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
)

// TestImportedModelAgreesOnTheNewsTest takes minutes, so it runs only for the model that a variable names:
// a T5 on the hub, or the absolute path of a folder.
func TestImportedModelAgreesOnTheNewsTest(t *testing.T) {
	name := os.Getenv("NMTX_AGREEMENT")
	if name == "" {
		t.Skip("set NMTX_AGREEMENT to a model, as docs/figures.md does")
	}
	news := testenv.Must(os.ReadFile(testenv.Data(t, "news/test.en")))
	sources := strings.Split(strings.TrimSpace(string(news)), "\n")
	folder := name
	if !filepath.IsAbs(name) {
		folder = testenv.Must(downloadT5(t.Context(), name))
	}
	run := filepath.Join(t.TempDir(), "run")
	model := filepath.Join(t.TempDir(), defaultModel)
	nmtx(t, "", "import "+folder+" --src-lang en --tgt-lang fr --run "+run)
	nmtx(t, "", "export "+model+" --run "+run+" --int8=false --shortlist=false")
	info := testenv.Must(modelfile.Read(model)).Info
	translator := testenv.Must(infer.Open(model, infer.Options{Beam: 1, NoSplit: true, NoProtect: true}))
	defer func() { _ = translator.Close() }()
	translations := testenv.Must(translator.Translate(t.Context(), sources))

	tokens := make([][]string, len(translations))
	for line, translation := range translations {
		for _, id := range translation.IDs {
			tokens[line] = append(tokens[line], info.Target.Word(id))
		}
	}
	var verdicts []struct {
		IsGreedy       bool    `json:"is_greedy"`
		LogProbability float64 `json:"log_probability"`
	}
	askTransformers(t, "agreement.py", map[string]any{
		"folder": folder, "prefix": info.Origin.Prefix, "sources": sources, "translations": tokens,
	}, &verdicts)

	var equal, near int
	var largest, largestPerToken float64
	for line, verdict := range verdicts {
		difference := math.Abs(translations[line].Score - verdict.LogProbability)
		if verdict.IsGreedy {
			equal++
		} else {
			t.Logf("line %d is not the greedy one of transformers: %s", line+1, translations[line].Text)
		}
		if difference <= 1e-3 {
			near++
		}
		largest = max(largest, difference)
		largestPerToken = max(largestPerToken, difference/float64(len(tokens[line])))
	}
	t.Logf("of %d lines, %d have the same tokens, and %d a log-probability within 1e-3", len(sources), equal, near)
	t.Logf("the largest difference is %.1g for a line, and %.1g per token", largest, largestPerToken)
	if 100*equal < 99*len(sources) || !(largestPerToken <= 1e-3) {
		t.Error("nmtx does not compute the same model")
	}
}
