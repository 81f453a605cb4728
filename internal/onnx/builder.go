package onnx

import (
	"fmt"
	"slices"
	"strings"
)

// Builder adds nodes to a graph. Values are known by their names, which are unique in the file.
type Builder struct {
	*Graph
	outermost *Builder
	// names counts the names given out so far. All the builders of a file share it.
	names *int
	// prefix starts each new name. Widen sets it, so that its names cannot clash with the names already in the file.
	prefix string
	// constants maps the printed content of each Constant of this graph to the name of its initializer.
	constants map[string]string
}

// NewBuilder starts the outermost graph of a file.
func NewBuilder(name string) *Builder {
	b := &Builder{Graph: &Graph{Name: name}, names: new(int), constants: map[string]string{}}
	b.outermost = b
	return b
}

// Outermost returns the builder of the file's outermost graph.
func (b *Builder) Outermost() *Builder { return b.outermost }

// Inner starts a subgraph for one of b's nodes. It may read b's values.
func (b *Builder) Inner(name string) *Builder {
	return &Builder{Graph: &Graph{Name: name}, outermost: b.outermost, names: b.names, constants: map[string]string{}}
}

// NewName returns a name that nothing else in the file has.
func (b *Builder) NewName(hint string) string {
	*b.names++
	return fmt.Sprintf("%s%s_%d", b.prefix, strings.ToLower(hint), *b.names)
}

// Node adds an operator with any number of outputs. An optional input that is left out is "".
func (b *Builder) Node(op string, a Attributes, outputs int, inputs ...string) []string {
	if inputs[len(inputs)-1] == "" {
		inputs = inputs[:len(inputs)-1]
	}
	n := Node{Op: op, Attributes: a, Inputs: slices.Clone(inputs)}
	for range outputs {
		n.Outputs = append(n.Outputs, b.NewName(op))
	}
	b.Nodes = append(b.Nodes, n)
	return n.Outputs
}

// With adds a node that has attributes and one output, and returns the output's name.
func (b *Builder) With(op string, a Attributes, inputs ...string) string {
	return b.Node(op, a, 1, inputs...)[0]
}

// Op adds a node that has no attributes and one output, and returns the output's name.
func (b *Builder) Op(op string, inputs ...string) string { return b.With(op, nil, inputs...) }

// MicrosoftOp is like With, for an operator of ONNX Runtime's own domain.
func (b *Builder) MicrosoftOp(op string, a Attributes, inputs ...string) string {
	out := b.With(op, a, inputs...)
	b.Nodes[len(b.Nodes)-1].Domain = Microsoft
	return out
}

// Input adds an input, and returns its name.
func (b *Builder) Input(name string, t Type, dims ...string) string {
	b.Inputs = append(b.Inputs, Port{Name: name, Type: t, Dims: dims})
	return name
}

// Output makes x an output under the given name.
func (b *Builder) Output(name, x string, t Type, dims ...string) {
	b.Nodes = append(b.Nodes, Node{Op: "Identity", Inputs: []string{x}, Outputs: []string{name}})
	b.Outputs = append(b.Outputs, Port{Name: name, Type: t, Dims: dims})
}

// Weights adds an initializer whose name starts with hint, and returns that name. It goes into the outermost graph,
// since ONNX Runtime copies a subgraph's initializers several times as it loads them.
func (b *Builder) Weights(hint string, t Tensor) string {
	t.Name = b.NewName(hint)
	b.outermost.Initializers = append(b.outermost.Initializers, t)
	return t.Name
}

// Constant returns the name of a small initializer with t's content, which it adds unless the graph has an equal one.
func (b *Builder) Constant(t Tensor) string {
	key := fmt.Sprint(t)
	if b.constants[key] == "" {
		t.Name = b.NewName("constant")
		b.constants[key] = t.Name
		b.Initializers = append(b.Initializers, t)
	}
	return b.constants[key]
}

// Float returns a constant scalar.
func (b *Builder) Float(x float32) string { return b.Constant(NewTensor([]float32{x})) }

// Int returns a constant scalar of type Int64.
func (b *Builder) Int(n int) string { return b.Constant(NewTensor([]int64{int64(n)})) }

// Ints returns a constant vector of type Int64.
func (b *Builder) Ints(numbers ...int) string {
	data := make([]int64, len(numbers))
	for i, n := range numbers {
		data[i] = int64(n)
	}
	return b.Constant(NewTensor(data, len(data)))
}
