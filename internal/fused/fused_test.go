package fused

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// example is a node with the inputs of its calls, and what a naive formula gives for the last call.
type example struct {
	kind       string
	attributes onnx.Attributes
	constants  []onnx.Tensor
	// before is a node that runs first, and whose outputs become the inputs 1 and 2 of each call.
	before    *example
	calls     [][]onnx.Tensor
	want      []rows
	tolerance float64
}

// rows is a matrix for the naive formulas.
type rows [][]float64

func randomRows(r *rand.Rand, count, width int) rows {
	return makeRows(count, func(int) []float64 {
		row := make([]float64, width)
		for i := range row {
			row[i] = float64(2*r.Float32() - 1)
		}
		return row
	})
}

func makeRows(count int, row func(i int) []float64) (m rows) {
	for i := range count {
		m = append(m, row(i))
	}
	return m
}

func (m rows) tensor() onnx.Tensor {
	t := vectorOf(slices.Concat(m...))
	t.Dims = []int{len(m), len(m[0])}
	return t
}

func vectorOf(x []float64) onnx.Tensor {
	data := make([]float32, len(x))
	for i, v := range x {
		data[i] = float32(v)
	}
	return onnx.NewTensor(data, len(x))
}

func integers(x ...int64) onnx.Tensor { return onnx.NewTensor(x, len(x)) }

func each(x []float64, f func(i int, v float64) float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = f(i, v)
	}
	return y
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// graph returns the example's nodes, with its constants as initializers.
func (e *example) graph() *onnx.Graph {
	g := new(onnx.Graph)
	if e.before != nil {
		g = e.before.graph()
	}
	n := onnx.Node{Op: e.kind + "_1", Domain: onnx.Domain, Attributes: e.attributes}
	n.Inputs = make([]string, kinds[e.kind].inputs)
	for i, t := range e.constants {
		if t.Type != 0 {
			t.Name = fmt.Sprint(e.kind, ".constant", i)
			g.Initializers = append(g.Initializers, t)
		}
		n.Inputs = append(n.Inputs, t.Name)
	}
	for i := range kinds[e.kind].outputs {
		n.Outputs = append(n.Outputs, fmt.Sprint(e.kind, ".output", i))
	}
	g.Nodes = append(g.Nodes, n)
	return g
}

// run returns the outputs of the last call. The memory of an output starts as garbage, as it does in the runtime.
func (e *example) run(o Options) (outputs []onnx.Tensor, err error) {
	program, _, err := Bind(e.graph(), o)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	// The second run reuses the memory of the first.
	for range 2 {
		run := program.Start()
		outputs, err = e.callAll(run, len(program.nodes)-1)
		run.Finish()
	}
	return outputs, err
}

