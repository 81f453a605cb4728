package main

// int8Unit is a machine's way to multiply bytes.
type int8Unit struct {
	// A tile computes at most rows rows, of panels panels of weights.
	rows, panels int
	// signed says that the activations are signed bytes, as the weights always are.
	signed bool
	// dot adds to each lane of sum the four products of that lane's bytes in a and in w. prepare, which may be nil,
	// sets the registers that it relies on.
	dot     func(sum, a, w vec)
	prepare func()
	// turn, unless it is nil, emits a dense tile's turn in place of a dot for each step.
	turn func(t int8Tile, rows int)
	// narrow, which may be nil, is a faster unit for the weights that kernel.Int8Weights calls narrow.
	narrow *int8Unit
	// These, which may both be nil, emit the kernel that lists a row's nonzero inputs and the tile that reads the list.
	listRow, listTile func()
	// The sparse tile needs these two, and a machine that lacks them has none.
	loadOffset  func(dst, from gp, offset int) // loads 32 bits
	loadIndexed func(dst vec, from, index gp, offset int)
}

// int8Tile emits the kernels that kernel.int8Args describes. Its vector registers are the accumulators, then a row
// of the weights, and then two spares.
type int8Tile struct {
	o *output
	m machine
	int8Unit
}

// The general-purpose registers of an int8 tile. Those below int8Index point to the rows of a.
const (
	int8Index gp = 6 + iota
	int8Turns
	int8Next
	int8NextBytes
	int8Panel // and one more for each further panel
)

const (
	// One turn of the loop takes this many steps, each over four inputs.
	int8Unroll = 4
	// stepBytes is the size of a panel's weights for one step, which is a cache line.
	stepBytes = 4 * group
)

func (t int8Tile) vectors() int            { return t.panels * partsOf(t.m) }
func (t int8Tile) sum(row, column int) vec { return vec(row*t.vectors() + column) }
func (t int8Tile) weights(column int) vec  { return t.sum(t.rows, column) }
func (t int8Tile) spare(i int) vec         { return t.weights(t.vectors()) + vec(i%2) }
func (t int8Tile) offset(column int) int   { return 4 * t.m.lanes() * column }

// place returns the register that points to a column's panel, and the column's offset in a step of that panel.
func (t int8Tile) place(column int) (panel gp, offset int) {
	return int8Panel + gp(column/partsOf(t.m)), t.offset(column % partsOf(t.m))
}

// emitSetup loads the pointers that both kinds of tile use. It leaves the argument in int8Index.
func (t int8Tile) emitSetup() {
	m := t.m
	m.argument(int8Index, "t", 0)
	m.field(int8Panel, int8Index, "weights")
	m.field(int8Turns, int8Index, "panelBytes")
	for p := int8Panel + 1; p < int8Panel+gp(t.panels); p++ {
		m.sum(p, p-1, int8Turns)
	}
	m.field(int8Turns, int8Index, "turns")
	m.field(int8Next, int8Index, "next")
	m.field(int8NextBytes, int8Index, "nextBytes")
	if t.prepare != nil {
		t.prepare()
	}
}

func (t int8Tile) emitPrefetch(lines int) {
	for line := range lines {
		t.m.prefetch(int8Next, 64*line)
	}
	t.m.sum(int8Next, int8Next, int8NextBytes)
}

func (t int8Tile) emitDense(rows int) {
	m := t.m
	t.o.label("strip")
	t.emitSetup()
	// The accumulators start at the correction for the activations' zero point.
	m.field(0, int8Index, "sums")
	m.splatField(t.spare(0), int8Index, "minusZero")
	for c := range t.vectors() {
		m.load(t.sum(0, c), 0, t.offset(c))
		m.binary(opIntMul, t.sum(0, c), t.sum(0, c), t.spare(0))
		for r := 1; r < rows; r++ {
			m.move(t.sum(r, c), t.sum(0, c))
		}
	}
	m.field(0, int8Index, "a")
	m.field(int8Index, int8Index, "aBytes")
	for r := gp(1); r < gp(rows); r++ {
		m.sum(r, r-1, int8Index)
	}
	m.zero(int8Index)
	t.o.line("PCALIGN $32")
	repeat(t.o, m, int8Turns, "loop", func() {
		t.emitPrefetch(int8Unroll * t.panels)
		if t.turn != nil {
			t.turn(t, rows)
		} else {
			t.emitSteps(rows, t.spare, func(_, r int) {
				for c := range t.vectors() {
					t.dot(t.sum(r, c), t.spare(r), t.weights(c))
				}
			})
		}
		m.nextColumns(int8Index, int8Unroll)
		for p := range gp(t.panels) {
			m.advance(int8Panel+p, int8Unroll*stepBytes)
		}
	})
	t.emitStore(rows)
	t.emitNextStrip(rows)
}

