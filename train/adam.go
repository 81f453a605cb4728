package train

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

const adamEpsilon = 1e-8

// adam is the optimizer, with clipping by the length of the whole gradient, and weight decay
// added to the gradient.
type adam struct {
	engine *kernel.Engine
	// first and second are the moments, by parameter.
	first, second []kernel.Matrix
	pieces        []piece
	zeros         []float32
	step          kernel.AdamStep
}

// piece is the rows of one parameter that one task handles.
type piece struct {
	weights, first, second kernel.Matrix
	gradient               *graph.Gradient
	from, to               int
	square                 float64
}

func newAdam(e *kernel.Engine, tape *graph.Tape, params []*graph.Param) *adam {
	const pieceSize = 1 << 16
	a, widest := &adam{engine: e}, 0
	for _, p := range params {
		first, second := kernel.NewMatrix(p.Rows, p.Cols), kernel.NewMatrix(p.Rows, p.Cols)
		a.first, a.second, widest = append(a.first, first), append(a.second, second), max(widest, p.Cols)
		for from, rows := 0, max(pieceSize/p.Cols, 1); from < p.Rows; from += rows {
			a.pieces = append(a.pieces, piece{
				weights: p.General, first: first, second: second, gradient: tape.Gradient(p), from: from, to: min(from+rows, p.Rows),
			})
		}
	}
	a.zeros = make([]float32, widest)
	a.reset() // takes the page faults here, not in the first update
	return a
}

func (a *adam) reset() {
	for i := range a.first {
		clear(a.first[i].Data)
		clear(a.second[i].Data)
	}
}

// squaring is the job that sums the squares of the gradient.
type squaring adam

func (s *squaring) Do(_, task int) {
	p := &s.pieces[task]
	var square float64
	for i := p.from; i < p.to; i++ {
		if row := p.gradient.Row(i); row != nil {
			square += float64(s.engine.Dot(row, row))
		}
	}
	p.square = square
}

// gradientLength returns the Euclidean length of the gradient of all parameters.
func (a *adam) gradientLength() float64 {
	a.engine.Run((*squaring)(a), len(a.pieces))
	var square float64
	for i := range a.pieces {
		square += a.pieces[i].square
	}
	return math.Sqrt(square)
}

// update takes step number n, counted from 1, along a gradient of the given length.
func (a *adam) update(n int, rate, length float64, r *Recipe) {
	clip := 1.0
	if r.Clip > 0 && length > r.Clip {
		clip = r.Clip / length
	}
	first, second := 1-math.Pow(kernel.Beta1, float64(n)), math.Sqrt(1-math.Pow(kernel.Beta2, float64(n)))
	a.step = kernel.AdamStep{
		Clip: float32(clip), Decay: float32(r.WeightDecay), Rate: float32(rate * second / first), Epsilon: float32(adamEpsilon * second),
	}
	a.engine.Run(a, len(a.pieces))
}

func (a *adam) Do(_, task int) {
	p := &a.pieces[task]
	for i := p.from; i < p.to; i++ {
		row := p.gradient.Row(i)
		if row == nil {
			row = a.zeros[:p.weights.Cols]
		}
		a.engine.Adam(kernel.Row(p.weights, i), row, kernel.Row(p.first, i), kernel.Row(p.second, i), a.step)
	}
}
