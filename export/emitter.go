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
	// standard restricts the file to operators of the ONNX standard, with no functions.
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
	// links and readLinks name the weights, [rows, places], of the attention layers that have
	// graph.Attention.Links and ReadLinks set. They link target tokens to source tokens.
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
	// carry declares a float state that starts as zeros. Its shape is [rows, dims...], where timeAxis stands for
	// an axis that grows by one in each step. The operation reads Now through ofParents, and sets Next.
	carry(dims ...int) *onnx.Carried
	// sourceCache lays out the source's keys and values for attention. kv has a row for each source token, with
	// its key and its value side by side or, if shared is set, one vector that serves as both.
	sourceCache(kv *value, heads int, shared bool) sourceCache
}

// timeAxis stands for the growing axis of a KV cache among the dims of decoderState.carry.
const timeAxis = -1

// stepLayout describes the rows of a decoder step, of which there is one for each live hypothesis.
type stepLayout struct {
	step          string // a scalar, from 0
	sentenceOfRow string // [rows]
	// parentRow is [rows]: the row of the previous step that each row continues.
	// It is "" in the graphs of Split, whose caller reorders the states.
	parentRow string
	// slots arranges the rows as [sentences, slots].
	slots *headGrid
}

// ofParents reorders the rows of a carried state, so that each hypothesis gets the state of its parent.
func (e *emitter) ofParents(state string) string {
	if parent := e.decoder.layout().parentRow; parent != "" {
		return e.Op("Gather", state, parent)
	}
	return state
}

// call writes a fused operation: an ONNX function, whose nodes body writes, and a node that calls it. On the CPU, the
// operator of that kind in package fused replaces the node, and reads only the given attributes and inputs.
// body may read further values, such as masks. Those must be written before the call, or to e.once.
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

// callIfInt8 is like call, for an operation whose fused operator takes only int8 weights.
// In float32 it writes body's nodes directly.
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
	// name is the name of the value's tensor. It is empty until write has written the nodes that compute it.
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

// operation records op and returns its result, which has the same rows as the first operand. Unless the operation
// is fused with others, write is called with the names of the operands' tensors, and returns the result's name.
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

// tensor returns the name of a value's tensor, after writing any nodes that it still needs.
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

// chain is a cursor that moves from the value root back through the operations that can be fused with it,
// which are the operations whose results have no other use.
type chain struct{ root, at *value }

// take moves the chain to operand number arg if it is at a fusable operation of type Op, and returns that operation.
func take[Op any](c *chain, arg int) (op Op, ok bool) {
	op, ok = c.at.op.(Op)
	if !ok || c.at != c.root && (c.at.uses > 1 || c.at.name != "") {
		return *new(Op), false
	}
	c.at = c.at.args[arg]
	return op, true
}
