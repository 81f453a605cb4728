package graph

import (
	"reflect"

	"nmtx/internal/kernel"
)

// Tape is reverse-mode automatic differentiation: it runs operations eagerly and records them, so that Backward
// can compute the gradients. Once it has seen its largest batch it allocates nothing.
//
// A pass is Begin, then Source for a recurrent network or Sequences for a Transformer, then the model's
// operations, then Loss and, to learn, Backward.
type Tape struct {
	engine *kernel.Engine
	bf16   bool

	pass        Pass
	randomDrawn uint32 // how many random numbers Dropout has used in this pass
	mode        mode
	steps       stepLayout     // of the source, after Source
	source      sequenceLayout // after Sequences
	target      sequenceLayout // after Sequences or NextTokens
	tokens      []int32        // backs the token ids and factor labels of those sequences
	decoding    decoding

	arena      *arena // allocates new values: it is passArena or, after NextTokens, stepArena
	passArena  arena
	stepArena  arena
	tensors    slab[tensor]
	operations map[reflect.Type]interface{ reset() } // a *slab[T] for each type T of operation
	embeds     slab[embed]
	recorded   []recordedOperation

	params          map[*Param]*Gradient
	gradients       []*Gradient   // the values of params, in the order of first use
	sharedPacking   kernel.Packed // holds a packed weight for the time of one product
	sinusoids       sinusoidCache
	sparse          slab[kernel.Sparse] // the hidden layers of FeedForward
	sparseTranspose kernel.Sparse       // holds the transpose of one of them, for the time of its backward pass
	rowJob          rowJob
	loss            loss
}

// Pass says how to run one batch.
type Pass struct {
	// Learn asks for gradients.
	Learn bool
	// Dropout is the share of elements that Dropout zeroes, and Seed chooses them.
	Dropout float32
	Seed    uint32
	// Observe, unless it is nil, is shown the input of every Linear, [rows, inputs]. It must not keep x.
	Observe func(layer Dense, x kernel.Matrix)
}

// mode says how often a pass uses each weight. That decides whether the tape caches the weight's packed form, which
// is its copy in the layout that the matrix kernels read.
type mode int

const (
	// recurrentSteps uses a weight at every step. It stays packed, and its gradient is one product at the end.
	recurrentSteps mode = iota
	// wholeSequences uses most weights once. A weight is packed for each product and its gradient is accumulated
	// at once, so the backward pass can free each value after the operation that made it.
	wholeSequences
	// tokenByToken uses a weight at every step, and computes no gradients.
	tokenByToken
)

// tensor is what a Value stands for: tokens, a matrix, or two values side by side.
type tensor struct {
	tokens     []int32
	data, grad kernel.Matrix
	// left and right are set for a concatenation, which is not copied, since products can read its parts in place.
	left, right *tensor
	// sequence says which sentence and position each row belongs to, in a pass over Sequences.
	sequence *sequenceLayout
	// needsGrad is set, in a pass that learns, if the value depends on a parameter that is not frozen.
	needsGrad bool
	// savedForBackward is set if an activation's backward pass reads data, and discarded once data has been freed.
	savedForBackward, discarded bool
}

type operation interface {
	// backward propagates the gradient of the operation's result to its inputs and parameters.
	backward(t *Tape)
}

type recordedOperation struct {
	operation
	// result can be freed after the operation's backward pass, since no earlier operation reads it.
	result *tensor
}

// newOperation stores an operation for the rest of the pass, in memory that the next pass reuses.
func newOperation[T any](t *Tape, op T) *T {
	key := reflect.TypeFor[T]()
	if t.operations[key] == nil {
		t.operations[key] = new(slab[T])
	}
	return t.operations[key].(*slab[T]).put(op)
}

func (t *Tape) resetOperations() {
	t.embeds.reset()
	t.sparse.reset()
	for _, slab := range t.operations {
		slab.reset()
	}
}

// NewTape returns a tape whose products run on engine, in bfloat16 if bf16 is set.
func NewTape(engine *kernel.Engine, bf16 bool) *Tape {
	t := &Tape{engine: engine, bf16: bf16, params: map[*Param]*Gradient{}}
	t.operations = map[reflect.Type]interface{ reset() }{}
	t.arena = &t.passArena
	return t
}

// Begin starts a pass. It invalidates all values and gradients, and the cached packings of the weights.
func (t *Tape) Begin(pass Pass) {
	t.pass = pass
	t.randomDrawn = 0
	t.mode = recurrentSteps
	t.tokens = t.tokens[:0]
	t.arena = &t.passArena
	t.arena.reset()
	t.tensors.reset()
	t.resetOperations()
	t.recorded = t.recorded[:0]
	for _, g := range t.gradients {
		g.reset()
	}
}

// Backward computes the gradient of every parameter that is not frozen. It follows Loss in a pass with Learn set.
func (t *Tape) Backward() {
	for i := len(t.recorded) - 1; i >= 0; i-- {
		op := t.recorded[i]
		op.backward(t)
		if t.mode == wholeSequences && op.result != nil && !op.result.discarded {
			t.arena.recycle(op.result.data)
		}
	}
	for _, g := range t.gradients {
		g.accumulate(t)
	}
	// A tied output layer overwrites the embedding's gradient, so the gradients of the lookups are added after it.
	for _, e := range t.embeds.all() {
		e.scatter(t)
	}
}

// Discard lets a Tape reuse the memory of x, the result of Linear, SSRU or Dropout, in a pass over Sequences.
// x must have been read by just one operation, which is Add, Dropout or Activate, and is not read again.
func Discard(g Ops, x Value) {
	t, isTape := g.(*Tape)
	if !isTape || t.mode != wholeSequences {
		return
	}
	if x := t.at(x); !x.savedForBackward && !x.discarded {
		x.discarded = true
		t.arena.recycle(x.data)
	}
}

// Words makes a value of one token for each row. The slice must last as long as the pass.
func (t *Tape) Words(words []int32) Value {
	v, _ := t.add(tensor{tokens: words})
	return v
}

func (t *Tape) add(x tensor) (Value, *tensor) {
	stored := t.tensors.put(x)
	return Value(t.tensors.used - 1), stored
}

// result allocates an uninitialized value, [rows of x, cols], that needs a gradient if x does.
func (t *Tape) result(x *tensor, cols int) (Value, *tensor) {
	return t.add(tensor{data: t.arena.matrix(x.data.Rows, cols), sequence: x.sequence, needsGrad: x.needsGrad})
}

func (t *Tape) at(v Value) *tensor { return t.tensors.records[v] }

// record saves an operation for the backward pass, unless its result needs no gradient.
func (t *Tape) record(op operation, result *tensor) {
	if result.needsGrad {
		t.recorded = append(t.recorded, recordedOperation{op, result})
	}
}

// grad returns the gradient that x has accumulated so far, allocating zeros if it has none.
func (t *Tape) grad(x *tensor) kernel.Matrix {
	if t.allocateGrad(x) {
		clear(x.grad.Data)
	}
	return x.grad
}

// allocateGrad allocates x's gradient, unless it has one. It reports whether it did, in which case
// the caller must overwrite the gradient and not add to it.
func (t *Tape) allocateGrad(x *tensor) (fresh bool) {
	if x.grad.Data != nil {
		return false
	}
	x.grad = t.arena.matrix(x.data.Rows, x.data.Cols)
	return true
}
