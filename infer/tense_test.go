package infer

import "testing"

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
