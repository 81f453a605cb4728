package train

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
)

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
	o := tiny(t)
	o.Tense = true
	o.Formality = true
	o.Tokenizer = "moses"
	o.BPE = 20
	o.Vectors = ""
	o.TargetVocab = 200
	run(t, o)
	want := testenv.Must(os.ReadFile(filepath.Join(o.Run, runfolder.LastFile)))
	tr := mustSetUp(t, o)
	lesson, err := tr.lesson(t.Context(), true)
	if err != nil || len(lesson.Copies) == 0 {
		t.Errorf("no pair was recast: %v", err)
	}
	o = elsewhere(t, o)
	o.Threads = 1
	aligned := countNotes(&o, "aligning")
	for _, epochs := range []int{1, 2} {
		o.Epochs = epochs
		run(t, o)
	}
	got := testenv.Must(os.ReadFile(filepath.Join(o.Run, runfolder.LastFile)))
	const tail = 10_000 // bytes of tensors; the header before them holds times, which differ
	if *aligned != 1 || !slices.Equal(got[len(got)-tail:], want[len(want)-tail:]) {
		t.Errorf("aligned %d times, or the weights differ", *aligned)
	}
}

func TestAFolderWithSomethingToLoseIsNotUsed(t *testing.T) {
	for name, want := range map[string]string{
		runfolder.LogFile:    "has a log but no checkpoint",
		runfolder.ConfigFile: "would overwrite",
	} {
		o := tiny(t)
		o.Run = t.TempDir()
		path := write(t, filepath.Join(o.Run, name), "mine")
		testenv.ExpectError(t, Run(t.Context(), o), want)
		if string(testenv.Must(os.ReadFile(path))) != "mine" {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestAFactorChangesNothingBeforeItHasLearned(t *testing.T) {
	plain := tiny(t)
	labelled := withLengths(t, plain)
	lossOf := func(o Options) float64 {
		tr := prepared(t, o)
		return tr.validator.measure(tr.learner, tr.batchSize()).ValidLoss
	}
	if got, want := lossOf(labelled), lossOf(plain); got != want {
		t.Errorf("the loss starts at %v, and without the factor at %v", got, want)
	}
}
