package learner

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

// The reference solves the least squares by QR, on the inputs themselves.
func TestRegMeanFitsTheTrainedLayerOnTheCorpusAndTheStartingOneElsewhere(t *testing.T) {
	const keep, rows = 0.3, 200
	f := tiny(t).start(t).withTransformer()
	f.Learner = New(f.engine, f.model, Options{KeepsStart: true})
	named := func(name string) *graph.Param {
		params := f.model.Network.Params()
		return params[slices.IndexFunc(params, func(p *graph.Param) bool { return p.Name == name })]
	}
	layer := graph.Dense{Weight: named("encoder.0.ff.in.weight"), Bias: named("encoder.0.ff.in.bias")}
	outputs, inputs := layer.Weight.Rows, layer.Weight.Cols
	weights := func() *mat.Dense { // [inputs + 1, outputs]
		w := mat.NewDense(inputs+1, outputs, nil)
		w.Apply(func(i, j int, _ float64) float64 {
			return float64(append(slices.Clone(kernel.Row(layer.Weight.General, j)), layer.Bias.Data[j])[i])
		}, w)
		return w
	}

	random := rand.New(rand.NewPCG(1, 2))
	design, wanted := mat.NewDense(2*rows, inputs+1, nil), mat.NewDense(2*rows, outputs, nil)
	observe := func(side int, share float64) *Moments {
		x := kernel.NewMatrix(rows, inputs)
		for i := range rows {
			for j := range inputs { // each side is strong in half of the directions
				kernel.Row(x, i)[j] = float32(random.NormFloat64() * float64(1+2*((j+side)%2)))
				design.Set(side*rows+i, j, float64(kernel.Row(x, i)[j]))
			}
			design.Set(side*rows+i, inputs, 1)
		}
		block := design.Slice(side*rows, (side+1)*rows, 0, inputs+1).(*mat.Dense)
		block.Scale(math.Sqrt(share), block)
		wanted.Slice(side*rows, (side+1)*rows, 0, outputs).(*mat.Dense).Mul(block, weights())
		m := NewMoments(f.engine, f.model)
		m.observe(layer, x)
		return m
	}
	general := observe(0, keep)
	for _, p := range []*graph.Param{layer.Weight, layer.Bias} {
		for i := range p.Data {
			p.Data[i] += float32(random.NormFloat64())
		}
	}
	trained := weights()
	if err := f.UseRegMean(t.Context(), keep, observe(1, 1-keep), general); err != nil {
		t.Fatal(err)
	}

	var want mat.Dense
	if err := want.Solve(design, wanted); err != nil {
		t.Fatal(err)
	}
	restore := f.Blend(keep)
	if got := weights(); !mat.EqualApprox(got, &want, 0.02) {
		t.Errorf("got\n%.3f\nwant\n%.3f", mat.Formatted(got), mat.Formatted(&want))
	}
	restore()
	if !mat.Equal(weights(), trained) {
		t.Error("the trained weights are not restored")
	}
}
