package pipeline

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/guard/typography"
	"nmtx/internal/testenv"
)

// faultyAnswers is a model with each kind of fault, and with the searches that repair some of them.
var faultyAnswers = map[string][]string{
	"the cat sees a house":                       {invention, "le chat voit une maison"},
	"the dog sees a house":                       {invention},
	"- the dog sees a house":                     {"- le chien voit une maison"},
	"a dog sees the house":                       {"a dog sees the house"},
	`"a dog sees the house"`:                     {`"un chien voit la maison"`},
	"the cat, then the dog":                      {invention},
	"the house is dirt":                          {invention},
	"this is still the same":                     {"this is still the same"},
	"two cats":                                   {"trois chats"},
	"2 cats":                                     {"2 chats"},
	"the cat sits in the house and sees the dog": {"le chat est assis"},
}

func TestWhatIsInventedCopiedOrDroppedIsRepairedOrFlagged(t *testing.T) {
	for _, beam := range []int{1, 5} {
		pl, _ := openScripted(t, Options{Beam: beam}, faultyAnswers)
		for _, c := range []struct{ line, want, flags string }{
			{"the cat sees a house", "le chat voit une maison", ""},
			{"the dog sees a house", "le chien voit une maison", ""},
			{"a dog sees the house", "un chien voit la maison", ""},
			{"the cat, then the dog", "le chat, len le chien", ""},
			{"two cats", "2 chats", ""},
			{"the house is dirt", "the house is dirt", "invented"},
			{"this is still the same", "this is still the same", "untranslated"},
			{"the cat sits in the house and sees the dog", "le chat est assis", "omission"},
			{"the cat<p>the <b>house</b> is dirt", "le chat<p>the <b>house</b> is dirt", "invented"},
		} {
			got := translateOne(t, pl, c.line)
			if got.Text != c.want || strings.Join(got.Flags, " ") != c.flags {
				t.Errorf("beam %d, %q: got %q %v, want %q", beam, c.line, got.Text, got.Flags, c.want)
			}
			if got.Confidence < 0 || got.Confidence > 1 || got.Confidence > 0.5 && c.flags != "" ||
				got.Confidence == 0 != (c.flags == "invented") {
				t.Errorf("beam %d, %q: the confidence is %v", beam, c.line, got.Confidence)
			}
		}
	}
}

func TestALowConfidenceIsFlagged(t *testing.T) {
	pl, _ := openScripted(t, Options{}, map[string][]string{"the house is here": {invention}})
	pl.Model.Scorable = false // so the model cannot be asked, and only its score tells
	doubtful, sound := translateOne(t, pl, "the house is here"), translateOne(t, pl, "the cat, the dog")
	if !slices.Equal(doubtful.Flags, []string{"unsure"}) || sound.Flags != nil ||
		doubtful.Confidence >= sound.Confidence {
		t.Errorf("got %+v and %+v", doubtful, sound)
	}
}

func TestASoundLineTakesOneSearch(t *testing.T) {
	pl, sources := openScripted(t, Options{Beam: 1}, nil)
	if got := translateOne(t, pl, "the cat"); len(*sources) != 1 || got.Flags != nil {
		t.Errorf("got %v after %q", got.Flags, *sources)
	}
	if got := translateOne(t, pl, "12"); got.Confidence != 1 {
		t.Errorf("a copied line has the confidence %v", got.Confidence)
	}
}

func TestNeitherAlternativesNorNeighboursChangeATranslation(t *testing.T) {
	var inputs []Input
	for line := range faultyAnswers {
		inputs = append(inputs, Input{Line: Line{Text: line}})
	}
	alone, _ := openScripted(t, Options{Beam: 1}, faultyAnswers)
	listing := testenv.Must(alone.With(Options{NBest: 3, LengthPenalty: 1}))
	listing.options.Beam = 1 // as if the model's file asked for it
	for i, got := range testenv.Must(listing.Translate(t.Context(), inputs)) {
		want := translateOne(t, alone, inputs[i].Text)
		isInvention := func(other Translation) bool { return other.Text == invention }
		if got.Text != want.Text || got.Confidence != want.Confidence || got.NBest[0].Text != want.Text ||
			slices.ContainsFunc(got.NBest, isInvention) {
			t.Errorf("%q: got %+v, want %q", inputs[i].Text, got, want.Text)
		}
	}
}

func TestADocumentsTypographyWinsOverTheModels(t *testing.T) {
	pl, _ := openScripted(t, Options{}, map[string][]string{"the tea?": {"l'eau ?"}})
	pl.Model.Text.Typography = "\u202f?"
	for style, want := range map[typography.Style]string{"": "l'eau\u202f?", "’,\u00a0?": "l’eau\u00a0?"} {
		in := Input{Line: Line{Text: "the tea?"}, Marked: true, Typography: style}
		if got := testenv.Must(pl.Translate(t.Context(), []Input{in}))[0]; got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
	}
}

func TestTheSourcesWordTakesThePlaceOfAnUnknownOne(t *testing.T) {
	pl, _ := openScripted(t, Options{}, map[string][]string{"tea": {"le _"}})
	if got := translateOne(t, pl, "tea"); got.Text != "le tea" || !slices.Contains(got.Flags, "unknown") {
		t.Errorf("got %q %v", got.Text, got.Flags)
	}
}
