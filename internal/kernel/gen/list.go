package main

import (
	"fmt"
	"math"
)

// listTurnInputs is the number of inputs in a kernel.listTurn.
const listTurnInputs = 8

// emitListTile writes AVX2's tile for one row whose nonzero inputs are listed. It computes 64 outputs, whose weights
// for one input fill a cache line. It interleaves the lines of two inputs to multiply them by a pair of activations,
// and adds up a turn in 16 bits.
func (m x86) emitListTile() {
	const list, first, second gp = 0, 1, 2
	const activations, low, high, other vec = 12, 13, 14, 15
	t := int8Tile{m.output, m, int8Unit{rows: 1, panels: 4}}
	partial := func(i int) vec { return t.sum(1, i) }
	t.emitSetup()
	m.field(list, int8Index, "list")
	for v := range t.sum(1, 0) {
		m.binary(opXor, v, v, v)
	}
	m.line("PCALIGN $32")
	repeat(m.output, m, int8Turns, "loop", func() {
		t.emitPrefetch(1)
		for pair := range listTurnInputs / 2 {
			for i, line := range []gp{first, second} {
				offset := fmt.Sprintf("listTurn_offsets+%d(%s)", 4*(2*pair+i), x86General[list])
				m.line("MOVL (const_listTurnsAhead*listTurn__size)+%s, %s", offset, x86General[line])
				m.line("PREFETCHT0 (%s)(%s*1)", x86General[int8Panel], x86General[line])
				m.line("MOVL %s, %s", offset, x86General[line])
			}
			m.line("VPBROADCASTW listTurn_values+%d(%s), %s", 2*pair, x86General[list], m.v(activations))
			for half := range 2 {
				m.loadIndexed(high, int8Panel, first, 32*half)
				m.loadIndexed(other, int8Panel, second, 32*half)
				m.line("VPUNPCKLBW %s, %s, %s", m.v(other), m.v(high), m.v(low))
				m.line("VPUNPCKHBW %s, %s, %[2]s", m.v(other), m.v(high))
				partials := []vec{partial(2 * half), partial(2*half + 1)}
				m.multiplyAdd16(partials, []vec{low, high}, activations, []vec{low, high}, pair == 0)
			}
		}
		// The even 16-bit sums go to one accumulator and the odd ones to the next. kernel.placeInLine allows for that.
		for i := range 4 {
			m.line("VPMADDWD ·evenOnes(SB), %s, %s", m.v(partial(i)), m.v(low))
			m.shift(opShiftSigned, high, partial(i), 16)
			m.binary(opIntAdd, t.sum(0, 2*i), t.sum(0, 2*i), low)
			m.binary(opIntAdd, t.sum(0, 2*i+1), t.sum(0, 2*i+1), high)
		}
		m.line("ADDQ $listTurn__size, %s", x86General[list])
	})
	t.emitStore(1)
}

// The general-purpose registers of emitListRow.
const (
	listArgs gp = iota
	listFrom
	listTo
	listEnd
	listLeft
	listMask
	listTags
	listTable
)

// emitListRow writes the kernel that kernel.listArgs describes.
func (m x86) emitListRow() {
	m.argument(listArgs, "t", 0)
	m.loadConstantsAddress()
	m.emitEntries()
	m.emitTurns()
}

