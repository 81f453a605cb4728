package train

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// read returns a trainer on a corpus that also serves for validation, and what it said.
func read(t *testing.T, source, target string) (*trainer, string, error) {
	o, dir, notes := Defaults(), t.TempDir(), ""
	o.Source, o.Target = write(t, filepath.Join(dir, "a.en"), source), write(t, filepath.Join(dir, "a.fr"), target)
	o.ValidSource, o.ValidTarget, o.Dim, o.MaxLength, o.Tokenizer = o.Source, o.Target, 2, 5, "space"
	o.Note = func(message string) { notes += message + "\n" }
	tr, err := newTrainer(t.Context(), &o)
	if err == nil {
		t.Cleanup(tr.engine.Close)
	}
	return tr, notes, err
}

func TestFilesAsUsersSaveThemGiveTheSameCorpus(t *testing.T) {
	const target = "un deux\ntrois\n"
	clean, _, _ := read(t, "one two\nthree\n", target)
	for _, source := range []string{"one two\r\nthree\r\n", "\ufeffone two\nthree", "one\ttwo \nthree\n\n \n", "one\u2028two\nthree\n"} {
		if got, _, err := read(t, source, target); err != nil || got.Settings.Data != clean.Settings.Data {
			t.Errorf("%q: another corpus, or %v", source, err)
		}
	}
}

func TestBlankAndLongPairsAreDroppedAndCounted(t *testing.T) {
	tr, notes, err := read(t, "a\n\nc\n1 2 3 4 5 6\ne\n", "A\nB\n \nD\nE 2 3 4 5\n")
	if err != nil || !strings.Contains(notes, "kept 2, dropped 2 with a blank side and 1 over 5 tokens") {
		t.Fatal(notes, err)
	}
	if s, g := tr.corpus.source.sentence(1), tr.corpus.target.sentence(1); tr.model.Source.Word(s[0])+tr.model.Target.Word(g[0]) != "eE" {
		t.Error("the pairs are no longer aligned")
	}
}

func TestBadCorporaAreRefusedWithTheirPlace(t *testing.T) {
	for _, c := range [][]string{
		{"a\nb\nc\n", "A\nB\n", "a.en has 3 lines", "a.fr has 2"},
		{"a\n", "\nA\nB\n", "a.en has 1 lines", "a.fr has 3"},
		{"", "A\n", "a.en is empty"},
		{"a\n", "", "a.fr is empty"},
		{"\n\n", "A\nB\n", "leave no pair"},
		{"a\nb\n", "A\ncaf\xe9\n", "a.fr:2", "--encoding"},
	} {
		_, _, err := read(t, c[0], c[1])
		testenv.ExpectError(t, err, c[2:]...)
	}
}

func TestTextNeverActsAsAControlToken(t *testing.T) {
	tr, _, _ := read(t, "<pad> <s>\n", "</s> <unk> | &amp;\n")
	if ids := slices.Concat(tr.corpus.source.sentence(0), tr.corpus.target.sentence(0)); len(ids) != 6 || slices.Min(ids) < vocab.Controls {
		t.Errorf("got %v", ids)
	}
}

func TestVocabularyIsByFrequencyThenAppearance(t *testing.T) {
	tr, _, _ := read(t, "x\ny\n", "c b a\nb d a b\n")
	if got := strings.Join(tr.TargetWords, " "); got != "b a c d" {
		t.Errorf("got %s", got)
	}
}

func TestHeldOutPairsAreNotTrainedOnAndEachOtherPairIsOnce(t *testing.T) {
	o, notes := tiny(t), ""
	o.Note = func(message string) { notes += message }
	c := started(t, o).corpus
	if !strings.Contains(notes, "holding out 2 ") {
		t.Error(notes)
	}
	for size := 1; size < 50; size += 6 {
		all := slices.Concat(append(c.batches(c.train, &Recipe{Batch: size, BatchTokens: size % 4 * 9}, rand.New(rand.NewPCG(1, uint64(size)))), c.valid)...)
		slices.Sort(all)
		if len(all) != 42 || len(slices.Compact(all)) != 42 {
			t.Errorf("batches of %d: %v", size, all)
		}
	}
}
