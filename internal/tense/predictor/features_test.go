package predictor

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/tense/verbs"
)

func TestTheLongestMarkerWins(t *testing.T) {
	for line, want := range map[string]string{
		"as soon as he": "as soon as",
		"as soon":       "as",
		"at the door":   "",
		"now":           "now",
	} {
		if got := markerAt(strings.Fields(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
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
				Form:     form,
				Lemma:    form,
				POS:      from(t, "VERB SCONJ CCONJ ADJ"),
				Tag:      from(t, "MD VBD VB NN"),
				Token:    i,
				Head:     rapid.IntRange(-1, n-1).Draw(t, "head"), // the heads may form cycles
				Relation: from(t, "conj cop mark nsubj acl:relcl obl obj ccomp"),
			})
			if rapid.Bool().Draw(t, "finite") {
				s.Phrases = append(s.Phrases, verbs.Phrase{Words: []int{i}, Main: i, Tense: "present"})
			}
		}
		all := Features(s, []verbs.Sentence{s})
		if len(all) != len(s.Phrases) {
			t.Fatalf("%d lists for %d phrases", len(all), len(s.Phrases))
		}
		for _, features := range all {
			if GroupOf(features[0]) != TenseGroup || GroupOf(features[len(features)-1]) != ContextGroup {
				t.Fatalf("features %x", features)
			}
		}
	})
}
