package export

import (
	"nmtx/graph"
	"nmtx/internal/onnx"
)

type attrs = onnx.Attributes

// impossible stands for the logarithm of zero, since not every provider computes with infinities.
const impossible = -1e9

// emitter implements graph.Ops by adding ONNX nodes. The sequences of a BiLSTM are [length, sentences, cols],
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
	tables   map[tableKey]storedTable

	decoder decoderState
	// linkWeights names the attention weights that give the word links: [sentences, slots, length].
	linkWeights string

	// source and cache are nil unless the network is a models.SequenceNetwork.
	source *sourceLayout
	cache  kvCache
	biases map[biasKey]string
	// outliers is nil unless the file is in int8 and the output layer's input has outlier channels.
	outliers *splitting
	// zeroPoints holds, for each scope, a vector with the zero point of each row.
	zeroPoints [targetRows + 1]string
}

func newEmitter(name string, int8 bool) *emitter {
	b := onnx.NewBuilder(name)
	return &emitter{Builder: b, once: b, int8: int8, tables: map[tableKey]storedTable{}, biases: map[biasKey]string{}}
}

// decoderState is what the operations of a decoder step need from whoever runs the steps:
// the beam search, or the caller of the graphs of Split.
type decoderState interface {
	// position returns the number of the current step, from 0, as a scalar.
	position() string
	// spread turns [rows, cols] into [sentences, slots, cols], and gather does the reverse.
	spread(rows string) string
	gather(slots string) string
	// recur keeps a state of [rows, cols] that starts as zeros. It returns what update makes of the previous state.
	recur(cols int, update func(previous string) string) string
}

// scope says what the rows of a value are.
type scope int

const (
	// sourceRows values are computed from the source alone, once for a batch.
	sourceRows scope = iota
	// targetRows values have a row for the latest token of each live hypothesis.
	targetRows
)

// value is what a graph.Value stands for: a tensor, or the operands of one that has not been computed yet.
type value struct {
	name  string
	cols  int
	scope scope
	// bounded says that all elements lie between -1 and 1, so that int8 can use a fixed scale.
	bounded bool

	// parts are values that lie side by side.
	parts []*value
	// If index is set, the value's rows are those rows of distinct, which may have fewer.
	distinct *value
	index    string
	pending  *pending
	// quantized caches the result of quantizeRows.
	quantized *rowBytes
}

func (e *emitter) add(v value) graph.Value {
	e.values = append(e.values, &v)
	return graph.Value(len(e.values) - 1)
}

// like adds a tensor with the rows and the columns of x.
func (e *emitter) like(x *value, name string) graph.Value {
	return e.add(value{name: name, cols: x.cols, scope: x.scope})
}

// boundedLike is like for a tensor whose elements lie between -1 and 1.
func (e *emitter) boundedLike(x *value, name string, cols int) graph.Value {
	return e.add(value{name: name, cols: cols, scope: x.scope, bounded: true})
}

// heldBy returns a value of the decoder that has v's columns and bounds, and is held by another tensor.
func (v *value) heldBy(name string) *value {
	return &value{name: name, cols: v.cols, scope: targetRows, bounded: v.bounded}
}

// repeated returns the rows of distinct that index lists, without gathering them yet.
func (e *emitter) repeated(distinct *value, index string) graph.Value {
	v := distinct.heldBy("")
	v.distinct, v.index = distinct, index
	return e.add(*v)
}

// enter directs new nodes to the graph in which x is computed, until leave is called.
func (e *emitter) enter(x *value) (leave func()) {
	current := e.Builder
	if x.scope == sourceRows {
		e.Builder = e.once
	}
	return func() { e.Builder = current }
}

// tensor returns the name of a value as one float tensor.
func (e *emitter) tensor(x graph.Value) string { return e.floats(e.values[x]) }

func (e *emitter) floats(v *value) string {
	defer e.enter(v)()
	switch {
	case v.name != "":
	case v.pending != nil:
		v.name = e.settle(v.pending)
	case v.index != "":
		v.name = e.Op("Gather", e.floats(v.distinct), v.index)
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
	if len(parts) == 1 {
		return parts[0]
	}
	v := &value{parts: parts, scope: parts[0].scope, bounded: true}
	for _, part := range parts {
		v.cols += part.cols
		v.bounded = v.bounded && part.bounded
	}
	return v
}

// vector stores a parameter of one row. It returns "" for nil.
func (e *emitter) vector(p *graph.Param) string {
	if p == nil {
		return ""
	}
	return e.Weights(p.Name, onnx.NewTensor(p.Data, len(p.Data)))
}
