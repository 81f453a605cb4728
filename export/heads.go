package export

import "nmtx/internal/onnx"

// headGrid converts between rows, whose columns hold the heads side by side, and [sentences, heads, places, size].
// Each conversion is one Gather, with indices that all layers share.
type headGrid struct {
	*onnx.Builder
	rowOfPlace string // [sentences, places]; any row where the place has none
	placeOfRow string // [rows], counted through all sentences
	places     string // a size
	indices    map[headIndex]string
}

// headIndex names the indices that spread one of the parts of a row, or, with no parts, those that gather.
type headIndex struct{ heads, part, parts int }

func newHeadGrid(b *onnx.Builder, rowOfPlace, placeOfRow string) *headGrid {
	return &headGrid{
		Builder: b, rowOfPlace: rowOfPlace, placeOfRow: placeOfRow, places: b.Size(rowOfPlace, 1),
		indices: map[headIndex]string{},
	}
}

// spread cuts each row of x, [rows, cols], into equal parts, and returns each as [sentences, heads, places, size].
func (g *headGrid) spread(x string, cols, heads, parts int) []string {
	byHead := g.Reshape(x, -1, cols/parts/heads)
	grids := make([]string, parts)
	for part := range parts {
		key := headIndex{heads, part, parts}
		if g.indices[key] == "" {
			firstOfRow := g.Op("Mul", g.Unsqueeze(g.rowOfPlace, 1), g.Int(parts*heads))
			g.indices[key] = g.Op("Add", firstOfRow, numbers(g.Builder, part*heads, heads, heads, 1))
		}
		grids[part] = g.Op("Gather", byHead, g.indices[key])
	}
	return grids
}

// gather returns a grid as [rows, cols].
func (g *headGrid) gather(grid string, cols, heads int) string {
	key := headIndex{heads: heads}
	if g.indices[key] == "" {
		place := g.Unsqueeze(g.placeOfRow, 1)
		sentence := g.Op("Div", place, g.places)
		// The index is (sentence·heads + head)·places + position, and place is sentence·places + position.
		skipped := g.Op("Add", g.Op("Mul", sentence, g.Int(heads-1)), numbers(g.Builder, 0, heads, heads))
		g.indices[key] = g.Op("Add", place, g.Op("Mul", skipped, g.places))
	}
	return g.Reshape(g.Op("Gather", g.Reshape(grid, -1, cols/heads), g.indices[key]), -1, cols)
}

// numbers returns a constant of count numbers from first on, in the given dimensions.
func numbers(b *onnx.Builder, first, count int, dims ...int) string {
	data := make([]int64, count)
	for i := range data {
		data[i] = int64(first + i)
	}
	return b.Constant(onnx.NewTensor(data, dims...))
}
