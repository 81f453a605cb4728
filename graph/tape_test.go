package graph

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"nmtx/internal/kernel"
)

// squares is a criterion that needs nothing from the code under test: half the squared distance to a fixed pattern.
type squares struct{ losses [256]float64 }

func (*squares) Prepare(_, _ int) {}

func (s *squares) Judge(position int, logits []float32) {
	s.losses[position] = 0
	for k := range logits {
		logits[k] -= float32((position+k)%3) / 2
		s.losses[position] += float64(logits[k]) * float64(logits[k]) / 2
	}
}

func (s *squares) total() (sum float64) {
	for _, loss := range s.losses {
		sum += loss
	}
	return sum
}

// fixture is a tape that makes random parameters on first use.
type fixture struct {
	*Tape
	random *rand.Rand
	named  map[string]*Param
}

func newFixture(t testing.TB, path string, threads int) *fixture {
	t.Helper()
	engine, err := kernel.New(path, threads)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return &fixture{NewTape(engine, false), rand.New(rand.NewPCG(1, 2)), map[string]*Param{}}
}

func (f *fixture) param(name string, rows, cols int) *Param {
	if f.named[name] == nil {
		p := &Param{Name: name, General: kernel.NewMatrix(rows, cols)}
		for i := range p.Data {
			p.Data[i] = f.random.Float32() - 0.5
		}
		f.named[name] = p
	}
	return f.named[name]
}

func (f *fixture) dense(name string, outputs, inputs int) Dense {
	return Dense{f.param(name+".weight", outputs, inputs), f.param(name+".bias", 1, outputs)}
}

// gradients returns a copy of each parameter's gradient, by name.
func (f *fixture) gradients() map[string][]float32 {
	all := map[string][]float32{}
	for name, p := range f.named {
		all[name] = make([]float32, len(p.Data))
		for i := range p.Rows {
			copy(all[name][i*p.Cols:], f.Gradient(p).Row(i))
		}
	}
	return all
}

// input returns three rows of a table, one of them twice.
func (f *fixture) input(name string, cols int) Value {
	return f.Embed(f.param(name, 4, cols), f.Words([]int32{2, 0, 2}))
}

// recurrentSource embeds sentences in the layout of a recurrent network.
func (f *fixture) recurrentSource(cols int, sentences ...[]int32) (x, lengths Value) {
	words, lengths := f.Source(sentences)
	return f.Embed(f.param("source", 5, cols), words), lengths
}

// sequences embeds the ragged sentences in the layout of a Transformer.
func (f *fixture) sequences(sourceCols, targetCols int) (source, target Value) {
	source, _, target = f.Sequences(raggedSources, raggedTargets)
	source = f.Embed(f.param("source", 5, sourceCols), source)
	target = f.Embed(f.param("target", 5, targetCols), target)
	return source, target
}

func (f *fixture) sourceSequence(cols int) Value {
	source, _ := f.sequences(cols, 1)
	return source
}

func (f *fixture) targetSequence(cols int) Value {
	_, target := f.sequences(1, cols)
	return target
}

var (
	raggedSources    = [][]int32{{1, 2}, {4, 0, 3, 1}, {2}}
	raggedTargets    = [][]int32{{3, 1, 0, 4, 2}, {0}, {4, 4}}
	threeFrequencies = []float64{1, 0.1, 0.01}
	twoHeads         = Attention{Heads: 2, Scale: 1.5}
)

func (f *fixture) withDistances(a Attention) Attention {
	a.Distances = DistanceBias{Table: f.param("distances", 8, a.Heads), Farthest: 6}
	return a
}

