package train

import (
	"math"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

func TestWarmupRaisesTheRateAndTheAverageFollowsTheWeights(t *testing.T) {
	o := tiny(t)
	o.Warmup = 4
	o.Average = 0.15
	o.Rate = 0.01
	tr := started(t, o)
	bias := tr.model.Network.Output().Bias.Data
	before := bias[vocab.Pad]
	var want float32
	for n, decay := range []float32{0, 1.0 / 11, 0.15, 0.15} {
		if err := tr.updateOn(tr.mixed()); err != nil {
			t.Fatal(err)
		}
		// Adam's first step is as long as its rate.
		if moved := float64(before - bias[vocab.Pad]); n == 0 && math.Abs(moved-o.Rate/4) > 1e-6 {
			t.Errorf("the first step is %g", moved)
		}
		want = decay*want + (1-decay)*bias[vocab.Pad]
	}
	latest := bias[vocab.Pad]
	if err := tr.validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	best := testenv.Must(Load(o.Run)).Network.Output().Bias.Data[vocab.Pad]
	if math.Abs(float64(best-want)) > 1e-6 {
		t.Errorf("the best checkpoint has %g, want the average %g", best, want)
	}
	if bias[vocab.Pad] != latest {
		t.Errorf("training goes on from %g, want %g", bias[vocab.Pad], latest)
	}
}

func TestPatienceStopsARunAndItStaysStopped(t *testing.T) {
	o := tiny(t)
	o.Epochs = 50
	o.Patience = 2
	worsenValidation(t, &o)
	for range 2 {
		run(t, o)
		if len(logOf(o.Run)) != 3 {
			t.Errorf("%d epochs, want the best and two more", len(logOf(o.Run)))
		}
	}
}

func TestValidationBLEUReachesOneHundredOnWhatIsLearnedByHeart(t *testing.T) {
	o := tiny(t)
	o.Dim = 32
	o.Layers = 1
	o.Rate = 0.02
	o.Dropout = 0
	o.Epochs = 60
	o.ValidBLEU = true
	o.BPE = 5
	o.Vectors = ""
	o.ValidSource = write(t, o.Source, "one\ntwo more\n")
	o.ValidTarget = write(t, o.Target, "le chat voit le chien\nla chatte ne le voit pas\n")
	run(t, o)
	if log := logOf(o.Run); *log[0].ValidBLEU > 20 || math.Abs(*log[59].ValidBLEU-100) > 1e-9 {
		t.Errorf("from %g to %g", *log[0].ValidBLEU, *log[59].ValidBLEU)
	}
}

func TestVectorsAreLearnedOnceAndSaidSo(t *testing.T) {
	o := tiny(t)
	o.Loss = LossBoth
	o.Vectors = ""
	said := countNotes(&o, "learning word vectors")
	for _, epochs := range []int{1, 2} {
		o.Epochs = epochs
		run(t, o)
	}
	if *said != 1 {
		t.Errorf("said %d times", *said)
	}
}

func TestVectorsOfAnotherLanguageAreRefused(t *testing.T) {
	o := tiny(t)
	o.Loss = LossBoth
	o.ValidSource = write(t, o.Source, "x\n")
	o.ValidTarget = write(t, o.Target, "a a a b b ! ! rare\n")
	write(t, o.Vectors, "2 2\nthe 3 0\nb 0 4\n")
	testenv.ExpectError(t, Run(t.Context(), o), "covers 1 of the target side's 4 words", "target language")
}
