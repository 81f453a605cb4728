package restore

import (
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// upgrade arranges the tensors of a float32 file before version 3 as the current version has them.
// output is the network's output layer. A damaged tensor is left as it is, and fill refuses it.
func (all tensors) upgrade(output graph.Dense, isSequence bool) {
	for name, matrices := range all {
		if strings.HasSuffix(name, ".distances") {
			matrices[0].Rows-- // the last row masked a key
		}
	}
	for _, m := range all["lstm.input"] {
		all["bilstm.input"] = append(all["bilstm.input"], asRow(inOurOrder(m.Data, 8)))
	}
	for _, m := range all["lstm.state"] {
		both := inOurOrder(m.Data, 8)
		all["bilstm.state"] = append(all["bilstm.state"], asRow(both[:len(both)/2]), asRow(both[len(both)/2:]))
	}
	for _, m := range all["lstm.bias"] {
		// After each direction's bias, ONNX has a second one, which is zero.
		padded, quarter := inOurOrder(m.Data, 16), len(m.Data)/16*4
		all["bilstm.bias"] = append(all["bilstm.bias"], asRow(append(padded[:quarter], padded[2*quarter:]...)))
	}
	if !isSequence {
		all.separateBias(output)
	}
	// The search banned these two tokens by a bias so low that label smoothing would make the loss huge.
	if biases := all["output.bias"]; len(biases) > 0 && len(biases[0].Data) > int(vocab.Start) {
		const logOfNegligibleShare = -40
		for _, id := range []int32{vocab.Pad, vocab.Start} {
			biases[0].Data[id] = max(biases[0].Data[id], logOfNegligibleShare)
		}
	}
}

func asRow(data []float32) kernel.Matrix {
	return kernel.Matrix{Rows: 1, Cols: len(data), Stride: len(data), Data: data}
}

// inOurOrder cuts data into equal parts, of which each four are an LSTM's gates in the order of ONNX:
// input, output, forget, cell. It returns them as input, forget, cell, output.
func inOurOrder(data []float32, parts int) (reordered []float32) {
	size := len(data) / parts
	for first := 0; first < parts; first += 4 {
		for _, gate := range []int{0, 2, 3, 1} {
			reordered = append(reordered, data[(first+gate)*size:][:size]...)
		}
	}
	return reordered
}

// separateBias takes apart an LSTM's output layer, whose rows have three further columns: the bias, and the bans of
// </s> and <unk>. With a shortlist it holds only the common tokens, and the others' weights and biases follow
// as two tensors. If the weight is tied, the embedding comes before it under the same name.
func (all tensors) separateBias(output graph.Dense) {
	name, cols := output.Weight.Name, output.Weight.Cols
	if len(all[name]) == 0 || all[name][len(all[name])-1].Cols != cols+3 {
		return
	}
	withBans := all[name][len(all[name])-1]
	var weight, bias []float32
	for i := range withBans.Rows {
		row := kernel.Row(withBans, i)
		weight, bias = append(weight, row[:cols]...), append(bias, row[cols])
	}
	if rare := all[name+".rare"]; len(rare) == 2 {
		weight, bias = append(weight, rare[0].Data...), append(bias, rare[1].Data...)
	}
	all[name], all["output.bias"] = []kernel.Matrix{asRow(weight)}, []kernel.Matrix{asRow(bias)}
}
