package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
)

type attrs = onnx.Attributes

// impossible stands for the logarithm of zero. Not every provider computes with infinities.
const impossible = -1e9

// emitter implements graph.Ops by adding nodes. An LSTM's sequence is [length, sentences, cols],
// and every other value is [rows, cols].
type emitter struct {
	// Builder is the graph being written, and once is the graph that runs once for a batch.
	// They differ inside the search loop.
	*onnx.Builder
	once *onnx.Builder
	int8 bool
	// standard keeps to the operators of the ONNX standard.
	standard bool
	values   []*value
	grid     grid
	// attention names the weights that give the links: [sentences, hypotheses, length].
	attention string

	// These serve a models.SequenceNetwork.
	source *sourceLayout
	cache  decoderCache
	tables map[tableKey]storedTable
	biases map[biasKey]string
	// outliers is set in int8, if the model has any.
	outliers *splitting
	// zeroPoints holds a zero point for each row of a scope.
	zeroPoints [targetTokens + 1]string
}

func newEmitter(name string, int8 bool) *emitter {
	b := onnx.NewBuilder(name)
	return &emitter{Builder: b, once: b, int8: int8, tables: map[tableKey]storedTable{}, biases: map[biasKey]string{}}
}

// grid converts between the decoder's rows and [sentences, hypotheses, cols].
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

	// The rest is for the values of a models.SequenceNetwork.
	scope scope
	// pending is another form of the value, or nil.
	pending *pending
	// rowBytes is the value with a scale for each row, if it has been quantized.
	rowBytes *rowBytes
}

func (e *emitter) add(v value) graph.Value {
	e.values = append(e.values, &v)
	return graph.Value(len(e.values) - 1)
}

// withinOne adds a value whose elements lie between -1 and 1.
func (e *emitter) withinOne(name string, cols int) graph.Value {
	return e.add(value{name: name, cols: cols, bounds: slices.Repeat([]float32{1}, cols)})
}

// repeated returns some rows of a value, without computing them.
func (e *emitter) repeated(distinct *value, index string) graph.Value {
	return e.add(value{distinct: distinct, index: index, cols: distinct.cols, bounds: distinct.bounds})
}

// rename returns values like the given ones, held by other tensors.
func (e *emitter) rename(values []graph.Value, names []string) (renamed []graph.Value) {
	for i, v := range values {
		renamed = append(renamed, e.add(value{name: names[i], cols: e.values[v].cols, bounds: e.values[v].bounds}))
	}
	return renamed
}

// tensor returns the name of a value as one float tensor.
func (e *emitter) tensor(x graph.Value) string { return e.floats(e.values[x]) }

func (e *emitter) floats(v *value) string {
	switch {
	case v.name != "":
	case v.pending != nil:
		leave := e.enter(v)
		v.name = e.settle(v.pending)
		leave()
	case v.index != "":
		v.name = e.Op("Gather", e.floats(v.distinct), v.index)
	case v.parts == nil:
		v.name = e.dequantize(v)
	default:
		var names []string
		for _, part := range v.parts {
			names = append(names, e.floats(part))
		}
		v.name = e.Join(-1, names...)
	}
	return v.name
}

// leaves returns the parts of a value, or the value itself if it has none.
func (v *value) leaves() []*value {
	if v.parts != nil {
		return v.parts
	}
	return []*value{v}
}

// joined returns the value that has the parts side by side.
func joined(parts []*value) *value {
	v := &value{parts: parts}
	for _, part := range parts {
		v.cols += part.cols
		v.bounds = append(v.bounds, part.bounds...)
	}
	if len(v.bounds) < v.cols {
		v.bounds = nil
	}
	return v
}

func (e *emitter) param(p *graph.Param) string {
	return e.Weights(p.Name, onnx.NewTensor(p.Data, p.Rows, p.Cols))
}

// paddingMask returns [sentences, 1, size]: 0 in as many first places as each sentence's length, and then impossible.
func paddingMask(b *onnx.Builder, size, lengths string) string {
	inside := b.Op("Less", b.Count(size), b.Reshape(lengths, -1, 1, 1))
	return b.Op("Where", inside, b.Float(0), b.Float(impossible))
}
