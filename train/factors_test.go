package train

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/store/tensorfile"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// addLengths gives each source word its length as a factor, and the short ones no label.
func addLengths(t testing.TB, o *Options) {
	var labels strings.Builder
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(o.Source)))) {
		for word := range strings.FieldsSeq(line) {
			if len(word) < 3 {
				labels.WriteString("- ")
			} else {
				fmt.Fprint(&labels, len(word), " ")
			}
		}
		labels.WriteString("\n")
	}
	o.Factors = []Factor{{Name: "length", Labels: write(t, o.Source+".length", labels.String())}}
}

func TestEverySubwordGetsTheLabelOfItsWord(t *testing.T) {
	o := tiny(t)
	o.BPE, o.Vectors = 1, ""
	o.ValidSource, o.ValidTarget = write(t, o.Source, "\nab c ab\ncd\n"), write(t, o.Target, "dropped\nab\nab\n")
	path := write(t, o.Source+".kind", "\ufeff\r\nx  -\ty\r\nx\r\n\r\n")
	o.Factors = []Factor{{"kind", path, path}}
	tr := started(t, o)
	labels := tr.model.Factors[0].Labels
	x, y := labels.ID("x"), labels.ID("y")
	for pair, want := range [][]int32{{x, vocab.Unknown, y}, {x, x}} {
		tr.load(tr.corpus, []int32{int32(pair)})
		if got := tr.batch.factors[0][0]; !slices.Equal(got, want) || x == y {
			t.Errorf("pair %d has the labels %v, want %v", pair, got, want)
		}
	}
}

func TestLabelsThatDoNotFitAreRefusedWithTheirPlace(t *testing.T) {
	o := tiny(t)
	write(t, o.Source, "a b\nc\n")
	write(t, o.Target, "a\nb\n")
	for content, want := range map[string]string{
		"x y\nx y\n":     "labels:2: 2 labels for the 1 tokens",
		"kind\nx y\nz\n": "labels:1: 1 labels for the 2 tokens",
		"x y\n":          "labels ends after 1 lines",
		"x y\nz\n\nz\n":  "labels:4: 1 labels for the 0 tokens",
		"x y\n\xff\n":    "labels:2: not valid UTF-8",
		"- -\n-\n":       "gives no training word a label",
	} {
		o.Factors = []Factor{{Name: "kind", Labels: write(t, filepath.Join(t.TempDir(), "labels"), content)}}
		testenv.ExpectError(t, Run(t.Context(), o), want)
	}
}

func TestARunWithTensesResumesToTheSameWeightsWithoutLearningThemAgain(t *testing.T) {
	o, aligned := tiny(t), 0
	o.Tense, o.Tokenizer, o.BPE, o.Vectors, o.TargetVocab = true, "moses", 20, "", 200
	run(t, o)
	want := testenv.Must(os.ReadFile(filepath.Join(o.Run, lastFile)))
	var recast int
	err := readTensors(filepath.Join(o.Run, tenseLabelsFile), tenseFormat, func(f *tensorfile.File) error { recast = f.Len("recast"); return nil })
	if err != nil || recast == 0 {
		t.Errorf("no pair was recast: %v", err)
	}
	o.Run, o.Threads = o.Run+"2", 1
	o.Note = func(message string) { aligned += strings.Count(message, "aligning") }
	for _, o.Epochs = range []int{1, 2} {
		run(t, o)
	}
	got := testenv.Must(os.ReadFile(filepath.Join(o.Run, lastFile)))
	if weights := 10_000; aligned != 1 || !slices.Equal(got[len(got)-weights:], want[len(want)-weights:]) {
		t.Errorf("aligned %d times, or the weights differ", aligned)
	}
}

func TestAFolderWithSomethingToLoseIsNotUsed(t *testing.T) {
	for name, want := range map[string]string{logFile: "has a log but no checkpoint", configFile: "would overwrite"} {
		o := tiny(t)
		o.Run = t.TempDir()
		path := write(t, filepath.Join(o.Run, name), "mine")
		if testenv.ExpectError(t, Run(t.Context(), o), want); string(testenv.Must(os.ReadFile(path))) != "mine" {
			t.Errorf("%s was changed", name)
		}
	}
}
