package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/vocab"
)

// twice returns options for a corpus that also serves for validation, with at most 5 words a sentence.
func twice(t *testing.T, source, target string) Options {
	files := Files{Source: testenv.File(t, "a.en", []byte(source)), Target: testenv.File(t, "a.fr", []byte(target))}
	return Options{Train: files, Valid: files, Text: models.Text{Tokenizer: "space", MaxLength: 5}}
}

// tiny returns options for 42 pairs, of which 2 are held out.
func tiny(t *testing.T) Options {
	source, target, _ := corpustest.Tiny(t)
	return Options{Train: Files{Source: source, Target: target}, Text: models.Text{Tokenizer: "space", MaxLength: 60}}
}

func read(t *testing.T, o Options) (c *Corpus, notes string, err error) {
	o.Note = func(message string) { notes += message + "\n" }
	c, err = Read(t.Context(), o)
	return c, notes, err
}

func mustRead(t *testing.T, o Options) (*Corpus, string) {
	t.Helper()
	c, notes, err := read(t, o)
	if err != nil {
		t.Fatal(err)
	}
	return c, notes
}

// number returns a model without a network that knows every training token, and gives c its ids.
func number(c *Corpus) *models.Translator {
	source, target := c.Vocabularies(1000, 1000)
	model := &models.Translator{Source: vocab.New(source), Target: vocab.New(target)}
	for i := range c.WordLabels {
		model.Factors = append(model.Factors, models.Factor{Labels: vocab.New(c.CommonestLabels(i, 1000))})
	}
	c.Number(model)
	c.AttachLabels(model)
	return model
}

func TestFilesAsUsersSaveThemGiveTheSameCorpus(t *testing.T) {
	const target = "un deux\ntrois\n"
	clean, _ := mustRead(t, twice(t, "one two\nthree\n", target))
	for _, source := range []string{
		"one two\r\nthree\r\n",
		"\ufeffone two\nthree",
		"one\ttwo \nthree\n\n \n",
		"one\u2028two\nthree\n",
	} {
		if got, _ := mustRead(t, twice(t, source, target)); got.Checksum != clean.Checksum {
			t.Errorf("%q gives another corpus", source)
		}
	}
}

func TestBlankAndLongPairsAreDroppedAndCounted(t *testing.T) {
	c, notes := mustRead(t, twice(t, "a\n\nc\n1 2 3 4 5 6\ne\n", "A\nB\n \nD\nE 2 3 4 5\n"))
	if !strings.Contains(notes, "kept 2, dropped 2 with a blank side and 1 over 5 tokens") {
		t.Fatal(notes)
	}
	model := number(c)
	source, target := c.Source.Sentence(1), c.Target.Sentence(1)
	if model.Source.Word(source[0]) != "e" || model.Target.Word(target[0]) != "E" {
		t.Error("the pairs are no longer aligned")
	}
}

func TestBadCorporaAreRefusedWithTheirPlace(t *testing.T) {
	for _, test := range []struct {
		source, target string
		want           []string
	}{
		{"a\nb\nc\n", "A\nB\n", []string{"a.en has 3 lines", "a.fr has 2"}},
		{"a\n", "\nA\nB\n", []string{"a.en has 1 lines", "a.fr has 3"}},
		{"", "A\n", []string{"a.en is empty"}},
		{"a\n", "", []string{"a.fr is empty"}},
		{"\n\n", "A\nB\n", []string{"leave no pair"}},
		{"a\nb\n", "A\ncaf\xe9\n", []string{"a.fr:2", "Encoding"}},
	} {
		_, _, err := read(t, twice(t, test.source, test.target))
		testenv.ExpectError(t, err, test.want...)
	}
}

func TestTextNeverActsAsAControlToken(t *testing.T) {
	c, _ := mustRead(t, twice(t, "<pad> <s>\n", "</s> <unk> | &amp;\n"))
	number(c)
	ids := slices.Concat(c.Source.Sentence(0), c.Target.Sentence(0))
	if len(ids) != 6 || slices.Min(ids) < vocab.Controls {
		t.Errorf("got %v", ids)
	}
}

