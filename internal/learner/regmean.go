package learner

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// RegMean (Jin et al. 2023) merges two linear layers into the one whose outputs are nearest, by least squares, to
// those of each on its own inputs. Here they are the trained layer on the corpus, and the starting layer on general
// text. If C and G are the second moments of those inputs and k is the share to keep, the change Δ that training
// made becomes
//
//	(1 − k)·Δ · C·((1 − k)·C + k·G)⁻¹
//
// Where C equals G that is plain interpolation. A direction that only the corpus uses keeps all of its change, and
// one that only general text uses none.

// ridge is added to the diagonal of the matrix that is inverted, as a share of that diagonal's mean.
const ridge = 1e-3

// Moments sums x·xᵀ over the inputs x of each linear layer of a Transformer. A bias counts as the weight of a last
// input that is always 1.
type Moments struct {
	runner
	engine *kernel.Engine
	layers map[graph.Dense]*moment
	buffer []float32 // holds an input with its column of ones
}

type moment struct {
	sum   kernel.Matrix // [inputs, inputs]
	count int
}

// NewMoments returns empty sums for a model whose network is a models.SequenceNetwork.
func NewMoments(engine *kernel.Engine, model *models.Translator) *Moments {
	r := runner{tape: graph.NewTape(engine, false), model: model}
	return &Moments{runner: r, engine: engine, layers: map[graph.Dense]*moment{}}
}

// Add takes a batch through the model's present weights, and returns the number of its source tokens.
func (m *Moments) Add(c *corpus.Corpus, pairs []int32) (tokens int) {
	m.load(c, pairs)
	network := m.model.Network.(models.SequenceNetwork)
	memory, targets := m.encodeSequences(network, graph.Pass{Observe: m.observe})
	network.Decode(m.tape, targets, memory)
	for _, source := range m.batch.Sources {
		tokens += len(source)
	}
	return tokens
}

func (m *Moments) observe(layer graph.Dense, x kernel.Matrix) {
	if layer.Bias != nil {
		m.buffer = kernel.Grow(m.buffer, x.Rows*(x.Cols+1))
		withOnes := kernel.Matrix{Rows: x.Rows, Cols: x.Cols + 1, Stride: x.Cols + 1, Data: m.buffer}
		for i := range x.Rows {
			row := kernel.Row(withOnes, i)
			row[copy(row, kernel.Row(x, i))] = 1
		}
		x = withOnes
	}
	if m.layers[layer] == nil {
		m.layers[layer] = &moment{sum: kernel.NewMatrix(x.Cols, x.Cols)}
	}
	m.layers[layer].count += x.Rows
	m.engine.Outer(m.layers[layer].sum, []kernel.Matrix{x}, []kernel.Matrix{x}, true, false)
}

// UseRegMean makes Blend merge the linear layers by RegMean, which is exact when Blend is given this keep. It needs
// Options.KeepsStart, and overwrites the moments.
func (l *Learner) UseRegMean(ctx context.Context, keep float64, ofCorpus, general *Moments) error {
	parts := map[*graph.Param]*interpolatedRows{}
	for i, part := range l.interpolator.parts {
		parts[part.param] = &l.interpolator.parts[i]
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.engine.Threads())
	for layer, c := range ofCorpus.layers {
		if parts[layer.Weight] != nil {
			group.Go(func() error { return errors.Join(ctx.Err(), invertMixture(c, general.layers[layer], keep)) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var inverse kernel.Packed
	for layer, c := range ofCorpus.layers {
		if weight := parts[layer.Weight]; weight != nil {
			f := filter{weight: weight, bias: parts[layer.Bias], matrix: general.layers[layer].sum}
			l.engine.Pack(&inverse, false, f.matrix)
			l.engine.Mul(f.matrix, c.sum, &inverse, nil)
			l.interpolator.filters = append(l.interpolator.filters, f)
		}
	}
	return nil
}

// invertMixture replaces g's sum by the matrix that gives C·((1 − keep)·C + keep·G)⁻¹ when c's sum multiplies it.
func invertMixture(c, g *moment, keep float64) error {
	n := c.sum.Rows
	mixture := mat.NewSymDense(n, nil)
	ofGeneral := keep * float64(c.count) / float64(g.count)
	for i := range n {
		cRow, gRow := kernel.Row(c.sum, i), kernel.Row(g.sum, i)
		for j := i; j < n; j++ {
			mixture.SetSym(i, j, (1-keep)*float64(cRow[j])+ofGeneral*float64(gRow[j]))
		}
	}
	damping := ridge * mixture.Trace() / float64(n)
	for i := range n {
		mixture.SetSym(i, i, mixture.At(i, i)+damping)
	}
	var factor mat.Cholesky
	if !factor.Factorize(mixture) || factor.InverseTo(mixture) != nil {
		return errors.New("the starting model's activations are zero or not finite, so RegMean cannot merge it")
	}
	for i := range n {
		row := kernel.Row(g.sum, i)
		for j := range row {
			row[j] = float32(mixture.At(i, j))
		}
	}
	return nil
}

// filter turns the interpolated weights of one layer into RegMean's.
type filter struct {
	weight, bias *interpolatedRows // bias is nil if the layer's is frozen or missing
	matrix       kernel.Matrix     // C·((1 − k)·C + k·G)⁻¹
}

func (f filter) apply(e *kernel.Engine) {
	outputs, inputs := f.weight.param.Rows, f.weight.param.Cols
	change := kernel.NewMatrix(outputs, f.matrix.Rows)
	for i := range outputs {
		row := kernel.Row(change, i)
		copy(row, f.weight.weights[i*inputs:][:inputs])
		e.Axpy(row[:inputs], f.weight.start[i*inputs:][:inputs], -1)
		if f.bias != nil {
			row[inputs] = f.bias.weights[i] - f.bias.start[i]
		}
	}
	var packed kernel.Packed
	e.Pack(&packed, false, f.matrix)
	filtered := kernel.NewMatrix(outputs, f.matrix.Cols)
	e.Mul(filtered, change, &packed, nil)

	copy(f.weight.weights, f.weight.start)
	for i := range outputs {
		row := kernel.Row(filtered, i)
		e.Axpy(f.weight.weights[i*inputs:][:inputs], row[:inputs], 1)
		if f.bias != nil {
			f.bias.weights[i] = f.bias.start[i] + row[inputs]
		}
	}
}