func (e *example) callAll(run *Run, number int) (outputs []onnx.Tensor, err error) {
	var first []onnx.Tensor
	if e.before != nil {
		if first, err = e.before.callAll(run, number-1); err != nil {
			return nil, err
		}
	}
	for _, inputs := range e.calls {
		inputs = slices.Clone(inputs)
		copy(inputs[1:], first)
		outputs = make([]onnx.Tensor, len(kinds[e.kind].outputs))
		err := run.Call(number, inputs, func(i int, element onnx.Type, dims []int) ([]byte, error) {
			if elements(dims...) > 1<<20 {
				return nil, fmt.Errorf("no memory for %v", dims)
			}
			size := map[onnx.Type]int{onnx.Float: 4, onnx.Int64: 8, onnx.Bool: 1}[element] * elements(dims...)
			outputs[i] = onnx.Tensor{Type: element, Dims: slices.Clone(dims), Data: slices.Repeat([]byte{0xff}, size)}
			return outputs[i].Data, nil
		})
		if err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

func (e *example) mustRun(t *testing.T, o Options) []onnx.Tensor {
	t.Helper()
	outputs, err := e.run(o)
	if err != nil {
		t.Fatal(err)
	}
	return outputs
}

func numbers(t onnx.Tensor) (all []float64) {
	if t.Type == onnx.Int64 {
		for _, v := range view[int64](t.Data) {
			all = append(all, float64(v))
		}
		return all
	}
	for _, v := range view[float32](t.Data) {
		all = append(all, float64(v))
	}
	return all
}

// eachExample runs a test on every example, in a size that fills no vector and in one that several threads share.
func eachExample(t *testing.T, test func(t *testing.T, e *example, width int)) {
	for name, build := range examples {
		for _, width := range []int{6, 128} {
			t.Run(fmt.Sprint(name, "/", width), func(t *testing.T) {
				test(t, build(rand.New(rand.NewPCG(1, 2)), width), width)
			})
		}
	}
}

func TestOperatorsAgreeWithNaiveFormulas(t *testing.T) {
	eachExample(t, func(t *testing.T, e *example, _ int) {
		outputs := e.mustRun(t, Options{})
		for i, m := range e.want {
			got, want := numbers(outputs[i]), slices.Concat(m...)
			if !slices.Equal(outputs[i].Dims, []int{len(m), len(m[0])}) {
				t.Fatalf("output %d has the shape %v", i, outputs[i].Dims)
			}
			for j := range want {
				if !(math.Abs(got[j]-want[j]) <= e.tolerance) {
					t.Fatalf("element %d of output %d is %g, want %g", j, i, got[j], want[j])
				}
			}
		}
	})
}

func TestThreadsAndInstructionSetsChangeNoBit(t *testing.T) {
	eachExample(t, func(t *testing.T, e *example, width int) {
		want := e.mustRun(t, Options{})
		others := []Options{{Threads: 2}, {Threads: 3}}
		for _, path := range kernel.Paths() {
			// The activations that training shares take the rest of a vector in plain Go, which rounds otherwise.
			if _, err := kernel.NewWorker(path); err == nil && path != "go" && width%kernel.Group == 0 {
				others = append(others, Options{Path: path})
			}
		}
		for _, o := range others {
			for i, got := range e.mustRun(t, o) {
				if !slices.Equal(got.Data, want[i].Data) {
					t.Errorf("output %d differs with %+v", i, o)
				}
			}
		}
	})
}

func TestARowDoesNotDependOnTheOthers(t *testing.T) {
	e := examples["FeedForward with sparse rows"](rand.New(rand.NewPCG(3, 4)), 128)
	together := e.mustRun(t, Options{})[0]
	inputs := e.calls[0]
	for row := 0; row < together.Dims[0]; row += 13 {
		only := func(m onnx.Tensor) onnx.Tensor {
			return onnx.Tensor{Type: m.Type, Dims: []int{1, m.Dims[1]}, Data: m.Data[4*row*m.Dims[1]:][:4*m.Dims[1]]}
		}
		e.calls[0] = []onnx.Tensor{only(inputs[0]), only(inputs[1])}
		if !slices.Equal(e.mustRun(t, Options{})[0].Data, only(together).Data) {
			t.Errorf("row %d differs on its own", row)
		}
	}
}

func TestUnpackReturnsWhatPackStored(t *testing.T) {
	weight := make([]int8, 70*19)
	for i := range weight {
		weight[i] = int8(i)
	}
	packed := Pack(weight, 70, 19)
	if !slices.Equal(packed.Dims, []int{8, 8, 16, 4}) || int8(packed.Data[(8+2)*64+3*4+1]) != weight[19*19+9] {
		t.Errorf("the layout is not [panel, step, output, input]: %v", packed.Dims)
	}
	if got, err := Unpack(packed, 70, 19); err != nil || !slices.Equal(got, weight) {
		t.Errorf("the weights differ, with the error %v", err)
	}
	if _, err := Unpack(packed, 70, 40); err == nil {
		t.Error("another shape is not refused")
	}
}

func TestBindLeavesTheRuntimeNoWeightsAndTheModelUnchanged(t *testing.T) {
	g := examples["Linear"](rand.New(rand.NewPCG(1, 2)), 6).graph()
	g.Nodes[0].Inputs[0] = "x"
	g.Outputs = []onnx.Port{{Name: g.Nodes[0].Outputs[0], Type: onnx.Float}}
	model := &onnx.Model{Graph: g}
	before := model.Encode()
	program, bound, err := Bind(g, Options{})
	if err != nil {
		t.Fatal(err)
	}
	program.Close()
	if len(bound.Initializers) > 0 || bound.Nodes[0].Op != "Linear" || !slices.Equal(model.Encode(), before) {
		t.Errorf("the bound graph is %+v", bound)
	}
}
