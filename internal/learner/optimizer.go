package learner

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models/arch"
)

const (
	adamEpsilon = 1e-8
	// blockSize is about how many weights one task handles. It fixes the order in which the gradient norm
	// is summed, and so the last bits of a run's weights.
	blockSize = 1 << 16
)

// With Options.Relative, no learning rate is scaled by less than minScale, so that weights near zero still move.
// Embeddings of new tokens have far to move and few examples, so their rate is multiplied by newRowRateFactor.
const (
	minScale         = 0.01
	newRowRateFactor = 3
)

// optimizer is Adam (Kingma and Ba 2015), with clipping by the norm of the whole gradient, and weight
// decay added to the gradient. It may leave some parameters to Muon.
type optimizer struct {
	engine            *kernel.Engine
	clip, weightDecay float64
	// firstMoments and secondMoments have, for each parameter, the rows that learn. A matrix under Muon has no
	// second moment.
	firstMoments, secondMoments []kernel.Matrix
	blocks                      []block
	muon                        *muon // nil if it is off
	// zeros is the gradient of a row that the batch did not touch.
	zeros []float32
	// step holds the factors of the update under way.
	step kernel.AdamStep
}

// block is a range of rows of one parameter, and the unit of work for threads and ranks.
type block struct {
	weights  kernel.Matrix
	from, to int
	// tapeGradient is the gradient of the last micro-batch. gradient is that of the whole update: tapeGradient itself,
	// or a sum over micro-batches, or nil if another rank updates this block.
	tapeGradient *graph.Gradient
	gradient     rows
	// owner is the rank that updates it, and offset its place in the partition's flat vector.
	owner, offset int
	// firstMoment and secondMoment start at the row frozenRows of the weights.
	firstMoment, secondMoment kernel.Matrix
	frozenRows                int
	rateFactor                float32
	squaredNorm               float64 // of the gradient in those rows
}

// rows is a parameter's gradient. A row that is nil is all zero.
type rows interface {
	Row(i int) []float32
}

func (b *block) usesMuon() bool { return b.secondMoment.Rows == 0 }

func newOptimizer(engine *kernel.Engine, tape *graph.Tape, params []*graph.Param, o Options) *optimizer {
	a := &optimizer{engine: engine, clip: o.Clip, weightDecay: o.WeightDecay}
	if o.Muon {
		a.muon = &muon{engine: engine, bf16: o.BF16, weightDecay: o.WeightDecay}
		a.weightDecay = 0
	}
	widest := 0
	for i, p := range params {
		start := o.Starts[i]
		b := block{weights: p.General, tapeGradient: tape.Gradient(p), frozenRows: start.FrozenRows(), rateFactor: 1}
		b.gradient = b.tapeGradient
		b.firstMoment = kernel.NewMatrix(p.Rows-b.frozenRows, p.Cols)
		if usesMuon := o.Muon && arch.IsHiddenWeight(p.Name) && !start.Frozen; !usesMuon {
			b.secondMoment = kernel.NewMatrix(p.Rows-b.frozenRows, p.Cols)
		}
		a.firstMoments = append(a.firstMoments, b.firstMoment)
		a.secondMoments = append(a.secondMoments, b.secondMoment)
		widest = max(widest, p.Cols)

		if o.Relative {
			b.rateFactor = o.Scales[i]
		}
		a.addBlocks(b, b.frozenRows, start.Rows)
		if o.Relative {
			b.rateFactor *= newRowRateFactor
		}
		a.addBlocks(b, start.Rows, p.Rows)
	}
	a.zeros = make([]float32, widest)
	a.reset() // takes the page faults here, not in the first update
	return a
}

// scaleOf returns the root mean square of a parameter's starting weights, by which Adafactor too scales its steps
// (Shazeer and Stern 2018). A new factor's table has only zeros, and takes that of the embedding that it is added to.
func scaleOf(p *graph.Param, start Start, sourceEmbedding *graph.Param) float32 {
	weights := p.Data[:start.Rows*p.Cols]
	if start.Rows < p.Rows && norm(weights) == 0 {
		weights = sourceEmbedding.Data
	}
	return float32(max(norm(weights)/math.Sqrt(float64(len(weights))), minScale))
}

// addBlocks splits the rows from..to into blocks, which are otherwise copies of b.
func (a *optimizer) addBlocks(b block, from, to int) {
	rows := max(blockSize/b.weights.Cols, 1)
	for b.from = from; b.from < to; b.from += rows {
		b.to = min(b.from+rows, to)
		a.blocks = append(a.blocks, b)
	}
}

func (a *optimizer) reset() {
	for i := range a.firstMoments {
		clear(a.firstMoments[i].Data)
		clear(a.secondMoments[i].Data)
	}
}

func (a *optimizer) gradientNorm() float64 {
	a.engine.Run((*normJob)(a), len(a.blocks))
	var squaredNorm float64
	for i := range a.blocks {
		squaredNorm += a.blocks[i].squaredNorm
	}
	return math.Sqrt(squaredNorm)
}

// normJob is the engine's job that fills in each block's squaredNorm.
type normJob optimizer

func (j *normJob) Do(_, task int) {
	b := &j.blocks[task]
	var squaredNorm float64
	for i := b.from; i < b.to && b.gradient != nil; i++ {
		if row := b.gradient.Row(i); row != nil {
			squaredNorm += float64(j.engine.Dot(row, row))
		}
	}
	b.squaredNorm = squaredNorm
}

// update takes a step, counted from 1, along a gradient of the given norm.
func (a *optimizer) update(step int, learningRate, gradientNorm float64) {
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
	a.engine.Run((*adamJob)(a), len(a.blocks))
	for i := range a.blocks {
		// The first block of a matrix has the gradient of all its rows.
		if b := &a.blocks[i]; b.usesMuon() && b.from == 0 && b.gradient != nil {
			a.muon.update(muonMatrix{b.weights, b.firstMoment, b.gradient}, learningRate, clipFactor)
		}
	}
}

// adamJob is the engine's job that updates each block's moments and weights.
type adamJob optimizer

func (j *adamJob) Do(_, task int) {
	b := &j.blocks[task]
	if b.usesMuon() || b.gradient == nil {
		return
	}
	step := j.step
	step.Rate *= b.rateFactor
	for i := b.from; i < b.to; i++ {
		gradient := b.gradient.Row(i)
		if gradient == nil {
			gradient = j.zeros[:b.weights.Cols]
		}
		first, second := kernel.Row(b.firstMoment, i-b.frozenRows), kernel.Row(b.secondMoment, i-b.frozenRows)
		j.engine.Adam(kernel.Row(b.weights, i), gradient, first, second, step)
	}
}
