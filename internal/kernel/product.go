package kernel

// The most rows and columns of the result that one task computes: its left operand and its
// part of the result should stay in the second-level cache.
const (
	taskRows = 96
	taskCols = 256
)

// Each tile prefetches 1/prefetchShare of the next panel. The generator has the same constant.
const prefetchShare = 8

// zeros is as long as a row or a column of a task's part of the result.
var zeros [max(taskRows, taskCols)]float32

// tileArgs describes one call of a tile: c = addend + a·panel, where a is [rows, depth], panel is
// [depth, width], and c and addend are [rows, width]. The fields named Bytes are row strides.
type tileArgs struct {
	a           []float32
	aBytes      int
	panel       []float32
	depth       int
	addend      []float32
	addendBytes int // 0 adds the same row, such as a bias, to every row
	c           []float32
	cBytes      int
	next        []float32 // the memory that the tile prefetches while it computes
}

// workspace is the scratch memory of one thread.
type workspace struct {
	tile      tileArgs
	left      []float32 // a task's left operand, if it must be transposed or rounded to bfloat16
	eightRows Matrix    // the input of one call of transpose
	edge      Matrix    // the output of a tile that would overrun the edge of the result
	// smallPanel is the right operand of MulSmall, one panel at a time.
	smallPanel []float32
	_          [64]byte // keeps the next thread's workspace off this one's cache lines
}

func newWorkspace(p path) workspace {
	return workspace{
		left:       Floats(taskRows * Stride(p.depth)),
		eightRows:  NewMatrix(8, taskRows),
		edge:       NewMatrix(max(len(p.tiles), len(p.bf16Tiles)), p.width),
		smallPanel: Floats(smallDepth * p.width),
	}
}

// Mul sets c to a·b, with bias added to every row unless it is nil.
func (e *Engine) Mul(c, a Matrix, b *Packed, bias []float32) {
	e.multiply(product{c: c, a: a, b: b, bias: bias, transposed: e.product.transposed[:0]})
}

// AddMul adds a·b to c.
func (e *Engine) AddMul(c, a Matrix, b *Packed) {
	e.multiply(product{c: c, a: a, b: b, add: true, transposed: e.product.transposed[:0]})
}

// Outer sets c to the sum of as[i]ᵀ·bs[i], or adds that sum to c. It is how the gradient of a
// weight is gathered from all its uses in one product. bf16 needs HasBF16.
func (e *Engine) Outer(c Matrix, as, bs []Matrix, add, bf16 bool) {
	e.Pack(&e.stacked, bf16, bs...)
	rows := appendRows(e.product.transposed[:0], as)
	shape := Matrix{Rows: as[0].Cols, Cols: len(rows)}
	e.multiply(product{c: c, a: shape, transposed: rows, b: &e.stacked, add: add})
}

// product is the job that computes c. Its left operand is a, or the transpose of transposed,
// in which case a gives only the shape.
type product struct {
	e                    *Engine
	c, a                 Matrix
	transposed           [][]float32
	b                    *Packed
	bias                 []float32
	add                  bool
	rowGroups, colGroups int
}

func (e *Engine) multiply(p product) {
	if p.c.Rows != p.a.Rows || p.a.Cols != p.b.depth || p.c.Cols != p.b.cols {
		panic("kernel: the shapes of a product do not match")
	}
	if p.c.Rows == 0 {
		return
	}
	p.e = e
	p.divide()
	e.product = p
	e.Run(&e.product, p.tasks())
}

func (p *product) tasks() int { return p.rowGroups * p.colGroups }

func (p *product) tiles() []func(*tileArgs) {
	if p.b.bf16 {
		return p.e.bf16Tiles
	}
	return p.e.tiles
}

// divide cuts the result into tasks: groups of strips by groups of panels. A strip is the rows of one tile.
func (p *product) divide() {
	e := p.e
	height := len(p.tiles())
	strips := ceilDiv(p.c.Rows, height)
	p.rowGroups = ceilDiv(strips, taskRows/height)
	p.colGroups = 1
	if len(p.transposed) == 0 {
		cols := taskCols
		if p.b.bf16 {
			cols *= 4 // every task rounds its left operand anew
		}
		p.colGroups = ceilDiv(p.b.panels*e.width, cols)
	}
	// Cut further until the threads get equal shares. A transposed operand is copied by every
	// task that reads it, so there the rows are cut first; otherwise the packed operand would be
	// read by several threads, so the columns are.
	for p.tasks()%e.threads != 0 && p.tasks() < 16*e.threads {
		preferRows := len(p.transposed) > 0 || p.colGroups == p.b.panels
		switch {
		case p.rowGroups < strips && preferRows:
			p.rowGroups++
		case p.colGroups < p.b.panels:
			p.colGroups++
		default:
			return
		}
	}
}

