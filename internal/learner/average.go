package learner

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
)

// average is an exponential moving average of the weights. It is what is validated and exported.
type average struct {
	engine   *kernel.Engine
	params   []*graph.Param
	weights  [][]float32 // by parameter
	maxDecay float64
	decay    float32 // of the update under way
}

func newAverage(engine *kernel.Engine, params []*graph.Param, decay float64) *average {
	a := &average{engine: engine, params: params, maxDecay: decay}
	for _, p := range params {
		a.weights = append(a.weights, kernel.Floats(len(p.Data)))
	}
	return a
}

// update takes in the weights after a step, counted from 1. Early on, the average reaches back over
// about a tenth of the steps, so that it soon forgets the start.
func (a *average) update(step int) {
	a.decay = float32(min(a.maxDecay, float64(step-1)/float64(step+9)))
	a.engine.Run(a, a.engine.Threads())
}

// Do updates one thread's share of every parameter.
func (a *average) Do(_, task int) {
	const chunkSize = 1 << 12 // stays in the cache between the two passes
	for i, p := range a.params {
		chunks := (len(p.Data) + chunkSize - 1) / chunkSize
		firstChunk, endChunk := kernel.Share(chunks, a.engine.Threads(), task)
		for chunk := firstChunk; chunk < endChunk; chunk++ {
			from := chunk * chunkSize
			to := min(from+chunkSize, len(p.Data))
			a.engine.Scale(a.weights[i][from:to], a.decay)
			a.engine.Axpy(a.weights[i][from:to], p.Data[from:to], 1-a.decay)
		}
	}
}

// swap exchanges the model's weights and the average.
func (a *average) swap() {
	for i, p := range a.params {
		for j := range p.Data {
			p.Data[j], a.weights[i][j] = a.weights[i][j], p.Data[j]
		}
	}
}
