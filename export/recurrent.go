package export

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
)

func (e *emitter) LSTMCell(x graph.Value, before graph.State, layer graph.Dense) graph.State {
	size := layer.Weight.Rows / 4
	gates := e.Node("Split", attrs{"axis": 1}, 4, e.tensor(e.Linear(e.Concat(x, before.H), layer)))
	input := e.Op("Sigmoid", gates[0])
	forget := e.Op("Sigmoid", gates[1])
	cell := e.Op("Tanh", gates[2])
	output := e.Op("Sigmoid", gates[3])
	c := e.Op("Add", e.Op("Mul", forget, e.tensor(before.C)), e.Op("Mul", input, cell))
	h := e.Op("Mul", output, e.Op("Tanh", c))
	return graph.State{H: e.boundedLike(e.values[x], h, size), C: e.like(e.values[before.C], c)}
}

// onnxGates lists our gates in the order of ONNX's LSTM: input, output, forget, cell.
var onnxGates = [4]int{0, 3, 1, 2}

func (e *emitter) BiLSTM(x, lengths graph.Value, forward, backward graph.Dense) (graph.Value, graph.State) {
	inputs := e.values[x].cols
	size := forward.Weight.Rows / 4
	var inputWeights, stateWeights, bias []float32
	for _, layer := range []graph.Dense{forward, backward} {
		for _, gate := range onnxGates {
			for i := range size {
				row := kernel.Row(layer.Weight.General, gate*size+i)
				inputWeights = append(inputWeights, row[:inputs]...)
				stateWeights = append(stateWeights, row[inputs:]...)
			}
			bias = append(bias, layer.Bias.Data[gate*size:][:size]...)
		}
		bias = append(bias, make([]float32, 4*size)...) // ONNX has a second bias
	}
	// The outputs are [length, 2, sentences, size], and then the last H and C: [2, sentences, size].
	out := e.Node("LSTM", attrs{"direction": "bidirectional", "hidden_size": size}, 3,
		e.tensor(x),
		e.stored("lstm.input", inputWeights, 2, 4*size, inputs),
		e.stored("lstm.state", stateWeights, 2, 4*size, size),
		e.Weights("lstm.bias", onnx.NewTensor(bias, 2, 8*size)),
		e.Cast(e.tensor(lengths), onnx.Int32))

	sideBySide := func(state string) string { return e.Reshape(e.Transpose(state, 1, 0, 2), -1, 2*size) }
	sequence := e.boundedLike(e.values[x], e.Reshape(e.Transpose(out[0], 0, 2, 1, 3), 0, 0, 2*size), 2*size)
	h := e.boundedLike(e.values[x], sideBySide(out[1]), 2*size)
	c := e.add(value{name: sideBySide(out[2]), cols: 2 * size})
	return sequence, graph.State{H: h, C: c}
}

// DotAttention keeps one copy of the source vectors for all the hypotheses of a sentence.
func (e *emitter) DotAttention(query, memory, lengths graph.Value) graph.Value {
	source := e.values[memory]
	vectors := e.floats(source)
	mask := paddingMask(e.once, e.once.Size(vectors, 0), e.tensor(lengths))
	keys := e.once.Transpose(vectors, 1, 2, 0)   // [sentences, cols, length]
	values := e.once.Transpose(vectors, 1, 0, 2) // [sentences, length, cols]

	scores := e.Op("Add", e.Op("MatMul", e.decoder.spread(e.tensor(query)), keys), mask)
	e.linkWeights = e.Op("Softmax", scores)
	context := e.Op("MatMul", e.linkWeights, values)
	return e.add(*source.heldBy(e.decoder.gather(context)))
}

func (e *emitter) SSRU(gates graph.Value) graph.Value {
	cols := e.values[gates].cols / 2
	parts := e.Node("Split", attrs{"axis": 1}, 2, e.tensor(gates))
	candidate, forget := parts[0], e.Op("Sigmoid", parts[1])
	cell := e.decoder.recur(cols, func(previous string) string {
		return e.Op("Add", candidate, e.Op("Mul", forget, e.Op("Sub", previous, candidate)))
	})
	return e.add(value{name: e.Op("Relu", cell), cols: cols, scope: targetRows})
}
