package learner

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

const (
	adamEpsilon = 1e-8
	// blockSize is about how many weights one task handles. It fixes the order in which the gradient norm
	// is summed, and so the last bits of a run's weights.
	blockSize = 1 << 16
)

// adam is the optimizer (Kingma and Ba 2015), with clipping by the norm of the whole gradient, and weight
// decay added to the gradient.
type adam struct {
	engine            *kernel.Engine
	clip, weightDecay float64
	// firstMoments and secondMoments have the shape of each parameter.
	firstMoments, secondMoments []kernel.Matrix
	blocks                      []block
	// zeros is the gradient of a row that the batch did not touch.
	zeros []float32
	// step holds the factors of the update under way.
	step kernel.AdamStep
}

// block is the rows of one parameter that one task handles.
type block struct {
	weights, firstMoment, secondMoment kernel.Matrix
	gradient                           *graph.Gradient
	from, to                           int
	squaredNorm                        float64 // of the gradient in those rows
}

func newAdam(engine *kernel.Engine, tape *graph.Tape, params []*graph.Param, o Options) *adam {
	a := &adam{engine: engine, clip: o.Clip, weightDecay: o.WeightDecay}
	widest := 0
	for _, p := range params {
		first := kernel.NewMatrix(p.Rows, p.Cols)
		second := kernel.NewMatrix(p.Rows, p.Cols)
		a.firstMoments = append(a.firstMoments, first)
		a.secondMoments = append(a.secondMoments, second)
		widest = max(widest, p.Cols)
		rows := max(blockSize/p.Cols, 1)
		for from := 0; from < p.Rows; from += rows {
			a.blocks = append(a.blocks, block{
				weights:      p.General,
				firstMoment:  first,
				secondMoment: second,
				gradient:     tape.Gradient(p),
				from:         from,
				to:           min(from+rows, p.Rows),
			})
		}
	}
	a.zeros = make([]float32, widest)
	a.reset() // takes the page faults here, not in the first update
	return a
}

func (a *adam) reset() {
	for i := range a.firstMoments {
		clear(a.firstMoments[i].Data)
		clear(a.secondMoments[i].Data)
	}
}

func (a *adam) gradientNorm() float64 {
	a.engine.Run((*normJob)(a), len(a.blocks))
	var squaredNorm float64
	for i := range a.blocks {
		squaredNorm += a.blocks[i].squaredNorm
	}
	return math.Sqrt(squaredNorm)
}

// normJob is the engine's job that fills in each block's squaredNorm.
type normJob adam

func (j *normJob) Do(_, task int) {
	b := &j.blocks[task]
	var squaredNorm float64
	for i := b.from; i < b.to; i++ {
		if row := b.gradient.Row(i); row != nil {
			squaredNorm += float64(j.engine.Dot(row, row))
		}
	}
	b.squaredNorm = squaredNorm
}

// update takes a step, counted from 1, along a gradient of the given norm.
func (a *adam) update(step int, learningRate, gradientNorm float64) {
	clipFactor := 1.0
	if a.clip > 0 && gradientNorm > a.clip {
		clipFactor = a.clip / gradientNorm
	}
	// The corrections for the moments' bias are folded into the learning rate and epsilon.
	firstCorrection := 1 - math.Pow(kernel.Beta1, float64(step))
	secondCorrection := math.Sqrt(1 - math.Pow(kernel.Beta2, float64(step)))
	a.step = kernel.AdamStep{
		Clip:    float32(clipFactor),
		Decay:   float32(a.weightDecay),
		Rate:    float32(learningRate * secondCorrection / firstCorrection),
		Epsilon: float32(adamEpsilon * secondCorrection),
	}
	a.engine.Run((*updateJob)(a), len(a.blocks))
}

// updateJob is the engine's job that updates each block's moments and weights.
type updateJob adam

func (j *updateJob) Do(_, task int) {
	b := &j.blocks[task]
	for i := b.from; i < b.to; i++ {
		gradient := b.gradient.Row(i)
		if gradient == nil {
			gradient = j.zeros[:b.weights.Cols]
		}
		first, second := kernel.Row(b.firstMoment, i), kernel.Row(b.secondMoment, i)
		j.engine.Adam(kernel.Row(b.weights, i), gradient, first, second, j.step)
	}
}
