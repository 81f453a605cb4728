package export

import (
	"nmtx/graph"
	"nmtx/internal/onnx"
)

type attrs = onnx.Attributes

// impossible stands for the logarithm of zero, since not every provider computes with infinities.
const impossible = -1e9

// emitter implements graph.Ops by writing ONNX nodes. Every value is [rows, cols], with no padding.
//
// An operation only records its operands. Its nodes are written when its result is needed, by which time the
// emitter knows all the uses of each operand, and can fuse a chain of operations into one function.
type emitter struct {
	// Builder is the graph or the function being written, and once is the graph that runs once for a batch.
	*onnx.Builder
	once *onnx.Builder
	int8 bool
	// standard keeps to the operators of the ONNX standard, with no functions.
	standard bool
	values   []*value

	vectors map[paramKey]string
	tables  map[paramKey]storedTable
	// narrowTable is nil, or the output layer's weight if that is to be stored narrow.
	narrowTable *graph.Param
	// equalized is nil unless the columns of the output layer's weight are rescaled.
	equalized *equalization

	source  *sourceLayout
	decoder decoderState
	// links and readLinks are the attention weights, [rows, source places], that graph.Attention marks so.
	links, readLinks string
}

func newEmitter(name string, int8 bool) *emitter {
	b := onnx.NewBuilder(name)
	return &emitter{Builder: b, once: b, int8: int8, vectors: map[paramKey]string{}, tables: map[paramKey]storedTable{}}
}

// decoderState is what the operations of a decoder step need from whoever runs the steps:
// the beam search, or the caller of the graphs of Split.
type decoderState interface {
	layout() *stepLayout
	// carry declares a float state that starts as zeros. dims are its sizes after the rows, with timeAxis for one
	// that grows by an entry in each step. The operation reads Now through stepLayout.parentRow, and sets Next.
	carry(dims ...int) *onnx.Carried
	// sourceCache returns what the decoder attends to of kv, which has a row for each source token. kv holds the
	// keys and the values side by side or, if shared is set, vectors that serve as both.
	sourceCache(kv *value, heads int, shared bool) sourceCache
}

// timeAxis is a size for decoderState.carry.
const timeAxis = -1

// stepLayout describes the rows of a decoder step, of which there is one for each live hypothesis.
type stepLayout struct {
	step          string // a scalar, from 0
	sentenceOfRow string // [rows]
	// parentRow is [rows]: the row of the previous step that each continues. "": the states are in order already.
	parentRow string
	// slots arranges the rows as [sentences, slots].
	slots *headGrid
}

// ofParents returns the part of a carried state that belongs to each row.
func (e *emitter) ofParents(state string) string {
	if parent := e.decoder.layout().parentRow; parent != "" {
		return e.Op("Gather", state, parent)
	}
	return state
}

// call writes a fused operation: a call of a function whose nodes body writes. On the CPU, the operator of that kind
// in package fused takes its place, and reads only the given attributes and inputs. Whatever else the body reads
// must have been written before, or be written outside the function, as to e.once.
func (e *emitter) call(kind string, a attrs, inputs []string, body func() []string) []string {
	if e.standard {
		return body()
	}
	outer := e.Builder
	defer func() { e.Builder = outer }()
	return outer.Call(kind, a, inputs, func(function *onnx.Builder) []string {
		e.Builder = function
		return body()
	})
}

// callIfInt8 is call for an operation that reads weights, whose operator exists only in int8.
func (e *emitter) callIfInt8(kind string, a attrs, inputs []string, body func() []string) []string {
	if !e.int8 {
		return body()
	}
	return e.call(kind, a, inputs, body)
}

// scope says what the rows of a value are.
type scope int

const (
	// sourceRows values are computed from the source alone, once for a batch.
	sourceRows scope = iota
	// targetRows values have a row for the latest token of each live hypothesis.
	targetRows
)

// value is what a graph.Value stands for.
type value struct {
	// name is that of the tensor, once write has been called.
	name  string
	write func() string
	cols  int
	scope scope

	// op describes an operation that may be fused with others: it is one of the types named …Op, or nil.
	op   any
	args []*value
	// uses counts the operations that have this value among their args.
	uses int
}

func (e *emitter) add(v *value) graph.Value {
	e.values = append(e.values, v)
	return graph.Value(len(e.values) - 1)
}

// operation returns the result of op, whose rows are those of its first operand. Unless it is fused with others,
// write computes it from the tensors of the operands.
func (e *emitter) operation(op any, cols int, write func(args []string) string, args ...*value) *value {
	for _, arg := range args {
		arg.uses++
	}
	return &value{op: op, args: args, cols: cols, scope: args[0].scope, write: func() string {
		var tensors []string
		for _, arg := range args {
			tensors = append(tensors, e.tensor(arg))
		}
		return write(tensors)
	}}
}

// tensor returns the name of a value's tensor, and first writes the nodes that compute it if that is still to do.
func (e *emitter) tensor(v *value) string {
	if v.name != "" {
		return v.name
	}
	current := e.Builder
	defer func() { e.Builder = current }()
	if v.scope == sourceRows {
		e.Builder = e.once
	}
	if layer, ok := matchSublayer(v); ok {
		v.name = e.writeSublayer(layer)
	} else if lookup, ok := matchEmbedding(v); ok {
		v.name = e.writeEmbedding(lookup)
	} else {
		v.name = v.write()
	}
	return v.name
}

// chain walks from a value back through the operations that can be fused with it: those whose results
// nothing else needs.
type chain struct{ root, at *value }

// take steps back to operand number arg if the chain is at an operation of type Op, and returns that operation.
func take[Op any](c *chain, arg int) (op Op, ok bool) {
	op, ok = c.at.op.(Op)
	if !ok || c.at != c.root && (c.at.uses > 1 || c.at.name != "") {
		return *new(Op), false
	}
	c.at = c.at.args[arg]
	return op, true
}
