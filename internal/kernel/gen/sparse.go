package main

import "fmt"

// sparseVectors is how many vectors of a dense row the sparse kernels take at a time. Package kernel has it too.
const sparseVectors = 8

// The general-purpose registers of the sparse kernels. See kernel.sparseArgs.
const (
	sparseArgs gp = iota
	sparseCount
	sparseColumns
	sparseValues
	sparseB
	sparseStride
	sparseRow
	sparseDense
	sparseWidth
)

// rowFinder is a machine that can find the row of a matrix whose index is an int32 in memory.
type rowFinder interface {
	machine
	findRow(dst, base, stride, indices gp, offset int)
}

func (m x86) findRow(dst, base, stride, indices gp, offset int) {
	m.line("MOVL %d(%s), %s", offset, x86General[indices], x86General[dst])
	m.line("IMULQ %s, %s", x86General[stride], x86General[dst])
	m.sum(dst, dst, base)
}

func (m neon) findRow(dst, base, stride, indices gp, offset int) {
	m.line("MOVWU %d(R%d), R%d", offset, indices, dst)
	m.line("MUL R%d, R%d", stride, dst)
	m.sum(dst, dst, base)
}

// emitSparse writes the kernels of the sparse products, and their table.
func emitSparse(o *output, m rowFinder) {
	emitCombineRows(o, m)
	emitDotRows(o, m)
	o.stub("var sparse%s = sparseKernels{combineRows%[1]s, dotRows%[1]s}\n", m.name())
}

// forEachEntry emits the loop over the entries of a sparse row, which are one or more. In body, sparseRow points to
// the entry's row of b, and sparseValues to its value.
func forEachEntry(o *output, m rowFinder, body func()) {
	for i, name := range []string{"count", "columns", "values", "b", "bBytes"} {
		m.field(sparseCount+gp(i), sparseArgs, name)
	}
	o.line("PCALIGN $32")
	o.label("entry")
	m.findRow(sparseRow, sparseB, sparseStride, sparseColumns, 0)
	body()
	m.advance(sparseColumns, 4)
	m.advance(sparseValues, 4)
	m.advance(sparseCount, -1)
	m.jumpUnlessBelow(sparseCount, 1, "entry")
}

func emitCombineRows(o *output, m rowFinder) {
	const value, loaded vec = sparseVectors, sparseVectors + 1
	vectorBytes := 4 * m.lanes()
	o.beginKernel(fmt.Sprint("combineRows", m.name()), "sparseArgs")
	m.argument(sparseArgs, "t", 0)
	m.field(sparseDense, sparseArgs, "addend")
	for v := range vec(sparseVectors) {
		m.load(v, sparseDense, int(v)*vectorBytes)
	}
	forEachEntry(o, m, func() {
		m.splat(value, sparseValues, 0)
		for v := range vec(sparseVectors) {
			m.load(loaded, sparseRow, int(v)*vectorBytes)
			m.binary(opFMA, v, value, loaded)
		}
	})
	m.field(sparseDense, sparseArgs, "dense")
	for v := range vec(sparseVectors) {
		m.store(v, sparseDense, int(v)*vectorBytes)
	}
	m.ret()
}

func emitDotRows(o *output, m rowFinder) {
	sums := []vec{0, 1, 2, 3}
	const a, b vec = 4, 5
	vectorBytes := 4 * m.lanes()
	o.beginKernel(fmt.Sprint("dotRows", m.name()), "sparseArgs")
	m.argument(sparseArgs, "t", 0)
	forEachEntry(o, m, func() {
		m.field(sparseDense, sparseArgs, "dense")
		m.field(sparseWidth, sparseArgs, "width")
		for _, sum := range sums {
			m.binary(opXor, sum, sum, sum)
		}
		o.label("columns")
		for v := range sparseVectors {
			m.load(a, sparseDense, v*vectorBytes)
			m.load(b, sparseRow, v*vectorBytes)
			m.binary(opFMA, sums[v%len(sums)], a, b)
		}
		m.advance(sparseDense, sparseVectors*vectorBytes)
		m.advance(sparseRow, sparseVectors*vectorBytes)
		m.advance(sparseWidth, -sparseVectors*m.lanes())
		m.jumpUnlessBelow(sparseWidth, 1, "columns")
		reduceParts(m, opAdd, sums, a)
		m.storeFirst(sums[0], sparseValues)
	})
	m.ret()
}
