package kernel

// Packed is the right operand of a product, [depth, cols], in the order in which the tiles read it. The depth is
// cut into blocks, each block into panels of the path's width, and each panel is stored row by row.
//
// In bfloat16 a word holds two numbers: row j of a block, and the row half a block below it.
// The left operand is paired in the same way, so the products match up.
//
// The zero value is ready to be packed into, and packing again reuses its memory.
type Packed struct {
	words       []float32
	depth, cols int
	panels      int
	blocks      int
	bf16        bool
	blockRows   int // the number of the matrix's rows in every block but the last
	blockWords  int
	depthStep   int // a block's depth is padded with zeros to a multiple of this
}

// block is a range of the rows of a packed matrix.
type block struct {
	first, rows int // the range, in rows of the matrix
	depth       int // the rows of words: half of rows in bfloat16, and with any padding
	words       []float32
}

// shape chooses the blocks and panels of a [depth, cols] matrix, and allocates its memory.
func (p *Packed) shape(e *Engine, depth, cols int, bf16 bool) {
	perWord := 1
	p.depthStep = 1
	if bf16 {
		perWord = 2
		p.depthStep = max(e.bf16DepthStep, 1)
	}
	p.depth, p.cols = depth, cols
	p.bf16 = bf16
	p.panels = ceilDiv(cols, e.width)
	// The blocks are of equal size, since a short last one would pay a tile's whole overhead for little work.
	words := ceilDiv(depth, perWord)
	fewestBlocks := ceilDiv(words, e.depth)
	evenDepth := ceilDiv(words, fewestBlocks)
	step := max(8, p.depthStep) // a tile's loop is unrolled 8 times
	blockDepth := min(ceilDiv(evenDepth, step)*step, e.depth)
	p.blockRows = blockDepth * perWord
	p.blockWords = blockDepth * p.panels * e.width
	p.blocks = ceilDiv(depth, p.blockRows)
	p.words = Grow(p.words, p.blocks*p.blockWords)
}

func (p *Packed) block(i int) block {
	b := block{first: i * p.blockRows, words: p.words[i*p.blockWords:]}
	b.rows = min(p.blockRows, p.depth-b.first)
	b.depth = b.rows
	if p.bf16 {
		b.depth = ceilDiv(b.rows, 2*p.depthStep) * p.depthStep
	}
	return b
}

// acrossDepth returns the columns [from, to) of the block's row j of words, for an operand whose rows are indexed
// by the depth. In bfloat16 it builds the words in scratch.
func (e *Engine) acrossDepth(b block, rows [][]float32, j, from, to int, bf16 bool, scratch []float32) []float32 {
	if j >= b.rows {
		return zeros[:to-from]
	}
	low := rows[b.first+j][from:to]
	if !bf16 {
		return low
	}
	high := zeros[:len(low)]
	if j+b.depth < b.rows {
		high = rows[b.first+j+b.depth][from:to]
	}
	e.roundToBF16Pairs(scratch[:len(low)], low, high)
	return scratch[:len(low)]
}

// alongDepth returns the block's words for an operand m whose columns are indexed by the depth: [m.Rows, b.depth].
// In bfloat16 it builds them in scratch.
func (e *Engine) alongDepth(b block, m Matrix, bf16 bool, scratch []float32) Matrix {
	if !bf16 {
		return View(m, 0, m.Rows, b.first, b.rows)
	}
	words := Matrix{Rows: m.Rows, Cols: b.depth, Stride: Stride(b.depth), Data: scratch}
	// The first words hold two numbers, the next pair one with 0, and any others are padding.
	filled := min(b.rows, b.depth)
	whole := b.rows - filled
	for i := range m.Rows {
		dst, row := Row(words, i), Row(m, i)[b.first:]
		e.roundToBF16Pairs(dst[:whole], row[:whole], row[filled:b.rows])
		if whole < b.depth {
			e.roundToBF16Pairs(dst[whole:filled], row[whole:filled], zeros[:filled-whole])
			clear(dst[filled:])
		}
	}
	return words
}

