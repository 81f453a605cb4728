package infer

import (
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/markup"
	"nmtx/internal/guard/memory"
	"nmtx/internal/testenv"
)

func TestAModelAndAChainAnswerFromTheMemory(t *testing.T) {
	file := testenv.File(t, "m.tsv", []byte("en\tpt\tfr\nSave %s.\tSave %s.\tGarde  %s.\nOpen\tOpen\tOuvrir\n"))
	paths, o := chainModels(t), Options{Memory: []string{file}, NBest: 2}
	second := openFile(t, paths[1], o)
	chain := testenv.Must(Chain(openFile(t, paths[0], Options{}), second))
	for _, translator := range []*Translator{second, chain} {
		own := []Pair{{Source: "Open", Target: "Ou\nvert", Context: "state"}, {Source: "It is open .", Target: "Oui."}}
		got := testenv.Must(testenv.Must(translator.With(CallOptions{Memory: own})).TranslateLines(t.Context(), []Line{
			{Text: "Save %s."}, {Text: "Save {0}"}, {Text: "Open", Context: "state"}, {Text: "s1 t1"},
			{Text: "It is open .  S1 t1 . It is open !"},
		}))
		between := translateOne(t, translator, "S1 t1 .").Text
		for i, want := range []Translation{
			{Text: "Garde  %s.", Origin: "memory", Place: file + ":2"},
			{Text: "Garde  {0}", Origin: "fitted", Place: file + ":2"},
			{Text: "Ou vert", Origin: "fitted"},
			{Text: translateOne(t, translator, "s1 t1").Text, Origin: "model"},
			{Text: "Oui.  " + between + " Oui\u00a0!", Origin: "mixed"},
		} {
			g := got[i]
			if g.Text != want.Text || g.Origin != want.Origin || g.Place != want.Place || g.NBest[0].Text != g.Text ||
				len(g.Links) != len(g.Words) || slices.Max(g.Links) >= len(g.Source) {
				t.Errorf("got %+v, want %+v", g, want)
			}
		}
	}
}

func TestAMemoryOfOtherLanguagesIsNotUsed(t *testing.T) {
	path := chainModels(t)[1]
	for content, named := range map[string]bool{"en\tde\nOpen\tAuf\n": false, "Open\tAuf\n": true} {
		var warnings []string
		translator := openFile(t, path, Options{
			Memory: []string{testenv.File(t, "m.tsv", []byte(content))}, MemoryNamesLanguages: named,
			Warn: func(message string) { warnings = append(warnings, message) },
		})
		got := translateOne(t, translator, "Open")
		if got.Origin != "model" || !strings.Contains(strings.Join(warnings, ""), "nothing from en into fr") {
			t.Errorf("%q: got %+v and %q", content, got, warnings)
		}
	}
}

func TestAModelsFileHasAMemoryOnlyOnRequest(t *testing.T) {
	model := testenv.Model(1, 8, 1, words)
	stored := testenv.Must(memory.FromPairs("fr", []Pair{{Source: "s1", Target: "un"}})).Encode()
	for encoded, origin := range map[string]string{"": "model", stored: "memory"} {
		path := testenv.File(t, "model.onnx", export.Encode(model, export.Options{Memory: encoded}))
		if got := translateOne(t, openFile(t, path, Options{}), "s1"); got.Origin != origin {
			t.Errorf("got %+v, want it from the %s", got, origin)
		}
	}
}

func TestTheSentencesOfASegmentKeepTheirMarks(t *testing.T) {
	var b markup.Builder
	b.Plain("Press ")
	b.Open("*")
	b.Plain("Save")
	b.Close("*")
	b.Plain(". ")
	b.Open("[")
	b.Plain("S1 s2. Done.")
	b.Close("]")
	text := b.Text()
	own := testenv.Must(memory.FromPairs("fr", []Pair{
		{Source: "Press <b>Save</b>.", Target: "<b>Garder</b> suffit."}, {Source: "Done.", Target: "Fait."},
	}))
	in := pipeline.Input{Line: Line{Text: text.String}, Marked: true, Marks: text.Marks, Memory: own}
	model := testenv.Model(1, 8, 1, words)
	model.Text.Tokenizer = "moses"
	translator := openFile(t, testenv.File(t, "model.onnx", export.Encode(model, export.Options{})), Options{})
	got := testenv.Must(translator.engine.Translate(t.Context(), []pipeline.Input{in}))[0]
	err := markup.Check(text, markup.Text{String: got.Text, Marks: got.Marks})
	if err != nil || !strings.HasPrefix(got.Text, "*Garder* suffit. [") || got.Origin != "mixed" {
		t.Errorf("got %+v, %v", got, err)
	}
}