func TestVocabularyIsByFrequencyThenAppearance(t *testing.T) {
	c, _ := mustRead(t, twice(t, "x\ny\n", "c b a\nb d a b\n"))
	if _, target := c.Vocabularies(10, 10); strings.Join(target, " ") != "b a c d" {
		t.Errorf("got %s", target)
	}
}

func TestHeldOutPairsAreNotTrainedOnAndEachOtherPairIsOnce(t *testing.T) {
	c, notes := mustRead(t, tiny(t))
	if !strings.Contains(notes, "holding out 2 ") {
		t.Error(notes)
	}
	for n := 1; n < 50; n += 6 {
		size := BatchSize{Sentences: n, Tokens: n % 4 * 9}
		batches := c.Batches(c.Train, size, rand.New(rand.NewPCG(1, uint64(n))))
		all := append(slices.Concat(batches...), c.Valid...)
		slices.Sort(all)
		if len(all) != 42 || len(slices.Compact(all)) != 42 {
			t.Errorf("batches of %+v: %v", size, all)
		}
	}
}

func TestBatchesByTokensStayWithinThem(t *testing.T) {
	c, _ := mustRead(t, tiny(t))
	batches := c.Batches(c.Train, BatchSize{Sentences: 1, Tokens: 40}, nil)
	for _, pairs := range batches {
		for _, pair := range pairs {
			length := max(len(c.Source.Sentence(pair)), len(c.Target.Sentence(pair))+1)
			if tokens := len(pairs) * length; tokens > 40 {
				t.Errorf("%d tokens in %v", tokens, pairs)
			}
		}
	}
	if len(batches) > len(c.Train)/3 {
		t.Errorf("%d batches of %d pairs", len(batches), len(c.Train))
	}
}

func TestEverySubwordGetsTheLabelOfItsWord(t *testing.T) {
	o := twice(t, "\nab c ab\ncd\n", "dropped\nab\nab\n")
	o.FactorNames = []string{"kind"}
	o.Train.Labels = []string{testenv.File(t, "kind", []byte("\ufeff\r\nx  -\ty\r\nx\r\n\r\n"))}
	o.Valid = o.Train
	c, _ := mustRead(t, o)
	c.Segment(testenv.Must(c.LearnMerges(t.Context(), 1)), 20)
	if words := c.SourceWords.Spell(1); !slices.Equal(words, []string{"cd"}) {
		t.Errorf("after cutting, the words are %q", words)
	}
	model := number(c)
	labels := model.Factors[0].Labels
	x, y := labels.ID("x"), labels.ID("y")
	var batch Batch
	for pair, want := range [][]int32{{x, vocab.Unknown, y}, {x, x}} {
		batch.Fill(c, []int32{int32(pair)}, model)
		if got := batch.Factors[0][0]; !slices.Equal(got, want) || x == y {
			t.Errorf("pair %d has the labels %v, want %v", pair, got, want)
		}
	}
}

func TestHiddenTokensAreAShareOfTheInputsAndNoReference(t *testing.T) {
	sentence := slices.Repeat([]int32{vocab.Controls}, 2000)
	v := vocab.New([]string{"word"})
	c := Of(models.Pair{Source: sentence, Target: sentence})
	var b Batch
	b.Fill(c, []int32{0}, &models.Translator{Source: v, Target: v})
	b.HideTokens(0.25, 1)
	for _, tokens := range [][]int32{b.Sources[0], b.Inputs} {
		hidden := slices.DeleteFunc(slices.Clone(tokens), func(token int32) bool { return token != vocab.Unknown })
		if len(hidden) < 440 || len(hidden) > 560 {
			t.Errorf("%d of 2000 tokens are hidden", len(hidden))
		}
	}
	if b.Inputs[0] != vocab.Start || slices.Contains(slices.Concat(b.References, sentence), vocab.Unknown) {
		t.Error("<s>, a reference or the corpus has changed")
	}
}

