package infer

import (
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// chainModels returns the paths of two random models: from pt and words s to en and words t, and from there to fr
// and words u.
func chainModels(t *testing.T) []string {
	first, second := testenv.Model(1, 8, 1, words), testenv.Model(2, 8, 1, words)
	first.Text.SourceLang, first.Text.TargetLang = "pt", "en"
	second.Text.SourceLang, second.Text.TargetLang = "en", "fr"
	second.Source = first.Target
	second.Target = vocab.New(strings.Fields(strings.ReplaceAll(strings.Join(first.Target.Words(), " "), "t", "u")))
	return []string{
		testenv.File(t, "pt-en.onnx", export.Encode(first, export.Options{})),
		testenv.File(t, "en-fr.onnx", export.Encode(second, export.Options{})),
	}
}

func openChain(t *testing.T, paths []string, o Options) *Translator {
	chain := testenv.Must(OpenChain(paths, o))
	t.Cleanup(func() { _ = chain.Close() })
	return chain
}

func TestAChainWritesWhatItsModelsWriteInTurn(t *testing.T) {
	paths := chainModels(t)
	first, second := openFile(t, paths[0], Options{}), openFile(t, paths[1], Options{})
	for _, chain := range []*Translator{openChain(t, paths, Options{}), testenv.Must(Chain(first, second))} {
		withList := testenv.Must(chain.With(CallOptions{NBest: 2}))
		for _, line := range append(testenv.Lines(6, 5, words), "", "s1 zebra") {
			between := translateOne(t, first, line)
			want, got := translateOne(t, second, between.Text), translateOne(t, withList, line)
			if slices.Contains(got.Flags, "invented") {
				want.Text = line
			}
			flags := slices.Compact(slices.Sorted(slices.Values(slices.Concat(between.Flags, want.Flags))))
			outside := func(link int) bool { return link >= len(got.Source) }
			if got.Text != want.Text || !slices.Equal(slices.Sorted(slices.Values(got.Flags)), flags) ||
				got.Confidence != min(between.Confidence, want.Confidence) ||
				len(got.NBest) > 0 && got.NBest[0].Text != got.Text ||
				!slices.Equal(got.Source, between.Source) || slices.ContainsFunc(got.Links, outside) {
				t.Errorf("%q: got %+v\nfrom %+v\nand %+v", line, got, between, want)
			}
		}
		if source, target := chain.Languages(); source != "pt" || target != "fr" {
			t.Errorf("got %s and %s", source, target)
		}
	}
}

func TestAChainKeepsPlaceholdersTagsAndTerms(t *testing.T) {
	terms := testenv.File(t, "terms.csv", []byte("fr,pt\nbidule,s3\n"))
	chain := openChain(t, chainModels(t), Options{Glossary: terms})
	got := translateOne(t, chain, "s1 %1$s s3 <b>s2</b> {name} https://example.org/a").Text
	for _, kept := range []string{"%1$s", "bidule", "<b>", "</b>", "{name}", "https://example.org/a"} {
		if strings.Count(got, kept) != 1 {
			t.Errorf("%q lacks %s", got, kept)
		}
	}
	var out strings.Builder
	page := strings.NewReader(`<html lang="pt"><p>s1 <a href="x">s2</a> s4</p>`)
	testenv.Must(chain.Run(t.Context(), Job{Stdin: page, Stdout: &out, InputFormat: "html", TargetLang: "fr-CA"}))
	if got := out.String(); !strings.Contains(got, `<a href="x">`) || !strings.Contains(got, `lang="fr-CA"`) {
		t.Errorf("got %s", got)
	}
}

func TestAChainThatCannotWorkIsRefused(t *testing.T) {
	paths := chainModels(t)
	_, err := OpenChain([]string{paths[1], paths[0]}, Options{})
	testenv.ExpectError(t, err, "writes fr", "reads pt")
	_, err = openChain(t, paths, Options{}).Score(t.Context(), []Line{{Text: "s1", Reference: "u1"}})
	testenv.ExpectError(t, err, "cannot score")
}
