package train

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// onMulti30k returns a trainer and a function that times an update on a batch with a loss.
func onMulti30k(b *testing.B, dim int, precision string) (*testRun, func(batch int, loss string) time.Duration) {
	o := elsewhere(b, Defaults())
	o.Source = testenv.Data(b, "multi30k", "train.tok.en")
	o.Target = testenv.Data(b, "multi30k", "train.tok.fr")
	o.Tokenizer = "space"
	o.Preset = PresetPaper
	o.Dim = dim
	o.Precision = precision
	t := started(b, o)
	batches := t.data.Batches(t.data.Train, t.batchSize(), rand.New(rand.NewPCG(1, 1)))
	return t, func(batch int, loss string) time.Duration {
		start := time.Now()
		t.Loss = loss
		if err := t.updateOn(batches[batch%len(batches)]); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
}

// BenchmarkUpdate is the thing to profile.
func BenchmarkUpdate(b *testing.B) {
	for _, dim := range []int{256, 512} {
		for _, precision := range []string{"fp32", "bf16"} {
			b.Run(fmt.Sprint("dim", dim, "-", precision), func(b *testing.B) {
				t, update := onMulti30k(b, dim, precision)
				for b.Loop() {
					update(t.schedule.Step, LossEntropy)
				}
				b.ReportMetric(t.schedule.Since.TokensPerSecond(), "tokens/s")
			})
		}
	}
}

// BenchmarkEmbeddingLoss gives what that loss adds to an update, with vectors of 300 numbers.
// It takes each batch with and without, since a machine's speed drifts by more than the difference.
func BenchmarkEmbeddingLoss(b *testing.B) {
	t, update := onMulti30k(b, 512, "fp32")
	vectors := kernel.NewMatrix(int(vocab.Controls)+len(t.data.Target.Types), 300)
	for i := range vectors.Data {
		vectors.Data[i] = rand.Float32()
	}
	t.learner.UseVectors(vectors, t.data.Target, learner.Form{Standardized: true, StandIns: true})
	update(0, LossBoth)
	var with, without time.Duration
	for batch := 0; b.Loop(); batch++ {
		with += update(batch, LossBoth)
		without += update(batch, LossEntropy)
	}
	b.ReportMetric(100*(float64(with)/float64(without)-1), "%added")
}

// BenchmarkFineTuning is BenchmarkUpdate for all the weights of the run that NMTX_BASE names, such as t5-small's.
// Its share of the peak counts the products of the dense layers.
func BenchmarkFineTuning(b *testing.B) {
	o := elsewhere(b, Defaults())
	o.Source = testenv.Data(b, "multi30k", "valid.en")
	o.Target = testenv.Data(b, "multi30k", "valid.fr")
	o.Init = os.Getenv("NMTX_BASE")
	if o.Init == "" {
		b.Skip("set NMTX_BASE to an imported run")
	}
	o.Freeze = freezeNone
	o.Batch = 32
	for _, o.Precision = range []string{"fp32", "bf16"} {
		b.Run(o.Precision, func(b *testing.B) {
			t := started(b, o)
			batches := t.data.Batches(t.data.Train, t.batchSize(), rand.New(rand.NewPCG(1, 1)))
			var flops float64
			for b.Loop() {
				pairs := batches[t.schedule.Step%len(batches)]
				if err := t.updateOn(pairs); err != nil {
					b.Fatal(err)
				}
				flops += t.denseFlops(pairs)
			}
			b.ReportMetric(t.schedule.Since.TokensPerSecond(), "tokens/s")
			var peak float64
			for range 8 { // the best of several, since anything else on the machine only lowers it
				peak = max(peak, t.engine.Peak(t.setup.bf16, time.Second/4))
			}
			b.ReportMetric(peak/1e9, "peak-GFLOP/s")
			b.ReportMetric(100*flops/t.schedule.Since.Seconds/peak, "%-of-peak")
		})
	}
}

// denseFlops counts, for a Transformer's update, a multiplication and an addition in three products for each weight
// and each token that it is applied to.
func (t *testRun) denseFlops(pairs []int32) float64 {
	before, after := t.model.Network.(models.SequenceNetwork).Frame()
	var source, target int
	for _, pair := range pairs {
		source += len(before) + len(t.data.Source.Sentence(pair)) + len(after)
		target += len(t.data.Target.Sentence(pair)) + 1
	}
	uses := target * len(t.model.Network.Output().Weight.Data)
	for _, p := range t.model.Network.Params() {
		switch {
		case !arch.IsHiddenWeight(p.Name):
		case arch.PartOf(p.Name) == arch.Encoder || strings.Contains(p.Name, "cross.kv"):
			uses += source * len(p.Data)
		default:
			uses += target * len(p.Data)
		}
	}
	return 6 * float64(uses)
}
