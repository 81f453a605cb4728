package cli

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/kernel"
	"nmtx/internal/runfolder"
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

// hypotheses returns what "nmtx infer --n-best" wrote for each line.
func hypotheses(t *testing.T, jsonLines string) (all []hypothesis) {
	for line := range strings.Lines(jsonLines) {
		var record struct {
			NBest []hypothesis `json:"n_best"`
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil || len(record.NBest) == 0 {
			t.Fatalf("%q: %v", line, err)
		}
		all = append(all, record.NBest...)
	}
	return all
}

type hypothesis struct {
	Words []string
	Links [][2]int
	Score float64
}

// expectReleasedTranslations compares a model's two best translations of some lines with those that the release
// made from its own export. The order of a sum depends on the CPU, so scores may differ by the tolerance.
func expectReleasedTranslations(t *testing.T, model, released string, tolerance float64) {
	const lines = "The cat sees the dog.\nWe will buy a small house.\nThe girl did not find the zebra yesterday.\n"
	got := hypotheses(t, nmtx(t, lines, "infer --quiet --no-protect --n-best 2 --model "+model))
	want := hypotheses(t, content(released))
	alike := func(a, b hypothesis) bool {
		return slices.Equal(a.Words, b.Words) && slices.Equal(a.Links, b.Links) &&
			math.Abs(a.Score-b.Score) <= tolerance
	}
	if !slices.EqualFunc(got, want, alike) {
		t.Errorf("%s: got %v, and the release gives %v", model, got, want)
	}
}

// startWithReleasedVectors leaves a run of the paper's form as release 0fa5c18 has it after one update of
// pre-training: with its vectors as skip-gram gives them, which is how the unit form keeps its own.
func startWithReleasedVectors(t *testing.T, run, flags string) {
	nmtx(t, "", "train --steps 1 --run "+run+flags)
	nmtx(t, "", "train --steps 1 --run unit"+flags+" --emb-form unit")
	const file = runfolder.VectorsFile
	if err := os.Rename(filepath.Join("unit", file), filepath.Join(run, file)); err != nil {
		t.Fatal(err)
	}
}

// TestSeededRunsGiveTheReleasedResults holds today's code to what release 0fa5c18 computes. A run that
// was stopped under that release resumes exactly only if these weights stay the same.
// That release started factors at random, which only a run's first weights depend on.
// The int8 graphs are not the release's, whose search has no margin; their digests guard against accidents.
func TestSeededRunsGiveTheReleasedResults(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the digests are those of amd64; elsewhere Go fuses multiplications and additions")
	}
	t.Setenv(kernel.PathVariable, "go")
	released := testenv.Must(filepath.Abs("testdata/released/translations"))
	withCorpus(t, 400)
	const small = " --src en --tgt fr --dim 12 --batch 32 --epochs 2 --lr 0.01 --seed 7 "
	for _, run := range []struct{ name, flags, weights string }{
		{"words", "--layers 2", "4e4483cfa61f3c3a"},
		{"subwords", "--layers 1 --bpe 60 --tie-weights --label-smoothing 0.1 --average 0.9 --batch-tokens 500",
			"a1ec25b4f8f86caa"},
		{"emb", "--layers 1 --tgt-vocab 80 --loss emb --emb-form paper --pretrain-epochs 1",
			"739103ceb9282ab8"},
		{"ent+emb", "--layers 1 --tgt-vocab 80 --loss ent+emb",
			"c8bbea626693cc41"},
		{"tense", "--layers 1 --tense --random-factors", "ed21e678a8c8487c"},
		{"tense-subwords", "--layers 1 --tense --random-factors --bpe 200",
			"46f17a0a1ee59c6f"},
	} {
		t.Run(run.name, func(t *testing.T) {
			if run.name == "emb" {
				startWithReleasedVectors(t, run.name, small+run.flags)
			}
			nmtx(t, "", "train --run "+run.name+small+run.flags)
			nmtx(t, "", "export float32.onnx --no-check --run "+run.name)
			nmtx(t, "", "export int8.onnx --no-check --int8 --shortlist-size 32 --run "+run.name)
			if got := weightsDigest(run.name); got != run.weights {
				t.Errorf("weights: got %s, and the release gives %s", got, run.weights)
			}
			expectReleasedTranslations(t, "float32.onnx", filepath.Join(released, run.name+".float32.jsonl"), 1e-3)
			expectReleasedTranslations(t, "int8.onnx", filepath.Join(released, run.name+".int8.jsonl"), 1e-2)
		})
	}
}
