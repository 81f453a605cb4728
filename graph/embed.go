package graph

import "nmtx/internal/kernel"

type embed struct {
	table *Param
	words []int32
	out   *tensor
}

// Embed implements Ops.
func (t *Tape) Embed(table *Param, words Value) Value {
	ids := t.at(words).words
	v, out := t.result(len(ids), table.Cols)
	for i, word := range ids {
		copy(kernel.Row(out.data, i), kernel.Row(table.General, int(word)))
	}
	t.embeds.put(embed{table, ids, out})
	return v
}

// scatter is the backward pass. It comes after the products, which overwrite the gradient of a
// table that is also a weight.
func (op *embed) scatter(t *Tape) {
	table, grad := t.Gradient(op.table), t.grad(op.out)
	for i, word := range op.words {
		t.engine.Axpy(table.writableRow(t, int(word)), kernel.Row(grad, i), 1)
	}
}
