package export

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

func (e *emitter) LSTMCell(x graph.Value, before graph.State, layer graph.Dense) graph.State {
	size := layer.Weight.Rows / 4
	gates := e.node("Split", attrs{"axis": 1}, 4, e.tensor(e.Linear(e.Concat(x, before.H), layer)))
	in, forget, cell, out := e.op("Sigmoid", gates[0]), e.op("Sigmoid", gates[1]), e.op("Tanh", gates[2]), e.op("Sigmoid", gates[3])
	c := e.op("Add", e.op("Mul", forget, e.tensor(before.C)), e.op("Mul", in, cell))
	return graph.State{H: e.squashed(e.op("Mul", out, e.op("Tanh", c)), size), C: e.add(value{name: c, cols: size})}
}

// onnxGates lists our gates in the order of ONNX's LSTM: input, output, forget, cell.
var onnxGates = [4]int{0, 3, 1, 2}

func (e *emitter) BiLSTM(x, lengths graph.Value, forward, backward graph.Dense) (graph.Value, graph.State) {
	inputs, size := e.values[x].cols, forward.Weight.Rows/4
	var w, r, bias []float32
	for _, layer := range []graph.Dense{forward, backward} {
		for _, gate := range onnxGates {
			for i := range size {
				row := kernel.Row(layer.Weight.General, gate*size+i)
				w, r = append(w, row[:inputs]...), append(r, row[inputs:]...)
			}
			bias = append(bias, layer.Bias.Data[gate*size:][:size]...)
		}
		bias = append(bias, make([]float32, 4*size)...) // ONNX has a second bias
	}
	out := e.node("LSTM", attrs{"direction": "bidirectional", "hidden_size": size}, 3, e.tensor(x),
		e.stored("lstm.input", w, 2, 4*size, inputs), e.stored("lstm.state", r, 2, 4*size, size),
		e.weights("lstm.bias", onnx.NewTensor(bias, 2, 8*size)), e.cast(e.tensor(lengths), onnx.Int32))

	sideBySide := func(state string) string { return e.reshape(e.transpose(state, 1, 0, 2), -1, 2*size) }
	sequence := e.reshape(e.transpose(out[0], 0, 2, 1, 3), 0, 0, 2*size)
	return e.squashed(sequence, 2*size),
		graph.State{H: e.squashed(sideBySide(out[1]), 2*size), C: e.add(value{name: sideBySide(out[2]), cols: 2 * size})}
}
