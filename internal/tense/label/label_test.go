package label

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"nmtx/internal/modelfile"
	"nmtx/internal/tense/names"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

func TestAModelWithOneKindOfLabelGetsThatKind(t *testing.T) {
	labels := vocab.New([]string{"futur", "futur?", "present", "imparfait?", "other"})
	for _, c := range []struct {
		name      string
		predicted bool
		want      string
	}{
		{names.Futur, false, "futur"},
		{names.Futur, true, "futur?"},
		{names.Present, true, "present"},
		{names.Imparfait, false, "imparfait?"},
		{"", false, "other"},
		{names.Subjonctif, false, "<unk>"},
	} {
		if got := labels.Word(TenseID(labels, c.name, c.predicted)); got != c.want {
			t.Errorf("%q, predicted %v: got %s, want %s", c.name, c.predicted, got, c.want)
		}
	}
}

var knownLabels = vocab.New([]string{names.Futur, names.Imparfait, names.PasseCompose, names.Present})

// policy uses the tense model of a fixture, whose tiny tagger knows few verbs.
func policy(t *testing.T, r Request) *Policy {
	t.Helper()
	model := testenv.Must(modelfile.Read("../../../cli/testdata/formats/1/tense.onnx"))
	factors := []models.Factor{{Name: models.TenseFactor, Labels: knownLabels}}
	return testenv.Must(NewPolicy(r, "model.onnx", factors, model.Tense))
}

func TestTheMostSpecificTenseWins(t *testing.T) {
	byLemma := map[string]string{"See": names.Imparfait}
	byBoth := map[string]string{"see": names.Imparfait, "saw": names.Present}
	for _, c := range []struct {
		request Request
		forced  []string
		want    string // the label of "saw"
	}{
		{Request{Tense: ModeNone}, nil, "<unk>"},
		{Request{Tense: names.Futur}, nil, names.Futur},
		{Request{Tense: names.Futur, VerbTenses: byLemma}, nil, names.Imparfait},
		{Request{Tense: names.Futur, VerbTenses: byBoth}, nil, names.Present},
		{Request{VerbTenses: byBoth}, strings.Fields("- - - passe_compose - - -"), names.PasseCompose},
	} {
		choice := policy(t, c.request).Choose(Line{
			Words:     strings.Fields("Yes . He saw the cat ."),
			Sentences: []Span{{0, 2}, {2, 7}},
			Forced:    c.forced,
		})
		if got := knownLabels.Word(choice.IDs[3]); got != c.want || choice.IDs[2] != vocab.Unknown {
			t.Errorf("%+v: got %v, want %s for the verb alone", c.request, choice.IDs, c.want)
		}
		if choice.Forces(Span{0, 2}) || choice.Forces(Span{2, 7}) != (c.request.Tense != ModeNone) {
			t.Errorf("%+v: the wrong sentences have a forced tense", c.request)
		}
	}
}

func TestATranslationInAnotherTenseDisobeys(t *testing.T) {
	second := Span{2, 7}
	line := Line{Words: strings.Fields("Yes . He saw the cat ."), Sentences: []Span{{0, 2}, second}}
	choice := policy(t, Request{Tense: names.Imparfait}).Choose(line)
	clear(line.Words) // the English is not read again for a translation
	for french, want := range map[string]int{"Il voyait le chat .": 0, "Il a vu le chat .": 1} {
		if got := choice.Disobeyed(second, strings.Fields(french)); got != want {
			t.Errorf("%s: %d verbs, want %d", french, got, want)
		}
	}
}

func TestAQuestionTagHasNoTenseToMiss(t *testing.T) {
	line := Line{Words: strings.Fields("He saw the cat ."), Sentences: []Span{{0, 5}}}
	choice := policy(t, Request{Tense: names.Imparfait}).Choose(line)
	if got := choice.Disobeyed(Span{0, 5}, strings.Fields("Le chat , n' est-ce pas ?")); got != 0 {
		t.Errorf("%d verbs disobey", got)
	}
}

func TestATranslationIsRecastInTheForcedTense(t *testing.T) {
	line := Line{Words: strings.Fields("He saw the cat ."), Sentences: []Span{{0, 5}}}
	for tense, want := range map[string]string{names.Imparfait: "Il voyait le chat .", names.PasseCompose: ""} {
		got := policy(t, Request{Tense: tense}).Choose(line).Recast(Span{0, 5}, strings.Fields("Il a vu le chat ."))
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", tense, got, want)
		}
	}
}

func TestAMisspeltForcedVerbIsRespelt(t *testing.T) {
	whole := Span{0, 5}
	line := Line{Words: strings.Fields("He saw the cat ."), Sentences: []Span{whole}}
	choice := policy(t, Request{Tense: names.Imparfait}).Choose(line)
	for french, want := range map[string]string{
		"Il n' aimeait pas le chat .": "Il n' aimait pas le chat .",
		"Je le corrigais .":           "Je le corrigeais .",
		"Commenceait-il ?":            "Commençait-il ?",
		"Achétiez-vous le chat ?":     "Achetiez-vous le chat ?",
		"Nous établisions le chat .":  "Nous établissions le chat .",
		"Il appellait le chat .":      "Il appelait le chat .",
		"Il baisait le chat .":        "",
		"Il cajolait le chat .":       "",
	} {
		words := strings.Fields(french)
		got, misses := strings.Join(choice.Recast(whole, words), " "), choice.Disobeyed(whole, words)
		if got != want || misses > 0 {
			t.Errorf("%s: got %q and %d misses, want %q", french, got, misses, want)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for want, r := range map[string]Request{
		"or give predicted, none or oracle": {Tense: "past"},
		"Tense go=past":                     {VerbTenses: map[string]string{"go": "past"}},
		"model.onnx has no tense factor":    {Tense: ModeNone},
	} {
		_, err := NewPolicy(r, "model.onnx", nil, nil)
		testenv.ExpectError(t, err, want)
	}
}

func TestApplyingTensesImportsNoTrainingAndBuildsForBrowsers(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-tags", "textonly", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	imports := string(testenv.Must(list.Output()))
	for _, unwanted := range []string{"nmtx/internal/tense/learn", "nmtx/models/align", "verbs/taggers"} {
		if strings.Contains(imports, unwanted) || !strings.Contains(imports, "nmtx/internal/tense/predictor") {
			t.Errorf("%s is among the imports:\n%s", unwanted, imports)
		}
	}
}
