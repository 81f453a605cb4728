package graph

import "nmtx/internal/kernel"

// attention has one row for each source sentence.
type attention struct {
	source             *layout
	query, memory, out *tensor
	weights, dWeights  kernel.Matrix // [sentences, steps]
}

// DotAttention implements Ops.
func (t *Tape) DotAttention(query, memory, _ Value) Value {
	q, m := t.whole(t.at(query)), t.whole(t.at(memory))
	v, out := t.result(q.data.Rows, m.data.Cols)
	op := t.attentions.put(attention{
		source: &t.source, query: q, memory: m, out: out, weights: t.memory.matrix(q.data.Rows, t.source.steps()),
	})
	t.forwardRows(op, out.data.Rows)
	t.record(op)
	return v
}

func (op *attention) forwardRow(e *kernel.Engine, i int) {
	query, context := kernel.Row(op.query.data, i), kernel.Row(op.out.data, i)
	weights := kernel.Row(op.weights, i)[:op.source.lengths[i]]
	for j := range weights {
		weights[j] = e.Dot(query, op.source.word(op.memory.data, i, j))
	}
	e.Scale(weights, 1/e.ExpSum(weights, e.Max(weights)))
	clear(context)
	for j, w := range weights {
		e.Axpy(context, op.source.word(op.memory.data, i, j), w)
	}
}

func (op *attention) backward(t *Tape) {
	op.dWeights = t.memory.matrix(op.weights.Rows, op.weights.Cols)
	t.backwardRows(op, op.out, op.query, op.memory)
	t.memory.recycle(op.dWeights)
}

func (op *attention) backwardRow(e *kernel.Engine, i int) {
	query, dQuery, dContext := kernel.Row(op.query.data, i), kernel.Row(op.query.grad, i), kernel.Row(op.out.grad, i)
	length := op.source.lengths[i]
	weights, dWeights := kernel.Row(op.weights, i)[:length], kernel.Row(op.dWeights, i)[:length]
	for j := range weights {
		dWeights[j] = e.Dot(dContext, op.source.word(op.memory.data, i, j))
	}
	mean := e.Dot(weights, dWeights)
	for j, w := range weights {
		dScore, dVector := w*(dWeights[j]-mean), op.source.word(op.memory.grad, i, j)
		e.Axpy(dQuery, op.source.word(op.memory.data, i, j), dScore)
		e.Axpy(dVector, query, dScore)
		e.Axpy(dVector, dContext, w)
	}
}
