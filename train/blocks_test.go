package train

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/train/internal/dataset"
)

// shrinkBlocks makes the tiny corpus large: it gets several windows, and only some of it is sampled.
func shrinkBlocks(t *testing.T, sample int) {
	bytes, pairs, blocks := dataset.SampleBytes, dataset.BlockPairs, dataset.WindowBlocks
	t.Cleanup(func() {
		dataset.SampleBytes, dataset.BlockPairs, dataset.WindowBlocks = bytes, pairs, blocks
	})
	dataset.SampleBytes, dataset.BlockPairs, dataset.WindowBlocks = sample, 4, 3
}

func inBlocks(o Options) Options {
	o.Blocks = new(true)
	return o
}

func read(path string) string { return string(testenv.Must(os.ReadFile(path))) }

func withLengths(t *testing.T, o Options) Options {
	o.Tokenizer = "space"
	o.Factors = []Factor{{Name: "length", Labels: corpustest.LengthLabels(t, o.Source)}}
	return o
}

// kinds returns a run for each way in which text becomes ids.
func kinds(t *testing.T) map[string]Options {
	words, subwords, tense := withLengths(t, tiny(t)), withLengths(t, tiny(t)), tiny(t)
	words.Loss = LossBoth
	subwords.BPE = 30
	subwords.Vectors = ""
	subwords.Loss = LossBoth
	subwords.PretrainEpochs = 1
	subwords.MaxLength = 8
	tense.Tense = true
	tense.Formality = true
	tense.Tokenizer = "moses"
	tense.TargetVocab = 200
	pieces := withLengths(t, smallPreset(t))
	pieces.Pieces = 400
	tuned := tuning(t, importedT5)
	tuned.Epochs = 2
	return map[string]Options{
		"words": words, "subwords": subwords, "tense": tense, "pieces": pieces, "tuned": tuned,
	}
}

// epochOf spells the pairs of a first epoch as the model reads them, and sorts them.
func epochOf(t *testing.T, tr *testRun) (pairs []string) {
	for place := range tr.data.PerEpoch() {
		c, batch, err := tr.data.Batch(0, place)
		if err != nil {
			t.Fatal(err)
		}
		for _, pair := range batch {
			var laidOut corpus.Batch
			laidOut.Fill(c, []int32{pair}, tr.model)
			pairs = append(pairs, fmt.Sprint(laidOut.Sources, laidOut.Factors, laidOut.References))
		}
	}
	slices.Sort(pairs)
	return pairs
}

// prepared is started in a new folder.
func prepared(t *testing.T, o Options) *testRun { return started(t, elsewhere(t, o)) }

