package tagger

import (
	"bytes"
	"testing"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/testenv"
)

func TestTrainingLearnsAndRepeats(t *testing.T) {
	treebank := testenv.Must(conllu.ReadFiles("testdata/tiny.conllu"))
	first := testenv.Must(Train(t.Context(), "en", treebank, ""))
	second := testenv.Must(Train(t.Context(), "en", treebank, ""))
	if r := testenv.Must(Evaluate(t.Context(), first, treebank, EvaluateOptions{})); r.All != (Count{4, 4, 4}) {
		t.Errorf("on its own treebank: %+v", r.All)
	}
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("the same treebank gave two taggers")
	}
}
