package export

import "nmtx/internal/onnx"

// headGrid converts between rows without padding and a grid of [sentences, places], where a place is the position of
// a source token or the slot of a hypothesis. For attention, the grid is [sentences, heads, places, size].
//
// Each conversion is one Gather. Its indices are computed in the grid's own graph, and all layers share them.
type headGrid struct {
	graph      *onnx.Builder
	rowOfPlace string // [sentences, places]; any row where the place has none
	placeOfRow string // [rows], counted through all sentences
	places     string // a size
	indices    map[headIndex]string
}

// headIndex names the indices that spread one of the parts of a row, or, with no parts, those that gather.
type headIndex struct{ heads, part, parts int }

func newHeadGrid(graph *onnx.Builder, rowOfPlace, placeOfRow string) *headGrid {
	return &headGrid{graph, rowOfPlace, placeOfRow, graph.Size(rowOfPlace, 1), map[headIndex]string{}}
}

// spread turns [rows, cols] into [sentences, places, cols].
func (g *headGrid) spread(b *onnx.Builder, rows string) string {
	return b.Op("Gather", rows, g.rowOfPlace)
}

// gather turns [sentences, places, cols] into [rows, cols].
func (g *headGrid) gather(b *onnx.Builder, grid string) string {
	return b.Op("Gather", b.Rows(grid), g.placeOfRow)
}

// spreadHeads cuts each row of x, [rows, cols], into equal parts, and returns each as [sentences, heads, places, size].
func (g *headGrid) spreadHeads(b *onnx.Builder, x string, cols, heads, parts int) (grids []string) {
	byHead := b.Reshape(x, -1, cols/parts/heads)
	for part := range parts {
		key := headIndex{heads, part, parts}
		if o := g.graph; g.indices[key] == "" {
			firstOfRow := o.Op("Mul", o.Unsqueeze(g.rowOfPlace, 1), o.Int(parts*heads))
			g.indices[key] = o.Op("Add", firstOfRow, numbers(o, part*heads, heads, heads, 1))
		}
		grids = append(grids, b.Op("Gather", byHead, g.indices[key]))
	}
	return grids
}

// gatherHeads turns [sentences, heads, places, size] into [rows, cols].
func (g *headGrid) gatherHeads(b *onnx.Builder, grid string, cols, heads int) string {
	key := headIndex{heads: heads}
	if o := g.graph; g.indices[key] == "" {
		place := o.Unsqueeze(g.placeOfRow, 1)
		sentence := o.Op("Div", place, g.places)
		// The index is (sentence·heads + head)·places + position, and place is sentence·places + position.
		skipped := o.Op("Add", o.Op("Mul", sentence, o.Int(heads-1)), numbers(o, 0, heads, heads))
		g.indices[key] = o.Op("Add", place, o.Op("Mul", skipped, g.places))
	}
	return b.Reshape(b.Op("Gather", b.Reshape(grid, -1, cols/heads), g.indices[key]), -1, cols)
}

// numbers returns a constant of count consecutive numbers from first on, in the given dimensions.
func numbers(b *onnx.Builder, first, count int, dims ...int) string {
	data := make([]int64, count)
	for i := range data {
		data[i] = int64(first + i)
	}
	return b.Constant(onnx.NewTensor(data, dims...))
}
