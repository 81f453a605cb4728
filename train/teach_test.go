package train

import (
	"slices"
	"strings"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/corpus/corpustest"
	"nmtx/internal/testenv"
	"nmtx/models"
)

// addressing returns options for a corpus that is repeated so often, in which each verb has one form of address.
// A model that does not read its labels would always write "tu dors" and "vous mangez".
func addressing(t *testing.T, o Options, times int) Options {
	o.Formality, o.Vectors = true, ""
	write(t, o.Source, strings.Repeat("you sleep\nyou eat\nyou sleep and eat\nyou sleep and eat\nhe eats\n", times))
	write(t, o.Target, strings.Repeat(
		"tu dors\nvous mangez\ntu dors et tu manges\nvous dormez et vous mangez\nil mange\n", times))
	o.ValidSource, o.ValidTarget = write(t, o.Source+".valid", "he sleeps\n"), write(t, o.Target+".valid", "il dort\n")
	return o
}

func TestAModelObeysAFormThatItsCorpusLacksForASentence(t *testing.T) {
	o := addressing(t, tiny(t), 40)
	o.Dim, o.Layers, o.Rate, o.Epochs = 24, 1, 0.02, 5
	o.Dropout, o.Given = 0, []string{"dropout"}
	o.Schedule = ScheduleLinear
	run(t, o)
	tr := started(t, o)
	m := tr.model
	for _, c := range [][3]string{
		{"you sleep", "formal", "vous dormez"}, {"you eat", "informal", "tu manges"},
		{"you sleep", "informal", "tu dors"}, {"he eats", "formal", "il mange"},
	} {
		source := strings.Fields(c[0])
		pair := models.Pair{
			Source: m.Source.IDs(source), Target: m.Target.IDs(strings.Fields(c[2])),
			Factors: [][]int32{m.Factors[0].Labels.IDs(slices.Repeat(c[1:2], len(source)))},
		}
		if tr.learner.Evaluate(corpus.Of(pair), []int32{0}); tr.learner.Misses() > 0 {
			t.Errorf("%q with the label %s is not %q", c[0], c[1], c[2])
		}
	}
}

func TestPairsOutsideTheSampleAreCopiedWithTheUsersLabelsAndSubwords(t *testing.T) {
	const times = 100
	shrinkBlocks(t, 1000)
	o := withLengths(t, addressing(t, tiny(t), times))
	o.Factors[0].ValidLabels = corpustest.LengthLabels(t, o.ValidSource)
	o.BPE, o.Steps = 5, 1
	run(t, o)
	o.Init = o.Run // so that the tokens do not depend on the sample
	inMemory, onDisk := epochOf(t, prepared(t, o)), epochOf(t, prepared(t, inBlocks(o)))
	// Four pairs in five address someone, and each of those has two copies.
	if want := (5 + 4*2) * times; len(onDisk) != want {
		t.Errorf("got %d pairs, want %d", len(onDisk), want)
	}
	if got, want := slices.Compact(onDisk), slices.Compact(inMemory); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFineTuningThatAddsASubjectNeverKeepsTheStartingWeights(t *testing.T) {
	base := addressing(t, tiny(t), 4)
	base.Formality = false
	run(t, base)
	o := addressing(t, tuning(t, base.Run), 4)
	o.Epochs, o.Rate = 1, 0.1
	o.ValidSource, o.ValidTarget = write(t, o.Source+".valid", "he\n"), write(t, o.Target+".valid", "zz zz zz zz\n")
	warned := countNotes(&o, "too poor")
	run(t, o)
	log := logOf(o.Run)
	if step := testenv.Must(Load(o.Run)).Step; step == 0 || log[1].ValidLoss <= log[0].ValidLoss || *warned != 1 {
		t.Errorf("kept step %d of %v, after %d warnings", step, log, *warned)
	}

	again := elsewhere(t, o)
	again.Init, again.Formality = o.Run, false
	run(t, again)
	if factors := testenv.Must(Load(again.Run)).Factors; len(factors) != 1 || *warned != 1 {
		t.Errorf("a further run has the factors %v, and there are %d warnings", factors, *warned)
	}
}
