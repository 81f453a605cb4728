package restore

import (
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/modelfile"
	"nmtx/models"
	"nmtx/models/arch"
)

// fill copies the stored tensors into a network's parameters, whose names say how export has arranged them.
// It relies on their order: a BiLSTM's backward weight and bias follow its forward ones.
func fill(network models.Network, file *modelfile.File, stored tensors) error {
	params := network.Params()
	outputHasBans := file.Version < 3 && !file.Sequence
	for i, p := range params {
		var err error
		switch {
		case strings.HasSuffix(p.Name, ".forward.weight"):
			directions := []graph.Dense{{Weight: p, Bias: params[i+1]}, {Weight: params[i+2], Bias: params[i+3]}}
			err = fillBiLSTM(directions, stored)
		case strings.Contains(p.Name, ".forward.") || strings.Contains(p.Name, ".backward."):
			// It is filled with the rest of its layer.
		case strings.HasPrefix(p.Name, "output.") && outputHasBans:
			if p.Name == "output.bias" {
				err = fillOutputWithBans(network.Output(), stored)
			}
		case strings.HasSuffix(p.Name, ".distances"):
			err = fillDistances(p, stored)
		case arch.IsHiddenWeight(p.Name):
			err = fillColumns(p, stored)
		default:
			err = stored.fill(p.Data, p.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fillDistances finds each bucket's row in a table that has a row for each offset from a query to a key, and then
// one that masks the key. The encoder's offsets rise from −farthest to farthest, and the decoder's fall from 0.
// A bucket that no offset has is never read, and stays zero.
func fillDistances(p *graph.Param, stored tensors) error {
	byOffset, _, err := stored.next(p.Name, (p.Rows/2+2)*p.Cols)
	if err != nil {
		return err
	}
	offsets := len(byOffset)/p.Cols - 1
	d := graph.DistanceBias{Table: p, Farthest: offsets / 2}
	first, direction := -d.Farthest, 1
	causal := strings.HasPrefix(p.Name, "decoder.")
	if causal {
		first, direction, d.Farthest = 0, -1, offsets-1
	}
	if d.Farthest <= p.Rows/2 {
		return misshapen(p.Name)
	}
	for i := range offsets {
		copy(kernel.Row(p.General, d.Bucket(first+direction*i, causal)), byOffset[i*p.Cols:])
	}
	return nil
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

// fillOutputWithBans reads an LSTM's output layer from a file before version 3. Its rows have three further columns:
// the bias, and the bans of </s> and <unk>. With a shortlist it holds only the common tokens, and the other tokens'
// weights and biases follow as two tensors.
func fillOutputWithBans(layer graph.Dense, stored tensors) error {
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
