package restore

import (
	"cmp"
	"slices"
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/models"
	"nmtx/models/arch"
)

// fill copies the stored tensors into a network's parameters, whose names say how export has arranged them.
// It relies on their order: a BiLSTM's backward weight and bias follow its forward ones.
func fill(network models.Network, stored tensors) error {
	params := network.Params()
	for i, p := range params {
		var err error
		switch {
		case strings.HasSuffix(p.Name, ".forward.weight"):
			directions := []graph.Dense{{Weight: p, Bias: params[i+1]}, {Weight: params[i+2], Bias: params[i+3]}}
			err = fillBiLSTM(directions, stored)
		case strings.Contains(p.Name, ".forward.") || strings.Contains(p.Name, ".backward."):
			// It is filled with the rest of its layer.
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
	// An int8 file may have moved a factor from each column of the output layer's weight to its input.
	weight := network.Output().Weight
	if gain, err := stored.next(weight.Name+".gain", weight.Cols); err == nil {
		for i := range weight.Data {
			weight.Data[i] *= gain.Data[i%weight.Cols]
		}
	}
	return nil
}

// fillDistances finds each bucket's row in a table that has a row for each offset from a query to a key.
// The encoder's offsets rise from −farthest to farthest, and the decoder's fall from 0.
// A bucket that no offset has is never read, and stays zero.
func fillDistances(p *graph.Param, stored tensors) error {
	byOffset, err := stored.next(p.Name, 0)
	if err != nil {
		return err
	}
	d := graph.DistanceBias{Table: p, Farthest: byOffset.Rows / 2}
	first, direction := -d.Farthest, 1
	causal := strings.HasPrefix(p.Name, "decoder.")
	if causal {
		first, direction, d.Farthest = 0, -1, byOffset.Rows-1
	}
	if d.Farthest <= p.Rows/2 {
		return misshapen(p.Name)
	}
	for i := range byOffset.Rows {
		copy(kernel.Row(p.General, d.Bucket(first+direction*i, causal)), kernel.Row(byOffset, i))
	}
	return nil
}

// fillBiLSTM reads the weights of the input and the biases, which have the rows of both directions, and each
// direction's weight of the state.
func fillBiLSTM(directions []graph.Dense, stored tensors) error {
	rows := directions[0].Weight.Rows
	size := rows / 4
	inputs := directions[0].Weight.Cols - size
	ofInput, biases, ofState := make([]float32, 2*rows*inputs), make([]float32, 2*rows), make([]float32, rows*size)
	err := cmp.Or(stored.fill(ofInput, "bilstm.input"), stored.fill(biases, "bilstm.bias"))
	for direction, layer := range directions {
		err = cmp.Or(err, stored.fill(ofState, "bilstm.state"))
		copy(layer.Bias.Data, biases[direction*rows:])
		for i := range rows {
			row := kernel.Row(layer.Weight.General, i)
			copy(row[:inputs], ofInput[(direction*rows+i)*inputs:])
			copy(row[inputs:], ofState[i*size:])
		}
	}
	return err
}

// fillColumns joins a weight that is stored as a tensor for each part of its input.
func fillColumns(p *graph.Param, stored tensors) error {
	for first := 0; first < p.Cols; {
		part, err := stored.next(p.Name, 0)
		if err != nil {
			return err
		}
		if part.Cols > p.Cols-first || part.Rows != p.Rows {
			return misshapen(p.Name)
		}
		for i := range p.Rows {
			copy(kernel.Row(p.General, i)[first:], kernel.Row(part, i))
		}
		first += part.Cols
	}
	return nil
}

// importedShortlist returns the shortlist that came with the model. It returns nil if the file has none, or one that
// export has learned, which has votes.
func importedShortlist(g *onnx.Graph, model *models.Translator) (*models.Shortlist, error) {
	var table shortlist.Table
	for _, t := range g.Initializers {
		switch name := baseName(t); {
		case name == "shortlist.votes":
			return nil, nil
		case name == "shortlist.common":
			table.Common = elements[int32](t)
		case name == "shortlist.candidates" && t.Type == onnx.Int32:
			table.Candidates = elements[int32](t)
		case name == "shortlist.candidates":
			for _, id := range elements[uint16](t) {
				table.Candidates = append(table.Candidates, int32(id))
			}
		}
	}
	if table.Candidates == nil {
		return nil, nil
	}
	table.Width = len(table.Candidates) / model.Source.Size()
	ids := slices.Concat(table.Common, table.Candidates)
	if len(table.Candidates) != table.Width*model.Source.Size() || int(slices.Max(ids)) >= model.Target.Size() {
		return nil, misshapen("its shortlist")
	}
	return table.ToModel(), nil
}
