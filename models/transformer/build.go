package transformer

import (
	"fmt"
	"math"

	"nmtx/graph"
)

// New returns a model whose weights are zero. The shape must pass Check.
func New(s Shape) *Model { return build(s, graph.Params{}) }

// Weights returns how many numbers a model of this shape learns, without allocating them.
func (s Shape) Weights() int64 {
	return graph.CountWeights(build(s, graph.Params{ShapesOnly: true}).params)
}

// builder names and lists the parameters of a model.
type builder struct {
	Shape
	graph.Params
}

func build(s Shape, params graph.Params) *Model {
	b := &builder{s, params}
	m := &Model{config: s.Config, frequencies: s.Frequencies()}
	if s.SharedEmbedding {
		m.sourceEmbedding = b.New("embedding", s.SourceTokens, s.Dim)
		m.targetEmbedding = m.sourceEmbedding
	} else {
		m.sourceEmbedding = b.New("encoder.embedding", s.SourceTokens, s.Dim)
		m.targetEmbedding = b.New("decoder.embedding", s.TargetTokens, s.Dim)
	}
	m.encoder = b.stack("encoder", s.EncoderLayers, false)
	m.decoder = b.stack("decoder", s.DecoderLayers, true)
	m.output.Weight = m.targetEmbedding
	if !s.TiedOutput {
		m.output.Weight = b.New("output.weight", s.TargetTokens, s.Dim)
	}
	m.output.Bias = b.bias("output", s.TargetTokens)
	// These come last, so that a seed gives the other weights the same values with and without them.
	for i, labels := range s.FactorLabels {
		m.factorEmbeddings = append(m.factorEmbeddings, b.New(fmt.Sprint("encoder.factor.", i), labels, s.Dim))
	}
	m.params = b.List
	return m
}

func (b *builder) stack(name string, layers int, isDecoder bool) stack {
	attention := graph.Attention{Heads: b.Heads, Scale: 1}
	if b.ScaleScores {
		attention.Scale = float32(1 / math.Sqrt(float64(b.HeadDim)))
	}
	self := attention
	recurrent := isDecoder && b.SSRU
	if b.Buckets > 0 && !recurrent {
		table := b.New(name+".distances", b.Buckets, b.Heads)
		self.Distances = graph.DistanceBias{Table: table, Farthest: b.MaxDistance}
	}
	var s stack
	inner := b.Heads * b.HeadDim
	for i := range layers {
		prefix := fmt.Sprintf("%s.%d.", name, i)
		var l layer
		l.self = selfSublayer{attention: self, norm: b.norm(prefix + "self.norm")}
		if recurrent {
			l.self.gates = b.dense(prefix+"self.gates", 2*b.Dim, b.Dim)
		} else {
			l.self.qkv = b.dense(prefix+"self.qkv", 3*inner, b.Dim)
			l.self.out = b.dense(prefix+"self.out", b.Dim, inner)
		}
		if isDecoder {
			attention.Links = i == b.LinkLayer
			attention.LinkHeads = b.LinkHeads
			attention.ReadLinks = i == b.ReadLinkLayer && i > 0
			l.cross = crossAttention{
				attention: attention,
				norm:      b.norm(prefix + "cross.norm"),
				query:     b.dense(prefix+"cross.q", inner, b.Dim),
				kv:        b.dense(prefix+"cross.kv", 2*inner, b.Dim),
				out:       b.dense(prefix+"cross.out", b.Dim, inner),
			}
		}
		l.feedForward = feedForward{
			norm: b.norm(prefix + "ff.norm"),
			in:   b.dense(prefix+"ff.in", b.FeedForward, b.Dim),
			out:  b.dense(prefix+"ff.out", b.Dim, b.FeedForward),
		}
		if b.Gated {
			l.feedForward.linear = b.dense(prefix+"ff.linear", b.FeedForward, b.Dim)
		}
		s.layers = append(s.layers, l)
	}
	if b.PreNorm {
		s.norm = b.norm(name + ".norm")
	}
	return s
}

// bias returns nil for a model without biases.
func (b *builder) bias(name string, outputs int) *graph.Param {
	if !b.Biases {
		return nil
	}
	return b.New(name+".bias", 1, outputs)
}

func (b *builder) dense(name string, outputs, inputs int) graph.Dense {
	return graph.Dense{Weight: b.New(name+".weight", outputs, inputs), Bias: b.bias(name, outputs)}
}

func (b *builder) norm(name string) graph.Norm {
	return graph.Norm{Gain: b.New(name+".gain", 1, b.Dim), Bias: b.bias(name, b.Dim), Epsilon: b.Epsilon}
}
