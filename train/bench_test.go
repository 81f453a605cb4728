package train

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"nmtx/internal/testenv"
)

// BenchmarkUpdate times updates on Multi30k. It is the thing to profile.
func BenchmarkUpdate(b *testing.B) {
	for _, dim := range []int{256, 512} {
		b.Run(fmt.Sprint("dim", dim), func(b *testing.B) {
			o := Defaults()
			o.Source, o.Target = testenv.Data(b, "multi30k", "train.tok.en"), testenv.Data(b, "multi30k", "train.tok.fr")
			o.Tokenizer, o.Dim = "space", dim
			t := testenv.Must(newTrainer(b.Context(), &o))
			defer t.engine.Close()
			t.useLoss(o.Loss)
			batches := t.corpus.batches(t.corpus.train, o.Batch, rand.New(rand.NewPCG(1, 1)))
			for b.Loop() {
				if err := t.update(batches[t.Schedule.Step%len(batches)]); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(t.Schedule.Since.speed(), "tokens/s")
		})
	}
}
