package train

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nmtx/export"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/corpus/sample"
	"nmtx/internal/runfolder"
	"nmtx/internal/testenv"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// importedT5 is a tiny imported model whose SentencePiece file has no byte fallback.
const importedT5 = "../cli/testdata/formats/2/run"

// tuning returns the options of a user who names only a model and some pairs.
func tuning(t testing.TB, init string) Options {
	o := elsewhere(t, Defaults())
	o.Source, o.Target, _ = corpustest.Tiny(t)
	o.Init = init
	o.Threads = 2
	return o
}

func paramNamed(model *models.Translator, name string) []float32 {
	for _, p := range model.Network.Params() {
		if p.Name == name {
			return p.Data
		}
	}
	panic("no parameter " + name)
}

func TestFineTuningGainsAndResumesBitForBit(t *testing.T) {
	whole := tuning(t, importedT5)
	whole.BatchTokens = 500
	whole.Epochs = 3
	reports := countNotes(&whole, "before and after: BLEU")
	run(t, whole)
	log := logOf(whole.Run)
	if len(log) != 4 || log[0].Step != 0 || log[0].ValidChrF == nil || log[3].ValidLoss >= log[0].ValidLoss {
		t.Fatalf("got %+v", log)
	}
	if *reports != 1 {
		t.Errorf("%d reports of the gain", *reports)
	}
	for _, step := range []int{1, log[1].Step + 1} {
		broken := elsewhere(t, whole)
		broken.Threads = 1
		interrupt(t, broken, step)
		run(t, broken)
		for _, name := range []string{runfolder.LastFile, runfolder.BestFile} {
			if stored(t, broken.Run, name) != stored(t, whole.Run, name) {
				t.Errorf("stopped at step %d: %s differs", step, name)
			}
		}
	}

	// A kill between the first epoch's two saves leaves only the best checkpoint.
	killed := elsewhere(t, whole)
	killed.Steps = log[1].Step
	run(t, killed)
	if err := os.Remove(filepath.Join(killed.Run, runfolder.LastFile)); err != nil {
		t.Fatal(err)
	}
	killed.Steps = 0
	run(t, killed)
	if lastOf(t, killed) != lastOf(t, whole) {
		t.Error("a run that starts again differs")
	}

	whole.Epochs = 4
	testenv.ExpectError(t, Run(t.Context(), whole), "Epochs 3 (not 4)")
}

func TestFineTuningThatOnlyHarmsStopsAndKeepsTheStart(t *testing.T) {
	o := tuning(t, importedT5)
	o.Rate = 300
	warnings := countNotes(&o, "did not improve")
	run(t, o)
	best, start := testenv.Must(Load(o.Run)), testenv.Must(Load(importedT5))
	const name = "decoder.0.ff.in.weight"
	if best.Step != 0 || !slices.Equal(paramNamed(best.Translator, name), paramNamed(start.Translator, name)) {
		t.Errorf("the best checkpoint is that of step %d", best.Step)
	}
	if lines := len(logOf(o.Run)); lines != 3 || *warnings != 1 {
		t.Errorf("%d validations and %d warnings", lines, *warnings)
	}
}

func TestFrozenPartsStayAndNewCharactersLearn(t *testing.T) {
	o := tuning(t, importedT5)
	o.Source = write(t, o.Source, strings.Repeat("Zoë has a heart.\n", 30))
	o.Target = write(t, o.Target, strings.Repeat("Zoë a un cœur.\n", 30))
	o.Freeze = "encoder,embeddings"
	run(t, o)
	tuned, start := testenv.Must(Load(o.Run)), testenv.Must(Load(importedT5))
	for _, p := range start.Network.Params() {
		stayed := slices.Equal(paramNamed(tuned.Translator, p.Name)[:len(p.Data)], p.Data)
		if stayed == (arch.PartOf(p.Name) == arch.Decoder) {
			t.Errorf("%s stayed: %t", p.Name, stayed)
		}
	}

	const line = "Zoë a un cœur."
	idsOf := func(c *Checkpoint) []int32 {
		return c.Target.IDs(testenv.Must(codec.New(c.Text)).Target(line, 100).Tokens)
	}
	if !slices.Contains(idsOf(start), vocab.Unknown) {
		t.Fatal("the starting model should lack a character")
	}
	if got := testenv.Must(codec.New(tuned.Text)).Text(idsOf(tuned), tuned.Target); got != line {
		t.Errorf("the grown vocabulary spells %q", got)
	}
	row := func(id int32) []float32 {
		table := tuned.Network.Params()[0]
		return table.Data[int(id)*table.Cols:][:table.Cols]
	}
	if slices.Equal(row(tuned.Target.ID("œ")), row(vocab.Unknown)) {
		t.Error("the new row has not learned")
	}
}