// numbered returns a line for each number from 0 up to n, in the given format.
func numbered(format string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

func TestNoTrainingPairHasTheSourceOfAHeldOutOne(t *testing.T) {
	o := tableOptions(t, "a.tsv", numbered("line %d\tligne", 100)+numbered("Line  %d\tautre", 100))
	o.Valid = Files{}
	c, _ := mustRead(t, o)
	for _, valid := range c.Valid {
		for _, pair := range c.Train {
			if c.SourceWords.Spell(pair)[1] == c.SourceWords.Spell(valid)[1] {
				t.Errorf("%q is in both", c.SourceWords.Spell(pair))
			}
		}
	}
	if len(c.Valid) != 5 || len(c.Train) != 190 {
		t.Errorf("%d pairs for validation and %d for training", len(c.Valid), len(c.Train))
	}
}

func TestValidationPairsComeFromAllCorporaAndStayOutOfTheBlocks(t *testing.T) {
	// The second corpus repeats the first's sources, and is too large for its sample.
	o := tableOptions(t, "a.tsv", numbered("line %d\tun", 100))
	o.Valid, o.Note = Files{}, func(string) {}
	more := tableOptions(t, "b.tsv", numbered("line %d\tdeux", 100)+numbered("other %d\tdeux", 900)).Train
	survey := testenv.Must(Scan(t.Context(), o, []Files{more}, 4000))
	c := testenv.Must(survey.Sample(t.Context(), []float64{1, 1}))
	model := &models.Translator{Text: o.Text, Source: vocab.New(c.Source.Types), Target: vocab.New(c.Target.Types)}
	targets, heldOut := map[string]int{}, map[string]bool{}
	for _, pair := range c.Valid {
		targets[c.Target.Spell(pair)[0]]++
		heldOut[fmt.Sprint(c.Source.Sentence(pair))] = true
	}
	if targets["un"] == 0 || targets["deux"] == 0 {
		t.Errorf("the validation pairs have %v", targets)
	}
	e := Encoding{Sample: c, Model: model, MaxTokens: 9, BlockPairs: 2000, Threads: 1}
	err := survey.Encode(t.Context(), 1, e, func(block []byte) error {
		var pairs Corpus
		err := pairs.Unpack(block, c.Packing())
		for _, pair := range pairs.Train {
			if heldOut[fmt.Sprint(pairs.Source.Sentence(pair))] {
				t.Errorf("pair %d of the blocks is held out", pair)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestMostPairsGetStandInsUnlessTheRunWasBegunWithout(t *testing.T) {
	o := tableOptions(t, "a.tsv", numbered("cannot copy %%s, no. %d\timpossible de copier %%s", 200))
	o.Pieces, o.KeepLines, o.Text.MaxLength = true, true, 20
	for _, o.Legacy = range []bool{false, true} {
		c, _ := mustRead(t, o)
		masked := 0
		for _, pair := range c.Train {
			inSource := strings.Contains(c.SourceLines[pair], "X1")
			inTarget := strings.HasSuffix(c.TargetLines[pair], "X1")
			if inSource != inTarget {
				t.Fatalf("%q and %q", c.SourceLines[pair], c.TargetLines[pair])
			} else if inSource {
				masked++
			}
		}
		if o.Legacy != (masked == 0) || !o.Legacy && (masked < 120 || masked > 180) {
			t.Errorf("legacy %t: %d of 200 are masked", o.Legacy, masked)
		}
	}
}

func TestPluralEntriesAreReadUnlessTheRunWasBegunWithout(t *testing.T) {
	o := tableOptions(t, "a.po", "msgid \"a\"\nmsgstr \"b\"\n\n"+
		"msgid \"file\"\nmsgid_plural \"files\"\nmsgstr[0] \"x\"\nmsgstr[1] \"y\"\nmsgstr[2] \"z\"\n")
	for legacy, want := range map[bool]int{false: 4, true: 1} {
		o.Legacy = legacy
		if c, _ := mustRead(t, o); len(c.Train) != want {
			t.Errorf("legacy %t: %d pairs", legacy, len(c.Train))
		}
	}
}

func TestTrainingLosesTheSourcesOfTheValidationFilesUnlessThoseAreMuchOfIt(t *testing.T) {
	for valid, want := range map[int]int{10: 90, 100: 100} {
		o := tableOptions(t, "a.tsv", numbered("line %d\tligne", 100))
		o.Valid = tableOptions(t, "b.tsv", numbered("line %d\tautre", valid)).Train
		if c, _ := mustRead(t, o); len(c.Train) != want {
			t.Errorf("with %d validation pairs, %d are left for training", valid, len(c.Train))
		}
	}
}
