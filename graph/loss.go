package graph

import "nmtx/internal/kernel"

// Criterion judges the logits of each target position. Positions are numbered step by step.
type Criterion interface {
	// Prepare announces the positions that Judge gets next.
	Prepare(first, count int)
	// Judge notes the loss at a position and replaces the logits by its gradient.
	// It is called from several threads at once.
	Judge(position int, logits []float32)
}

// maxLogits bounds the memory of the output layer, whatever the batch and the vocabulary.
const maxLogits = 8 << 20

// loss is the job that judges one chunk of positions.
type loss struct {
	criterion Criterion
	steps     []*tensor
	first     int
	logits    kernel.Matrix
	buffer    []float32
	tasks     int
}

// Loss applies the output layer to the first rows[i] rows of each steps[i], and has the logits
// judged. When learning it also takes the gradient back through that layer, so that the logits
// need not be kept. A pass has one loss.
func (t *Tape) Loss(steps []Value, rows []int, output Dense, criterion Criterion) {
	positions, words, dim := 0, output.Weight.Rows, output.Weight.Cols
	for _, n := range rows {
		positions += n
	}
	x, dx := t.memory.matrix(positions, dim), t.memory.zeros(positions, dim)
	l, position := &t.loss, 0
	l.steps = l.steps[:0]
	for s, step := range steps {
		l.steps = append(l.steps, t.whole(t.at(step)))
		for i := range rows[s] {
			copy(kernel.Row(x, position), kernel.Row(l.steps[s].data, i))
			position++
		}
	}

	weight, stride := t.band(output.Weight, 0, dim), kernel.Stride(words)
	most := max(maxLogits/stride, 1)
	l.criterion, l.buffer = criterion, kernel.Grow(l.buffer, most*stride)
	for chunk, chunks := 0, (positions+most-1)/most; chunk < chunks; chunk++ {
		from, to := kernel.Share(positions, chunks, chunk)
		l.first, l.tasks = from, min(to-from, 8*t.engine.Threads())
		l.logits = kernel.Matrix{Rows: to - from, Cols: words, Stride: stride, Data: l.buffer}
		input := kernel.View(x, from, to-from, 0, dim)
		t.engine.Mul(l.logits, input, weight.transposed(t), output.Bias.Data)
		criterion.Prepare(from, to-from)
		t.engine.Run(l, l.tasks)
		if t.pass.Learn {
			t.backwardBias(output.Bias, l.logits)
			t.Gradient(output.Bias).gather(t)
			weight.backward(t, kernel.View(dx, from, to-from, 0, dim), input, l.logits)
			t.Gradient(output.Weight).gather(t)
		}
	}

	position = 0
	for s, step := range l.steps {
		for i := range rows[s] {
			t.engine.Axpy(kernel.Row(t.grad(step), i), kernel.Row(dx, position), 1)
			position++
		}
	}
}

func (l *loss) Do(_, task int) {
	for i, to := kernel.Share(l.logits.Rows, l.tasks, task); i < to; i++ {
		l.criterion.Judge(l.first+i, kernel.Row(l.logits, i))
	}
}
