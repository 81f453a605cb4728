package infer

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
)

func translateOne(t *testing.T, translator *Translator, line string) Translation {
	return testenv.Must(translator.Translate(t.Context(), []string{line}))[0]
}

// everyKindOfModel opens a random or a tiny model of each architecture, way of cutting words, and stored version.
func everyKindOfModel(t *testing.T, o Options) map[string]*Translator {
	const stored = "../cli/testdata/formats/"
	pieces, _ := openWithPieces(t, o)
	transformer := export.Encode(testenv.Transformer(1, "t5", words), export.Options{})
	return map[string]*Translator{
		"lstm":        open(t, o),
		"transformer": openFile(t, testenv.File(t, "model.onnx", transformer), o),
		"pieces":      pieces,
		"released":    openFile(t, stored+"1/model.onnx", o),
		"shortlist":   openFile(t, stored+"1/int8.onnx", o),
		"tense":       openFile(t, stored+"1/tense.onnx", o),
		"imported":    openFile(t, stored+"2/model.onnx", o),
	}
}

func TestEveryModelKeepsWhatMustNotBeTranslated(t *testing.T) {
	cases := map[string][]string{ // what each line's translation must have once
		"Hello %1$s, you have %d items.":                         {"%1$s", "%d"},
		"Welcome back, {name}!":                                  {"{name}"},
		"Click <b>Save</b>. Tom &amp; Ann":                       {"<b>", "</b>", "&amp;"},
		"A man reads https://example.org/news?id=7 in the park.": {"https://example.org/news?id=7"},
		"Ask sam@example.org or @kim about /usr/bin/env.":        {"sam@example.org", "@kim", "/usr/bin/env"},
		"A dog runs. 😊 Go 🇫🇷!":                                   {"😊", "🇫🇷"},
		"Where is the Acme-9 gizmo?":                             {"Acme-9", "bidule"},
	}
	o := Options{NBest: 2, Protect: []string{`Acme-\d`}, Glossary: testenv.File(t, "g.csv", []byte("gizmo,bidule\n"))}
	for name, translator := range everyKindOfModel(t, o) {
		for line, kept := range cases {
			best := translateOne(t, translator, line)
			for _, got := range append(best.NBest, best) {
				once := func(s string) bool { return strings.Count(strings.ToLower(got.Text), strings.ToLower(s)) == 1 }
				isWrong := func(s string) bool { return !once(s) }
				if slices.ContainsFunc(kept, isWrong) || len(got.Links) != len(got.Words) ||
					slices.Max(got.Links) >= len(best.Source) {
					t.Errorf("%s: %q became %+v", name, line, got)
				}
			}
		}
		for _, line := range []string{"-", "...", "7", " 12,345.67\t", "%s: %d"} {
			if got := translateOne(t, translator, line); got.Text != line {
				t.Errorf("%s: %q became %q", name, line, got.Text)
			}
		}
		ordinary := translateOne(t, translator, "Where is the cat?").Text
		if got := translateOne(t, translator, "\t Where is the cat?  ").Text; got != "\t "+ordinary+"  " {
			t.Errorf("%s: got %q for %q with white space around", name, got, ordinary)
		}
		last := translateOne(t, translator, "Where is the cat ? www.a.org").Text
		if !strings.HasSuffix(last, " www.a.org") {
			t.Errorf("%s: got %q for an address after a sentence", name, last)
		}
		want := strings.ReplaceAll(strings.ToUpper(ordinary), "<UNK>", "<unk>")
		if got := translateOne(t, translator, "WHERE IS THE CAT?").Text; got != want {
			t.Errorf("%s: got %q for %q in capitals", name, got, ordinary)
		}
	}
}

func TestEveryModelKeepsTheMarksOfADocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	texts := make([]markup.Text, 20)
	inputs := make([]pipeline.Input, len(texts))
	for i := range texts {
		var b markup.Builder
		for range i {
			switch random.IntN(6) {
			case 0:
				b.Open("<g>")
			case 1:
				b.Close("</g>")
			case 2:
				b.Standalone("%s")
			default:
				b.Plain([]string{" the cat", " s1", ". The", " {a}", " "}[random.IntN(5)])
			}
		}
		texts[i] = b.Text()
		inputs[i] = pipeline.Input{Line: Line{Text: texts[i].String}, Marked: true, Marks: texts[i].Marks}
	}
	for _, o := range []Options{{Beam: 2}, {Beam: 2, NoProtect: true}} {
		for name, translator := range everyKindOfModel(t, o) {
			for i, result := range testenv.Must(translator.engine.Translate(t.Context(), inputs)) {
				got := markup.Text{String: result.Text, Marks: result.Marks}
				if err := markup.Check(texts[i], got); err != nil {
					t.Errorf("%s: %q became %q: %v", name, texts[i].String, got.String, err)
				}
			}
		}
	}
}

func TestLabelsFollowTheirWordsPastAPlaceholder(t *testing.T) {
	translator := openFile(t, "../cli/testdata/formats/1/factor.onnx", Options{})
	for tone, want := range map[string]string{"close": "<p>Tu chantes.", "polite": "<p>Vous chantez."} {
		line := Line{Text: "<p>You sing.", Factors: map[string]string{"tone": "- - - " + tone + " - -"}}
		if got := testenv.Must(translator.TranslateLines(t.Context(), []Line{line}))[0]; got.Text != want {
			t.Errorf("%s: got %q", tone, got.Text)
		}
	}
}
