package train

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
	"nmtx/internal/testenv"
)

func TestAnotherLibraryReadsTheCheckpoint(t *testing.T) {
	o := tiny(t)
	run(t, o)
	c := testenv.Must(Load(o.Run))
	file := testenv.Must(safetensors.Deserialize(testenv.Must(os.ReadFile(c.Path))))
	weights := 0
	for _, p := range c.Network.Params() {
		tensor, ok := file.Tensor(p.Name)
		if !ok || !slices.Equal(tensor.Shape(), []uint64{uint64(p.Rows), uint64(p.Cols)}) ||
			math.Float32frombits(binary.LittleEndian.Uint32(tensor.Data()[4:])) != p.Data[1] {
			t.Errorf("%s differs", p.Name)
		}
		weights += len(p.Data)
	}
	tr := started(t, o)
	if got := tr.setup.architecture.Weights(tr.setup.header.Shape()); got != int64(weights) {
		t.Errorf("Weights is %d, want %d", got, weights)
	}
}

func TestDamagedCheckpointIsNamedAndKept(t *testing.T) {
	o := tiny(t)
	run(t, o)
	path := filepath.Join(o.Run, runfolder.LastFile)
	good := testenv.Must(os.ReadFile(path))
	random := rand.New(rand.NewPCG(1, 1))
	damaged := [][]byte{nil, good[:7], good[:100], good[:len(good)-1], []byte("this is no checkpoint at all")}
	for range 30 {
		flipped := slices.Clone(good)
		flipped[random.IntN(len(good))] ^= 1 << random.IntN(5)
		damaged = append(damaged, flipped)
	}
	o.Epochs++
	for _, content := range damaged {
		write(t, path, string(content))
		err := Run(t.Context(), o)
		testenv.ExpectError(t, err, path)
		if !errors.Is(err, tensorfile.ErrDamaged) || !slices.Equal(testenv.Must(os.ReadFile(path)), content) {
			t.Fatalf("got %v, or the file changed", err)
		}
	}
}

func TestRunKeepsItsPairs(t *testing.T) {
	o := tiny(t)
	run(t, o)
	c := testenv.Must(Load(o.Run))
	pairs := testenv.Must(c.Pairs())
	want := started(t, o).data
	if len(pairs) != 40 || !slices.Equal(pairs[39].Source, want.Source.Sentence(want.Train[39])) {
		t.Errorf("got %d pairs, the last %v", len(pairs), pairs[len(pairs)-1])
	}
}
