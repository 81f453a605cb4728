package learner

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
)

// average is an exponential moving average of the weights. Validation and export use it in their place.
type average struct {
	engine   *kernel.Engine
	params   []*graph.Param
	starts   []Start
	weights  [][]float32 // by parameter, without its frozen rows
	maxDecay float64
	decay    float32 // of the update under way
}

func newAverage(engine *kernel.Engine, params []*graph.Param, o Options) *average {
	a := &average{engine: engine, params: params, starts: o.Starts, maxDecay: o.AverageDecay}
	for i := range params {
		a.weights = append(a.weights, kernel.Floats(len(a.learned(i))))
	}
	return a
}

// learned returns the weights of a parameter that are not frozen.
func (a *average) learned(i int) []float32 {
	return a.params[i].Data[a.starts[i].FrozenRows()*a.params[i].Cols:]
}

// update adds the weights after a step, counted from 1, to the average. Early in training the decay is lower, so
// that the average covers about the last tenth of the steps and soon forgets the initial weights.
func (a *average) update(step int) {
	a.decay = float32(min(a.maxDecay, float64(step-1)/float64(step+9)))
	a.engine.Run(a, a.engine.Threads())
}

// Do updates one thread's share of every parameter.
func (a *average) Do(_, task int) {
	const chunkSize = 1 << 12 // stays in the cache between the two passes
	for i := range a.params {
		learned := a.learned(i)
		chunks := (len(learned) + chunkSize - 1) / chunkSize
		firstChunk, endChunk := kernel.Share(chunks, a.engine.Threads(), task)
		for chunk := firstChunk; chunk < endChunk; chunk++ {
			from := chunk * chunkSize
			to := min(from+chunkSize, len(learned))
			a.engine.Scale(a.weights[i][from:to], a.decay)
			a.engine.Axpy(a.weights[i][from:to], learned[from:to], 1-a.decay)
		}
	}
}

// swap exchanges the model's weights and the average.
func (a *average) swap() {
	for i := range a.params {
		learned := a.learned(i)
		for j := range learned {
			learned[j], a.weights[i][j] = a.weights[i][j], learned[j]
		}
	}
}