func TestKeepMixesTheStartIntoTheResultAndNotIntoTraining(t *testing.T) {
	plain := tuning(t, importedT5)
	plain.Epochs = 2
	plain.Keep = 0
	mixed := elsewhere(t, plain)
	mixed.Keep = 0.25
	run(t, plain)
	run(t, mixed)
	if lastOf(t, plain) != lastOf(t, mixed) {
		t.Error("training differs")
	}
	weights := func(run string) []float32 {
		return paramNamed(testenv.Must(Load(run)).Translator, "encoder.0.self.qkv.weight")
	}
	start, trained := weights(importedT5), weights(plain.Run)
	if slices.Equal(start, trained) {
		t.Fatal("nothing was learned")
	}
	for i, got := range weights(mixed.Run) {
		if want := 0.25*start[i] + 0.75*trained[i]; math.Abs(float64(got-want)) > 1e-6 {
			t.Fatalf("weight %d is %g, want %g", i, got, want)
		}
	}
}

func TestANewFactorChangesNothingAtFirstAndThenLearns(t *testing.T) {
	plain := tuning(t, importedT5)
	plain.Epochs = 1
	var english, french strings.Builder
	for _, pair := range sample.Pairs(300, 1) {
		english.WriteString(pair.English + "\n")
		french.WriteString(pair.French + "\n")
	}
	write(t, plain.Source, english.String())
	write(t, plain.Target, french.String())
	withTense := elsewhere(t, plain)
	withTense.Tense = true
	run(t, plain)
	run(t, withTense)
	if got, want := logOf(withTense.Run)[0].ValidLoss, logOf(plain.Run)[0].ValidLoss; got != want {
		t.Errorf("the loss at the start is %g, want %g", got, want)
	}
	tuned := testenv.Must(Load(withTense.Run))
	table := paramNamed(tuned.Translator, "encoder.factor.0")
	controls := int(vocab.Controls) * len(table) / tuned.Factors[0].Labels.Size()
	isLearned := func(x float32) bool { return x != 0 }
	controlsMoved := slices.ContainsFunc(table[:controls], isLearned)
	if tuned.Tense == nil || controlsMoved || !slices.ContainsFunc(table, isLearned) {
		t.Errorf("the tense's table is %v", table)
	}
}

func TestAFileFineTunesAsItsRunDoes(t *testing.T) {
	fromRun := tuning(t, importedT5)
	fromRun.Epochs = 1
	fromFile := elsewhere(t, fromRun)
	exported := export.Encode(testenv.Must(Load(importedT5)).Translator, export.Options{})
	fromFile.Init = testenv.File(t, "model.onnx", exported)
	run(t, fromRun)
	run(t, fromFile)
	got, want := logOf(fromFile.Run)[1].ValidLoss, logOf(fromRun.Run)[1].ValidLoss
	if !(math.Abs(got-want) < 1e-3*want) {
		t.Errorf("the validation loss is %g, want %g", got, want)
	}
}

func TestAnLSTMOfWordsIsFineTunedToo(t *testing.T) {
	base := tiny(t)
	run(t, base)
	tuned := tuning(t, base.Run)
	tuned.Epochs = 1
	run(t, tuned)
	start, grown := testenv.Must(Load(base.Run)), testenv.Must(Load(tuned.Run))
	if logOf(tuned.Run)[0].Step != 0 || grown.Target.Size() <= start.Target.Size() {
		t.Error("it was not validated first, or its vocabulary has not grown")
	}
}

