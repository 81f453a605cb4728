package clean

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/testenv"
)

func warningsOf(t testing.TB, o corpus.Options) string {
	c := testenv.Must(corpus.Read(t.Context(), o))
	return strings.Join(Warnings(c, o), "\n")
}

// spoil changes one pair in so many.
func spoil(pairs []sides, oneIn int, change func(sides) sides) []sides {
	spoiled := slices.Clone(pairs)
	for i := 0; i < len(pairs); i += oneIn {
		spoiled[i] = change(pairs[i])
	}
	return spoiled
}

func TestEachFaultGetsItsWarningAndNoOther(t *testing.T) {
	all := toyPairs(440)
	pairs, valid := all[:400], all[400:]
	swap := func(p sides) sides { return sides{p[1], p[0]} }
	arabic := func(p sides) sides { return sides{p[0], strings.Repeat("القطة ترى ", len(p[0])/8)} }
	for want, train := range map[string][]sides{
		"40 of the 40 validation pairs are also training pairs": all[300:],
		"400 of the 800 training pairs are duplicates":          slices.Concat(pairs, pairs),
		"the source reads as French and the target as English":  spoil(pairs, 1, swap),
		"the target reads as Arabic, but TargetLang is fr":      spoil(pairs, 1, arabic),
		"of 400 training pairs looked at have their sides swap": spoil(pairs, 5, swap),
		"of 400 training pairs looked at have a side in anothe": spoil(pairs, 10, arabic),
		"40 of 400 training pairs looked at have the same text": spoil(pairs, 10, func(p sides) sides {
			return sides{p[0], p[0]}
		}),
		"have one side far too long": spoil(pairs, 5, func(p sides) sides {
			return sides{p[0], strings.Repeat(p[1]+" ", 4)}
		}),
	} {
		o := optionsFor(t, train).Corpus
		o.Valid = optionsFor(t, valid).Corpus.Train
		o.Note = func(string) {}
		if got := warningsOf(t, o); !strings.Contains(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheBuiltInSampleGetsNoWarning(t *testing.T) {
	o := optionsFor(t, nil).Corpus
	o.Train = corpus.Files{}
	if got := warningsOf(t, o); got != "" {
		t.Error(got)
	}
}

// publicCorpora returns options for the training pairs of each.
func publicCorpora(t testing.TB) map[string]corpus.Options {
	all := map[string]corpus.Options{}
	add := func(name string, files corpus.Files) {
		o := optionsFor(t, nil).Corpus
		o.Train = files
		if name == "tanaka" {
			o.Text.Tokenizer = "space"
			o.Text.SourceLang, o.Text.TargetLang = "ja", "en"
		}
		all[name] = o
	}
	for name, files := range map[string][2]string{
		"multi30k": {"train.en", "train.fr"},
		"europarl": {"train.en.gz", "train.fr.gz"},
		"news":     {"test.en", "test.fr"},
		"tanaka":   {"train.ja", "train.en"},
	} {
		add(name, corpus.Files{Source: testenv.Data(t, name, files[0]), Target: testenv.Data(t, name, files[1])})
	}
	add("tatoeba", corpus.Files{Table: testenv.Data(t, "tatoeba", "en-fr.tsv.gz")})
	return all
}

func TestPublicCorporaGetNoWarning(t *testing.T) {
	for name, o := range publicCorpora(t) {
		o.Note = func(message string) {
			if strings.HasPrefix(message, "warning") {
				t.Errorf("%s: %s", name, message)
			}
		}
		c := testenv.Must(corpus.Read(t.Context(), o))
		if got := Warnings(c, o); got != nil {
			t.Errorf("%s: %q", name, got)
		}
		t.Logf("%s: by reason %v", name, [reasons]int(countFaults(sampleOf(c))))
	}
}