// operations holds small graphs, which together take each operation along each of its ways back.
var operations = map[string]func(f *fixture) Value{
	"Embed":   func(f *fixture) Value { return f.input("x", 9) },
	"Linear":  func(f *fixture) Value { return f.Linear(f.input("x", 5), f.dense("l", 9, 5)) },
	"Tanh":    func(f *fixture) Value { return f.Tanh(f.input("x", 19)) },
	"Dropout": func(f *fixture) Value { return f.Dropout(f.input("x", 19)) },
	"Mul":     func(f *fixture) Value { return f.Mul(f.input("a", 19), f.input("b", 19)) },
	"Scale":   func(f *fixture) Value { return f.Scale(f.input("x", 19), -1.5) },
	"GELU":    func(f *fixture) Value { return f.Activate(f.Scale(f.input("x", 19), 2), GELU) },
	"Swish":   func(f *fixture) Value { return f.Activate(f.Scale(f.input("x", 19), 2), Swish) },
	"ReLU": func(f *fixture) Value {
		if f.named["x"] == nil {
			// A finite difference must not cross the kink, so the inputs keep away from 0.
			x := f.param("x", 4, 19)
			for i, v := range x.Data {
				x.Data[i] += float32(math.Copysign(3*differenceStep, float64(v)))
			}
		}
		return f.Activate(f.input("x", 19), ReLU)
	},
	"Add": func(f *fixture) Value {
		return f.Add(f.input("a", 9), f.Concat(f.input("b", 4), f.input("c", 5)))
	},
	"Add and Mul of a value with itself": func(f *fixture) Value {
		x := f.input("x", 19)
		return f.Add(f.Mul(x, x), f.Add(x, x))
	},
	"Concat": func(f *fixture) Value {
		return f.Concat(f.input("a", 3), f.Concat(f.input("b", 9), f.input("a", 3)))
	},
	"ZerosLike": func(f *fixture) Value { return f.Concat(f.ZerosLike(f.input("a", 3)), f.input("a", 3)) },
	"Linear of parts": func(f *fixture) Value {
		return f.Linear(f.Concat(f.input("a", 3), f.input("b", 4)), f.dense("l", 5, 7))
	},
	"Linear without a bias": func(f *fixture) Value {
		return f.Linear(f.input("x", 5), Dense{Weight: f.param("weight", 9, 5)})
	},
	"Linear twice over sequences": func(f *fixture) Value {
		x, layer := f.targetSequence(5), f.dense("l", 5, 5)
		return f.Add(x, f.Linear(f.Tanh(f.Linear(x, layer)), layer))
	},
	"table that is also a weight": func(f *fixture) Value {
		return f.Linear(f.input("l.weight", 6), f.dense("l", 4, 6))
	},
	"table of both sides that is also the output's weight": func(f *fixture) Value {
		table := f.param("output.weight", outputTokens, 4)
		source, _, target := f.Sequences(raggedSources, raggedTargets)
		kv := f.Linear(f.Embed(table, source), f.dense("kv", 8, 4))
		return f.CrossAttention(f.Embed(table, target), kv, twoHeads)
	},
	"RMS norm": func(f *fixture) Value {
		return f.Normalize(f.input("x", 19), Norm{Gain: f.param("gain", 1, 19), Epsilon: 0.1})
	},
	"layer norm": func(f *fixture) Value {
		return f.Normalize(f.input("x", 19), Norm{f.param("gain", 1, 19), f.param("bias", 1, 19), 0.1})
	},
	"SSRU": func(f *fixture) Value {
		// The shift keeps each cell away from the ReLU's kink: below it in two columns, and above it in the rest.
		shift := f.ZerosLike(f.targetSequence(38))
		for i := range f.at(shift).data.Rows {
			copy(f.at(shift).row(i), append([]float32{-1, -1}, slices.Repeat([]float32{1}, 17)...))
		}
		return f.SSRU(f.Add(f.targetSequence(38), shift))
	},
	"AddSinusoids":    func(f *fixture) Value { return f.AddSinusoids(f.targetSequence(6), threeFrequencies) },
	"SelfAttention":   func(f *fixture) Value { return f.SelfAttention(f.sourceSequence(18), twoHeads) },
	"CausalAttention": func(f *fixture) Value { return f.CausalAttention(f.targetSequence(18), twoHeads) },
	"CrossAttention": func(f *fixture) Value {
		kv, query := f.sequences(12, 6)
		return f.CrossAttention(query, kv, twoHeads)
	},
	"CrossAttention twice to the same keys": func(f *fixture) Value {
		kv, query := f.sequences(12, 6)
		return f.Add(query, f.CrossAttention(f.CrossAttention(query, kv, twoHeads), kv, twoHeads))
	},
	"SelfAttention with distances": func(f *fixture) Value {
		return f.SelfAttention(f.sourceSequence(18), f.withDistances(twoHeads))
	},
	"CausalAttention twice with the same distances": func(f *fixture) Value {
		qkv, attention := f.targetSequence(18), f.withDistances(twoHeads)
		return f.Mul(f.CausalAttention(qkv, attention), f.CausalAttention(qkv, attention))
	},
	"LSTMCell": func(f *fixture) Value { return f.twoLSTMSteps() },
	"LSTMCell in a pass over sequences": func(f *fixture) Value {
		f.Sequences(raggedSources, raggedTargets)
		return f.twoLSTMSteps()
	},
	"DotAttention": func(f *fixture) Value {
		memory, lengths := f.recurrentSource(9, raggedSources...)
		return f.DotAttention(f.input("query", 9), memory, lengths)
	},
	"BiLSTM": func(f *fixture) Value { return f.bidirectional(raggedSources...) },
	"BiLSTM on sentences of one token": func(f *fixture) Value {
		return f.bidirectional([]int32{1}, []int32{3}, []int32{2})
	},
}

