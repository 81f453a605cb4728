package export

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/onnx"
)

type attrs = onnx.Attributes

// builder adds nodes to a graph. Values are known by their names, which are unique in the file.
type builder struct {
	*onnx.Graph
	outermost *onnx.Graph
	names     *int // how many have been given out
	constants map[string]string
}

func newBuilder(name string) *builder {
	g := &onnx.Graph{Name: name}
	return &builder{g, g, new(int), map[string]string{}}
}

// inner starts a graph that goes inside one of b's nodes, and may read b's values.
func (b *builder) inner(name string) *builder {
	return &builder{&onnx.Graph{Name: name}, b.outermost, b.names, map[string]string{}}
}

func (b *builder) name(hint string) string {
	*b.names++
	return fmt.Sprintf("%s_%d", strings.ToLower(hint), *b.names)
}

// node adds an operator with any number of outputs.
func (b *builder) node(op string, a attrs, outputs int, inputs ...string) []string {
	if inputs[len(inputs)-1] == "" { // an optional input that is left out
		inputs = inputs[:len(inputs)-1]
	}
	n := onnx.Node{Op: op, Attributes: a, Inputs: inputs}
	for range outputs {
		n.Outputs = append(n.Outputs, b.name(op))
	}
	b.Nodes = append(b.Nodes, n)
	return n.Outputs
}

func (b *builder) with(op string, a attrs, inputs ...string) string {
	return b.node(op, a, 1, inputs...)[0]
}
func (b *builder) op(op string, inputs ...string) string { return b.with(op, nil, inputs...) }

func (b *builder) input(name string, t onnx.Type, dims ...string) string {
	b.Inputs = append(b.Inputs, onnx.Port{Name: name, Type: t, Dims: dims})
	return name
}

// output makes x an output under the given name.
func (b *builder) output(name, x string, t onnx.Type, dims ...string) {
	b.Nodes = append(b.Nodes, onnx.Node{Op: "Identity", Inputs: []string{x}, Outputs: []string{name}})
	b.Outputs = append(b.Outputs, onnx.Port{Name: name, Type: t, Dims: dims})
}

// weights adds a tensor under a name that starts with hint. It goes into the outermost graph,
// since ONNX Runtime copies an inner one several times as it loads it.
func (b *builder) weights(hint string, t onnx.Tensor) string {
	t.Name = b.name(hint)
	b.outermost.Initializers = append(b.outermost.Initializers, t)
	return t.Name
}

// constant adds a small tensor, unless the graph has it already.
func (b *builder) constant(t onnx.Tensor) string {
	key := fmt.Sprint(t)
	if b.constants[key] == "" {
		t.Name = b.name("constant")
		b.constants[key], b.Initializers = t.Name, append(b.Initializers, t)
	}
	return b.constants[key]
}

func (b *builder) float(x float32) string { return b.constant(onnx.NewTensor([]float32{x})) }
func (b *builder) int(n int) string       { return b.constant(onnx.NewTensor([]int64{int64(n)})) }

func (b *builder) ints(numbers ...int) string {
	data := make([]int64, len(numbers))
	for i, n := range numbers {
		data[i] = int64(n)
	}
	return b.constant(onnx.NewTensor(data, len(data)))
}

// reshape reads 0 as "the same size as before" and -1 as "the rest".
func (b *builder) reshape(x string, dims ...int) string { return b.op("Reshape", x, b.ints(dims...)) }
func (b *builder) flat(x string) string                 { return b.reshape(x, -1) }
func (b *builder) unsqueeze(x string, axis int) string  { return b.op("Unsqueeze", x, b.ints(axis)) }
func (b *builder) cast(x string, t onnx.Type) string    { return b.with("Cast", attrs{"to": int(t)}, x) }

func (b *builder) transpose(x string, order ...int) string {
	return b.with("Transpose", attrs{"perm": order}, x)
}

func (b *builder) concat(axis int, parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return b.with("Concat", attrs{"axis": axis}, parts...)
}

// size returns one dimension of x, as a vector of one element.
func (b *builder) size(x string, axis int) string {
	return b.with("Shape", attrs{"start": axis, "end": axis + 1}, x)
}

// count returns 0, 1, ... up to a number that is given as size returns it.
func (b *builder) count(size string) string {
	return b.op("Range", b.int(0), b.op("Squeeze", size), b.int(1))
}

// fill repeats a scalar in the shape of like.
func (b *builder) fill(scalar, like string) string {
	return b.op("Expand", scalar, b.op("Shape", like))
}

// mask returns [sentences, 1, size]: 0 in as many first places as each sentence's length, and then impossible.
func (b *builder) mask(size, lengths string) string {
	return b.op("Where", b.op("Less", b.count(size), b.reshape(lengths, -1, 1, 1)), b.float(0), b.float(impossible))
}

// rows turns [a, b, cols] into [a·b, cols].
func (b *builder) rows(x string) string {
	return b.op("Reshape", x, b.concat(0, b.ints(-1), b.size(x, 2)))
}

// pick returns x[i, indices[i, j]] for each i and j.
func (b *builder) pick(x, indices string) string {
	return b.with("GatherElements", attrs{"axis": 1}, x, indices)
}

// distinct returns the different numbers in a vector, and the place among those of each element.
func (b *builder) distinct(x string) (numbers, places string) {
	out := b.node("Unique", nil, 3, x)
	return out[0], out[2]
}

// top returns the k largest values along the last axis, largest first, and their indices.
func (b *builder) top(x, k string) (values, indices string) {
	out := b.node("TopK", nil, 2, x, k)
	return out[0], out[1]
}

// prune drops what no output depends on. It returns the names that g reads from outside.
func prune(g *onnx.Graph) map[string]bool {
	needed := map[string]bool{}
	for _, p := range g.Outputs {
		needed[p.Name] = true
	}
	var kept []onnx.Node
	for _, n := range slices.Backward(g.Nodes) {
		if !slices.ContainsFunc(n.Outputs, func(name string) bool { return needed[name] }) {
			continue
		}
		kept = append(kept, n)
		for _, name := range n.Inputs {
			needed[name] = true
		}
		if body, ok := n.Attributes["body"].(*onnx.Graph); ok {
			for name := range prune(body) {
				needed[name] = true
			}
		}
	}
	slices.Reverse(kept)
	g.Nodes = kept
	g.Initializers = slices.DeleteFunc(g.Initializers, func(t onnx.Tensor) bool { return !needed[t.Name] })
	return needed
}
