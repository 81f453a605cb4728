package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

// results returns the values of an operation that has several results, with the given numbers of columns.
// write is called once, with the names of the operands' tensors, and returns the names of all the results.
func (e *emitter) results(cols []int, write func(args []string) []string, args ...*value) (results []graph.Value) {
	var names []string
	all := e.operation(nil, 0, func(x []string) string {
		names = write(x)
		return names[0]
	}, args...)
	for i := range cols {
		results = append(results, e.add(e.operation(nil, cols[i], func([]string) string { return names[i] }, all)))
	}
	return results
}

func (e *emitter) SSRU(gates graph.Value) graph.Value {
	cols := e.values[gates].cols / 2
	write := func(x []string) string { return e.writeSSRU(x[0], cols, "", graph.Norm{}) }
	return e.add(e.operation(ssruOp{}, cols, write, e.values[gates]))
}

// writeSSRU writes the fused operation SSRU, which returns norm(residual + relu(cell)). gates is [rows, 2·cols]:
// the candidate for the cell, and then the logits of the forget gate.
func (e *emitter) writeSSRU(gates string, cols int, residual string, norm graph.Norm) string {
	state, parentRow := e.decoder.carry(cols), e.decoder.layout().parentRow
	inputs := []string{gates, state.Now, parentRow, residual, e.vector(norm.Gain), e.vector(norm.Bias)}
	out := e.call("SSRU", attrs{"post_norm": normKind(norm), "epsilon": norm.Epsilon}, inputs, func() []string {
		parts := e.Node("Split", attrs{"axis": 1}, 2, gates)
		candidate, forget := parts[0], e.Op("Sigmoid", parts[1])
		cell := e.Op("Add", candidate, e.Op("Mul", forget, e.Op("Sub", e.ofParents(state.Now), candidate)))
		return []string{e.addAndNormalize(residual, e.Op("Relu", cell), norm), cell}
	})
	state.Next = out[1]
	return out[0]
}

func (e *emitter) LSTMCell(x graph.Value, before graph.State, layer graph.Dense) graph.State {
	size := layer.Weight.Rows / 4
	distinctCells, index := e.values[before.C].distinctRows()
	out := e.results([]int{size, size}, func(x []string) []string {
		return e.call("LSTMCell", nil, []string{x[0], x[1], index}, func() []string {
			gates, previous := e.Node("Split", attrs{"axis": 1}, 4, x[0]), x[1]
			if index != "" {
				previous = e.Op("Gather", previous, index)
			}
			input := e.Op("Sigmoid", gates[0])
			forget := e.Op("Sigmoid", gates[1])
			candidate := e.Op("Tanh", gates[2])
			output := e.Op("Sigmoid", gates[3])
			cell := e.Op("Add", e.Op("Mul", forget, previous), e.Op("Mul", input, candidate))
			return []string{e.Op("Mul", output, e.Op("Tanh", cell)), cell}
		})
	}, e.values[e.Linear(e.Concat(x, before.H), layer)], distinctCells)
	return graph.State{H: out[0], C: out[1]}
}

// BiLSTM's standard body is ONNX's LSTM, which runs in float32 whatever the weights are stored in.
func (e *emitter) BiLSTM(x, _ graph.Value, forward, backward graph.Dense) (graph.Value, graph.State) {
	cols, size := e.values[x].cols, forward.Weight.Rows/4
	out := e.results([]int{2 * size, 2 * size, 2 * size}, func(x []string) []string {
		both := kernel.NewMatrix(8*size, cols)
		copy(both.Data, slices.Concat(columns(forward.Weight, 0, cols).Data, columns(backward.Weight, 0, cols).Data))
		ofInput := e.weight("bilstm.input", both)
		bias := e.floats("bilstm.bias", slices.Concat(forward.Bias.Data, backward.Bias.Data))
		ofForward := e.weight("bilstm.state", columns(forward.Weight, cols, size).General)
		ofBackward := e.weight("bilstm.state", columns(backward.Weight, cols, size).General)
		inputs := []string{
			x[0], e.source.framedLengths, ofInput.data, ofInput.scales, bias, "",
			ofForward.data, ofForward.scales, ofBackward.data, ofBackward.scales,
		}
		return e.callIfInt8("BiLSTM", nil, inputs, func() []string {
			ofState := e.Join(0, ofForward.widened(e.Builder), ofBackward.widened(e.Builder))
			return e.standardBiLSTM(x[0], ofInput.widened(e.Builder), ofState, bias, size)
		})
	}, e.values[x])
	return out[0], graph.State{H: out[1], C: out[2]}
}

// standardBiLSTM returns the outputs of both directions side by side, and likewise their last H and C.
// The weights and the bias have 8·size rows: the four gates of the forward layer, and then those of the backward one.
func (e *emitter) standardBiLSTM(x, ofInput, ofState, bias string, size int) []string {
	// ONNX orders the gates as input, output, forget, cell.
	reordered := func(w string, dims ...int) string {
		byGate := e.With("Gather", attrs{"axis": 1}, e.Reshape(w, 2, 4, -1), e.Ints(0, 3, 1, 2))
		return e.Reshape(byGate, dims...)
	}
	grid := e.source.grid
	// The outputs are [places, 2, sentences, size], and then the last H and C: [2, sentences, size].
	out := e.Node("LSTM", attrs{"direction": "bidirectional", "hidden_size": size}, 3,
		e.Op("Gather", x, e.Transpose(grid.rowOfPlace, 1, 0)),
		reordered(ofInput, 2, 4*size, -1),
		reordered(ofState, 2, 4*size, -1),
		e.Op("Pad", reordered(bias, 2, 4*size), e.Ints(0, 0, 0, 4*size)), // ONNX has a second bias
		e.Cast(e.source.framedLengths, onnx.Int32))
	sideBySide := func(state string) string { return e.Reshape(e.Transpose(state, 1, 0, 2), -1, 2*size) }
	byPlace := e.Reshape(e.Transpose(out[0], 2, 0, 1, 3), -1, 2*size)
	return []string{e.Op("Gather", byPlace, grid.placeOfRow), sideBySide(out[1]), sideBySide(out[2])}
}
