package train

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"nmtx/internal/kernel"
	"nmtx/internal/testenv"
	"nmtx/models/vocab"
)

// onMulti30k returns a trainer and a function that times an update on a batch with a loss.
func onMulti30k(b *testing.B, dim int, precision string) (*trainer, func(batch int, loss string) time.Duration) {
	o := Defaults()
	o.Source = testenv.Data(b, "multi30k", "train.tok.en")
	o.Target = testenv.Data(b, "multi30k", "train.tok.fr")
	o.Tokenizer = "space"
	o.Dim = dim
	o.Precision = precision
	t := started(b, o)
	batches := t.corpus.Batches(t.corpus.Train, o.batchSize(), rand.New(rand.NewPCG(1, 1)))
	return t, func(batch int, loss string) time.Duration {
		start := time.Now()
		t.useLoss(loss)
		if err := t.update(batches[batch%len(batches)]); err != nil {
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
	vectors := kernel.NewMatrix(int(vocab.Controls)+len(t.corpus.Target.Types), 300)
	for i := range vectors.Data {
		vectors.Data[i] = rand.Float32()
	}
	t.useVectors(vectors)
	update(0, LossBoth)
	var with, without time.Duration
	for batch := 0; b.Loop(); batch++ {
		with += update(batch, LossBoth)
		without += update(batch, LossEntropy)
	}
	b.ReportMetric(100*(float64(with)/float64(without)-1), "%added")
}
