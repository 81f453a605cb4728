package export

import (
	"os"
	"testing"

	"nmtx/internal/modelfile"
	"nmtx/internal/testenv"
)

func TestAFlippedBitInAnExportedFileIsRefused(t *testing.T) {
	model := testenv.Model(1, 4, 1, 20)
	encoder, step := Split(model, true)
	for name, whole := range map[string][]byte{"model": Encode(model, Options{}), "encoder": encoder, "step": step} {
		t.Run(name, func(t *testing.T) {
			path := testenv.File(t, name+".onnx", whole)
			stored := testenv.Must(os.OpenFile(path, os.O_WRONLY, 0))
			defer func() { _ = stored.Close() }()
			testenv.FlipBits(t, whole, 1000, func(flipped []byte) (*modelfile.File, error) {
				testenv.Must(stored.WriteAt(flipped, 0))
				return modelfile.Read(path)
			})
		})
	}
}
