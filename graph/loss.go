package graph

import "nmtx/internal/kernel"

// Criterion is a loss function of the logits at each target position. Positions number the rows of the input:
// step by step in Loss, and sentence by sentence in SequenceLoss.
type Criterion interface {
	// Prepare announces the positions that Judge gets next.
	Prepare(first, count int)
	// Judge records the loss at a position, and replaces the logits, [vocabulary], by the loss's gradient.
	// It is called from several threads at once.
	Judge(position int, logits []float32)
}

// maxLogits bounds the memory of the output layer, whatever the batch and the vocabulary.
const maxLogits = 8 << 20

// loss is the parallel job that applies the criterion to one chunk of positions.
type loss struct {
	criterion     Criterion
	steps         []*tensor
	firstPosition int
	logits        kernel.Matrix // [positions of the chunk, vocabulary], in buffer
	buffer        []float32
	tasks         int
}

// Loss applies the output layer to the first rows[i] rows of each steps[i], and passes the logits to the
// criterion. When learning it also runs that layer's backward pass, so that the logits need not be kept.
// A pass that learns calls it once.
func (t *Tape) Loss(steps []Value, rows []int, output Dense, criterion Criterion) {
	l := &t.loss
	l.criterion = criterion
	l.steps = l.steps[:0]
	positions := 0
	needsGrad := false
	for s, step := range steps {
		l.steps = append(l.steps, t.materialize(t.at(step)))
		positions += rows[s]
		needsGrad = needsGrad || l.steps[s].needsGrad
	}

	x := tensor{data: t.arena.matrix(positions, output.Weight.Cols), needsGrad: needsGrad}
	position := 0
	for s, step := range l.steps {
		for i := range rows[s] {
			copy(x.row(position), step.row(i))
			position++
		}
	}

	t.outputLoss(&x, output)
	if !needsGrad {
		return
	}
	position = 0
	for s, step := range l.steps {
		for i := range rows[s] {
			t.engine.Axpy(kernel.Row(t.grad(step), i), x.gradRow(position), 1)
			position++
		}
	}
}

// SequenceLoss is Loss for all rows of x, a target sequence from Sequences or NextTokens.
func (t *Tape) SequenceLoss(x Value, output Dense, criterion Criterion) {
	t.Loss([]Value{x}, []int{t.at(x).data.Rows}, output, criterion)
}

// outputLoss runs the output layer and the criterion on x, [positions, dim], and then their backward pass, in
// chunks of at most maxLogits logits.
func (t *Tape) outputLoss(x *tensor, output Dense) {
	l := &t.loss
	positions := x.data.Rows
	vocabulary := output.Weight.Rows
	stride := kernel.Stride(vocabulary)
	mostPositions := max(maxLogits/stride, 1)
	chunks := (positions + mostPositions - 1) / mostPositions
	l.buffer = kernel.Grow(l.buffer, mostPositions*stride)
	weight := t.weightBlock(output.Weight, 0, output.Weight.Cols)
	if x.needsGrad {
		t.allocateGrad(x)
	}

	for chunk := range chunks {
		from, to := kernel.Share(positions, chunks, chunk)
		count := to - from
		input := rowsOf(x.data, from, count)
		l.firstPosition = from
		l.logits = kernel.Matrix{Rows: count, Cols: vocabulary, Stride: stride, Data: l.buffer}
		l.tasks = min(count, 8*t.engine.Threads())
		t.engine.Mul(l.logits, input, weight.operand(t, forwards, true), biasOf(output))
		l.criterion.Prepare(from, count)
		t.engine.Run(l, l.tasks)
		if !t.pass.Learn {
			continue
		}

		dLogits := l.logits
		t.addColumnSums(output.Bias, dLogits)
		if x.needsGrad {
			t.engine.Mul(rowsOf(x.grad, from, count), dLogits, weight.operand(t, backwards, true), nil)
		}
		weight.deferGradient(input, dLogits)
		weight.accumulate(t)
	}
}

func (l *loss) Do(_, task int) {
	from, to := kernel.Share(l.logits.Rows, l.tasks, task)
	for i := from; i < to; i++ {
		l.criterion.Judge(l.firstPosition+i, kernel.Row(l.logits, i))
	}
}
