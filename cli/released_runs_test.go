package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"runtime"
	"testing"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
	"nmtx/internal/store/modelfile"
	"nmtx/internal/testenv"
	"nmtx/train"
)

// digest returns the start of the SHA-256 of what write writes.
func digest(write func(w io.Writer)) string {
	hash := sha256.New()
	write(hash)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func weightsDigest(run string) string {
	checkpoint := testenv.Must(train.Load(run))
	return digest(func(w io.Writer) {
		fmt.Fprintln(w, checkpoint.Source.Words(), checkpoint.Target.Words(), checkpoint.Text.Merges)
		for _, p := range checkpoint.Network.Params() {
			fmt.Fprintf(w, "%s %d %d %x\n", p.Name, p.Rows, p.Cols, p.Data)
		}
	})
}

// graphDigest covers a file's nodes and tensors. It leaves out the metadata, which may gain entries.
func graphDigest(path string) string {
	graph := testenv.Must(modelfile.Read(path)).Graph
	return digest(func(w io.Writer) { _, _ = w.Write((&onnx.Model{Graph: graph}).Encode()) })
}

// TestSeededRunsGiveTheReleasedResults holds today's code to what release 0fa5c18 computes. A run that
// was stopped under that release resumes exactly only if these weights stay the same.
// The int8 graphs are not the release's, whose search has no margin; their digests guard against accidents.
func TestSeededRunsGiveTheReleasedResults(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the digests are those of amd64; elsewhere Go fuses multiplications and additions")
	}
	t.Setenv(kernel.PathVariable, "go")
	withCorpus(t, 400)
	const small = " --src en --tgt fr --dim 12 --batch 32 --epochs 2 --lr 0.01 --seed 7 "
	for _, run := range []struct{ name, flags, weights, float32Graph, int8Graph string }{
		{"words", "--layers 2", "4e4483cfa61f3c3a", "b99bd51bcf863585", "46ee3a0f7b6f9cf3"},
		{"subwords", "--layers 1 --bpe 60 --tie-weights --label-smoothing 0.1 --average 0.9 --batch-tokens 500",
			"a1ec25b4f8f86caa", "0b13e5c8e8ca1bba", "7ee59cc896f95832"},
		{"emb", "--layers 1 --tgt-vocab 80 --loss emb --emb-form paper --pretrain-epochs 1",
			"739103ceb9282ab8", "5cc838bb52e7df04", "e78f6b453f9501a2"},
		{"ent+emb", "--layers 1 --tgt-vocab 80 --loss ent+emb",
			"c8bbea626693cc41", "b68544da689ddd61", "f8a11adfbc361bf4"},
		{"tense", "--layers 1 --tense", "ed21e678a8c8487c", "f0bca807e0fea31b", "4b13ee1dbfd68964"},
		{"tense-subwords", "--layers 1 --tense --bpe 200",
			"46f17a0a1ee59c6f", "f46650b5cf7666d0", "a452dbf75e93cfb9"},
	} {
		t.Run(run.name, func(t *testing.T) {
			nmtx(t, "", "train --run "+run.name+small+run.flags)
			nmtx(t, "", "export float32.onnx --no-check --run "+run.name)
			nmtx(t, "", "export int8.onnx --no-check --int8 --shortlist-size 32 --run "+run.name)
			check := func(what, got, want string) {
				if got != want {
					t.Errorf("%s: got %s, and the release gives %s", what, got, want)
				}
			}
			check("weights", weightsDigest(run.name), run.weights)
			check("float32 graph", graphDigest("float32.onnx"), run.float32Graph)
			check("int8 graph with a shortlist", graphDigest("int8.onnx"), run.int8Graph)
		})
	}
}
