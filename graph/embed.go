package graph

import "nmtx/internal/kernel"

// embed is a lookup in an embedding table that needs a gradient.
type embed struct {
	table  *Param
	tokens []int32
	out    *tensor
}

// Embed implements Ops.
func (t *Tape) Embed(table *Param, words Value) Value {
	in := t.at(words)
	v, out := t.add(tensor{
		data:      t.arena.matrix(len(in.tokens), table.Cols),
		sequence:  in.sequence,
		needsGrad: t.trains(table),
	})
	for i, token := range in.tokens {
		copy(out.row(i), kernel.Row(table.General, int(token)))
	}
	if out.needsGrad {
		t.embeds.put(embed{table, in.tokens, out})
	}
	return v
}

// scatter is the backward pass: it adds the gradient of each row to that of its token in the table.
func (op *embed) scatter(t *Tape) {
	dTable := t.Gradient(op.table)
	dy := t.grad(op.out)
	for i, token := range op.tokens {
		if int(token) >= dTable.frozenRows {
			t.engine.Axpy(dTable.writableRow(t, int(token)), kernel.Row(dy, i), 1)
		}
	}
}
