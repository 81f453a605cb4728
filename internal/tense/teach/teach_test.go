package teach

import (
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/internal/tense/names"
	"nmtx/internal/testenv"
	"nmtx/models/tense"
)

func TestAPolicyHasOnlyTheLabelsThatItTrainsOn(t *testing.T) {
	for name, want := range map[string]struct{ known, predicted bool }{
		"oracle":    {known: true},
		"predicted": {predicted: true},
		"mixed":     {known: true, predicted: true},
	} {
		labels := testenv.Must(FindPolicy(name)).Labels()
		if slices.Contains(labels, "futur") != want.known || slices.Contains(labels, "futur?") != want.predicted {
			t.Errorf("%s has %v", name, labels)
		}
	}
	_, err := FindPolicy("all")
	testenv.ExpectError(t, err, `TenseLabels is "all"`)
}

func TestOnlyEnglishToFrenchIsTaught(t *testing.T) {
	if err := CheckLanguages("EN_gb", "fr-CA"); err != nil {
		t.Error(err)
	}
	testenv.ExpectError(t, CheckLanguages("fr", "en"), "not fr to en")
	testenv.ExpectError(t, CheckLanguages("en", "fry"), "not en to fry")
}

func TestTheFirstSimplePastDecidesTheTenseToRecastIn(t *testing.T) {
	perfect := tense.Label{English: names.PresentPerfect, French: names.PasseCompose}
	past := func(french string) tense.Label { return tense.Label{English: names.SimplePast, French: french} }
	for want, phrases := range map[string][]tense.Label{
		"":                 {perfect, past(names.Subjonctif)},
		names.Imparfait:    {past(names.PasseCompose), past(names.Imparfait)},
		names.PasseCompose: {perfect, past(names.Imparfait)},
	} {
		if got := otherPastTense(phrases, rand.New(rand.NewPCG(1, 1))); got != want {
			t.Errorf("%v: got %q, want %q", phrases, got, want)
		}
	}
}
