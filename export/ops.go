package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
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
	// table and words are set if the value is those rows of that table.
	table *graph.Param
	words string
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

func joined(parts []*value) *value {
	v := &value{parts: parts}
	for _, part := range parts {
		v.cols, v.bounds = v.cols+part.cols, append(v.bounds, part.bounds...)
	}
	if len(v.bounds) < v.cols {
		v.bounds = nil
	}
	return v
}

func (e *emitter) Concat(a, b graph.Value) graph.Value {
	return e.add(*joined(slices.Concat(e.values[a].leaves(), e.values[b].leaves())))
}

func (e *emitter) param(p *graph.Param) string {
	return e.weights(p.Name, onnx.NewTensor(p.Data, p.Rows, p.Cols))
}

func (e *emitter) Embed(table *graph.Param, words graph.Value) graph.Value {
	v := value{cols: table.Cols, table: table, words: e.tensor(words)}
	if e.int8 {
		var bytes onnx.Tensor
		bytes, v.bounds = quantizeTable(table.General)
		v.bytes = e.op("Gather", e.weights(table.Name, bytes), v.words)
	} else {
		v.name = e.op("Gather", e.param(table), v.words)
	}
	return e.add(v)
}

// maxTabulated is the most numbers in a table that Linear has the runtime compute.
const maxTabulated = 16 << 20

// Linear saves work in the search loop where its input starts with an embedding: that part of the
// product is made for every word at once, which the runtime does when it loads the file.
func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	in, weight := e.values[x], layer.Weight
	bias := e.weights(layer.Bias.Name, onnx.NewTensor(layer.Bias.Data, weight.Rows))
	word := in.leaves()[0]
	if e.builder == e.once || word == in || word.table == nil || word.table.Rows*weight.Rows > maxTabulated {
		return e.add(value{name: e.product(in, weight, bias), cols: weight.Rows})
	}
	once := &emitter{builder: e.once, int8: e.int8}
	table := once.with("Gemm", attrs{"transB": 1},
		once.stored(word.table.Name, word.table.Data, word.table.Rows, word.cols),
		once.stored(weight.Name+".word", columns(weight, 0, word.cols).Data, weight.Rows, word.cols), bias)
	looked, rest := e.op("Gather", table, word.words), joined(in.parts[1:])
	if weight = columns(weight, word.cols, rest.cols); e.inIntegers(rest) { // whose bias is one row
		return e.add(value{name: e.op("Add", e.product(rest, weight, ""), looked), cols: weight.Rows})
	}
	return e.add(value{name: e.product(rest, weight, looked), cols: weight.Rows})
}

// columns copies some columns of p.
func columns(p *graph.Param, first, cols int) *graph.Param {
	part := &graph.Param{Name: p.Name, General: kernel.NewMatrix(p.Rows, cols)}
	for i := range p.Rows {
		copy(kernel.Row(part.General, i), kernel.Row(p.General, i)[first:])
	}
	return part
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
