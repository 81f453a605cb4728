package export

import (
	"cmp"
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

func (e *emitter) Concat(a, b graph.Value) graph.Value {
	return e.add(*joined(slices.Concat(e.values[a].leaves(), e.values[b].leaves())))
}

func (e *emitter) Embed(table *graph.Param, words graph.Value) graph.Value {
	w := e.values[words]
	if w.scope != recurrent {
		return e.embedSequence(table, w)
	}
	if w.index != "" {
		ofDistinct := e.Embed(table, e.add(*w.distinct))
		return e.repeated(e.values[ofDistinct], w.index)
	}
	if !e.int8 {
		return e.add(value{name: e.Op("Gather", e.param(table), e.tensor(words)), cols: table.Cols})
	}
	bytes, bounds := quantizeTable(table.General)
	rows := e.Op("Gather", e.Weights(table.Name, bytes), e.tensor(words))
	return e.add(value{bytes: rows, cols: table.Cols, bounds: bounds})
}

// Linear multiplies the parts of x that have repeated rows before it repeats them.
func (e *emitter) Linear(x graph.Value, layer graph.Dense) graph.Value {
	if e.values[x].scope != recurrent {
		return e.linearSequence(e.values[x], layer)
	}
	bias := e.Weights(layer.Bias.Name, onnx.NewTensor(layer.Bias.Data, layer.Weight.Rows))
	var sum string
	firstColumn := 0
	for parts := e.values[x].leaves(); len(parts) > 0; {
		// Neighbouring parts whose rows are repeated alike share a product.
		index := parts[0].index
		var alike []*value
		for len(parts) > 0 && parts[0].index == index {
			alike = append(alike, cmp.Or(parts[0].distinct, parts[0]))
			parts = parts[1:]
		}
		input := joined(alike)
		term := e.product(input, columns(layer.Weight, firstColumn, input.cols), bias)
		if index != "" {
			term = e.Op("Gather", term, index)
		}
		if sum != "" {
			term = e.Op("Add", sum, term)
		}
		sum = term
		firstColumn += input.cols
		bias = "" // only the first term has it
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

// hasFixedScale reports whether the products that read x run in integers with a scale that follows from its bounds.
func (e *emitter) hasFixedScale(x *value) bool { return e.int8 && x.bounds != nil }

// product returns x·weightᵀ, plus bias unless that is "".
func (e *emitter) product(x *value, weight *graph.Param, bias string) string {
	if !e.hasFixedScale(x) {
		return e.With("Gemm", attrs{"transB": 1}, e.floats(x), e.param(weight), bias)
	}
	q := quantizeWeight(weight.General, x.bounds, productLevels)
	bytes := e.quantize(x)
	integers := e.Weights(weight.Name, q.transposed())
	scales := e.Weights(weight.Name+".scale", q.scaleTensor())
	return e.integerProduct(bytes, integers, scales, bias)
}

func (e *emitter) Add(a, b graph.Value) graph.Value {
	return e.like(e.values[a], e.Op("Add", e.tensor(a), e.tensor(b)))
}

func (e *emitter) Tanh(x graph.Value) graph.Value {
	return e.withinOne(e.Op("Tanh", e.tensor(x)), e.values[x].cols)
}

func (e *emitter) Dropout(x graph.Value) graph.Value { return x }

func (e *emitter) ZerosLike(x graph.Value) graph.Value {
	return e.withinOne(e.Fill(e.Float(0), e.tensor(x)), e.values[x].cols)
}

// DotAttention keeps one copy of the source vectors for all the hypotheses of a sentence.
func (e *emitter) DotAttention(query, memory, lengths graph.Value) graph.Value {
	source := e.values[memory]
	vectors := e.floats(source)
	mask := paddingMask(e.once, e.once.Size(vectors, 0), e.tensor(lengths))
	keys := e.once.Transpose(vectors, 1, 2, 0)   // [sentences, cols, length]
	values := e.once.Transpose(vectors, 1, 0, 2) // [sentences, length, cols]

	scores := e.Op("Add", e.Op("MatMul", e.grid.spread(e.tensor(query)), keys), mask)
	e.attention = e.Op("Softmax", scores)
	context := e.Op("MatMul", e.attention, values)
	return e.add(value{name: e.grid.gather(context), cols: source.cols, bounds: source.bounds})
}