func TestBlocksHoldThePairsOfTheRunInMemory(t *testing.T) {
	for name, o := range kinds(t) {
		if got, want := epochOf(t, prepared(t, inBlocks(o))), epochOf(t, prepared(t, o)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestPairsOutsideTheSampleGetTheIDsOfThoseInside(t *testing.T) {
	// Each pair is there so often that the sample has it too.
	const copies = 30
	shrinkBlocks(t, 40_000)
	for name, o := range kinds(t) {
		if o.Tense {
			continue // its labels are drawn
		}
		o.ValidSource = write(t, o.Source+".valid", read(o.Source))
		o.ValidTarget = write(t, o.Target+".valid", read(o.Target))
		for i, f := range o.Factors {
			o.Factors[i].ValidLabels = write(t, f.Labels+".valid", read(f.Labels))
		}
		for _, path := range o.corpora()[0].Files.Paths() {
			write(t, path, strings.Repeat(read(path), copies))
		}
		sampled := countNotes(&o, "a sample of 1260 ")
		counts := map[string]int{}
		for _, pair := range epochOf(t, prepared(t, inBlocks(o))) {
			counts[pair]++
		}
		for pair, count := range counts {
			if count%copies != 0 || *sampled > 0 {
				t.Errorf("%s: %s is there %d times", name, pair, count)
			}
		}
	}
}

func TestPairsOutsideTheSampleGetTenses(t *testing.T) {
	shrinkBlocks(t, 4000)
	o := kinds(t)["tense"]
	o.TenseLabels = TensePredicted
	write(t, o.Source, strings.Repeat(read(o.Source), 10))
	write(t, o.Target, strings.Repeat(read(o.Target), 10))
	tr := prepared(t, inBlocks(o))
	var labelled, all int
	for place := range tr.data.PerEpoch() {
		c, batch, _ := tr.data.Batch(0, place)
		for _, pair := range batch {
			all++
			if int(slices.Min(c.Factors[0].Sentence(pair))) < tr.model.Factors[0].Labels.Size() {
				labelled++
			}
		}
	}
	if all < 380 || labelled < all*9/10 {
		t.Errorf("%d of %d pairs have a tense", labelled, all)
	}
}

func TestARunInBlocksResumesBitForBitWithoutReadingText(t *testing.T) {
	shrinkBlocks(t, 2000)
	for name, whole := range kinds(t) {
		whole = inBlocks(whole)
		whole.Accumulate = 2
		run(t, whole)

		broken := elsewhere(t, whole)
		broken.Threads = 1
		interrupt(t, broken, 1)
		broken.Blocks = nil
		broken.Accumulate = 0
		text, info := read(broken.Target), testenv.Must(os.Stat(broken.Target))
		write(t, broken.Target, strings.Repeat("\xff", len(text)))
		if err := os.Chtimes(broken.Target, time.Time{}, info.ModTime()); err != nil {
			t.Fatal(err)
		}
		run(t, broken)
		if lastOf(t, broken) != lastOf(t, whole) {
			t.Errorf("%s: the weights differ", name)
		}
		if pairs, err := testenv.Must(Load(broken.Run)).Pairs(); len(pairs) == 0 {
			t.Errorf("%s: no pairs for a shortlist: %v", name, err)
		}
	}
}

func TestARunInBlocksTellsAChangedCorpusFromOneSavedAgain(t *testing.T) {
	shrinkBlocks(t, 1000)
	o := inBlocks(tiny(t))
	interrupt(t, o, 2)
	scans := countNotes(&o, "reading the text")
	source, target := read(o.Source), read(o.Target)
	write(t, o.Source, "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n\r\n"))
	write(t, o.Target, strings.ReplaceAll(target, "\n", "\n\n"))
	blocks := testenv.Must(os.Stat(runfolder.Folder(o.Run).Path(runfolder.BlocksFile)))
	interrupt(t, o, 3)
	interrupt(t, o, 4)
	if *scans != 1 || !os.SameFile(blocks, testenv.Must(os.Stat(runfolder.Folder(o.Run).Path(runfolder.BlocksFile)))) {
		t.Errorf("the text was read %d times, or tokenized again", *scans)
	}
	write(t, o.Source, source)
	write(t, o.Target, strings.Replace(target, "e", "a", 1))
	testenv.ExpectError(t, Run(t.Context(), o), "made with other data")
}

func TestLostBlocksAreMadeAgainAndDamagedOnesRefused(t *testing.T) {
	shrinkBlocks(t, 2000)
	whole := inBlocks(kinds(t)["tense"])
	run(t, whole)
	o := elsewhere(t, whole)
	interrupt(t, o, 1)
	folder := runfolder.Folder(o.Run)
	write(t, folder.Path(runfolder.BlockIndexFile), "damaged")
	interrupt(t, o, 2)

	damaged := []byte(read(folder.Path(runfolder.BlocksFile)))
	damaged[len(damaged)/2] ^= 1
	write(t, folder.Path(runfolder.BlocksFile), string(damaged))
	testenv.ExpectError(t, Run(t.Context(), o), "blocks.bin: the block at byte", "remove that file")
	if err := os.Remove(folder.Path(runfolder.BlocksFile)); err != nil {
		t.Fatal(err)
	}
	run(t, o)
	if lastOf(t, o) != lastOf(t, whole) {
		t.Error("the weights differ")
	}
}

func TestAWrongLabelOutsideTheSampleIsRefusedWithItsPlace(t *testing.T) {
	shrinkBlocks(t, 500)
	o := inBlocks(withLengths(t, tiny(t)))
	whole := strings.SplitAfter(read(o.Factors[0].Labels), "\n")
	for _, number := range []int{1, 20, 42} {
		lines := slices.Clone(whole)
		lines[number-1] = "1\n"
		write(t, o.Factors[0].Labels, strings.Join(lines, ""))
		testenv.ExpectError(t, Run(t.Context(), o), fmt.Sprintf(".length:%d: 1 labels", number))
	}
}

func TestCorporaAreMixedByTheirWeights(t *testing.T) {
	o := tiny(t)
	o.TargetVocab = 0
	o.Mix = []Mixed{{Name: "terms", Corpus: write(t, o.Source+".tsv", "zebra\tzèbre\nyak\tyack\n")}}
	o.Weights = map[string]float64{"terms": 3}
	tr := prepared(t, o)
	zebra := fmt.Sprint([][]int32{{tr.model.Source.ID("zebra")}})
	pairs := epochOf(t, tr)
	zebras := slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool { return !strings.HasPrefix(pair, zebra) })
	if len(pairs) != 40+2*3 || len(zebras) != 3 || len(tr.data.Valid) != 2 {
		t.Errorf("%d pairs with %d zebras, and %d for validation", len(pairs), len(zebras), len(tr.data.Valid))
	}

	interrupt(t, o, 1)
	o.Weights["terms"] = 2
	testenv.ExpectError(t, Run(t.Context(), o), `Weights "main=1 terms=3" (not "main=1 terms=2")`)
}

func TestWrongMixesAreRefused(t *testing.T) {
	table := Mixed{Name: "more", Corpus: "more.tsv"}
	for want, change := range map[string]func(o *Options){
		"Weights names mian":       func(o *Options) { o.Weights = map[string]float64{"mian": 2} },
		"Weights main is 0":        func(o *Options) { o.Weights = map[string]float64{MainCorpus: 0} },
		`the name "main" is taken`: func(o *Options) { o.Mix = []Mixed{{Name: MainCorpus, Corpus: "more.tsv"}} },
		"both Mixed.Source and":    func(o *Options) { o.Mix = []Mixed{{Name: "more", Source: "more.en"}} },
		"more.tsv":                 func(o *Options) { o.Mix = []Mixed{table} },
		"need blocks":              func(o *Options) { o.Mix, o.Blocks = []Mixed{table}, new(false) },
		"Mixed.Labels more.FACTOR": func(o *Options) {
			*o = withLengths(t, *o)
			o.Mix = []Mixed{{Name: "more", Source: o.Source, Target: o.Target}}
		},
	} {
		o := tiny(t)
		change(&o)
		testenv.ExpectError(t, Run(t.Context(), o), want)
	}
}

func TestValidatingEverySoManyUpdatesKeepsTheBestCutsTheRateAndStops(t *testing.T) {
	o := tiny(t)
	worsenValidation(t, &o)
	o.Batch = 2
	o.ValidEvery = 4
	o.Patience = 3
	o.Epochs = 50
	stops := countNotes(&o, "3 validations without a better")
	run(t, o)
	log := logOf(o.Run)
	for i, v := range log {
		if v.Step != 4*(i+1) {
			t.Fatalf("got %+v", log)
		}
	}
	best, last := log[len(log)-4], log[len(log)-1]
	if *stops != 1 || !best.Best || testenv.Must(Load(o.Run)).Step != best.Step || last.Rate >= best.Rate {
		t.Errorf("got %+v", log)
	}
}
