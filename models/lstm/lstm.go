// Package lstm is the attentional encoder-decoder of "Training Neural Machine Translation
// using Word Embedding-based Loss" (arXiv 1807.11219), section 2. Equation numbers are the paper's.
package lstm

import (
	"fmt"

	"nmtx/graph"
	"nmtx/models"
)

// Shape gives the sizes of a model.
type Shape struct {
	// Dim is the size of the embeddings and of the decoder. Each encoder direction has half of it.
	Dim    int
	Layers int
	// SourceWords and TargetWords include the control tokens.
	SourceWords int
	TargetWords int
	// Tied makes the target embedding the output layer's weight too.
	Tied bool
	// FactorLabels counts the labels of each source factor, with the control tokens.
	FactorLabels []int
}

// Model implements models.Network.
type Model struct {
	shape                            Shape
	sourceEmbedding, targetEmbedding *graph.Param
	factorEmbeddings                 []*graph.Param
	forward, backward, decoder       []graph.Dense // by layer
	combine, output                  graph.Dense
	params                           graph.Params
}

// New returns a model whose weights are zero. Dim must be even, and every size positive.
func New(s Shape) *Model { return build(s, graph.Params{}) }

// Weights returns how many numbers a model of this shape learns, without allocating them.
func (s Shape) Weights() int64 {
	return graph.CountWeights(build(s, graph.Params{ShapesOnly: true}).Params())
}

func build(s Shape, params graph.Params) *Model {
	m := &Model{shape: s, params: params}
	m.sourceEmbedding = m.params.New("encoder.embedding", s.SourceWords, s.Dim)
	m.targetEmbedding = m.params.New("decoder.embedding", s.TargetWords, s.Dim)
	lstm := func(name string, layer, inputs, size int) graph.Dense {
		return m.dense(fmt.Sprintf(name, layer), 4*size, inputs+size)
	}
	for layer := range s.Layers {
		inputs := s.Dim
		if layer == 0 {
			inputs += s.Dim // input feeding
		}
		m.forward = append(m.forward, lstm("encoder.%d.forward", layer, s.Dim, s.Dim/2))
		m.backward = append(m.backward, lstm("encoder.%d.backward", layer, s.Dim, s.Dim/2))
		m.decoder = append(m.decoder, lstm("decoder.%d", layer, inputs, s.Dim))
	}
	m.combine = m.dense("combine", s.Dim, 2*s.Dim)
	if s.Tied {
		m.output = graph.Dense{Weight: m.targetEmbedding, Bias: m.params.New("output.bias", 1, s.TargetWords)}
	} else {
		m.output = m.dense("output", s.TargetWords, s.Dim)
	}
	// These come last, so that a seed gives the other weights the same values with and without them.
	for i, labels := range s.FactorLabels {
		name := fmt.Sprint("encoder.factor.", i)
		m.factorEmbeddings = append(m.factorEmbeddings, m.params.New(name, labels, s.Dim))
	}
	return m
}

func (m *Model) dense(name string, outputs, inputs int) graph.Dense {
	weight := m.params.New(name+".weight", outputs, inputs)
	return graph.Dense{Weight: weight, Bias: m.params.New(name+".bias", 1, outputs)}
}

// String implements models.Network.
func (m *Model) String() string {
	return fmt.Sprintf("attentional LSTM, dim %d, layers %d", m.targetEmbedding.Cols, len(m.decoder))
}

// Shape returns the sizes that the model was built with.
func (m *Model) Shape() Shape { return m.shape }

// Params implements models.Network.
func (m *Model) Params() []*graph.Param { return m.params.List }

// Output is W_s of eq. 5.
func (m *Model) Output() graph.Dense { return m.output }

// Encode computes the source vectors (eq. 3-4), from the sum of each word's embedding and those of
// its labels. The state is H and C of each decoder layer, which start where that layer of the
// encoder ended, and then the last attentional vector.
func (m *Model) Encode(g graph.Ops, source models.Source, state []graph.Value) (models.Memory, []graph.Value) {
	x := g.Embed(m.sourceEmbedding, source.Words)
	for i, table := range m.factorEmbeddings {
		x = g.Add(x, g.Embed(table, source.Factors[i]))
	}
	var last graph.State
	for layer := range m.forward {
		x, last = g.BiLSTM(g.Dropout(x), source.Lengths, m.forward[layer], m.backward[layer])
		state = append(state, last.H, last.C)
	}
	return models.Memory{Vectors: x, Lengths: source.Lengths}, append(state, g.ZerosLike(last.H))
}

// Step computes the decoder's next state (eq. 7), fed with the previous word and the previous
// attentional vector, and returns the new attentional vector. All values are [rows, dim].
func (m *Model) Step(g graph.Ops, words graph.Value, source models.Memory, state []graph.Value) graph.Value {
	feed := len(state) - 1
	d := g.Concat(g.Dropout(g.Embed(m.targetEmbedding, words)), state[feed])
	for layer, lstm := range m.decoder {
		if layer > 0 {
			d = g.Dropout(d)
		}
		next := g.LSTMCell(d, graph.State{H: state[2*layer], C: state[2*layer+1]}, lstm)
		state[2*layer], state[2*layer+1] = next.H, next.C
		d = next.H
	}
	state[feed] = g.Dropout(m.attend(g, d, source))
	return state[feed]
}

// attend mixes the source vectors by their dot product with the decoder state (eq. 8-10)
// and returns the attentional vector (eq. 6).
func (m *Model) attend(g graph.Ops, d graph.Value, source models.Memory) graph.Value {
	context := g.DotAttention(d, source.Vectors, source.Lengths)
	return g.Tanh(g.Linear(g.Concat(context, d), m.combine))
}
