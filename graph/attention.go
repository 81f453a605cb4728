package graph

import "nmtx/internal/kernel"

// dotAttention is the attention of a recurrent decoder. Its query and its result have a row for each sentence.
type dotAttention struct {
	source              *stepLayout
	query, encoded, out *tensor
	weights, dWeights   kernel.Matrix // [sentences, steps]
}

// DotAttention implements Ops.
func (t *Tape) DotAttention(query, encoded, _ Value) Value {
	queries := t.materialize(t.at(query))
	vectors := t.materialize(t.at(encoded))
	v, out := t.result(queries, vectors.data.Cols)
	out.needsGrad = queries.needsGrad || vectors.needsGrad
	t.apply(newOperation(t, dotAttention{
		source:  &t.steps,
		query:   queries,
		encoded: vectors,
		out:     out,
		weights: t.arena.matrix(queries.data.Rows, t.steps.count()),
	}), out)
	return v
}

// vector returns the encoder's output for one token of a sentence.
func (op *dotAttention) vector(sentence, step int) []float32 {
	return op.source.token(op.encoded.data, sentence, step)
}

func (op *dotAttention) forwardRow(e *kernel.Engine, sentence int) {
	query := op.query.row(sentence)
	weights := kernel.Row(op.weights, sentence)[:op.source.lengths[sentence]]
	for step := range weights {
		weights[step] = e.Dot(query, op.vector(sentence, step))
	}
	total := e.ExpSum(weights, e.Max(weights))
	e.Scale(weights, 1/total)

	context := op.out.row(sentence)
	clear(context)
	for step, weight := range weights {
		e.Axpy(context, op.vector(sentence, step), weight)
	}
}

func (op *dotAttention) backward(t *Tape) {
	op.dWeights = t.arena.matrix(op.weights.Rows, op.weights.Cols)
	t.grad(op.encoded)
	t.backwardFrom(op, op.out, op.query)
	t.arena.recycle(op.dWeights)
}

func (op *dotAttention) backwardRow(e *kernel.Engine, sentence int) {
	length := op.source.lengths[sentence]
	dContext := op.out.gradRow(sentence)
	dWeights := kernel.Row(op.dWeights, sentence)[:length]
	for step := range dWeights {
		dWeights[step] = e.Dot(dContext, op.vector(sentence, step))
	}

	query, dQuery := op.query.row(sentence), op.query.gradRow(sentence)
	weights := kernel.Row(op.weights, sentence)[:length]
	mean := e.Dot(weights, dWeights)
	for step, weight := range weights {
		dScore := weight * (dWeights[step] - mean) // back through the softmax
		dVector := op.source.token(op.encoded.grad, sentence, step)
		e.Axpy(dQuery, op.vector(sentence, step), dScore)
		e.Axpy(dVector, query, dScore)
		e.Axpy(dVector, dContext, weight)
	}
}