// Pack packs the matrices, stacked one above the other. bf16 needs HasBF16.
func (e *Engine) Pack(dst *Packed, bf16 bool, stack ...Matrix) {
	rows := appendRows(e.packing.rows[:0], stack)
	dst.shape(e, len(rows), stack[0].Cols, bf16)
	e.pack(packing{e: e, dst: dst, rows: rows})
}

// PackTransposed packs the transpose of m. bf16 needs HasBF16.
func (e *Engine) PackTransposed(dst *Packed, bf16 bool, m Matrix) {
	dst.shape(e, m.Cols, m.Rows, bf16)
	e.pack(packing{e: e, dst: dst, rows: e.packing.rows[:0], transposed: m})
}

func appendRows(rows [][]float32, stack []Matrix) [][]float32 {
	for _, m := range stack {
		for i := range m.Rows {
			rows = append(rows, Row(m, i))
		}
	}
	return rows
}

// packing is the job that fills a Packed, from rows if there are any and else from transposed.
type packing struct {
	e          *Engine
	dst        *Packed
	rows       [][]float32
	transposed Matrix
	groups     int // the number of groups that the panels are divided into, each a task
}

func (e *Engine) pack(job packing) {
	e.packing = job
	if len(job.rows) == 0 {
		e.Run(&e.packing, job.dst.panels)
		return
	}
	e.packing.groups = ceilDiv(job.dst.panels*e.width, taskCols)
	e.Run(&e.packing, job.dst.blocks*e.packing.groups)
}

func (p *packing) Do(thread, task int) {
	if len(p.rows) == 0 {
		p.transposePanel(task, &p.e.workspaces[thread])
		return
	}
	first, last := Share(p.dst.panels, p.groups, task%p.groups)
	p.copyPanels(p.dst.block(task/p.groups), first, last, &p.e.workspaces[thread])
}

// copyPanels fills a block's panels from first up to last.
func (p *packing) copyPanels(b block, first, last int, space *workspace) {
	width := p.e.width
	from, to := first*width, min(last*width, p.dst.cols)
	// Copying a few rows at a time keeps both the reads and the writes nearly sequential.
	const rowsAtOnce = 8
	var rows [rowsAtOnce][]float32
	for j := 0; j < b.depth; j += rowsAtOnce {
		n := min(rowsAtOnce, b.depth-j)
		for i := range n {
			rows[i] = p.e.acrossDepth(b, p.rows, j+i, from, to, p.dst.bf16, space.left[i*taskCols:])
		}
		for panel := first; panel < last; panel++ {
			dst := b.words[(panel*b.depth+j)*width:]
			for i, row := range rows[:n] {
				line := dst[i*width:][:width]
				copied := copy(line, row[(panel-first)*width:])
				if copied < width {
					clear(line[copied:])
				}
			}
		}
	}
}

// transposePanel fills one panel of every block.
func (p *packing) transposePanel(panel int, space *workspace) {
	e := p.e
	cols := min(e.width, p.dst.cols-panel*e.width)
	for i := range p.dst.blocks {
		b := p.dst.block(i)
		dst := b.words[panel*b.depth*e.width:][:b.depth*e.width]
		if cols < e.width {
			clear(dst)
		}
		for c := 0; c < cols; c += 8 {
			rows := View(p.transposed, panel*e.width+c, min(8, cols-c), 0, p.dst.depth)
			e.transpose(dst[c:], e.width, e.alongDepth(b, rows, p.dst.bf16, space.left))
		}
	}
}

// transpose writes the transpose of m, which has at most 8 rows, to rows of dst that are stride apart.
func (p *path) transpose(dst []float32, stride int, m Matrix) {
	done := 0
	if p.transpose8 != nil && m.Rows == 8 && m.Cols >= 8 {
		done = m.Cols &^ 7
		_, _ = Row(m, 7), dst[(done-1)*stride+7] // checks the bounds, which the assembly does not
		p.transpose8(&dst[0], 4*stride, &m.Data[0], 4*m.Stride, done)
	}
	for r := range m.Rows {
		for j, word := range Row(m, r)[done:] {
			dst[(done+j)*stride+r] = word
		}
	}
}
