package graph

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"nmtx/internal/kernel"
)

// firstLogits is a criterion whose gradient is position + 1 for the logit of that number, and 0 for the others.
type firstLogits struct{ chunks int }

func (c *firstLogits) Prepare(_, _ int) { c.chunks++ }

func (*firstLogits) Judge(position int, logits []float32) {
	clear(logits)
	logits[position] = float32(position + 1)
}

func TestALossInChunksGivesTheWholeGradient(t *testing.T) {
	const positions, dim, vocabulary = 40, 3, maxLogits / 32
	f := newFixture(t, "", 2)
	table := f.param("x", positions, dim)
	output := f.dense("output", vocabulary, dim)
	sentence := make([]int32, positions)
	dLogits := kernel.NewMatrix(positions, positions)
	for i := range sentence {
		sentence[i] = int32(i)
		kernel.Row(dLogits, i)[i] = float32(i + 1)
	}

	var criterion firstLogits
	f.Begin(Pass{Learn: true})
	_, _, target := f.Sequences([][]int32{{0}}, [][]int32{sentence})
	f.SequenceLoss(f.Embed(table, target), output, &criterion)
	f.Backward()
	if criterion.chunks < 2 {
		t.Fatal("the loss took one chunk")
	}

	dx, dWeight := kernel.NewMatrix(positions, dim), kernel.NewMatrix(vocabulary, dim)
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, dLogits, rowsOf(output.Weight.General, 0, positions), 0, dx)
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, dLogits, table.General, 0, rowsOf(dWeight, 0, positions))
	got := f.gradients()
	expectClose(t, "input", got["x"], dx.Data, 1e-6)
	expectClose(t, "weight", got["output.weight"], dWeight.Data, 1e-6)
	for i, d := range got["output.bias"][:positions] {
		expectClose(t, fmt.Sprint("bias ", i), []float32{d}, []float32{float32(i + 1)}, 0)
	}
}
