package main

import "fmt"

// emitGroupTile writes the kernel that kernel.groupArgs describes, for a number of rows.
func emitGroupTile(o *output, m machine, rows int) {
	const (
		index gp = 8 + iota // the registers below it point to the rows of a
		step
		b
		bStride
		depth
	)
	parts := partsOf(m)
	sum := func(row, part int) vec { return vec(row*parts + part) }
	ofB := func(part int) vec { return sum(rows, part) }
	ofA := func(row int) vec { return ofB(parts) + vec(row%2) }

	m.argument(index, "t", 0)
	m.field(0, index, "a")
	m.field(step, index, "aBytes")
	for r := gp(1); r < gp(rows); r++ {
		m.sum(r, r-1, step)
	}
	for i, name := range []string{"stepBytes", "b", "bBytes", "depth"} {
		m.field(step+gp(i), index, name)
	}
	m.zero(index)
	for v := range sum(rows, 0) {
		m.binary(opXor, v, v, v)
	}
	repeat(o, m, depth, "loop", func() {
		for p := range parts {
			m.load(ofB(p), b, 4*m.lanes()*p)
		}
		for r := range rows {
			m.splatIndexed(ofA(r), gp(r), index)
			for p := range parts {
				m.binary(opFMA, sum(r, p), ofA(r), ofB(p))
			}
		}
		m.sum(index, index, step)
		m.sum(b, b, bStride)
	})
	const args, c, cStride gp = 0, 1, 2
	m.argument(args, "t", 0)
	m.field(c, args, "c")
	m.field(cStride, args, "cBytes")
	for r := range rows {
		for p := range parts {
			m.store(sum(r, p), c, 4*m.lanes()*p)
		}
		m.sum(c, c, cStride)
	}
}

// cacheLoop emits the kernels that kernel.cacheArgs describes, for entries of float16 or of float32.
type cacheLoop struct {
	o    *output
	m    machine
	half bool
}

// The general-purpose registers of a cacheLoop.
const (
	cacheArgs gp = iota
	cacheEntries
	cacheScores // the current entry's group of scores
	cacheOffset
	cacheEntry
	cacheAhead
	cacheVector
	cacheScore // the current head's
	cacheEntriesLeft
	cacheHeadsLeft
	cacheGroupsLeft
)

// The vector registers of a cacheLoop. Those below cacheElements hold a group of sums, or a head's weight.
const cacheElements, cacheOther vec = 4, 5

// emit loops over the entries, their heads, and the vectors of each head. each finds the entry's elements in
// cacheElements, and the same elements of the argument vector at an offset from cacheVector.
func (l cacheLoop) emit(prefetch bool, startHead func(), each func(part, offset int), endHead func()) {
	m := l.m
	m.argument(cacheArgs, "t", 0)
	m.field(cacheEntries, cacheArgs, "entries")
	m.field(cacheScores, cacheArgs, "scores")
	m.field(cacheOffset, cacheArgs, "offsetBytes")
	m.field(cacheEntriesLeft, cacheArgs, "count")
	repeat(l.o, m, cacheEntriesLeft, "entry", func() {
		m.loadPointer(cacheEntry, cacheEntries, 0)
		m.sum(cacheEntry, cacheEntry, cacheOffset)
		if prefetch {
			m.loadPointer(cacheAhead, cacheEntries, 6*8) // kernel.entriesAhead
		}
		m.copyPointer(cacheScore, cacheScores)
		m.field(cacheVector, cacheArgs, "vector")
		m.field(cacheHeadsLeft, cacheArgs, "heads")
		repeat(l.o, m, cacheHeadsLeft, "head", func() {
			startHead()
			m.field(cacheGroupsLeft, cacheArgs, "groups")
			// Most heads have 2 or 4 groups, and then take one pass through unrolled code.
			for _, groups := range []int{4, 2, 1} {
				loop, done := fmt.Sprint("by", groups), fmt.Sprint("after", groups)
				m.jumpIfBelow(cacheGroupsLeft, groups, done)
				l.o.label(loop)
				l.emitGroups(groups, prefetch, each)
				m.jumpIfBelow(cacheGroupsLeft, 1, "headDone")
				m.jumpUnlessBelow(cacheGroupsLeft, groups, loop)
				l.o.label(done)
			}
			l.o.label("headDone")
			endHead()
			m.advance(cacheScore, 4)
		})
		m.advance(cacheEntries, 8)
		m.advance(cacheScores, 4*group)
	})
}

// emitGroups handles the next few groups of a head, and moves past them.
func (l cacheLoop) emitGroups(groups int, prefetch bool, each func(part, offset int)) {
	m := l.m
	elementBytes := either(l.half, 4, 2)
	bytes := groups * group * elementBytes
	for v := range groups * partsOf(m) {
		either(l.half, m.load, m.loadHalves)(cacheElements, cacheEntry, elementBytes*m.lanes()*v)
		each(v%partsOf(m), 4*m.lanes()*v)
	}
	if prefetch { // at twice the pace of the keys, so that it covers the values too
		for at := 0; at < 2*bytes; at += 64 {
			m.prefetch(cacheAhead, at)
		}
		m.advance(cacheAhead, 2*bytes)
	}
	m.advance(cacheEntry, bytes)
	m.advance(cacheVector, 4*group*groups)
	m.advance(cacheGroupsLeft, -groups)
}

func (l cacheLoop) emitScores() {
	m := l.m
	sums := []vec{0, 1, 2, 3}[:partsOf(m)]
	clearSums := func() {
		for _, sum := range sums {
			m.binary(opXor, sum, sum, sum)
		}
	}
	l.emit(true, clearSums, func(part, offset int) {
		m.load(cacheOther, cacheVector, offset)
		m.binary(opFMA, sums[part], cacheOther, cacheElements)
	}, func() {
		reduceParts(m, opAdd, sums, cacheOther)
		m.storeFirst(sums[0], cacheScore)
	})
}

func (l cacheLoop) emitMix() {
	const weight vec = 0
	m := l.m
	l.emit(false, func() { m.splat(weight, cacheScore, 0) }, func(_, offset int) {
		m.load(cacheOther, cacheVector, offset)
		m.binary(opFMA, cacheOther, weight, cacheElements)
		m.store(cacheOther, cacheVector, offset)
	}, func() {})
}
