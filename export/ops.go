package export

import (
	"cmp"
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
	// attention names the weights of the latest DotAttention: [sentences, hypotheses, length].
	attention string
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
	// If index is set, the value's rows are those rows of distinct, which may have fewer.
	distinct *value
	index    string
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
	switch {
	case v.name != "":
	case v.index != "":
		v.name = e.op("Gather", e.floats(v.distinct), v.index)
	case v.parts == nil:
		v.name = e.dequantize(v)
	default:
		var names []string
		for _, part := range v.parts {
			names = append(names, e.floats(part))
		}
		v.name = e.concat(-1, names...)
	}
	return v.name
}

// repeated returns some rows of a value, without computing them.
func (e *emitter) repeated(distinct *value, index string) graph.Value {
	return e.add(value{distinct: distinct, index: index, cols: distinct.cols, bounds: distinct.bounds})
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
	if w := e.values[words]; w.index != "" {
		return e.repeated(e.values[e.Embed(table, e.add(*w.distinct))], w.index)
	}
	if !e.int8 {
		return e.add(value{name: e.op("Gather", e.param(table), e.tensor(words)), cols: table.Cols})
	}
	bytes, bounds := quantizeTable(table.General)
	return e.add(value{bytes: e.op("Gather", e.weights(table.Name, bytes), e.tensor(words)), cols: table.Cols, bounds: bounds})
}

// Linear multiplies the parts of x that have repeated rows before it repeats them.
func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	bias := e.weights(layer.Bias.Name, onnx.NewTensor(layer.Bias.Data, layer.Weight.Rows))
	sum, first := "", 0
	for parts := e.values[x].leaves(); len(parts) > 0; {
		index := parts[0].index
		var alike []*value
		for ; len(parts) > 0 && parts[0].index == index; parts = parts[1:] {
			alike = append(alike, cmp.Or(parts[0].distinct, parts[0]))
		}
		in := joined(alike)
		term := e.product(in, columns(layer.Weight, first, in.cols), bias)
		if index != "" {
			term = e.op("Gather", term, index)
		}
		if sum != "" {
			term = e.op("Add", sum, term)
		}
		sum, first, bias = term, first+in.cols, ""
	}
	return e.add(value{name: sum, cols: layer.Weight.Rows})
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

// product returns x·weightᵀ, plus bias unless that is "".
func (e *emitter) product(x *value, weight *graph.Param, bias string) string {
	if !e.inIntegers(x) {
		return e.with("Gemm", attrs{"transB": 1}, e.floats(x), e.param(weight), bias)
	}
	q := quantizeWeight(weight.General, x.bounds, productLevels)
	return e.integerProduct(e.quantize(x), e.weights(weight.Name, q.transposed()), e.weights(weight.Name+".scale", q.scaleTensor()), bias)
}

func (e *emitter) Add(a, b graph.Value) graph.Value {
	return e.add(value{name: e.op("Add", e.tensor(a), e.tensor(b)), cols: e.values[a].cols})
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
	e.attention = e.op("Softmax", scores)
	context := e.op("MatMul", e.attention, values)
	return e.add(value{name: e.grid.gather(context), cols: cols, bounds: e.values[memory].bounds})
}
