package graph

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"nmtx/internal/kernel"
)

// squares is a criterion that needs nothing from the code under test.
type squares struct{ losses [64]float64 }

func (*squares) Prepare(_, _ int) {}

func (s *squares) Judge(position int, logits []float32) {
	for k := range logits {
		logits[k] -= float32((position+k)%3) / 2
		s.losses[position] += float64(logits[k]) * float64(logits[k]) / 2
	}
}

// fixture makes parameters on first use.
type fixture struct {
	*Tape
	random *rand.Rand
	named  map[string]*Param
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

func (f *fixture) dense(name string, out, in int) Dense {
	return Dense{f.param(name+".weight", out, in), f.param(name+".bias", 1, out)}
}

func (f *fixture) input(name string, cols int) Value {
	return f.Embed(f.param(name, 4, cols), f.Words([]int32{2, 0, 2}))
}

func (f *fixture) sequence(cols int, sentences ...[]int32) (x, lengths Value) {
	words, lengths := f.Source(sentences)
	return f.Embed(f.param("source", 5, cols), words), lengths
}

var ragged = [][]int32{{1, 2}, {4, 0, 3, 1}, {2}}

var operations = map[string]func(f *fixture) Value{
	"Embed":     func(f *fixture) Value { return f.input("x", 9) },
	"Linear":    func(f *fixture) Value { return f.Linear(f.input("x", 5), f.dense("l", 9, 5)) },
	"Add":       func(f *fixture) Value { return f.Add(f.input("a", 9), f.Concat(f.input("b", 4), f.input("c", 5))) },
	"Tanh":      func(f *fixture) Value { return f.Tanh(f.input("x", 19)) },
	"Dropout":   func(f *fixture) Value { return f.Dropout(f.input("x", 19)) },
	"Concat":    func(f *fixture) Value { return f.Concat(f.input("a", 3), f.Concat(f.input("b", 9), f.input("a", 3))) },
	"ZerosLike": func(f *fixture) Value { return f.Concat(f.ZerosLike(f.input("a", 3)), f.input("a", 3)) },
	"Linear of parts": func(f *fixture) Value {
		return f.Linear(f.Concat(f.input("a", 3), f.input("b", 4)), f.dense("l", 5, 7))
	},
	"table that is also a weight": func(f *fixture) Value {
		return f.Linear(f.input("l.weight", 6), f.dense("l", 4, 6))
	},
	"LSTMCell": func(f *fixture) Value {
		state := State{f.input("h", 9), f.input("c", 9)}
		for range 2 {
			state = f.LSTMCell(f.input("x", 2), state, f.dense("l", 36, 11))
		}
		return f.Concat(state.H, state.C)
	},
	"DotAttention": func(f *fixture) Value {
		memory, lengths := f.sequence(9, ragged...)
		return f.DotAttention(f.input("query", 9), memory, lengths)
	},
	"BiLSTM":              func(f *fixture) Value { return f.bidirectional(ragged...) },
	"BiLSTM on one words": func(f *fixture) Value { return f.bidirectional([]int32{1}, []int32{3}, []int32{2}) },
}

func (f *fixture) bidirectional(sentences ...[]int32) Value {
	x, lengths := f.sequence(2, sentences...)
	out, last := f.BiLSTM(x, lengths, f.dense("forward", 12, 5), f.dense("backward", 12, 5))
	return f.Concat(f.DotAttention(f.input("query", 6), out, lengths), f.Concat(last.H, last.C))
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	for _, path := range kernel.Paths() {
		engine, err := kernel.New(path, 2)
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		for name, build := range operations {
			t.Run(path+"/"+name, func(t *testing.T) {
				checkGradients(t, &fixture{NewTape(engine, false), rand.New(rand.NewPCG(1, 2)), map[string]*Param{}}, build)
			})
		}
	}
}

func checkGradients(t *testing.T, f *fixture, build func(*fixture) Value) {
	run := func(learn bool) (total float64) {
		f.Begin(Pass{Learn: learn, Dropout: 0.3, Seed: 7})
		out, judge := build(f), new(squares)
		f.Loss([]Value{out, out}, []int{3, 2}, f.dense("output", 3, f.at(out).data.Cols), judge)
		for _, l := range judge.losses {
			total += l
		}
		return total
	}
	for range 2 { // the second pass must not see the first
		run(true)
		f.Backward()
	}
	analytic := map[*Param][]float32{}
	for _, p := range f.named {
		analytic[p] = make([]float32, len(p.Data))
		for i := range p.Rows {
			copy(analytic[p][i*p.Cols:], f.Gradient(p).Row(i))
		}
	}
	for p, gradient := range analytic {
		for i, got := range gradient {
			was := p.Data[i]
			want := fd.Derivative(func(x float64) float64 {
				p.Data[i] = float32(x)
				return run(false)
			}, float64(was), &fd.Settings{Formula: fd.Central, Step: 1.0 / 128})
			p.Data[i] = was
			if !(math.Abs(float64(got)-want) <= 2e-4*max(1, math.Abs(want))) {
				t.Fatalf("%s[%d]: gradient %g, finite difference %g", p.Name, i, got, want)
			}
		}
	}
}
