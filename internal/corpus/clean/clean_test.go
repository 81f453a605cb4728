package clean

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/sample"
	"nmtx/internal/testenv"
)

func toyPairs(n int) (pairs []sides) {
	for _, pair := range sample.Pairs(n, 1) {
		pairs = append(pairs, sides{pair.English, pair.French})
	}
	return pairs
}

// toyParagraphs joins the sample's sentences in threes, which are about as long as real ones.
func toyParagraphs(n int) (pairs []sides) {
	for three := range slices.Chunk(toyPairs(3*n), 3) {
		join := func(side int) string { return three[0][side] + " " + three[1][side] + " " + three[2][side] }
		pairs = append(pairs, sides{join(0), join(1)})
	}
	return pairs
}

var toyForeign = map[string][]string{
	"German":  {"Wir haben gestern nicht gewusst, wohin der Zug fährt.", "Ich möchte auch noch ein Stück Kuchen."},
	"Russian": {"Мы вчера долго ждали поезда на станции.", "Она читает книгу у окна."},
}

func TestPlantedNoiseIsRemoved(t *testing.T) {
	pairs := toyParagraphs(2100)
	byKind := plant(pairs[:2000], pairs[2000:], toyForeign, 1).measure(t)
	// Any two sentences of the toy grammar share many words, so the aligner has a test of its own.
	delete(byKind, "shuffled")
	delete(byKind, "off by one")
	checkRemoval(t, byKind)
}

func TestTheAlignerFindsUnrelatedPairsInEveryBlock(t *testing.T) {
	// Each word has one translation, and a sentence has 20 of 150 words.
	word := func(letters string, n int) string {
		return fmt.Sprintf("%c%c%c ", letters[n%7], letters[n/7%7], letters[n/49])
	}
	random := rand.New(rand.NewPCG(1, 1))
	pairs := make([]sides, 2000)
	for i := range pairs {
		for range 20 {
			source := random.IntN(150)
			target := source
			if i%20 == 0 {
				target = random.IntN(150)
			}
			pairs[i][0] += word("abcdefg", source)
			pairs[i][1] += word("hijklmn", target)
		}
	}
	o := optionsFor(t, pairs)
	o.blockBytes = 250_000
	o.Keep = []Reason{Language}
	blocks := 0
	o.Progress = func(int, int) { blocks++ }
	o.Threads = 1
	verdicts := verdictsOf(t, o)
	found := 0
	for i, verdict := range verdicts {
		if verdict != Kept && i%20 != 0 {
			t.Errorf("pair %d is %s", i, verdict)
		}
		if verdict == Unrelated {
			found++
		}
	}
	if blocks != 3 || found < 90 {
		t.Errorf("%d of 100 found, in %d blocks", found, blocks)
	}
	o.Threads = 3
	if !slices.Equal(verdictsOf(t, o), verdicts) {
		t.Error("the verdicts depend on the threads")
	}
}

func TestExactChecks(t *testing.T) {
	cases := []struct {
		pair sides
		want Reason
	}{
		{sides{"You sing.", "Tu chantes à l'été."}, Kept},
		{sides{" You  sing.", "Tu chantes a\u0300\u00a0l'été."}, Duplicate},
		{sides{"You sing?", "Tu chantes à l'été ?"}, Kept},
		{sides{"You", "sing. Tu chantes à l'été."}, Kept},
		{sides{"a", "\u3000"}, Blank},
		{sides{"Article 7.", "ARTICLE 7"}, Copy},
		{sides{"I don't know.", "Aucune idée."}, Excluded},
		{sides{"Hello.", "Bonjour !"}, Excluded},
		{sides{"Dots", "…"}, Kept},
		{sides{strings.Repeat("a", MaxSideBytes+1), "b"}, TooLong},
	}
	var pairs []sides
	for _, c := range cases {
		pairs = append(pairs, c.pair)
	}
	o := optionsFor(t, pairs)
	o.Exclude = []string{
		testenv.File(t, "test.en", []byte("i don 't know .\n\n")),
		testenv.File(t, "test.csv", []byte("Good day,bonjour\n")),
	}
	for i, verdict := range verdictsOf(t, o) {
		if verdict != cases[i].want {
			t.Errorf("%.30q is %s, want %s", pairs[i], verdict, cases[i].want)
		}
	}
	o.Keep = []Reason{Duplicate, Copy}
	if got := verdictsOf(t, o); got[1] != Kept || got[5] != Kept {
		t.Errorf("with Keep: %v", got)
	}
}

func TestEveryPairGetsOneVerdictAndNoKeptPairRepeats(t *testing.T) {
	side := rapid.StringOfN(rapid.RuneFrom([]rune("abé猫я .")), 0, 4, -1)
	pair := rapid.Custom(func(t *rapid.T) sides { return sides{side.Draw(t, "source"), side.Draw(t, "target")} })
	for seed := range 10 {
		pairs := rapid.SliceOfN(pair, 700, 700).Example(seed)
		verdicts := verdictsOf(t, optionsFor(t, pairs))
		if len(verdicts) != len(pairs) {
			t.Fatalf("%d verdicts", len(verdicts))
		}
		seen := map[sides]bool{}
		for i, pair := range pairs {
			isCopy := pair[0] == pair[1] && !pair.isName()
			if verdicts[i] == Kept && (seen[pair] || isCopy || strings.TrimSpace(pair[0]) == "") {
				t.Fatalf("%q is kept", pair)
			}
			seen[pair] = true
		}
	}
}

func TestACorpusThatChangesBetweenThePassesIsRefused(t *testing.T) {
	o := optionsFor(t, toyPairs(3))
	o.Corpus.Note = func(string) { // the note that three pairs are too few comes between the passes
		_ = os.WriteFile(o.Corpus.Train.Source, []byte("a\nb\nc\n"), 0o666)
	}
	ignore := func(corpus.Pair, Reason) error { return nil }
	if _, err := Run(t.Context(), o, ignore); !errors.Is(err, errChanged) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, o, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
