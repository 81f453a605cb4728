package learner

import (
	"math"
	"slices"
	"testing"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models/arch"
)

// Package cli tests groups of ranks, on the real MPI libraries.

func TestMicroBatchesGiveTheGradientOfOneLargeBatch(t *testing.T) {
	transformer := tiny(t)
	transformer.settings.Arch = arch.Transformer
	for _, s := range []setup{tiny(t), transformer} {
		expectSameGradient(t, s.start(t), s.start(t))
	}
}

func TestDealingEvensOutTheTokens(t *testing.T) {
	f := tiny(t).start(t)
	batches := f.corpus.Batches(f.corpus.Train, corpus.BatchSize{Sentences: 12}, nil)
	var totals []int
	for _, pairs := range new(balancer).balance(f.corpus, batches) {
		total := 0
		for _, pair := range pairs {
			total += tokensOf(f.corpus, pair)
		}
		totals = append(totals, total)
	}
	if len(totals) != len(batches) || slices.Max(totals) > slices.Min(totals)*11/10 {
		t.Errorf("the micro-batches have %v tokens", totals)
	}
}

func expectSameGradient(t *testing.T, whole, parts fixture) {
	parts.Accumulate(nil)
	pairs := whole.mixed()
	wantLoss, wantTokens, wantNorm := whole.Gradient(whole.corpus, [][]int32{pairs}, []uint32{0})
	loss, tokens, norm := parts.Gradient(parts.corpus, [][]int32{pairs[:1], pairs[1:4], pairs[4:]}, make([]uint32, 3))
	if tokens != wantTokens || math.Abs(loss/wantLoss-1) > 1e-6 || math.Abs(norm/wantNorm-1) > 1e-5 {
		t.Errorf("got %v, %v and %v, want %v, %v and %v", loss, tokens, norm, wantLoss, wantTokens, wantNorm)
	}
	for i, b := range whole.optimizer.blocks {
		for row := b.from; row < b.to; row++ {
			want := make([]float32, b.weights.Cols)
			copy(want, b.gradient.Row(row))
			for j, got := range parts.optimizer.blocks[i].gradient.Row(row) {
				if math.Abs(float64(got-want[j])) > 1e-5*wantNorm {
					t.Fatalf("block %d, row %d, column %d: got %v, want %v", i, row, j, got, want[j])
				}
			}
		}
	}
}

func TestSharesAreEvenAndKeepMuonsMatricesWhole(t *testing.T) {
	var o optimizer
	shapes := [][2]int{{8000, 256}, {1024, 256}, {256, 1024}, {768, 256}, {1, 256}, {256, 256}, {512, 256}}
	for _, shape := range shapes {
		b := block{weights: kernel.Matrix{Rows: shape[0], Cols: shape[1]}}
		if shape[0] == 8000 || shape[0] == 1 {
			b.secondMoment.Rows = shape[0]
		}
		o.addBlocks(b, 0, shape[0])
	}
	for ranks := 1; ranks <= 5; ranks++ {
		s := newPartition(o.blocks, ranks)
		_, all := s.span(ranks - 1)
		for i, b := range o.blocks {
			from, to := s.span(b.owner)
			if b.offset < from || b.offset+b.size() > to || to-from > all/ranks+blockSize {
				t.Errorf("%d ranks: block %d lies at %d, and its rank has %d to %d", ranks, i, b.offset, from, to)
			}
			if b.usesMuon() && b.from > 0 && b.offset != o.blocks[i-1].offset+o.blocks[i-1].size() {
				t.Errorf("%d ranks: block %d does not follow the rest of its matrix", ranks, i)
			}
		}
	}
}
