package modelfile

import (
	"bytes"
	"hash/crc32"
	"os"
	"testing"

	"nmtx/internal/onnx"
	"nmtx/internal/testenv"
)

func TestEveryFlippedBitIsRefused(t *testing.T) {
	b := onnx.NewBuilder(TranslatorGraph)
	b.Output(Scores, b.Weights("w", onnx.NewTensor([]float32{1, 2}, 2)), onnx.Float, "2")
	for _, info := range []Info{example, imported()} {
		whole := Encode(b.Graph, &info)
		file := testenv.Must(decode(whole))
		if file.Version != Version || file.CRC32 != crc32.ChecksumIEEE(whole) {
			t.Errorf("version %d, and CRC-32 %08x", file.Version, file.CRC32)
		}
		for bit := range 8 * len(whole) {
			flipped := bytes.Clone(whole)
			flipped[bit/8] ^= 1 << (bit % 8)
			if _, err := decode(flipped); err == nil {
				t.Fatalf("bit %d of byte %d goes unnoticed", bit%8, bit/8)
			}
		}
		for length := range len(whole) {
			if _, err := decode(whole[:length]); err == nil {
				t.Fatalf("the first %d of %d bytes open", length, len(whole))
			}
		}
	}
}

func TestZerosInTheWeightsAreRefused(t *testing.T) {
	weights := bytes.Repeat([]byte{7}, 10000)
	g := &onnx.Graph{Initializers: []onnx.Tensor{{Name: "w", Type: onnx.Uint8, Data: weights}}}
	damaged := Encode(g, &example)
	clear(damaged[4096:8192])
	path := testenv.File(t, "model.onnx", damaged)
	_, err := Read(path)
	testenv.ExpectError(t, err, path, "checksum", "export it again")
}

// A job that the first release left unfinished names its model by this number.
func TestAReleasedFileOpensWithTheChecksumOfAllItsBytes(t *testing.T) {
	const path = "../../cli/testdata/formats/1/model.onnx"
	if got := testenv.Must(Read(path)).CRC32; got != crc32.ChecksumIEEE(testenv.Must(os.ReadFile(path))) {
		t.Errorf("got %08x", got)
	}
}
