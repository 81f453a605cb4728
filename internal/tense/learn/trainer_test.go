package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/tense/names"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/testenv"
)

// pair makes an unparsed sentence whose last word is a verb, and a translation with the given tense.
func pair(line, english, french string) verbpair.Pair {
	p := verbpair.Pair{Partners: []int{verbpair.None}}
	for i, word := range strings.Fields(line) {
		p.English.Words = append(p.English.Words, verbs.Word{Form: word, Lemma: word, Head: -1, Token: i})
	}
	last := len(p.English.Words) - 1
	p.English.Phrases = []verbs.Phrase{{Words: []int{last}, Main: last, Tense: english, Voice: names.Active}}
	if french != "" {
		p.French.Words = []verbs.Word{{Lemma: "faire"}}
		p.French.Phrases = []verbs.Phrase{{Words: []int{0}, Tense: french}}
		p.Partners[0] = 0
	}
	return p
}

func setOf(context int, pairs ...verbpair.Pair) *Set {
	s := &Set{Context: context}
	for _, p := range pairs {
		s.Add(p)
	}
	return s
}

func predict(m *predictor.Model, line string) string {
	return m.Predict(pair(line, "simple_past", "").English, nil)[0].Tense
}

func TestScoreOnAWorkedExample(t *testing.T) {
	const a, b = 0, 1 // the classes; the baseline always says a
	got := newScore([]outcome{
		{class: a, predicted: a, loss: 1},
		{class: a, predicted: a, loss: 1},
		{class: a, predicted: b, loss: 2},
		{class: b, predicted: b, loss: 1},
		{class: b, predicted: b, loss: 1},
		{class: b, predicted: a, loss: 6},
		{class: b, predicted: b, loss: 2},
		{class: a, predicted: a, loss: 2},
	}, []string{"a", "b", "c"})
	want := Score{Pairs: 8, Accuracy: 75, BaselineAccuracy: 50, FewerErrors: 50, LogLoss: 2, Classes: []ClassScore{
		{
			Tense: "a", Pairs: 4, Precision: 75, Recall: 75, F1: 75, BaselineF1: 200.0 / 3,
			Predicted: map[string]int{"a": 3, "b": 1},
		},
		{
			Tense: "b", Pairs: 4, Precision: 75, Recall: 75, F1: 75, BaselineF1: 0,
			Predicted: map[string]int{"a": 1, "b": 3},
		},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}

	wrong, right := outcome{class: a, predicted: b}, outcome{class: b, predicted: b}
	alwaysB := newScore([]outcome{wrong, wrong, wrong, right}, []string{"a", "b"})
	class := alwaysB.Class("b")
	if alwaysB.FewerErrors != -200 || class.Precision != 25 || class.Recall != 100 || class.F1 != 40 {
		t.Errorf("got %+v", alwaysB)
	}
}

func TestTheBaselineComesFromTheTrainingText(t *testing.T) {
	past := pair("ran", "simple_past", "passe_compose")
	present := pair("runs", "present", "present")
	was := pair("was", "simple_past", "imparfait")
	trainer := Trainer{Set: setOf(0, past, past, was, present, present, present)}
	heldOut := setOf(0, was, was, past, pair("runs", "future", "present"), pair("left", "present", ""))
	got := trainer.Evaluate(testenv.Must(trainer.Train(t.Context())), heldOut)
	imparfait := got.Class("imparfait")
	if got.Pairs != 4 || got.BaselineAccuracy != 50 || imparfait.BaselineF1 != 0 || imparfait.F1 != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnseenMarkerCountsByItsType(t *testing.T) {
	var pairs []verbpair.Pair
	for marker, tense := range map[string]string{
		"often":    "imparfait",
		"usually":  "imparfait",
		"suddenly": "passe_compose",
		"finally":  "passe_compose",
	} {
		pairs = append(pairs, pair(marker+" he ran", "simple_past", tense))
	}
	m := testenv.Must(Trainer{Set: setOf(0, pairs...)}.Train(t.Context()))
	habit, sequence := predict(m, "Sometimes he ran"), predict(m, "Afterwards he ran")
	if habit != "imparfait" || sequence != "passe_compose" {
		t.Errorf("got %s and %s", habit, sequence)
	}
}

func TestOffsetsMoveTheChoiceButCallUpNoMissingTense(t *testing.T) {
	common, rare := pair("ran", "simple_past", "passe_compose"), pair("ran", "simple_past", "imparfait")
	set := setOf(0, common, common, common, common, rare)
	for offset, want := range map[float64]string{math.Log(3): "passe_compose", math.Log(5): "imparfait"} {
		trainer := Trainer{Set: set, Offsets: map[string]float64{"imparfait": offset, "subjonctif": 100}}
		m := testenv.Must(trainer.Train(t.Context()))
		if got := predict(m, "ran"); got != want {
			t.Errorf("offset %.2f: got %s, want %s", offset, got, want)
		}
	}
}

// noise has a word of its own in each sentence and a tense by chance, so it can be learned only by heart.
func noise(n int) (pairs []verbpair.Pair) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		tense := []string{"futur", "passe_compose"}[random.IntN(2)]
		pairs = append(pairs, pair(fmt.Sprint("verb", i), "simple_past", tense))
	}
	return pairs
}

