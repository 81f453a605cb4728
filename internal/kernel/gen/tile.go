package main

import "fmt"

const (
	tileRows = 6
	unroll   = 8
	// A tile prefetches 1/prefetchShare of the next panel, so that many tiles on one panel fetch all of the next.
	prefetchShare = 8
)

// The general-purpose registers of a tile. Those below tileRows point to the rows of a.
const (
	regArgs gp = tileRows + iota
	regIndex
	regStride
	regPanel
	regDepth
	regNext
)

// tile assigns the vector registers of one microkernel: rows×vectors accumulators (sums), then a row of the panel,
// and then two spares, which hold words of the left operand.
type tile struct {
	m             machine
	rows, vectors int
}

func (t tile) sum(row, column int) vec { return vec(row*t.vectors + column) }
func (t tile) panel(column int) vec    { return t.sum(tileRows, column) }
func (t tile) spare(i int) vec         { return t.panel(t.vectors) + vec(i%2) }
func (t tile) vectorBytes() int        { return 4 * t.m.lanes() }

// outer adds the outer product of a's current column and the panel's current row to the sums.
// prepare changes each operand after it is loaded.
func (t tile) outer(step int, prepare func(vec), multiply func(sum, a, b vec)) {
	for c := range t.vectors {
		t.m.load(t.panel(c), regPanel, (step*t.vectors+c)*t.vectorBytes())
		prepare(t.panel(c))
	}
	for r := range t.rows {
		t.m.splatColumn(t.spare(r), gp(r), regIndex, step)
		prepare(t.spare(r))
		for c := range t.vectors {
			multiply(t.sum(r, c), t.spare(r), t.panel(c))
		}
	}
}

func (t tile) fma(sum, a, b vec) { t.m.binary(opFMA, sum, a, b) }

// A multiplier emits one step along the depth, for one kind of 32-bit word.
type multiplier func(t tile, step int)

func multiplyFloat(t tile, step int) { t.outer(step, func(vec) {}, t.fma) }

// multiplyBF16 takes words that hold two bfloat16 numbers.
func multiplyBF16(m x86) multiplier {
	return func(t tile, step int) { t.outer(step, func(vec) {}, m.dotBF16) }
}

// multiplyEmulatedBF16 computes what multiplyBF16 does, in float32 instructions.
func multiplyEmulatedBF16(m x86) multiplier {
	return func(t tile, step int) {
		t.outer(step, func(v vec) { m.line("VPAND ·highHalves(SB), %s, %[1]s", m.v(v)) }, t.fma)
		t.outer(step, func(v vec) { m.shift(opShiftLeft, v, v, 16) }, t.fma)
	}
}

// emitTiles writes the kernels for 1 to tileRows rows, and their table. See kernel.tileArgs.
func emitTiles(o *output, m machine, name string, vectors int, multiply multiplier) {
	table := ""
	for rows := 1; rows <= tileRows; rows++ {
		function := fmt.Sprintf("tile%s_%d", name, rows)
		o.beginKernel(function, "tileArgs")
		tile{m, rows, vectors}.emit(o, multiply)
		table += function + ", "
	}
	o.stub("var tiles%s = []func(*tileArgs){%s}\n", name, table)
}

func (t tile) emit(o *output, multiply multiplier) {
	t.m.argument(regArgs, "t", 0)
	t.emitSetup()
	t.emitLoops(o, multiply)
	t.emitStore()
	t.m.ret()
}

// rowBytes is the size of a row of the panel, and of the result.
func (t tile) rowBytes() int { return t.vectors * t.vectorBytes() }

// emitSetup prefetches the result's rows, clears the sums, and loads the pointers that the loops use.
func (t tile) emitSetup() {
	m := t.m
	m.field(0, regArgs, "c")
	m.field(regStride, regArgs, "cBytes")
	for r := range t.rows {
		for at := 0; at < t.rowBytes(); at += 64 {
			m.prefetch(0, at)
		}
		m.sum(0, 0, regStride)
		for c := range t.vectors {
			m.binary(opXor, t.sum(r, c), t.sum(r, c), t.sum(r, c))
		}
	}
	m.field(0, regArgs, "a")
	m.field(regStride, regArgs, "aBytes")
	for r := gp(1); r < gp(t.rows); r++ {
		m.sum(r, r-1, regStride)
	}
	m.zero(regIndex)
	m.field(regPanel, regArgs, "panel")
	m.field(regDepth, regArgs, "depth")
	m.field(regNext, regArgs, "next")
}

// emitLoops sums over the depth: first unroll steps at a time, and then the rest one by one.
func (t tile) emitLoops(o *output, multiply multiplier) {
	m := t.m
	rowBytes := t.rowBytes()
	for _, steps := range []int{unroll, 1} {
		loop, done := fmt.Sprint("by", steps), fmt.Sprint("after", steps)
		m.jumpIfBelow(regDepth, steps, done)
		o.line("PCALIGN $32")
		o.label(loop)
		if steps == unroll {
			ahead := unroll * rowBytes / prefetchShare
			for at := 0; at < ahead; at += 64 {
				m.prefetch(regNext, at)
			}
			m.advance(regNext, ahead)
		}
		for s := range steps {
			multiply(t, s)
		}
		m.nextColumns(regIndex, steps)
		m.advance(regPanel, steps*rowBytes)
		m.advance(regDepth, -steps)
		m.jumpUnlessBelow(regDepth, steps, loop)
		o.label(done)
	}
}

// emitStore writes the addend plus the sums to c.
func (t tile) emitStore() {
	const (
		addend gp = iota
		addendStride
		c
		cStride
	)
	m := t.m
	m.field(addend, regArgs, "addend")
	m.field(addendStride, regArgs, "addendBytes")
	m.field(c, regArgs, "c")
	m.field(cStride, regArgs, "cBytes")
	for r := range t.rows {
		for v := range t.vectors {
			m.load(t.panel(v), addend, v*t.vectorBytes())
			m.binary(opAdd, t.sum(r, v), t.sum(r, v), t.panel(v))
			m.store(t.sum(r, v), c, v*t.vectorBytes())
		}
		m.sum(addend, addend, addendStride)
		m.sum(c, c, cStride)
	}
}

// emitPeak writes a loop of n rounds of independent multiplications that touch no memory.
func emitPeak(o *output, m machine, name string, multiply func(sum, a, b vec)) {
	const round = 48 // kernel.peakRound
	sums := vec(m.registers() * 3 / 4)
	o.begin("peak"+name, "(n int)", 0, 8)
	m.argument(0, "n", 0)
	for r := range sums + 1 {
		m.binary(opXor, r, r, r)
	}
	o.label("loop")
	for i := range vec(round) {
		multiply(i%sums, sums, sums)
	}
	m.advance(0, -1)
	m.jumpUnlessBelow(0, 1, "loop")
	m.ret()
}

// emitPrefetch writes the routine that prefetches a slice into the second-level cache.
func emitPrefetch(o *output, m machine) {
	o.begin("prefetch", "(x []float32)", 0, 24)
	m.argument(0, "x_base", 0)
	m.argument(1, "x_len", 8)
	o.label("loop")
	m.prefetch(0, 0)
	m.advance(0, 64)
	m.advance(1, -16)
	m.jumpUnlessBelow(1, 0, "loop")
	o.line("RET")
}