func TestASmallVocabularyStaysSmallWithoutFineTuningOrWithTheEmbeddingLoss(t *testing.T) {
	base := tuning(t, "")
	base.Model = Model{Arch: arch.Transformer, Dim: 16, Layers: 1, TargetVocab: 20}
	base.Epochs = 1
	run(t, base)
	size := testenv.Must(Load(base.Run)).Target.Size()
	for _, c := range []struct {
		noFineTuning bool
		loss         string
		grows        bool
	}{{false, LossEntropy, true}, {true, LossEntropy, false}, {false, LossBoth, false}} {
		o := tuning(t, base.Run)
		if c.noFineTuning {
			o.Preset = PresetPaper
		}
		o.Loss = c.loss
		o.Epochs = 1
		run(t, o)
		validatesFirst := logOf(o.Run)[0].Step == 0
		if got := testenv.Must(Load(o.Run)).Target.Size(); got > size != c.grows || validatesFirst == c.noFineTuning {
			t.Errorf("%+v: %d words became %d; validated first: %t", c, size, got, validatesFirst)
		}
	}
}

// importedFirefox is a tiny imported model with an SSRU decoder and a shortlist.
const importedFirefox = "../cli/testdata/formats/3/firefox"

func TestADistilledModelIsFineTunedWithoutDropoutAndKeepsItsSearchAndItsWords(t *testing.T) {
	o := tuning(t, importedFirefox)
	o.Epochs = 1
	write(t, o.Target, strings.ReplaceAll(read(o.Target), "'", "’"))
	run(t, o)
	start, tuned := testenv.Must(Load(importedFirefox)), testenv.Must(Load(o.Run))
	if c := tuned.stored.Header.Settings; c.Dropout != 0 || c.BestBy != BestByAccuracy || tuned.Search != start.Search {
		t.Errorf("got %+v and %+v", c, tuned.Search)
	}
	if tuned.Text.Typography == "" || start.Shortlist == nil {
		t.Errorf("the typography is %q, and the shortlist at the start %v", tuned.Text.Typography, start.Shortlist)
	}
	for _, pair := range testenv.Must(tuned.Pairs()) {
		for _, id := range pair.Target {
			list := tuned.Shortlist
			isListed := func(source int32) bool { return slices.Contains(list.Candidates(source), id) }
			if list != nil && int(id) >= list.Common && !slices.ContainsFunc(pair.Source, isListed) {
				t.Fatalf("the shortlist lacks %q", tuned.Target.Word(id))
			}
		}
	}
}

func TestAccuracyTakesTheLatestCheckpointThatIsNoWorseWithinNoise(t *testing.T) {
	s := schedule{recipe: &Recipe{BestBy: BestByAccuracy}, perEpoch: 1, period: 1}
	for step, c := range []struct {
		misses int
		best   bool
	}{{200, true}, {100, true}, {104, true}, {107, false}, {90, true}} {
		s.Step = step
		if got := s.record(Validation{ValidLoss: float64(step), ValidMisses: c.misses}).Best; got != c.best {
			t.Errorf("%d misses at step %d: best %t", c.misses, step, got)
		}
	}
}

func TestAModelThatGainsNothingKeepsMostOfItsStartingWeights(t *testing.T) {
	o := tuning(t, importedFirefox)
	o.Rate = 1e-9
	tr := started(t, o)
	before := testenv.Must(tr.evaluate(t.Context(), false)).ValidMisses
	if got := tr.keepForValidation(); got != cautiousKeep {
		t.Errorf("with no gain it keeps %v", got)
	}
	tr.schedule.Log[0].ValidMisses = 2 * before
	if got := tr.keepForValidation(); got != tr.Keep {
		t.Errorf("with a clear gain it keeps %v", got)
	}
}

func TestAnSSRULearnsFromNothingWithBothLossesAndAFactor(t *testing.T) {
	o := withLengths(t, smallPreset(t))
	o.Arch, o.Loss, o.PretrainEpochs = arch.SSRU, LossBoth, 1
	run(t, o)
	if log := logOf(o.Run); log[2].TrainLoss >= log[1].TrainLoss {
		t.Errorf("it does not learn: %+v", log)
	}
}

func TestTheSourcesSymbolsAreLeftToProtection(t *testing.T) {
	o := tuning(t, importedT5)
	o.Source = write(t, o.Source, strings.Repeat("Press ^ or ~.\n", 30))
	o.Target = write(t, o.Target, strings.Repeat("¡Cœur ^ ou ~.\n", 30))
	o.Steps = 1
	run(t, o)
	tuned := testenv.Must(Load(o.Run))
	for token, isGained := range map[string]bool{"^": false, "~": false, "¡": true, "œ": true} {
		if got := tuned.Target.ID(token) != vocab.Unknown; got != isGained {
			t.Errorf("%s is in the vocabulary: %t", token, got)
		}
	}
}
