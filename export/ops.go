package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
)

// impossible stands for the logarithm of zero. Not every provider computes with infinities.
const impossible = -1e9

// emitter implements graph.Ops by adding nodes. A sequence is [length, sentences, cols],
// and every other value is [rows, cols].
type emitter struct {
	// builder is the graph being written, and once is the graph that runs once for a batch.
	// They differ inside the search loop.
	*builder
	once *builder
	int8 bool
	// standard keeps to the operators of the ONNX standard.
	standard bool
	values   []*value
	grid     grid
}

// grid converts between rows and [sentences, hypotheses, cols].
type grid interface {
	spread(rows string) string
	gather(grid string) string
}

// value is a tensor, or the parts of one that has not been put together.
type value struct {
	name  string
	parts []*value
	cols  int
	// bounds holds the greatest magnitude that each column can have. It is nil if there is none.
	bounds []float32
	// bytes names the tensor quantized by its bounds, if that has been done.
	bytes string
}

func (e *emitter) add(v value) graph.Value {
	e.values = append(e.values, &v)
	return graph.Value(len(e.values) - 1)
}

// squashed adds a value that lies within ±1.
func (e *emitter) squashed(name string, cols int) graph.Value {
	return e.add(value{name: name, cols: cols, bounds: slices.Repeat([]float32{1}, cols)})
}

// tensor returns the name of a value as one float tensor.
func (e *emitter) tensor(x graph.Value) string { return e.floats(e.values[x]) }

func (e *emitter) floats(v *value) string {
	if v.name == "" && v.parts == nil {
		v.name = e.dequantize(v)
	} else if v.name == "" {
		var names []string
		for _, part := range v.parts {
			names = append(names, e.floats(part))
		}
		v.name = e.concat(-1, names...)
	}
	return v.name
}

func (v *value) leaves() []*value {
	if v.parts != nil {
		return v.parts
	}
	return []*value{v}
}

func (e *emitter) Concat(a, b graph.Value) graph.Value {
	left, right := e.values[a], e.values[b]
	v := value{parts: slices.Concat(left.leaves(), right.leaves()), cols: left.cols + right.cols}
	if left.bounds != nil && right.bounds != nil {
		v.bounds = slices.Concat(left.bounds, right.bounds)
	}
	return e.add(v)
}

func (e *emitter) param(p *graph.Param) string {
	return e.weights(p.Name, onnx.NewTensor(p.Data, p.Rows, p.Cols))
}

func (e *emitter) Embed(table *graph.Param, words graph.Value) graph.Value {
	if !e.int8 {
		return e.add(value{name: e.op("Gather", e.param(table), e.tensor(words)), cols: table.Cols})
	}
	bytes, bounds := quantizeTable(table.General)
	return e.add(value{bytes: e.op("Gather", e.weights(table.Name, bytes), e.tensor(words)), cols: table.Cols, bounds: bounds})
}

func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	bias := e.weights(layer.Bias.Name, onnx.NewTensor(layer.Bias.Data, layer.Bias.Cols))
	return e.add(value{name: e.product(e.values[x], layer.Weight, bias), cols: layer.Weight.Rows})
}

func (e *emitter) inIntegers(x *value) bool { return e.int8 && x.bounds != nil }

// product returns x·weightᵀ + bias.
func (e *emitter) product(x *value, weight *graph.Param, bias string) string {
	if !e.inIntegers(x) {
		return e.with("Gemm", attrs{"transB": 1}, e.floats(x), e.param(weight), bias)
	}
	q := quantizeWeight(weight.General, x.bounds, productLevels)
	return e.integerProduct(e.quantize(x), e.weights(weight.Name, q.transposed()), e.weights(weight.Name+".scale", q.scaleTensor()), bias)
}

func (e *emitter) Tanh(x graph.Value) graph.Value {
	return e.squashed(e.op("Tanh", e.tensor(x)), e.values[x].cols)
}

func (e *emitter) Dropout(x graph.Value) graph.Value { return x }

func (e *emitter) ZerosLike(x graph.Value) graph.Value {
	return e.squashed(e.fill(e.float(0), e.tensor(x)), e.values[x].cols)
}

// DotAttention keeps one copy of the source vectors for all the hypotheses of a sentence.
func (e *emitter) DotAttention(query, memory, lengths graph.Value) graph.Value {
	b, vectors, cols := e.once, e.tensor(memory), e.values[memory].cols
	mask := b.mask(b.size(vectors, 0), e.tensor(lengths))
	keys, values := b.transpose(vectors, 1, 2, 0), b.transpose(vectors, 1, 0, 2)

	scores := e.op("Add", e.op("MatMul", e.grid.spread(e.tensor(query)), keys), mask)
	context := e.op("MatMul", e.op("Softmax", scores), values)
	return e.add(value{name: e.grid.gather(context), cols: cols, bounds: e.values[memory].bounds})
}
