package train

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
)

// average is a moving average of the weights. It is what is validated and exported.
type average struct {
	engine  *kernel.Engine
	params  []*graph.Param
	weights [][]float32
	decay   float32
}

func newAverage(e *kernel.Engine, params []*graph.Param) *average {
	a := &average{engine: e, params: params}
	for _, p := range params {
		a.weights = append(a.weights, kernel.Floats(len(p.Data)))
	}
	return a
}

// update takes in the weights after step n of a phase, counted from 1. Early on, the average
// reaches back over about a tenth of the steps, so that it soon forgets the start.
func (a *average) update(n int, decay float64) {
	a.decay = float32(min(decay, float64(n-1)/float64(n+9)))
	a.engine.Run(a, a.engine.Threads())
}

func (a *average) Do(_, task int) {
	const piece = 1 << 12 // stays in the cache between the two passes
	for i, p := range a.params {
		for at, to := kernel.Share((len(p.Data)+piece-1)/piece, a.engine.Threads(), task); at < to; at++ {
			from, to := at*piece, min((at+1)*piece, len(p.Data))
			a.engine.Scale(a.weights[i][from:to], a.decay)
			a.engine.Axpy(a.weights[i][from:to], p.Data[from:to], 1-a.decay)
		}
	}
}

// swap exchanges the model's weights and the average. It does nothing on a nil average.
func (a *average) swap() {
	if a == nil {
		return
	}
	for i, p := range a.params {
		for j := range p.Data {
			p.Data[j], a.weights[i][j] = a.weights[i][j], p.Data[j]
		}
	}
}
