package restore

import (
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// fillLSTM relies on the order of the parameters: a layer's backward weight and bias follow its forward ones.
func fillLSTM(network models.Network, stored tensors) error {
	params, output := network.Params(), network.Output()
	for i, p := range params {
		var err error
		switch {
		case strings.HasSuffix(p.Name, ".forward.weight"):
			directions := []graph.Dense{{Weight: p, Bias: params[i+1]}, {Weight: params[i+2], Bias: params[i+3]}}
			err = fillBiLSTM(directions, stored)
		case strings.Contains(p.Name, "ward.") || strings.HasPrefix(p.Name, "output."):
			// It is filled with the rest of its layer.
		case strings.HasSuffix(p.Name, ".weight"):
			err = fillColumns(p, stored)
		default:
			err = stored.fill(p.Data, p.Name)
		}
		if err != nil {
			return err
		}
	}
	return fillOutput(output, stored)
}

// onnxGates lists our gates in the order of ONNX's LSTM: input, output, forget, cell.
var onnxGates = [4]int{0, 3, 1, 2}

func fillBiLSTM(directions []graph.Dense, stored tensors) error {
	size := directions[0].Weight.Rows / 4
	inputs := directions[0].Weight.Cols - size
	ofInput := make([]float32, 2*4*size*inputs)
	ofState := make([]float32, 2*4*size*size)
	biases := make([]float32, 2*8*size)
	for name, dst := range map[string][]float32{"lstm.input": ofInput, "lstm.state": ofState, "lstm.bias": biases} {
		if err := stored.fill(dst, name); err != nil {
			return err
		}
	}
	for direction, layer := range directions {
		for place, gate := range onnxGates {
			copy(layer.Bias.Data[gate*size:][:size], biases[(8*direction+place)*size:])
			for i := range size {
				row := kernel.Row(layer.Weight.General, gate*size+i)
				storedRow := (4*direction+place)*size + i
				copy(row[:inputs], ofInput[storedRow*inputs:])
				copy(row[inputs:], ofState[storedRow*size:])
			}
		}
	}
	return nil
}

// fillColumns joins a weight that is stored as a tensor for each part of its input.
func fillColumns(p *graph.Param, stored tensors) error {
	for first := 0; first < p.Cols; {
		part, cols, err := stored.next(p.Name, p.Rows)
		if err != nil {
			return err
		}
		if cols > p.Cols-first || len(part) != p.Rows*cols {
			return misshapen(p.Name)
		}
		for i := range p.Rows {
			copy(kernel.Row(p.General, i)[first:first+cols], part[i*cols:])
		}
		first += cols
	}
	return nil
}

// fillOutput reads the output layer, whose rows have the bias and two bans as further columns.
// With a shortlist, those are the commonest words, and the others' weights and biases follow as two tensors.
func fillOutput(layer graph.Dense, stored tensors) error {
	weight := layer.Weight
	rows, cols, err := stored.next(weight.Name, 0)
	if err != nil {
		return err
	}
	if cols != weight.Cols+3 {
		return misshapen(weight.Name)
	}
	common := min(len(rows)/cols, weight.Rows)
	for i := range common {
		copy(kernel.Row(weight.General, i), rows[i*cols:])
		layer.Bias.Data[i] = rows[i*cols+weight.Cols]
	}
	if common == weight.Rows {
		return nil
	}
	if err := stored.fill(weight.Data[common*weight.Cols:], weight.Name+".rare"); err != nil {
		return err
	}
	return stored.fill(layer.Bias.Data[common:], weight.Name+".rare")
}
