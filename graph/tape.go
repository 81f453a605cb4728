package graph

import "nmtx/internal/kernel"

// Tape runs operations at once and remembers them, so that Backward can find the gradients.
// Once it has seen its largest batch it allocates nothing. It serves nmtx's trainer.
type Tape struct {
	engine *kernel.Engine
	bf16   bool
	pass   Pass
	drawn  uint32 // random numbers used so far in this pass

	memory    arena
	tensors   slab[tensor]
	recorded  []operation
	source    layout
	params    map[*Param]*Gradient
	gradients []*Gradient // the same, in the order of first use
	rowJob    rowJob
	loss      loss

	embeds     slab[embed]
	linears    slab[linear]
	cells      slab[cell]
	recurrents slab[recurrent]
	attentions slab[attention]
	sums       slab[sum]
	tanhs      slab[tanh]
	dropouts   slab[dropout]
	joins      slab[join]
}

// Pass says how to run one batch.
type Pass struct {
	// Learn asks for gradients.
	Learn bool
	// Dropout is the share of elements that Dropout zeroes, and Seed chooses them.
	Dropout float32
	Seed    uint32
}

// tensor is what a Value stands for: words, a matrix, or two values side by side.
type tensor struct {
	words      []int32
	data, grad kernel.Matrix
	// A concatenation is not copied, since products can read its parts where they are.
	left, right *tensor
}

type operation interface {
	backward(t *Tape)
}

// NewTape returns a tape whose products run on engine, in bfloat16 if bf16 is set.
func NewTape(engine *kernel.Engine, bf16 bool) *Tape {
	return &Tape{engine: engine, bf16: bf16, params: map[*Param]*Gradient{}}
}

// Begin starts a pass. It ends the life of all values and gradients, and takes up changed weights.
func (t *Tape) Begin(pass Pass) {
	t.pass, t.drawn, t.recorded = pass, 0, t.recorded[:0]
	t.memory.reset()
	t.tensors.used, t.embeds.used, t.linears.used, t.cells.used, t.recurrents.used = 0, 0, 0, 0, 0
	t.attentions.used, t.sums.used, t.tanhs.used, t.dropouts.used, t.joins.used = 0, 0, 0, 0, 0
	for _, g := range t.gradients {
		g.reset()
	}
}

// Backward finds the gradient of every parameter. It follows Loss in a pass with Learn set.
func (t *Tape) Backward() {
	for i := len(t.recorded) - 1; i >= 0; i-- {
		t.recorded[i].backward(t)
	}
	for _, g := range t.gradients {
		g.gather(t)
	}
	for _, e := range t.embeds.records[:t.embeds.used] {
		e.scatter(t)
	}
}

// Words makes a value of one word for each row. The slice must last as long as the pass.
func (t *Tape) Words(words []int32) Value {
	v, _ := t.add(tensor{words: words})
	return v
}

func (t *Tape) add(x tensor) (Value, *tensor) {
	p := t.tensors.put(x)
	return Value(t.tensors.used - 1), p
}

func (t *Tape) result(rows, cols int) (Value, *tensor) {
	return t.add(tensor{data: t.memory.matrix(rows, cols)})
}

func (t *Tape) at(v Value) *tensor { return t.tensors.records[v] }

func (t *Tape) record(op operation) { t.recorded = append(t.recorded, op) }

// grad returns the gradient that x has gathered so far.
func (t *Tape) grad(x *tensor) kernel.Matrix {
	if x.grad.Data == nil {
		x.grad = t.memory.zeros(x.data.Rows, x.data.Cols)
	}
	return x.grad
}

// rowwise is an operation whose rows do not depend on each other.
type rowwise interface {
	forwardRow(e *kernel.Engine, i int)
	backwardRow(e *kernel.Engine, i int)
}

type rowJob struct {
	engine      *kernel.Engine
	op          rowwise
	back        bool
	rows, tasks int
}

func (j *rowJob) Do(_, task int) {
	for i, to := kernel.Share(j.rows, j.tasks, task); i < to; i++ {
		if j.back {
			j.op.backwardRow(j.engine, i)
		} else {
			j.op.forwardRow(j.engine, i)
		}
	}
}

func (t *Tape) eachRow(op rowwise, rows int, back bool) {
	t.rowJob = rowJob{t.engine, op, back, rows, min(rows, 2*t.engine.Threads())}
	t.engine.Run(&t.rowJob, t.rowJob.tasks)
}

func (t *Tape) forwardRows(op rowwise, rows int) { t.eachRow(op, rows, false) }

// backwardRows takes a rowwise operation back from out to its inputs, and recycles out's gradient.
func (t *Tape) backwardRows(op rowwise, out *tensor, inputs ...*tensor) {
	for _, x := range inputs {
		t.grad(x)
	}
	t.eachRow(op, t.grad(out).Rows, true)
	t.memory.recycle(out.grad)
}
