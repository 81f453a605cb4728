package learner

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"nmtx/models/arch"
)

// newtonSchulzBySVD applies the iterations' polynomial to each singular value of a matrix scaled to the norm 1.
func newtonSchulzBySVD(m *mat.Dense) *mat.Dense {
	var svd mat.SVD
	svd.Factorize(m, mat.SVDThin)
	values := svd.Values(nil)
	for i := range values {
		x := values[i] / mat.Norm(m, 2)
		for range 5 {
			x = 3.4445*x - 4.7750*x*x*x + 2.0315*math.Pow(x, 5)
		}
		values[i] = x
	}
	var u, v, result mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	result.Product(&u, mat.NewDiagDense(len(values), values), v.T())
	return &result
}

func TestMuonStepsAlongTheOrthogonalizedMomentum(t *testing.T) {
	const rate, decay = 0.01, 0.5
	f := tiny(t).start(t).withTransformer()
	f.Learner = New(f.engine, f.model, Options{Muon: true, WeightDecay: decay})
	momenta := map[string][]float64{}
	for step := 1; step <= 2; step++ {
		_, gradients := f.gradients(f.mixed(), 0)
		before := map[string][]float32{}
		for _, p := range f.model.Network.Params() {
			before[p.Name] = slices.Clone(p.Data)
		}
		f.Update(step, rate, f.GradientNorm())
		for _, p := range f.model.Network.Params() {
			if !arch.IsHiddenWeight(p.Name) {
				continue
			}
			if step == 1 {
				momenta[p.Name] = make([]float64, len(p.Data))
			}
			momentum, ahead := momenta[p.Name], make([]float64, len(p.Data))
			for i, g := range gradients[p.Name] {
				momentum[i] = 0.95*momentum[i] + float64(g)
				ahead[i] = 0.95*momentum[i] + float64(g)
			}
			direction := newtonSchulzBySVD(mat.NewDense(p.Rows, p.Cols, ahead)).RawMatrix().Data
			size := 0.2 * math.Sqrt(float64(max(p.Rows, p.Cols)))
			for i, got := range p.Data {
				want := float64(before[p.Name][i])*(1-rate*decay) - rate*size*direction[i]
				if !(math.Abs(float64(got)-want) < 1e-5) {
					t.Fatalf("step %d, %s[%d]: got %g, want %g", step, p.Name, i, got, want)
				}
			}
		}
	}
	if len(momenta) < 10 {
		t.Errorf("only %d matrices were checked", len(momenta))
	}
}
