package restore

import (
	"strings"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models"
	"nmtx/models/transformer"
)

func fillTransformer(network models.Network, stored tensors) error {
	farthest := network.(*transformer.Model).Config().MaxDistance
	for _, p := range network.Params() {
		var err error
		if strings.HasSuffix(p.Name, ".distances") {
			err = fillDistances(graph.DistanceBias{Table: p, Farthest: farthest}, stored)
		} else {
			err = stored.fill(p.Data, p.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fillDistances finds each bucket's row in a table with a row for each offset. The encoder's offsets rise from
// −Farthest to Farthest, and the decoder's fall from 0. A bucket that no offset has is never read, and stays zero.
func fillDistances(d graph.DistanceBias, stored tensors) error {
	causal := strings.HasPrefix(d.Table.Name, "decoder.")
	first, direction, rows := -d.Farthest, 1, 2*d.Farthest+1
	if causal {
		first, direction, rows = 0, -1, d.Farthest+1
	}
	byOffset, _, err := stored.next(d.Table.Name, rows*d.Table.Cols)
	if err != nil {
		return err
	}
	for i := range rows {
		copy(kernel.Row(d.Table.General, d.Bucket(first+direction*i, causal)), byOffset[i*d.Table.Cols:])
	}
	return nil
}
