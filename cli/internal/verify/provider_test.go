package verify

import (
	"os"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer"
	"nmtx/internal/testenv"
	"nmtx/models"
)

// TestProviderTranslatesAsTheCPUAndKeepsTheWork is run by make test-webgpu, and serves for any provider.
func TestProviderTranslatesAsTheCPUAndKeepsTheWork(t *testing.T) {
	provider := os.Getenv("NMTX_TEST_PROVIDER")
	if provider == "" {
		t.Skip("NMTX_TEST_PROVIDER does not name a GPU provider; make test-webgpu needs no GPU")
	}
	const words = 2044 // the search picks these by blocks, but its softmax in int8 still sums them all
	all := map[string]*models.Translator{
		"lstm": testenv.Model(1, 16, 2, words), "ssru": testenv.Transformer(1, "ssru", words),
	}
	for name, model := range all {
		t.Run(name, func(t *testing.T) { checkProvider(t, provider, model, words) })
	}
}

func checkProvider(t *testing.T, provider string, model *models.Translator, words int) {
	sources := testenv.Lines(4, 4, words)
	eachKind(t, model, func(t *testing.T, o export.Options) {
		file := export.Encode(model, o)
		cpu, device := open(t, file, infer.Options{Beam: 5}), open(t, file, infer.Options{Beam: 5, Provider: provider})
		compareTranslators(t, device, cpu, sources, o.Int8)
		heavy := []string{"Gemm", "FusedGemm", "MatMul", "FusedMatMul", "LSTM", "Softmax", "TopK"}
		for _, p := range testenv.Must(device.Placement(t.Context())) {
			// A shortlist is chosen once for the batch, in int64, which WebGPU leaves to the CPU.
			choosesShortlist := o.Shortlist != nil && p.Operator == "TopK" && p.Runs <= 2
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
