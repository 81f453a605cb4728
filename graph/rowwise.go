package graph

import "nmtx/internal/kernel"

// rowwise is an operation whose rows do not depend on each other, so that threads can run them in parallel.
type rowwise interface {
	// forwardRow overwrites row i of the result.
	forwardRow(e *kernel.Engine, i int)
	// backwardRow adds to the gradients of the inputs what comes from row i of the result.
	backwardRow(e *kernel.Engine, i int)
}

// rowJob is the parallel job that runs the forward or the backward pass of a rowwise operation.
type rowJob struct {
	engine      *kernel.Engine
	op          rowwise
	backward    bool
	rows, tasks int
	// fresh holds uninitialized gradients. Each row is zeroed just before it is added to, while it is in the cache.
	fresh []kernel.Matrix
}

func (j *rowJob) Do(_, task int) {
	from, to := kernel.Share(j.rows, j.tasks, task)
	for i := from; i < to; i++ {
		if !j.backward {
			j.op.forwardRow(j.engine, i)
			continue
		}
		for _, grad := range j.fresh {
			clear(kernel.Row(grad, i))
		}
		j.op.backwardRow(j.engine, i)
	}
}

func (t *Tape) runRows(op rowwise, rows int, backward bool) {
	job := &t.rowJob
	job.engine = t.engine
	job.op = op
	job.backward = backward
	job.rows = rows
	job.tasks = min(rows, 2*t.engine.Threads())
	t.engine.Run(job, job.tasks)
	job.fresh = job.fresh[:0]
}

func (t *Tape) forwardRows(op rowwise, rows int) { t.runRows(op, rows, false) }

// backwardRows runs an operation's backward pass. It first allocates the gradients that the inputs lack; they
// must have as many rows as the result.
func (t *Tape) backwardRows(op rowwise, rows int, inputs ...*tensor) {
	for _, x := range inputs {
		if t.allocateGrad(x) {
			t.rowJob.fresh = append(t.rowJob.fresh, x.grad)
		}
	}
	t.runRows(op, rows, true)
}

// backwardFrom is backwardRows for all rows of the result out, whose gradient it then recycles.
func (t *Tape) backwardFrom(op rowwise, out *tensor, inputs ...*tensor) {
	t.backwardRows(op, t.grad(out).Rows, inputs...)
	t.arena.recycle(out.grad)
}

// rowwiseOperation is an operation with one result, which it computes row by row.
type rowwiseOperation interface {
	operation
	rowwise
}

// apply computes out, the result of op, and records op.
func (t *Tape) apply(op rowwiseOperation, out *tensor) {
	t.forwardRows(op, out.data.Rows)
	t.record(op, out)
}

// row and gradRow return row i of the value and of its gradient.
func (x *tensor) row(i int) []float32     { return kernel.Row(x.data, i) }
func (x *tensor) gradRow(i int) []float32 { return kernel.Row(x.grad, i) }

// rowsOf and columnsOf return n rows or n columns of m, starting at first.
func rowsOf(m kernel.Matrix, first, n int) kernel.Matrix { return kernel.View(m, first, n, 0, m.Cols) }
func columnsOf(m kernel.Matrix, first, n int) kernel.Matrix {
	return kernel.View(m, 0, m.Rows, first, n)
}
