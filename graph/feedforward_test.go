package graph

import (
	"fmt"
	"math"
	"testing"

	"nmtx/internal/kernel"
)

// twoFeedForwards runs one network twice, so that its gradients are first written and then added to. A bias
// of the given size leaves few units active, or many.
func (f *fixture) twoFeedForwards(g Ops, bias float32) {
	const dim, units = 150, 90
	in, out := f.dense("in", units, dim), f.dense("out", dim, units)
	for i := range in.Bias.Data {
		in.Bias.Data[i] = bias
	}
	f.Begin(Pass{Learn: true})
	source, _, _ := f.Sequences(miniatureSources, nil)
	x := f.Embed(f.param("table", miniatureTokens, dim), source)
	for range 2 {
		x = f.Add(x, f.Scale(FeedForward(g, x, in, ReLU, out), 0.1))
	}
	f.SequenceLoss(x, f.dense("output", 5, dim), new(squares))
	f.Backward()
}

// denseOps hides that the operations are a Tape's, so that FeedForward takes the general way.
type denseOps struct{ Ops }

func sparseOperations(t *Tape) (count int) {
	for _, op := range t.recorded {
		if _, ok := op.operation.(*sparseFeedForward); ok {
			count++
		}
	}
	return count
}

func TestSkippingZerosChangesNoGradient(t *testing.T) {
	for i, path := range kernel.Paths() {
		for _, frozen := range []string{"", "table", "in.weight", "in.bias", "out.weight", "out.bias"} {
			if i > 0 && frozen != "" {
				break
			}
			f := newFixture(t, path, 1)
			f.twoFeedForwards(denseOps{f.Tape}, -1.3)
			want := f.gradients()
			if frozen != "" {
				f.Freeze(f.named[frozen])
				clear(want[frozen])
			}
			f.twoFeedForwards(f.Tape, -1.3)
			if got := sparseOperations(f.Tape); got != 2 {
				t.Fatalf("%d operations are sparse", got)
			}
			for name, got := range f.gradients() {
				expectClose(t, fmt.Sprint(path, " ", name, " with frozen ", frozen), got, want[name], 1e-4)
			}
		}
	}
}

func TestSparsePassesAreReproducibleAndAllocateNothing(t *testing.T) {
	alone, f := newFixture(t, "", 1), newFixture(t, "", 3)
	alone.twoFeedForwards(alone.Tape, -1.3)
	f.twoFeedForwards(f.Tape, -1.3)
	for _, chunk := range f.passArena.chunks {
		for i := range chunk {
			chunk[i] = float32(math.NaN())
		}
	}
	f.twoFeedForwards(f.Tape, -1.3)
	want := alone.gradients()
	for name, got := range f.gradients() {
		expectClose(t, name, got, want[name], 0)
	}
	allocations := func(g Ops) float64 {
		return testing.AllocsPerRun(steadyRuns, func() { f.twoFeedForwards(g, -1.3) })
	}
	if sparse, fixture := allocations(f.Tape), allocations(denseOps{f.Tape}); sparse > fixture {
		t.Errorf("a pass allocates %g times, and the fixture %g", sparse, fixture)
	}
}

func TestManyActiveUnitsTakeTheDenseProducts(t *testing.T) {
	f := newFixture(t, "", 1)
	f.twoFeedForwards(f.Tape, 0)
	if got := sparseOperations(f.Tape); got != 0 {
		t.Errorf("%d operations are sparse", got)
	}
}
