package verify

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/testenv"
)

// TestProviderTranslatesAsTheCPUAndKeepsTheWork is run by make test-webgpu, and serves for any provider.
func TestProviderTranslatesAsTheCPUAndKeepsTheWork(t *testing.T) {
	provider := os.Getenv("NMTX_TEST_PROVIDER")
	if provider == "" {
		t.Skip("NMTX_TEST_PROVIDER does not name a GPU provider; make test-webgpu needs no GPU")
	}
	const words = 2100
	model, lines := testenv.Model(1, 16, 2, words), testenv.Lines(10, 10, words)
	eachKind(t, model, func(t *testing.T, o export.Options) {
		file, warning := export.Encode(model, o), ""
		device := open(t, file, infer.Options{Provider: provider, Warn: func(message string) { warning = message }})
		got := testenv.Must(device.Translate(t.Context(), lines))
		if o.Int8 {
			// Other roundings may lead the search of a random model elsewhere.
			if len(got[0].IDs) == 0 || !strings.Contains(warning, "no int8") && provider != infer.DirectML {
				t.Errorf("got %v, with the warning %q", got[0], warning)
			}
			return
		}
		for i, want := range testenv.Must(open(t, file, infer.Options{}).Translate(t.Context(), lines)) {
			if got[i].Text != want.Text || math.Abs(got[i].Score-want.Score) > 1e-2 {
				t.Errorf("line %d: %v, and on the CPU %v", i, got[i], want)
			}
		}
		heavy := []string{"Gemm", "FusedGemm", "MatMul", "FusedMatMul", "LSTM", "Softmax", "TopK"}
		for _, p := range testenv.Must(device.Placement(t.Context())) {
			// A shortlist is chosen once for the batch, in int64, which WebGPU leaves to the CPU.
			choosesShortlist := o.Shortlist != nil && p.Operator == "TopK" && p.Runs == 1
			if p.Provider == infer.CPU && slices.Contains(heavy, p.Operator) && !choosesShortlist {
				t.Errorf("%s runs on the CPU", p.Operator)
			}
			const candidatesOfBatch = 8 * 8 * 24
			fetchesCandidates := o.Shortlist != nil && p.Largest == 8*candidatesOfBatch
			// The batch has 40 rows, so their logits would take 40 times this.
			if strings.HasPrefix(p.Operator, "Memcpy") && p.Largest > 4*words && !fetchesCandidates {
				t.Errorf("%s copies %d bytes", p.Operator, p.Largest)
			}
		}
	})
}
