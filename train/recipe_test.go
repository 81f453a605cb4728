package train

import (
	"math"
	"slices"
	"strings"
	"testing"

	"nmtx/graph"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

func TestNearestFormFeedsTheNearestWordAndNeverAsksForUnknown(t *testing.T) {
	o := tiny(t)
	o.Loss, o.TargetVocab, o.ValidSource, o.ValidTarget = LossBoth, 3, o.Source, o.Target
	write(t, o.Source, "x\n")
	write(t, o.Target, "a a b b c c likeB none\n")
	write(t, o.Vectors, "4 2\na 30 0\nb 0 20\nc -30 0\nlikeB 0 15\n")
	tr := started(t, o)
	_, gradients := tr.gradients(tr.corpus.train, graph.Pass{})
	const a, b, c = 4, 5, 6
	if want := []int32{vocab.Start, a, a, b, b, c, c, b, vocab.Unknown}; !slices.Equal(tr.batch.inputs, want) {
		t.Errorf("the decoder read %v, want %v", tr.batch.inputs, want)
	}
	for position, wanted := range map[int]int32{6: b, 7: vocab.Unknown} {
		logits := make([]float32, tr.model.Target.Size())
		tr.criterion.Judge(position, logits)
		if got := int32(slices.Index(logits, slices.Min(logits))); got != wanted || position == 6 && logits[vocab.Unknown] <= 0 {
			t.Errorf("position %d raises token %d most, want %d: %v", position, got, wanted, logits)
		}
	}
	write(t, o.Vectors, "4 2\na 307 7\nb 7 207\nc -293 7\nlikeB 7 157\n")
	moved := started(t, o)
	if _, got := moved.gradients(moved.corpus.train, graph.Pass{}); distance(got["output.bias"], gradients["output.bias"]) > 1e-4 {
		t.Error("scaling and shifting the vectors changes the loss")
	}
}

func TestWarmupRaisesTheRateAndTheAverageFollowsTheWeights(t *testing.T) {
	o := tiny(t)
	o.Warmup, o.Average, o.Rate = 4, 0.15, 0.01
	tr := started(t, o)
	bias := tr.model.Network.Output().Bias.Data
	before, want := bias[vocab.Pad], float32(0)
	for n, decay := range []float32{0, 1.0 / 11, 0.15, 0.15} {
		if err := tr.update(tr.mixed()); err != nil {
			t.Fatal(err)
		}
		// Adam's first step is as long as its rate.
		if moved := float64(before - bias[vocab.Pad]); n == 0 && math.Abs(moved-o.Rate/4) > 1e-6 {
			t.Errorf("the first step is %g", moved)
		}
		want = decay*want + (1-decay)*bias[vocab.Pad]
	}
	latest := bias[vocab.Pad]
	if err := tr.validateInto(t); err != nil {
		t.Fatal(err)
	}
	if got := testenv.Must(Load(o.Run)).Network.Output().Bias.Data[vocab.Pad]; math.Abs(float64(got-want)) > 1e-6 || bias[vocab.Pad] != latest {
		t.Errorf("the best checkpoint has %g, want the average %g; training goes on from %g, want %g", got, want, bias[vocab.Pad], latest)
	}
}

func (t *trainer) validateInto(test *testing.T) error {
	test.Cleanup(testenv.Must(t.folder.lock()))
	return t.validate()
}

func TestPatienceStopsARunAndItStaysStopped(t *testing.T) {
	o := tiny(t)
	o.Epochs, o.Patience, o.Rate, o.TargetVocab = 50, 2, 0.01, 1000
	o.ValidSource, o.ValidTarget = write(t, o.Source+".valid", "The\n"), write(t, o.Target+".valid", "zz zz zz zz\n")
	for range 2 {
		if run(t, o); len(logOf(o.Run)) != 3 {
			t.Errorf("%d epochs, want the best and two more", len(logOf(o.Run)))
		}
	}
}

func TestBatchesByTokensStayWithinThem(t *testing.T) {
	c := started(t, tiny(t)).corpus
	groups := c.batches(c.train, &Recipe{Batch: 1, BatchTokens: 40}, nil)
	for _, pairs := range groups {
		for _, p := range pairs {
			if tokens := len(pairs) * max(len(c.source.sentence(p)), len(c.target.sentence(p))+1); tokens > 40 {
				t.Errorf("%d tokens in %v", tokens, pairs)
			}
		}
	}
	if len(groups) > len(c.train)/3 {
		t.Errorf("%d batches of %d pairs", len(groups), len(c.train))
	}
}

func TestValidationBLEUReachesOneHundredOnWhatIsLearnedByHeart(t *testing.T) {
	o := tiny(t)
	o.Dim, o.Layers, o.Rate, o.Dropout, o.Epochs, o.ValidBLEU, o.BPE, o.Vectors = 32, 1, 0.02, 0, 60, true, 5, ""
	o.ValidSource, o.ValidTarget = write(t, o.Source, "one\ntwo more\n"), write(t, o.Target, "le chat voit le chien\nla chatte ne le voit pas\n")
	run(t, o)
	if log := logOf(o.Run); *log[0].ValidBLEU > 20 || math.Abs(*log[59].ValidBLEU-100) > 1e-9 {
		t.Errorf("from %g to %g", *log[0].ValidBLEU, *log[59].ValidBLEU)
	}
}

func TestVectorsAreLearnedOnceAndSaidSo(t *testing.T) {
	o, said := tiny(t), 0
	o.Loss, o.Vectors = LossBoth, ""
	o.Note = func(message string) { said += strings.Count(message, "learning word vectors") }
	for _, o.Epochs = range []int{1, 2} {
		run(t, o)
	}
	if said != 1 {
		t.Errorf("said %d times", said)
	}
}
