// Package transformer is the encoder-decoder of "Attention Is All You Need" (Vaswani et al. 2017), whose section
// numbers the comments give. T5, MarianMT and Firefox's models, whose decoder is recurrent, are settings of it.
package transformer

import (
	"fmt"
	"math"

	"nmtx/graph"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Model implements models.SequenceNetwork.
type Model struct {
	config                           Config
	sourceEmbedding, targetEmbedding *graph.Param
	factorEmbeddings                 []*graph.Param
	frequencies                      []float64
	encoder, decoder                 stack
	output                           graph.Dense
	params                           []*graph.Param
}

type stack struct {
	layers []layer
	norm   graph.Norm // with Config.PreNorm only
}

type layer struct {
	self        selfSublayer
	cross       crossAttention // in the decoder only
	feedForward feedForward
}

// selfSublayer mixes the tokens of one side: by self-attention or, in a decoder with Config.SSRU, by recurrence.
type selfSublayer struct {
	attention graph.Attention
	norm      graph.Norm
	qkv, out  graph.Dense // of self-attention
	gates     graph.Dense // of the SSRU
}

type crossAttention struct {
	attention      graph.Attention
	norm           graph.Norm
	query, kv, out graph.Dense
}

type feedForward struct {
	norm    graph.Norm
	in, out graph.Dense
	linear  graph.Dense // with Config.Gated only
}

// String implements models.Network.
func (m *Model) String() string {
	c := &m.config
	name := "Transformer"
	if c.SSRU {
		name = "Transformer with an SSRU decoder"
	}
	return fmt.Sprintf("%s, dim %d, feed-forward %d, heads %d, layers %d + %d",
		name, c.Dim, c.FeedForward, c.Heads, c.EncoderLayers, c.DecoderLayers)
}

// Config returns the settings that the model was built with.
func (m *Model) Config() Config { return m.config }

// Params implements models.Network.
func (m *Model) Params() []*graph.Param { return m.params }

// Output implements models.Network.
func (m *Model) Output() graph.Dense { return m.output }

var endOfSource = []int32{vocab.End}

// Frame implements models.SequenceNetwork.
func (m *Model) Frame() (before, after []int32) { return m.config.Prefix, endOfSource }

// Encode runs the encoder stack (section 3.1). Its values are [source tokens, dim]. The decoder has no state.
func (m *Model) Encode(g graph.Ops, source models.Source, state []graph.Value) (models.Memory, []graph.Value) {
	x := g.Embed(m.sourceEmbedding, source.Words)
	for i, table := range m.factorEmbeddings {
		x = g.Add(x, g.Embed(table, source.Factors[i]))
	}
	x = m.position(g, x)
	for i := range m.encoder.layers {
		l := &m.encoder.layers[i]
		qkv := g.Linear(m.preNorm(g, x, l.self.norm), l.self.qkv)
		x = m.residual(g, x, g.Linear(g.SelfAttention(qkv, l.self.attention), l.self.out), l.self.norm)
		x = m.feedForward(g, x, &l.feedForward)
	}
	return models.Memory{Vectors: m.preNorm(g, x, m.encoder.norm), Lengths: source.Lengths}, state
}

// Decode runs the decoder stack (section 3.1). Its values are [target tokens, dim].
func (m *Model) Decode(g graph.Ops, tokens graph.Value, source models.Memory) graph.Value {
	x := m.position(g, g.Embed(m.targetEmbedding, tokens))
	for i := range m.decoder.layers {
		l := &m.decoder.layers[i]
		x = m.residual(g, x, m.readHistory(g, m.preNorm(g, x, l.self.norm), &l.self), l.self.norm)

		query := g.Linear(m.preNorm(g, x, l.cross.norm), l.cross.query)
		context := g.CrossAttention(query, g.Linear(source.Vectors, l.cross.kv), l.cross.attention)
		x = m.residual(g, x, g.Linear(context, l.cross.out), l.cross.norm)

		x = m.feedForward(g, x, &l.feedForward)
	}
	x = m.preNorm(g, x, m.decoder.norm)
	if m.config.ScaleOutputs {
		x = g.Scale(x, 1/m.rootOfDim())
	}
	return x
}

// readHistory is the first sublayer of a decoder layer, through which each token sees those before it.
func (m *Model) readHistory(g graph.Ops, x graph.Value, s *selfSublayer) graph.Value {
	if m.config.SSRU {
		return g.SSRU(g.Linear(x, s.gates))
	}
	return g.Linear(g.CausalAttention(g.Linear(x, s.qkv), s.attention), s.out)
}

// Step implements models.Network. It is Decode, for operations that take the target a token at a time.
func (m *Model) Step(g graph.Ops, tokens graph.Value, source models.Memory, _ []graph.Value) graph.Value {
	return m.Decode(g, tokens, source)
}

// position scales the embeddings and adds the positional encoding (sections 3.4 and 3.5).
func (m *Model) position(g graph.Ops, x graph.Value) graph.Value {
	if m.config.ScaleInputs {
		x = g.Scale(x, m.rootOfDim())
	}
	if m.config.Buckets == 0 {
		x = g.AddSinusoids(x, m.frequencies)
	}
	return g.Dropout(x)
}

// feedForward is the last sublayer of a layer (section 3.3), with its residual connection.
func (m *Model) feedForward(g graph.Ops, x graph.Value, f *feedForward) graph.Value {
	input := m.preNorm(g, x, f.norm)
	if !m.config.Gated {
		return m.residual(g, x, graph.FeedForward(g, input, f.in, m.config.Activation, f.out), f.norm)
	}
	hidden := g.Mul(g.Activate(g.Linear(input, f.in), m.config.Activation), g.Linear(input, f.linear))
	return m.residual(g, x, g.Linear(hidden, f.out), f.norm)
}

// preNorm normalizes the residual stream x before a sublayer and at the end of a stack, in a pre-norm model.
func (m *Model) preNorm(g graph.Ops, x graph.Value, norm graph.Norm) graph.Value {
	if m.config.PreNorm {
		return g.Normalize(x, norm)
	}
	return x
}

// residual adds a sublayer's output to the residual stream x. A post-norm model then normalizes the sum.
func (m *Model) residual(g graph.Ops, x, output graph.Value, norm graph.Norm) graph.Value {
	dropped := g.Dropout(output)
	x = g.Add(x, dropped)
	graph.Discard(g, output)
	graph.Discard(g, dropped)
	if m.config.PreNorm {
		return x
	}
	return g.Normalize(x, norm)
}

func (m *Model) rootOfDim() float32 { return float32(math.Sqrt(float64(m.config.Dim))) }
