package kernel

// Small says how MulSmall reads its operands and writes its result.
type Small struct {
	// TransposeA and TransposeB multiply the transpose of the matrix that is given.
	TransposeA, TransposeB bool
	// Add adds the product to the result, instead of overwriting it.
	Add bool
}

// smallDepth is the greatest depth of a panel that MulSmall packs. Every path's tiles take that much.
const smallDepth = 128

// MulSmall sets c to a·b in float32, on one thread and with no operand packed beforehand. It is for the tasks
// of a job, which pass their thread's number, and for matrices that fit in the cache, such as those of one
// head of attention in one sentence.
func (e *Engine) MulSmall(thread int, c, a, b Matrix, how Small) {
	rows, depth := shapeOf(a, how.TransposeA)
	bDepth, cols := shapeOf(b, how.TransposeB)
	if c.Rows != rows || c.Cols != cols || depth != bDepth || depth == 0 {
		panic("kernel: the shapes of a product do not match")
	}
	if rows == 1 && !how.TransposeA {
		e.mulRow(Row(c, 0), Row(a, 0), b, how)
		return
	}
	space := &e.workspaces[thread]
	for top := 0; top < rows; top += taskRows {
		height := min(taskRows, rows-top)
		for first := 0; first < depth; first += smallDepth {
			blockDepth := min(smallDepth, depth-first)
			var left Matrix
			if how.TransposeA {
				left = Matrix{Rows: height, Cols: blockDepth, Stride: Stride(blockDepth), Data: space.left}
				e.Transpose(left, View(a, first, blockDepth, top, height))
			} else {
				left = View(a, top, height, first, blockDepth)
			}
			for col := 0; col < cols; col += e.width {
				width := min(e.width, cols-col)
				panel := Matrix{Rows: blockDepth, Cols: width, Stride: e.width, Data: space.smallPanel}
				if how.TransposeB {
					e.Transpose(panel, View(b, col, width, first, blockDepth))
				} else {
					copyInto(panel, View(b, first, blockDepth, col, width))
				}
				e.mulPanel(space, View(c, top, height, col, width), left, how.Add || first > 0)
			}
		}
	}
}

// shapeOf returns the shape of m or of its transpose.
func shapeOf(m Matrix, transposed bool) (rows, cols int) {
	if transposed {
		return m.Cols, m.Rows
	}
	return m.Rows, m.Cols
}

// mulRow is MulSmall for one row, for which packing b would cost more than the product.
func (e *Engine) mulRow(c, a []float32, b Matrix, how Small) {
	if !how.Add {
		clear(c)
	}
	for i := range b.Rows {
		if how.TransposeB {
			c[i] += e.Dot(a, Row(b, i))
		} else {
			e.Axpy(c, Row(b, i), a[i])
		}
	}
}

func copyInto(dst, src Matrix) {
	for i := range src.Rows {
		copy(Row(dst, i), Row(src, i))
	}
}

// Transpose writes the transpose of src to the first columns of dst.
func (p *path) Transpose(dst, src Matrix) {
	for i := 0; i < src.Rows; i += 8 {
		p.transpose(dst.Data[i:], dst.Stride, View(src, i, min(8, src.Rows-i), 0, src.Cols))
	}
}

// mulPanel sets c to left times the workspace's small panel, or adds that to c. If c is narrower than the panel,
// the panel's other columns may hold anything.
func (e *Engine) mulPanel(space *workspace, c, left Matrix, add bool) {
	t := &space.tile
	t.depth = left.Cols
	t.panel = space.smallPanel[:left.Cols*e.width]
	t.next = t.panel
	t.aBytes = 4 * left.Stride
	for row := 0; row < c.Rows; row += len(e.tiles) {
		rows := min(len(e.tiles), c.Rows-row)
		t.a = left.Data[row*left.Stride:][:(rows-1)*left.Stride+left.Cols]
		t.c = c.Data[row*c.Stride:][:(rows-1)*c.Stride+c.Cols]
		t.cBytes = 4 * c.Stride
		if add {
			t.addend, t.addendBytes = t.c, t.cBytes
		} else {
			t.addend, t.addendBytes = zeros[:], 0
		}
		if c.Cols == e.width {
			e.tiles[rows-1](t)
		} else {
			space.partialTile(e.tiles[rows-1], rows, c.Cols)
		}
	}
}
