package learner

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

// anchor holds the starting weights, to mix them into the trained ones. Such a mixture keeps most of what
// fine-tuning has gained, and regains most of what it has forgotten (Wortsman et al. 2022).
type anchor struct {
	engine *kernel.Engine
	keep   float32
	parts  []anchored
}

// anchored is the rows of a parameter that come from the starting model.
type anchored struct {
	weights, start []float32
	gradient       *graph.Gradient
	// trained holds the weights from mix to restore.
	trained []float32
}

func newAnchor(engine *kernel.Engine, tape *graph.Tape, params []*graph.Param, o Options) *anchor {
	a := &anchor{engine: engine, keep: float32(o.Keep)}
	for i, p := range params {
		if start := o.Starts[i]; !start.Frozen {
			weights := p.Data[:start.Rows*p.Cols]
			part := anchored{weights: weights, start: slices.Clone(weights), gradient: tape.Gradient(p)}
			a.parts = append(a.parts, part)
		}
	}
	return a
}

// mix puts the trained weights aside, in the gradients' memory where there is any, and gives the model the mixture.
func (a *anchor) mix() {
	for i := range a.parts {
		part := &a.parts[i]
		part.trained = append(part.gradient.Scratch()[:0], part.weights...)
		a.engine.Scale(part.weights, 1-a.keep)
		a.engine.Axpy(part.weights, part.start, a.keep)
	}
}

func (a *anchor) restore() {
	for i := range a.parts {
		part := &a.parts[i]
		copy(part.weights, part.trained)
		part.trained = nil
	}
}
