package graph

import "nmtx/internal/kernel"

// Tape runs operations at once and remembers them, so that Backward can find the gradients.
// Once it has seen its largest batch it allocates nothing. It serves nmtx's trainer.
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
	tokens      []int32        // the memory of those sequences' tokens and labels
	decoding    decoding

	memory     *arena // where new values go: passMemory or, after NextTokens, stepMemory
	passMemory arena
	stepMemory arena
	tensors    slab[tensor]
	operations operationSlabs
	recorded   []recordedOperation

	params        map[*Param]*Gradient
	gradients     []*Gradient       // the same, in the order of first use
	sharedPacking kernel.Packed     // holds a weight for the time of one product
	sinusoids     map[int][]float32 // by width: the encodings of the first positions, one after the other
	rowJob        rowJob
	loss          loss
}

// Pass says how to run one batch.
type Pass struct {
	// Learn asks for gradients.
	Learn bool
	// Dropout is the share of elements that Dropout zeroes, and Seed chooses them.
	Dropout float32
	Seed    uint32
}

// mode says how often a pass uses a weight, which decides what is worth keeping between the uses.
type mode int

const (
	// recurrentSteps uses a weight at every step. It stays packed, and its gradient is one product at the end.
	recurrentSteps mode = iota
	// wholeSequences uses a weight once, as a rule. It is packed for each product and its gradient is gathered
	// at once, so the backward pass can recycle each value as it leaves it.
	wholeSequences
	// tokenByToken uses a weight at every step, and finds no gradients.
	tokenByToken
)

// tensor is what a Value stands for: tokens, a matrix, or two values side by side.
type tensor struct {
	tokens     []int32
	data, grad kernel.Matrix
	// A concatenation is not copied, since products can read its parts where they are.
	left, right *tensor
	// sequence says whose tokens the rows are, in a pass over Sequences.
	sequence *sequenceLayout
	// needsGrad is set, in a pass that learns, if the value depends on a parameter that is not frozen.
	needsGrad bool
	// activated is set if an activation reads the value in its backward pass, and discarded if its memory is gone.
	activated, discarded bool
}

type operation interface {
	// backward takes the gradient of the operation's result to its inputs and parameters.
	backward(t *Tape)
}

type recordedOperation struct {
	operation
	// result is the value that no earlier operation reads in its backward pass, or nil.
	result *tensor
}

// operationSlabs holds the operations of a pass, by kind.
type operationSlabs struct {
	embeds         slab[embed]
	linears        slab[linear]
	joins          slab[join]
	cells          slab[cell]
	recurrents     slab[recurrent]
	dotAttentions  slab[dotAttention]
	multiHeads     slab[multiHead]
	sums           slab[sum]
	products       slab[product]
	scalings       slab[scaling]
	tanhs          slab[tanh]
	activations    slab[activation]
	dropouts       slab[dropout]
	normalizations slab[normalization]
	positionings   slab[positioning]
}

func (s *operationSlabs) reset() {
	s.embeds.reset()
	s.linears.reset()
	s.joins.reset()
	s.cells.reset()
	s.recurrents.reset()
	s.dotAttentions.reset()
	s.multiHeads.reset()
	s.sums.reset()
	s.products.reset()
	s.scalings.reset()
	s.tanhs.reset()
	s.activations.reset()
	s.dropouts.reset()
	s.normalizations.reset()
	s.positionings.reset()
}

// NewTape returns a tape whose products run on engine, in bfloat16 if bf16 is set.
func NewTape(engine *kernel.Engine, bf16 bool) *Tape {
	t := &Tape{engine: engine, bf16: bf16, params: map[*Param]*Gradient{}, sinusoids: map[int][]float32{}}
	t.memory = &t.passMemory
	return t
}

// Begin starts a pass. It ends the life of all values and gradients, and takes up changed weights.
func (t *Tape) Begin(pass Pass) {
	t.pass = pass
	t.randomDrawn = 0
	t.mode = recurrentSteps
	t.tokens = t.tokens[:0]
	t.memory = &t.passMemory
	t.memory.reset()
	t.tensors.reset()
	t.operations.reset()
	t.recorded = t.recorded[:0]
	for _, g := range t.gradients {
		g.reset()
	}
}

// Backward finds the gradient of every parameter that is not frozen. It follows Loss in a pass with Learn set.
func (t *Tape) Backward() {
	for i := len(t.recorded) - 1; i >= 0; i-- {
		op := t.recorded[i]
		op.backward(t)
		if t.mode == wholeSequences && op.result != nil && !op.result.discarded {
			t.memory.recycle(op.result.data)
		}
	}
	for _, g := range t.gradients {
		g.gather(t)
	}
	// The products have overwritten the gradient of a table that is also a weight, so its lookups come last.
	for _, e := range t.operations.embeds.all() {
		e.scatter(t)
	}
}

// Discard lets a Tape reuse the memory of x, the result of Linear or Dropout, in a pass over Sequences.
// x must have been read by just one operation, which is Add, Dropout or Activate, and is not read again.
func Discard(g Ops, x Value) {
	t, isTape := g.(*Tape)
	if !isTape || t.mode != wholeSequences {
		return
	}
	if x := t.at(x); !x.activated && !x.discarded {
		x.discarded = true
		t.memory.recycle(x.data)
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

// result makes a value with the rows of x and no particular content, which depends on x.
func (t *Tape) result(x *tensor, cols int) (Value, *tensor) {
	return t.add(tensor{data: t.memory.matrix(x.data.Rows, cols), sequence: x.sequence, needsGrad: x.needsGrad})
}

func (t *Tape) at(v Value) *tensor { return t.tensors.records[v] }

// record notes an operation for the backward pass, unless its result needs no gradient.
func (t *Tape) record(op operation, result *tensor) {
	if result.needsGrad {
		t.recorded = append(t.recorded, recordedOperation{op, result})
	}
}

// grad returns the gradient that x has gathered so far.
func (t *Tape) grad(x *tensor) kernel.Matrix {
	if t.allocateGrad(x) {
		clear(x.grad.Data)
	}
	return x.grad
}

// allocateGrad makes room for x's gradient, unless it has one. It reports whether it did, in which case
// the caller must overwrite the gradient and not add to it.
func (t *Tape) allocateGrad(x *tensor) (fresh bool) {
	if x.grad.Data != nil {
		return false
	}
	x.grad = t.memory.matrix(x.data.Rows, x.data.Cols)
	return true
}
