package graph

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"nmtx/internal/kernel"
)

// The shape of t5-small.
const (
	t5Tokens      = 32001
	t5Dim         = 512
	t5FeedForward = 2048
	t5Heads       = 8
	t5Layers      = 6
)

// t5 makes the calls that t5-small makes, with random weights. As a criterion it is the cross-entropy with token 0.
type t5 struct {
	*fixture
	table            *Param
	encoder, decoder t5Stack
	sources, targets [][]int32
}

type t5Stack struct {
	layers [t5Layers]t5Layer
	self   Attention
	norm   Norm
}

type t5Layer struct {
	selfNorm, crossNorm, feedForwardNorm Norm
	qkv, selfOut, query, kv, crossOut    Dense
	in, out                              Dense
}

// newT5 returns the model with a batch of 32 sentences, which has 656 source and 592 target tokens.
func newT5(b *testing.B) *t5 {
	m := &t5{fixture: newFixture(b, os.Getenv(kernel.PathVariable), 1)}
	m.table = m.param("table", t5Tokens, t5Dim)
	m.encoder = m.newStack("encoder")
	m.decoder = m.newStack("decoder")
	for i := range m.decoder.layers {
		l := &m.decoder.layers[i]
		l.crossNorm = m.newNorm(fmt.Sprint("cross.norm", i))
		l.query = m.newDense(fmt.Sprint("cross.query", i), t5Dim, t5Dim)
		l.kv = m.newDense(fmt.Sprint("cross.kv", i), 2*t5Dim, t5Dim)
		l.crossOut = m.newDense(fmt.Sprint("cross.out", i), t5Dim, t5Dim)
	}
	var sourceLengths, targetLengths []int
	for i := range 32 {
		sourceLengths = append(sourceLengths, 13+i%16)
		targetLengths = append(targetLengths, 11+i%16)
	}
	m.sources = randomSentences(1, t5Tokens, sourceLengths...)
	m.targets = randomSentences(2, t5Tokens, targetLengths...)
	return m
}

func (m *t5) newDense(name string, outputs, inputs int) Dense {
	weight := m.param(name, outputs, inputs)
	m.engine.Scale(weight.Data, float32(math.Sqrt(12/float64(inputs)))) // keeps the variance of the input
	return Dense{Weight: weight}
}

func (m *t5) newNorm(name string) Norm {
	gain := m.param(name, 1, t5Dim)
	m.engine.Affine(gain.Data, gain.Data, 1, 1)
	return Norm{Gain: gain, Epsilon: 1e-6}
}

func (m *t5) newStack(name string) t5Stack {
	distances := DistanceBias{Table: m.param(name+".distances", 32, t5Heads), Farthest: 128}
	s := t5Stack{self: Attention{Heads: t5Heads, Scale: 0.25, Distances: distances}, norm: m.newNorm(name + ".norm")}
	for i := range s.layers {
		prefix := fmt.Sprint(name, ".", i, ".")
		s.layers[i] = t5Layer{
			selfNorm:        m.newNorm(prefix + "self.norm"),
			feedForwardNorm: m.newNorm(prefix + "ff.norm"),
			qkv:             m.newDense(prefix+"self.qkv", 3*t5Dim, t5Dim),
			selfOut:         m.newDense(prefix+"self.out", t5Dim, t5Dim),
			in:              m.newDense(prefix+"ff.in", t5FeedForward, t5Dim),
			out:             m.newDense(prefix+"ff.out", t5Dim, t5FeedForward),
		}
	}
	return s
}

func (m *t5) residual(x, hidden Value, out Dense) Value {
	return m.Add(x, m.Dropout(m.Linear(hidden, out)))
}

func (m *t5) feedForward(x Value, l *t5Layer) Value {
	return m.residual(x, m.Activate(m.Linear(m.Normalize(x, l.feedForwardNorm), l.in), ReLU), l.out)
}

func (m *t5) encode(tokens Value) Value {
	x := m.Dropout(m.Embed(m.table, tokens))
	for i := range m.encoder.layers {
		l := &m.encoder.layers[i]
		x = m.residual(x, m.SelfAttention(m.Linear(m.Normalize(x, l.selfNorm), l.qkv), m.encoder.self), l.selfOut)
		x = m.feedForward(x, l)
	}
	return m.Normalize(x, m.encoder.norm)
}

func (m *t5) decode(tokens, memory Value) {
	x := m.Dropout(m.Embed(m.table, tokens))
	cross := Attention{Heads: t5Heads, Scale: 0.25}
	for i := range m.decoder.layers {
		l := &m.decoder.layers[i]
		x = m.residual(x, m.CausalAttention(m.Linear(m.Normalize(x, l.selfNorm), l.qkv), m.decoder.self), l.selfOut)
		query := m.Linear(m.Normalize(x, l.crossNorm), l.query)
		x = m.residual(x, m.CrossAttention(query, m.Linear(memory, l.kv), cross), l.crossOut)
		x = m.feedForward(x, l)
	}
	m.SequenceLoss(m.Scale(m.Normalize(x, m.decoder.norm), 0.25), Dense{Weight: m.table}, m)
}

func (*t5) Prepare(_, _ int) {}

func (m *t5) Judge(_ int, logits []float32) {
	total := m.engine.ExpSum(logits, m.engine.Max(logits))
	m.engine.Scale(logits, 1/total)
	logits[0]--
}

func (m *t5) learn() {
	m.Begin(Pass{Learn: true, Dropout: 0.1})
	source, _, target := m.Sequences(m.sources, m.targets)
	m.decode(target, m.encode(source))
	m.Backward()
}

// translate encodes the batch and takes 20 steps with all its sentences.
func (m *t5) translate() {
	m.Begin(Pass{})
	source, _, _ := m.Sequences(m.sources, nil)
	memory := m.encode(source)
	var sentences [32]int
	for i := range sentences {
		sentences[i] = i
	}
	tokens := m.tokens[:len(sentences)]
	for range 20 {
		m.decode(m.NextTokens(sentences[:], tokens), memory)
	}
}

func benchmarkPass(b *testing.B, pass func()) {
	b.ReportAllocs()
	pass()
	for b.Loop() {
		pass()
	}
}

// BenchmarkT5SmallForwardAndBackward runs on one thread. Its share of the peak counts only the dense layers' products.
func BenchmarkT5SmallForwardAndBackward(b *testing.B) {
	m := newT5(b)
	benchmarkPass(b, m.learn)

	// A layer takes three products, each with a multiplication and an addition for every weight and row.
	flops := 6 * len(slices.Concat(m.targets...)) * len(m.table.Data)
	for _, op := range m.operations[reflect.TypeFor[linear]()].(*slab[linear]).all() {
		flops += 6 * op.x.data.Rows * len(op.layer.Weight.Data)
	}
	speed := float64(flops) * float64(b.N) / b.Elapsed().Seconds()
	b.ReportMetric(speed/1e9, "GFLOP/s")
	if peak := m.engine.Peak(false, 300*time.Millisecond); peak > 0 {
		b.ReportMetric(100*speed/peak, "%-of-peak")
	}
}

func BenchmarkT5SmallTokenByToken(b *testing.B) { benchmarkPass(b, newT5(b).translate) }
