package predictor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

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
	p.English.Phrases = []verbs.Phrase{{Words: []int{last}, Main: last, Tense: english, Voice: verbs.Active}}
	if french != "" {
		p.French, p.Partners[0] = verbs.Sentence{Words: []verbs.Word{{Lemma: "faire"}}, Phrases: []verbs.Phrase{{Words: []int{0}, Tense: french}}}, 0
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

func predict(m *Model, line string) string {
	return m.Predict(pair(line, "simple_past", "").English, nil)[0].Tense
}

func TestScoreOnAWorkedExample(t *testing.T) {
	got := newScore([]outcome{{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 1, 0, 2}, {1, 1, 0, 1}, {1, 1, 0, 1}, {1, 0, 0, 6}, {1, 1, 0, 2}, {0, 0, 0, 2}}, []string{"a", "b", "c"})
	want := Score{Pairs: 8, Accuracy: 75, BaselineAccuracy: 50, FewerErrors: 50, LogLoss: 2, Classes: []ClassScore{
		{"a", 4, 75, 75, 75, 200.0 / 3, map[string]int{"a": 3, "b": 1}},
		{"b", 4, 75, 75, 75, 0, map[string]int{"a": 1, "b": 3}},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if b := newScore([]outcome{{0, 1, 0, 0}, {0, 1, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}}, []string{"a", "b"}); b.FewerErrors != -200 ||
		b.Class("b").Precision != 25 || b.Class("b").Recall != 100 || b.Class("b").F1 != 40 {
		t.Errorf("got %+v", b)
	}
}

func TestTheBaselineComesFromTheTrainingText(t *testing.T) {
	past, present := pair("ran", "simple_past", "passe_compose"), pair("runs", "present", "present")
	trainer := Trainer{Set: setOf(0, past, past, pair("was", "simple_past", "imparfait"), present, present, present)}
	was := pair("was", "simple_past", "imparfait")
	got := trainer.Evaluate(testenv.Must(trainer.Train(t.Context())), setOf(0, was, was, past, pair("runs", "future", "present"), pair("left", "present", "")))
	if got.Pairs != 4 || got.BaselineAccuracy != 50 || got.Class("imparfait").BaselineF1 != 0 || got.Class("imparfait").F1 != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnseenMarkerCountsByItsType(t *testing.T) {
	var pairs []verbpair.Pair
	for marker, tense := range map[string]string{"often": "imparfait", "usually": "imparfait", "suddenly": "passe_compose", "finally": "passe_compose"} {
		pairs = append(pairs, pair(marker+" he ran", "simple_past", tense))
	}
	m := testenv.Must(Trainer{Set: setOf(0, pairs...)}.Train(t.Context()))
	if habit, sequence := predict(m, "Sometimes he ran"), predict(m, "Afterwards he ran"); habit != "imparfait" || sequence != "passe_compose" {
		t.Errorf("got %s and %s", habit, sequence)
	}
}

func TestTheLongestMarkerWins(t *testing.T) {
	for line, want := range map[string]string{"as soon as he": "as soon as", "as soon": "as", "at the door": "", "now": "now"} {
		if got := markerAt(strings.Fields(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestOffsetsMoveTheChoiceButCallUpNoMissingTense(t *testing.T) {
	common, rare := pair("ran", "simple_past", "passe_compose"), pair("ran", "simple_past", "imparfait")
	set := setOf(0, common, common, common, common, rare)
	for offset, want := range map[float64]string{math.Log(3): "passe_compose", math.Log(5): "imparfait"} {
		m := testenv.Must(Trainer{Set: set, Offsets: map[string]float64{"imparfait": offset, "subjonctif": 100}}.Train(t.Context()))
		if got := predict(m, "ran"); got != want {
			t.Errorf("offset %.2f: got %s, want %s", offset, got, want)
		}
	}
}

// noise has a word of its own in each sentence and a tense by chance, so it can be learned only by heart.
func noise(n int) (pairs []verbpair.Pair) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		pairs = append(pairs, pair(fmt.Sprint("verb", i), "simple_past", []string{"futur", "passe_compose"}[random.IntN(2)]))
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
	if err != nil || len(each) != 4 || each[0].Pairs != 50 || all.Pairs != 200 || all.Accuracy != float64(right)/2 || all.Accuracy > 62 {
		t.Errorf("%d right; %+v, %v", right, all, err)
	}
}

func TestAblationFindsTheGroupThatHoldsTheAnswer(t *testing.T) {
	// Only the sentence before tells the two translations of "ran" apart.
	story := slices.Repeat([]verbpair.Pair{
		pair("x", "past_continuous", ""), pair("ran", "simple_past", "imparfait"), pair("x", "present", ""), pair("ran", "simple_past", "passe_compose"),
	}, 5)
	variants := testenv.Must(Trainer{Set: setOf(1, story...)}.Ablate(t.Context(), setOf(1, story...)))
	for _, v := range variants {
		sees := v.Name == "english_tense + context" || strings.HasPrefix(v.Name, "all") && v.Name != "all - context"
		if want := map[bool]float64{true: 100, false: 50}[sees]; v.Accuracy != want {
			t.Errorf("%s: accuracy %v, want %v", v.Name, v.Accuracy, want)
		}
	}
	if len(variants) != 2*len(groupNames)-1 {
		t.Errorf("%d variants", len(variants))
	}
}

func TestMergedClassesAreNoLongerConfused(t *testing.T) {
	set := setOf(0, noise(40)...)
	variants := testenv.Must(Trainer{Set: set}.MergeClasses(t.Context(), setOf(0, noise(100)[40:]...)))
	if first, last := variants[0], variants[len(variants)-1]; first.Accuracy > 75 || last.Accuracy != 100 || last.Class("other").Pairs != 60 {
		t.Errorf("got %+v", variants)
	}
}

func TestHistoryKeepsTheLastSentencesOfAText(t *testing.T) {
	var h History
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
	linked, unlinked, untranslated := pair("ran", "present", "futur"), pair("ran", "present", "futur"), pair("ran", "present", "")
	unlinked.Partners[0] = verbpair.None
	got := new(Model).Agreement([]verbpair.Pair{linked, linked, unlinked, untranslated})
	if want := (Agreement{Phrases: 4, Linked: 2, Matched: 3, SameTense: 100, SameAnswer: 75}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnyTreeHasFeatures(t *testing.T) {
	from := func(t *rapid.T, list string) string { return rapid.SampledFrom(strings.Fields(list)).Draw(t, "item") }
	rapid.Check(t, func(t *rapid.T) {
		var s verbs.Sentence
		n := rapid.IntRange(1, 12).Draw(t, "words")
		for i := range n {
			form := from(t, "that and not as soon want 1999 ,")
			s.Words = append(s.Words, verbs.Word{
				Form: form, Lemma: form, POS: from(t, "VERB SCONJ CCONJ ADJ"), Tag: from(t, "MD VBD VB NN"), Token: i,
				Head: rapid.IntRange(-1, n-1).Draw(t, "head"), Relation: from(t, "conj cop mark nsubj acl:relcl obl obj ccomp"), // with cycles
			})
			if rapid.Bool().Draw(t, "finite") {
				s.Phrases = append(s.Phrases, verbs.Phrase{Words: []int{i}, Main: i, Tense: "present"})
			}
		}
		all := extract(s, []verbs.Sentence{s})
		if len(all) != len(s.Phrases) {
			t.Fatalf("%d lists for %d phrases", len(all), len(s.Phrases))
		}
		for _, features := range all {
			if groupOf(features[0]) != tenseGroup || groupOf(features[len(features)-1]) != contextGroup {
				t.Fatalf("features %x", features)
			}
		}
	})
}
