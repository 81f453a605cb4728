package export

import (
	"math"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// scope says what the rows of a value are.
type scope int

const (
	// recurrent values belong to a network that is no models.SequenceNetwork.
	recurrent scope = iota
	// sourceTokens has a row for each source token of the batch, sentence after sentence, with no padding.
	// What is computed from those alone is computed once for a batch.
	sourceTokens
	// targetTokens has a row for the latest token of each live hypothesis.
	targetTokens
)

// sourceLayout says where the rows of sourceTokens lie in the framed and padded source.
type sourceLayout struct {
	before, after []int32 // the frame
	lengths       string  // [sentences, 1], without the frame
	grid          *headGrid
	mask          string // [sentences, 1, 1, places]: 0 at a token, and impossible at the padding
}

// layOut prepares for the sentences of source, [sentences, length], which have the given lengths.
func (e *emitter) layOut(source, lengths string, before, after []int32) {
	l := &sourceLayout{before: before, after: after, lengths: e.Unsqueeze(lengths, 1)}
	frame := len(before) + len(after)
	blocks := e.Op("Div", e.Op("Add", e.Size(source, 1), e.Ints(frame+nodeMultiple-1)), e.Int(nodeMultiple))
	places := e.Op("Mul", blocks, e.Int(nodeMultiple))
	framedLengths := e.Op("Add", l.lengths, e.Int(frame))
	isToken := e.Op("Less", e.Count(places), framedLengths)
	placeOfRow := e.Flat(e.Op("NonZero", e.Flat(isToken)))
	l.grid = newHeadGrid(e.Builder, e.ranks(isToken), placeOfRow)
	l.mask = e.Unsqueeze(paddingMask(e.Builder, places, framedLengths), 1)
	e.source = l
}

// ranks numbers the true elements of flags from 0, in the shape of flags. A false one gets any of those numbers.
func (e *emitter) ranks(flags string) string {
	upTo := e.Op("CumSum", e.Cast(e.Flat(flags), onnx.Int64), e.Int(0))
	return e.ReshapeLike(e.Op("Max", e.Op("Sub", upTo, e.Int(1)), e.Int(0)), flags)
}

// framed puts the frame around each sentence of ids, [sentences, length]. If they are labels, the frame has none.
func (e *emitter) framed(ids string, labels bool) graph.Value {
	l := e.source
	token := func(id int32) string {
		if labels {
			id = vocab.Unknown
		}
		return e.Int(int(id))
	}
	var columns []string
	for _, id := range l.before {
		columns = append(columns, e.Fill(token(id), l.lengths))
	}
	unpadded := e.Join(1, append(columns, ids)...)
	padding := e.Op("Sub", l.grid.places, e.Size(unpadded, 1))
	all := e.Op("Pad", unpadded, e.Join(0, e.Ints(0, 0, 0), padding))
	for i, id := range l.after {
		place := e.Op("Add", l.lengths, e.Int(len(l.before)+i))
		all = e.Op("Where", e.Op("Equal", e.Count(l.grid.places), place), token(id), all)
	}
	return e.add(value{name: e.Op("Gather", e.Flat(all), l.grid.placeOfRow), scope: sourceTokens})
}

// enter makes the graph in which x is computed the one being written, until leave is called.
func (e *emitter) enter(x *value) (leave func()) {
	current := e.Builder
	if x.scope == sourceTokens {
		e.Builder = e.once
	}
	return func() { e.Builder = current }
}

// like adds a tensor with the rows and the columns of x.
func (e *emitter) like(x *value, name string) graph.Value {
	return e.add(value{name: name, cols: x.cols, scope: x.scope})
}

// vector adds a parameter of one row, multiplied by factor.
func (e *emitter) vector(p *graph.Param, factor float32) string {
	data := make([]float32, len(p.Data))
	for i, x := range p.Data {
		data[i] = x * factor
	}
	return e.Weights(p.Name, onnx.NewTensor(data, len(data)))
}

// packable returns a stored matrix in a form that ONNX Runtime packs for products once, as it loads the file. It does
// not do so for a tensor from two graphs further out; but it computes a Reshape of one then, and packs the result.
func (e *emitter) packable(stored string) string {
	if e.Builder == e.Outermost() {
		return stored
	}
	return e.Reshape(stored, 0, -1)
}

func (e *emitter) embedSequence(table *graph.Param, tokens *value) graph.Value {
	stored := e.table(table)
	rows := e.Op("Gather", stored.rows, tokens.name)
	if e.splits(table) {
		rows = e.Op("Slice", rows, e.Ints(0), e.Ints(table.Cols), e.Ints(1))
	}
	if e.int8 {
		scales := e.Unsqueeze(e.Op("Gather", stored.scales, tokens.name), 1)
		rows = e.Op("Mul", e.Cast(rows, onnx.Float), scales)
	}
	return e.add(value{name: rows, cols: table.Cols, scope: tokens.scope})
}

func (e *emitter) linearSequence(x *value, layer graph.Dense) graph.Value {
	defer e.enter(x)()
	result := value{cols: layer.Weight.Rows, scope: x.scope}
	var bias string
	if layer.Bias != nil {
		bias = e.vector(layer.Bias, 1)
	}
	if !e.int8 {
		result.name = e.With("Gemm", attrs{"transB": 1}, e.floats(x), e.packable(e.param(layer.Weight)), bias)
		return e.add(result)
	}
	q := quantizePairs(layer.Weight.General, layer.Weight.Rows, nil)
	integers := e.packable(e.Weights(layer.Weight.Name, q.transposed()))
	scales := e.Weights(layer.Weight.Name+".scale", q.scaleTensor())
	input := e.quantizeRows(x)
	result.pending = &pending{raw: e.rawProduct(input, integers, scales, ""), rowScales: input.scales}
	if bias != "" {
		result.name = e.Op("Add", e.settle(result.pending), bias)
		result.pending = nil
	}
	return e.add(result)
}

func (e *emitter) Mul(a, b graph.Value) graph.Value {
	return e.like(e.values[a], e.Op("Mul", e.tensor(a), e.tensor(b)))
}

func (e *emitter) Scale(x graph.Value, factor float32) graph.Value {
	v := e.values[x]
	if v.pending == nil || v.pending.rowScales == "" || factor <= 0 {
		return e.like(v, e.Op("Mul", e.floats(v), e.Float(factor)))
	}
	scaled := *v.pending
	scaled.rowScales = e.Op("Mul", scaled.rowScales, e.Float(factor))
	return e.add(value{pending: &scaled, cols: v.cols, scope: v.scope})
}

func (e *emitter) Activate(x graph.Value, f graph.Activation) graph.Value {
	v := e.values[x]
	if f == graph.ReLU {
		rectified := *v.asPending()
		rectified.rectify = true
		return e.add(value{pending: &rectified, cols: v.cols, scope: v.scope})
	}
	input := e.floats(v)
	argument := input
	if f == graph.GELU {
		// (1 + tanh(z)) / 2 is sigmoid(2z).
		factor := float32(2 * math.Sqrt(2/math.Pi))
		square := e.Op("Mul", input, input)
		argument = e.Op("Mul", input, e.Op("Add", e.Op("Mul", square, e.Float(0.044715*factor)), e.Float(factor)))
	}
	return e.like(v, e.Op("Mul", input, e.Op("Sigmoid", argument)))
}

func (e *emitter) Normalize(x graph.Value, norm graph.Norm) graph.Value {
	v := e.values[x]
	input := e.floats(v)
	gain := e.vector(norm.Gain, 1)
	if norm.Bias != nil {
		bias := e.vector(norm.Bias, 1)
		return e.like(v, e.With("LayerNormalization", attrs{"epsilon": norm.Epsilon}, input, gain, bias))
	}
	// ReduceSumSquare would be shorter, but ONNX Runtime has no vector loop for it.
	meanSquare := e.With("ReduceMean", attrs{"axes": []int{1}}, e.Op("Mul", input, input))
	inverse := e.Op("Div", e.Float(1), e.Op("Sqrt", e.Op("Add", meanSquare, e.Float(norm.Epsilon))))
	scaled := &pending{raw: e.Op("Mul", input, gain), rowScales: inverse}
	return e.add(value{pending: scaled, cols: v.cols, scope: v.scope})
}

// AddPositions computes the sinusoids in the graph, so that no table limits the length of a sentence.
func (e *emitter) AddPositions(x graph.Value) graph.Value {
	v := e.values[x]
	frequencies := make([]float32, v.cols/2)
	for i := range frequencies {
		frequencies[i] = float32(graph.Frequency(i, v.cols))
	}
	sinusoids := func(positions string) string {
		column := e.Cast(e.Reshape(positions, -1, 1), onnx.Float)
		angles := e.Op("Mul", column, e.Weights("frequencies", onnx.NewTensor(frequencies, len(frequencies))))
		return e.Join(1, e.Op("Sin", angles), e.Op("Cos", angles))
	}
	if v.scope == targetTokens {
		return e.like(v, e.Op("Add", e.floats(v), sinusoids(e.cache.position())))
	}
	grid := e.source.grid
	ofRow := e.Op("Gather", sinusoids(e.Count(grid.places)), e.Op("Mod", grid.placeOfRow, grid.places))
	return e.like(v, e.Op("Add", e.floats(v), ofRow))
}