// Do computes one task's part of the result: for each block of the depth and each panel, a column of tiles.
func (p *product) Do(thread, task int) {
	e := p.e
	space := &e.workspaces[thread]
	tiles := p.tiles()
	height := len(tiles)
	// A tile of fixed height may read past the last row. That is safe, since in bfloat16 the left operand is always
	// a copy in the workspace; but it must not write those rows to the result.
	anyHeight := !p.b.bf16 || !e.fixedBF16Height
	t := &space.tile
	firstStrip, lastStrip := Share(ceilDiv(p.c.Rows, height), p.rowGroups, task%p.rowGroups)
	top, bottom := firstStrip*height, min(lastStrip*height, p.c.Rows)
	firstPanel, lastPanel := Share(p.b.panels, p.colGroups, task/p.rowGroups)
	for i := range p.b.blocks {
		b := p.b.block(i)
		left := p.left(b, top, bottom, space)
		t.depth = b.depth
		t.aBytes = 4 * left.Stride
		panelWords := b.depth * e.width
		for panel := firstPanel; panel < lastPanel; panel++ {
			t.panel = b.words[panel*panelWords:][:panelWords]
			next := t.panel // the panel to prefetch: the one that this task reads next, if any
			if panel+1 < lastPanel {
				next = b.words[(panel+1)*panelWords:]
			} else if i+1 < p.b.blocks {
				following := p.b.block(i + 1)
				next = following.words[firstPanel*following.depth*e.width:]
			}
			col := panel * e.width
			cols := min(e.width, p.c.Cols-col)
			for strip, row := 0, top; row < bottom; strip, row = strip+1, row+height {
				rows := min(height, bottom-row)
				t.a = left.Data[(row-top)*left.Stride:][:(rows-1)*left.Stride+b.depth]
				prefetchFrom := min(strip, prefetchShare-1) * panelWords / prefetchShare
				t.next = next[min(prefetchFrom, len(next)-1):]
				t.c = p.c.Data[row*p.c.Stride+col:][:(rows-1)*p.c.Stride+cols]
				t.cBytes = 4 * p.c.Stride
				switch {
				case i > 0 || p.add:
					t.addend, t.addendBytes = t.c, t.cBytes
				case p.bias != nil:
					t.addend, t.addendBytes = p.bias[col:col+cols], 0
				default:
					t.addend, t.addendBytes = zeros[:], 0
				}
				if cols == e.width && (anyHeight || rows == height) {
					tiles[rows-1](t)
				} else {
					space.partialTile(tiles[rows-1], rows, cols)
				}
			}
		}
	}
}

// left returns the rows [top, bottom) of the left operand within a block of the depth, as words.
func (p *product) left(b block, top, bottom int, space *workspace) Matrix {
	if len(p.transposed) == 0 {
		return p.e.alongDepth(b, View(p.a, top, bottom-top, 0, p.a.Cols), p.b.bf16, space.left)
	}
	left := Matrix{Rows: bottom - top, Cols: b.depth, Stride: Stride(b.depth), Data: space.left}
	for j := 0; j < b.depth; j += 8 {
		rows := View(space.eightRows, 0, min(8, b.depth-j), 0, left.Rows)
		for i := range rows.Rows {
			// The rows are far apart in memory, so the hardware does not fetch ahead.
			const ahead = 16
			soon := b.first + j + i + ahead
			last := len(p.transposed) - 1
			prefetch(p.transposed[min(soon, last)][top:bottom])
			if p.b.bf16 {
				prefetch(p.transposed[min(soon+b.depth, last)][top:bottom])
			}
			copy(Row(rows, i), p.e.acrossDepth(b, p.transposed, j+i, top, bottom, p.b.bf16, Row(rows, i)))
		}
		p.e.transpose(left.Data[j:], left.Stride, rows)
	}
	return left
}

// partialTile computes a part of the result that has fewer rows or columns than the tile writes. It runs the tile
// on w.edge, and copies the wanted part from there.
func (w *workspace) partialTile(tile func(*tileArgs), rows, cols int) {
	t := &w.tile
	c, stride := t.c, t.cBytes/4
	for r := range rows {
		copy(Row(w.edge, r), t.addend[r*t.addendBytes/4:][:cols])
	}
	t.c, t.cBytes = w.edge.Data, 4*w.edge.Stride
	t.addend, t.addendBytes = t.c, t.cBytes
	tile(t)
	for r := range rows {
		copy(c[r*stride:][:cols], Row(w.edge, r))
	}
}