// emitEntries quantizes the row, and packs the entries of its nonzero values together. They end at listEnd.
func (m x86) emitEntries() {
	const inverse, rounder, lowByte, zero, entries, scratch vec = 0, 1, 2, 3, 4, 5
	mask, end := x86General[listMask], x86General[listEnd]
	m.splatField(inverse, listArgs, "inverse")
	m.splatField(rounder, listArgs, "rounder")
	m.splat(lowByte, constantsReg, m.constant(0xff))
	m.binary(opXor, zero, zero, zero)
	m.field(listFrom, listArgs, "x")
	m.field(listTags, listArgs, "tags")
	m.field(listEnd, listArgs, "entries")
	m.field(listLeft, listArgs, "groups")
	m.field(listTable, listArgs, "setBits")
	repeat(m.output, m, listLeft, "group", func() {
		for offset := 0; offset < 4*group; offset += 4 * m.lanes() {
			m.load(entries, listFrom, offset)
			m.line("VFMADD213PS %s, %s, %s", m.v(rounder), m.v(inverse), m.v(entries))
			m.binary(opAnd, entries, entries, lowByte)
			m.line("VPCMPGTD %s, %s, %s", m.v(zero), m.v(entries), m.v(scratch))
			m.line("VMOVMSKPS %s, %s", m.v(scratch), mask)
			m.line("VPOR %d(%s), %s, %[3]s", offset, x86General[listTags], m.v(entries))
			m.line("VPMOVZXBD (%s)(%s*8), %s", x86General[listTable], mask, m.v(scratch))
			m.line("VPERMD %s, %s, %[1]s", m.v(entries), m.v(scratch))
			m.store(entries, listEnd, 0)
			m.line("POPCNTL %s, %[1]s", mask)
			m.line("LEAQ (%s)(%s*4), %[1]s", end, mask)
		}
		m.advance(listFrom, 4*group)
		m.advance(listTags, 4*group)
	})
	m.store(zero, listEnd, 0) // fills up the last turn
}

// emitTurns follows emitEntries, and cuts the entries into turns.
func (m x86) emitTurns() {
	const limit, entries, bounds, scratch, lowByte vec = 0, 1, 3, 4, 2
	mask := x86General[listMask]
	addShifted := func(format string) {
		m.line(format, m.v(bounds), m.v(scratch))
		m.binary(opIntAdd, bounds, bounds, scratch)
	}
	m.splat(limit, constantsReg, m.constant(math.MaxInt16))
	m.field(listFrom, listArgs, "entries")
	m.field(listTo, listArgs, "list")
	m.zero(listLeft)
	m.label("turn")
	m.load(entries, listFrom, 0)
	m.binary(opAnd, bounds, entries, lowByte)
	m.shift(opShiftRight, scratch, entries, 8)
	m.binary(opAnd, scratch, scratch, lowByte)
	m.line("VPMADDWD %s, %s, %[2]s", m.v(scratch), m.v(bounds))
	// These give each lane the sum of the bounds up to its own.
	addShifted("VPSLLDQ $4, %s, %s")
	addShifted("VPSLLDQ $8, %s, %s")
	addShifted("VPSHUFD $0xff, %s, %s; VPERM2I128 $0x08, %[2]s, %[2]s, %[2]s")
	m.line("VPCMPGTD %s, %s, %[2]s", m.v(limit), m.v(bounds))
	m.line("VMOVMSKPS %s, %s", m.v(bounds), mask)
	// The entries past the limit wait for the next turn. That is rare, and a branch lets the next turn start early.
	m.line("TESTL %s, %[1]s", mask)
	m.line("JEQ fits")
	m.line("VPANDN %s, %s, %[1]s", m.v(entries), m.v(bounds))
	m.line("POPCNTL %s, %[1]s", mask)
	m.line("SHLL $2, %s", mask)
	m.line("SUBQ %s, %s", mask, x86General[listFrom])
	m.label("fits")
	m.shift(opShiftRight, scratch, entries, 16)
	m.shift(opShiftLeft, scratch, scratch, 6)
	m.store(scratch, listTo, 0)
	m.storeBytes(entries, scratch, listTo, 4*listTurnInputs)
	m.line("ADDQ $listTurn__size, %s", x86General[listTo])
	m.advance(listLeft, 1)
	m.advance(listFrom, 4*listTurnInputs)
	m.line("CMPQ %s, %s", x86General[listFrom], x86General[listEnd])
	m.line("JCS turn")
	m.setField(listArgs, "turns", listLeft)
}