func TestCrossValidationNeverSeesItsSentence(t *testing.T) {
	pairs := noise(200)
	trainer := Trainer{Set: setOf(0, pairs...)}
	if seen := trainer.Evaluate(testenv.Must(trainer.Train(t.Context())), trainer.Set); seen.Accuracy < 95 {
		t.Fatalf("the classifier learns only %.0f%% by heart, so a leak would not show", seen.Accuracy)
	}
	right := 0
	for i, tense := range testenv.Must(trainer.CrossPredict(t.Context(), 4)) {
		if tense == pairs[i].FrenchTense(0) {
			right++
		}
	}
	each, all, err := trainer.CrossValidate(t.Context(), 4)
	if err != nil || len(each) != 4 || each[0].Pairs != 50 {
		t.Fatalf("got %+v, %v", each, err)
	}
	if all.Pairs != 200 || all.Accuracy != float64(right)/2 || all.Accuracy > 62 {
		t.Errorf("%d right; %+v", right, all)
	}
}

func TestAblationFindsTheGroupThatHoldsTheAnswer(t *testing.T) {
	// Only the sentence before tells the two translations of "ran" apart.
	story := slices.Repeat([]verbpair.Pair{
		pair("x", "past_continuous", ""),
		pair("ran", "simple_past", "imparfait"),
		pair("x", "present", ""),
		pair("ran", "simple_past", "passe_compose"),
	}, 5)
	variants := testenv.Must(Trainer{Set: setOf(1, story...)}.Ablate(t.Context(), setOf(1, story...)))
	for _, v := range variants {
		want := 50.0
		if v.Name == "english_tense + context" || strings.HasPrefix(v.Name, "all") && v.Name != "all - context" {
			want = 100
		}
		if v.Accuracy != want {
			t.Errorf("%s: accuracy %v, want %v", v.Name, v.Accuracy, want)
		}
	}
	if len(variants) != 2*int(predictor.ContextGroup)+1 {
		t.Errorf("%d variants", len(variants))
	}
}

func TestMergedClassesAreNoLongerConfused(t *testing.T) {
	set := setOf(0, noise(40)...)
	variants := testenv.Must(Trainer{Set: set}.MergeClasses(t.Context(), setOf(0, noise(100)[40:]...)))
	first, last := variants[0], variants[len(variants)-1]
	if first.Accuracy > 75 || last.Accuracy != 100 || last.Class("other").Pairs != 60 {
		t.Errorf("got %+v", variants)
	}
}

func TestHistoryKeepsTheLastSentencesOfAText(t *testing.T) {
	var h predictor.History
	for _, c := range []struct{ line, want string }{{"a", "a"}, {"b", "ab"}, {"c", "bc"}, {"", ""}, {"d", "d"}} {
		var s verbs.Sentence
		if c.line != "" {
			s = pair(c.line, "present", "").English
		}
		got := ""
		h = h.After(s, 2)
		for _, s := range h {
			got += s.Words[0].Form
		}
		if got != c.want {
			t.Errorf("after %q: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestAgreementOnAWorkedExample(t *testing.T) {
	// Match pairs a lone phrase with a lone phrase, and nothing with nothing.
	linked := pair("ran", "present", "futur")
	untranslated := pair("ran", "present", "")
	unlinked := pair("ran", "present", "futur")
	unlinked.Partners[0] = verbpair.None
	got := Agree(new(predictor.Model), []verbpair.Pair{linked, linked, unlinked, untranslated})
	if want := (Agreement{Phrases: 4, Linked: 2, Matched: 3, SameTense: 100, SameAnswer: 75}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