func (f *fixture) twoLSTMSteps() Value {
	state := State{f.input("h", 9), f.input("c", 9)}
	for range 2 {
		state = f.LSTMCell(f.input("x", 2), state, f.dense("l", 36, 11))
	}
	return f.Concat(state.H, state.C)
}

func (f *fixture) bidirectional(sentences ...[]int32) Value {
	x, lengths := f.recurrentSource(2, sentences...)
	out, last := f.BiLSTM(x, lengths, f.dense("forward", 12, 5), f.dense("backward", 12, 5))
	return f.Concat(f.DotAttention(f.input("query", 6), out, lengths), f.Concat(last.H, last.C))
}

const (
	outputTokens   = 5
	differenceStep = 1.0 / 128
)

// fourthOrder is the five-point stencil. The error of the three-point one is above the tolerance for curved functions.
var fourthOrder = fd.Formula{
	Stencil: []fd.Point{
		{Loc: -2, Coeff: 1.0 / 12}, {Loc: -1, Coeff: -8.0 / 12}, {Loc: 1, Coeff: 8.0 / 12}, {Loc: 2, Coeff: -1.0 / 12},
	},
	Derivative: 1,
	Step:       differenceStep,
}

// lossOf runs a graph and an output layer. The loss reads the graph's result twice: whole, and its first two rows.
func (f *fixture) lossOf(build func(*fixture) Value, learn bool) float64 {
	f.Begin(Pass{Learn: learn, Dropout: 0.3, Seed: 7})
	out := build(f)
	shape := f.at(out).data
	criterion := new(squares)
	f.Loss([]Value{out, out}, []int{shape.Rows, 2}, f.dense("output", outputTokens, shape.Cols), criterion)
	return criterion.total()
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	for _, path := range kernel.Paths() {
		for name, build := range operations {
			t.Run(path+"/"+name, func(t *testing.T) { checkGradients(t, newFixture(t, path, 1), build) })
		}
	}
}

func checkGradients(t *testing.T, f *fixture, build func(*fixture) Value) {
	for range 2 { // the second pass must not see the first
		f.lossOf(build, true)
		f.Backward()
	}
	for name, gradient := range f.gradients() {
		p := f.named[name]
		for i, got := range gradient {
			original := p.Data[i]
			lossAt := func(x float64) float64 {
				p.Data[i] = float32(x)
				return f.lossOf(build, false)
			}
			want := fd.Derivative(lossAt, float64(original), &fd.Settings{Formula: fourthOrder})
			p.Data[i] = original
			if !(math.Abs(float64(got)-want) <= 2e-4*max(1, math.Abs(want))) {
				t.Fatalf("%s[%d]: gradient %g, finite difference %g", name, i, got, want)
			}
		}
	}
}

func TestFreezingOneParameterLeavesTheOtherGradients(t *testing.T) {
	for name, build := range operations {
		free := newFixture(t, "", 1)
		free.lossOf(build, true)
		free.Backward()
		want := free.gradients()
		for frozen, p := range free.named {
			f := &fixture{Tape: NewTape(free.engine, false), named: free.named}
			f.Freeze(p)
			f.lossOf(build, true)
			f.Backward()
			if g := f.Gradient(p); g.dense.Data != nil || g.rows != nil {
				t.Errorf("%s: the frozen %s has a gradient", name, frozen)
			}
			for other, got := range f.gradients() {
				if other != frozen {
					expectClose(t, name+": "+other+" with "+frozen+" frozen", got, want[other], 0)
				}
			}
		}
	}
}

func expectClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d elements, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}
