package tagger

import (
	"testing"

	"nmtx/internal/tense/learn/conllu"
	"nmtx/internal/tense/verbs/taggers"
	"nmtx/internal/testenv"
)

func TestBuiltinTaggersOnTheTestSplits(t *testing.T) {
	for _, c := range []struct {
		lang, treebank string
		leastF1        float64
	}{
		{lang: "en", treebank: "en_ewt", leastF1: 95},
		{lang: "fr", treebank: "fr_gsd", leastF1: 93},
		{lang: "fr", treebank: "fr_sequoia", leastF1: 93},
	} {
		treebank := testenv.Must(conllu.ReadFiles(testenv.Data(t, "ud", c.treebank+"-ud-test.conllu.gz")))
		tagger := testenv.Must(taggers.For(c.lang))
		r := testenv.Must(Evaluate(t.Context(), tagger, treebank, EvaluateOptions{}))
		if r.All.F1() < c.leastF1 {
			t.Errorf("%s: F1 is %.1f, and should be %.0f or more", c.treebank, r.All.F1(), c.leastF1)
		}
	}
}

func TestAnotherVoiceIsWrong(t *testing.T) {
	treebank := testenv.Must(conllu.ReadFiles("testdata/tiny.conllu"))
	treebank[1].Words[1].Relation = "aux"
	r := testenv.Must(Evaluate(t.Context(), testenv.Must(taggers.For("en")), treebank, EvaluateOptions{}))
	if want := (Count{Gold: 4, Found: 4, Right: 3}); r.All != want || r.All.F1() != 75 || r.Exact != 3 {
		t.Errorf("got %+v", r)
	}
}
