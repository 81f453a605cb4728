package learner

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

// interpolator interpolates between the starting and the trained weights (WiSE-FT, Wortsman et al. 2022). That
// keeps most of what fine-tuning has gained, and regains most of what it has forgotten.
type interpolator struct {
	engine *kernel.Engine
	parts  []interpolatedRows
	// filters has the layers that RegMean merges. It is empty until UseRegMean.
	filters []filter
}

// interpolatedRows is the rows of a parameter that come from the starting model.
type interpolatedRows struct {
	param          *graph.Param
	weights, start []float32
	gradient       *graph.Gradient
	// trained holds the weights from mix to restore.
	trained []float32
}

func newInterpolator(engine *kernel.Engine, tape *graph.Tape, params []*graph.Param, o Options) *interpolator {
	a := &interpolator{engine: engine}
	for i, p := range params {
		if start := o.Starts[i]; !start.Frozen {
			weights := p.Data[:start.Rows*p.Cols]
			part := interpolatedRows{
				param: p, weights: weights, start: slices.Clone(weights), gradient: tape.Gradient(p),
			}
			a.parts = append(a.parts, part)
		}
	}
	return a
}

// mix saves the trained weights, in the gradients' memory where possible, and gives the model the interpolated ones.
func (a *interpolator) mix(keep float32) {
	for i := range a.parts {
		part := &a.parts[i]
		part.trained = append(part.gradient.Scratch()[:0], part.weights...)
		a.engine.Scale(part.weights, 1-keep)
		a.engine.Axpy(part.weights, part.start, keep)
	}
	for _, f := range a.filters {
		f.apply(a.engine)
	}
}

func (a *interpolator) restore() {
	for i := range a.parts {
		part := &a.parts[i]
		copy(part.weights, part.trained)
		part.trained = nil
	}
}