// emitNextStrip follows emitStore. Unless that was the last strip, it moves the arguments on and starts again.
func (t int8Tile) emitNextStrip(rows int) {
	const x, stride = storeScales, storeBias // emitStore is done with these
	m := t.m
	m.field(x, storeArgs, "strips")
	m.jumpIfBelow(x, 2, "done")
	m.advance(x, -1)
	m.setField(storeArgs, "strips", x)
	m.field(x, storeArgs, "a")
	m.field(stride, storeArgs, "aBytes")
	for range rows {
		m.sum(x, x, stride)
	}
	m.setField(storeArgs, "a", x)
	m.advance(storeRowScales, 4*rows)
	m.setField(storeArgs, "rowScales", storeRowScales)
	m.setField(storeArgs, "addend", storeAddend)
	m.setField(storeArgs, "c", storeC)
	m.setField(storeArgs, "next", int8Next)
	m.jump("strip")
	t.o.label("done")
}

// emitSteps loads the operands of a turn's steps: the weights, and each row's activations into the register ofRow.
func (t int8Tile) emitSteps(rows int, ofRow func(row int) vec, multiply func(step, row int)) {
	for step := range int8Unroll {
		for c := range t.vectors() {
			panel, offset := t.place(c)
			t.m.load(t.weights(c), panel, step*stepBytes+offset)
		}
		for r := range rows {
			t.m.splatColumn(ofRow(r), gp(r), int8Index, step)
			multiply(step, r)
		}
	}
}

// emitSparse writes the tile for one row, which takes only the listed steps. Even and odd steps have accumulators
// of their own, so that a step need not wait for the one before.
func (t int8Tile) emitSparse() {
	const a, offsets, offset gp = 0, 1, 2
	m := t.m
	t.emitSetup()
	m.field(a, int8Index, "a")
	m.field(offsets, int8Index, "offsets")
	for v := range t.sum(2, 0) {
		m.binary(opXor, v, v, v)
	}
	repeat(t.o, m, int8Turns, "loop", func() {
		t.emitPrefetch(t.panels)
		for step := range int8Unroll {
			t.loadOffset(offset, offsets, 4*step)
			m.splat(t.spare(step), a, 4*step)
			for c := range t.vectors() {
				panel, inStep := t.place(c)
				t.loadIndexed(t.weights(c), panel, offset, inStep)
				t.dot(t.sum(step%2, c), t.spare(step), t.weights(c))
			}
		}
		m.advance(a, 4*int8Unroll)
		m.advance(offsets, 4*int8Unroll)
	})
	for c := range t.vectors() {
		m.binary(opIntAdd, t.sum(0, c), t.sum(0, c), t.sum(1, c))
	}
	t.emitStore(1)
}

// The general-purpose registers of emitStore. It leaves int8Next as it is.
const (
	storeArgs gp = iota
	storeScales
	storeRowScales
	storeBias
	storeAddend
	storeAddendStride
	storeC
	storeCStride
)

// emitStore writes max(floor, sum·scale·rowScale + bias) + addend to c.
func (t int8Tile) emitStore(rows int) {
	m := t.m
	m.argument(storeArgs, "t", 0)
	for i, name := range []string{"scales", "rowScales", "bias", "addend", "addendBytes", "c", "cBytes"} {
		m.field(storeScales+gp(i), storeArgs, name)
	}
	rowScale, floor, result := t.weights(0), t.weights(1), t.weights(2)
	m.splatField(floor, storeArgs, "floor")
	for r := range rows {
		m.splat(rowScale, storeRowScales, 4*r)
		for v := range t.vectors() {
			sum := t.sum(r, v)
			m.intToFloat(sum, sum)
			m.load(result, storeScales, t.offset(v))
			m.binary(opMul, sum, sum, result)
			m.load(result, storeBias, t.offset(v))
			m.binary(opFMA, result, sum, rowScale)
			m.binary(opMax, result, floor, result)
			m.load(sum, storeAddend, t.offset(v))
			m.binary(opAdd, sum, sum, result)
			m.store(sum, storeC, t.offset(v))
		}
		m.sum(storeAddend, storeAddend, storeAddendStride)
		m.sum(storeC, storeC, storeCStride)
	}
}
