package infer

import (
	"testing"

	"nmtx/internal/testenv"
)

func TestAMemoryServesOnlyInTheForcedTense(t *testing.T) {
	memory := []Pair{{Source: "He saw the cat.", Target: "Il a vu le chat."}}
	for _, c := range []struct {
		options    CallOptions
		labels     string
		isRecalled bool
	}{
		{CallOptions{}, "", true},
		{CallOptions{Tense: "passe_compose"}, "", true},
		{CallOptions{Tense: "imparfait"}, "", false},
		{CallOptions{VerbTenses: map[string]string{"see": "imparfait"}}, "", false},
		{CallOptions{VerbTenses: map[string]string{"work": "imparfait"}}, "", true},
		{CallOptions{}, "- imparfait - - -", false},
	} {
		c.options.Memory = memory
		translator, err := openFile(t, "../cli/testdata/formats/1/tense.onnx", Options{}).With(c.options)
		if err != nil {
			t.Fatal(err)
		}
		line := Line{Text: memory[0].Source}
		if c.labels != "" {
			line.Factors = map[string]string{"tense": c.labels}
		}
		got, err := translator.TranslateLines(t.Context(), []Line{line})
		if err != nil || (got[0].Origin == "memory") != c.isRecalled {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestAChainsMemoryServesOnlyInTheForcedTense(t *testing.T) {
	chain := openChain(t, []string{chainModels(t)[0], "../cli/testdata/formats/1/tense.onnx"}, Options{})
	for _, c := range []struct {
		options    CallOptions
		isRecalled bool
	}{
		{CallOptions{}, true},
		{CallOptions{Tense: "passe_compose"}, true},
		{CallOptions{Tense: "imparfait"}, false},
		{CallOptions{VerbTenses: map[string]string{"say": "imparfait"}}, false},
		{CallOptions{VerbTenses: map[string]string{"said": "imparfait"}}, false},
		{CallOptions{VerbTenses: map[string]string{"work": "imparfait"}}, true},
		{CallOptions{Tense: "imparfait", VerbTenses: map[string]string{"say": "passe_compose"}}, true},
	} {
		c.options.Memory = []Pair{{Source: "s1", Target: "Il a dit non."}}
		got := translateOne(t, testenv.Must(chain.With(c.options)), "s1")
		if (got.Origin == "memory") != c.isRecalled {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
