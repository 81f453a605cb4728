package main

import "fmt"

// emitDots writes the kernel that kernel.dotArgs describes.
func emitDots(o *output, m rowFinder, unit int8Unit) {
	const (
		args gp = iota
		weights
		rowBytes
		rows
		count
		sums
		a
		row
		ahead
		lines
	)
	const sum, activations, loaded vec = 0, 1, 2
	m.argument(args, "t", 0)
	for i, name := range []string{"weights", "rowBytes", "rows", "count", "sums"} {
		m.field(weights+gp(i), args, name)
	}
	if unit.prepare != nil {
		unit.prepare()
	}
	repeat(o, m, count, "output", func() {
		m.findRow(row, weights, rowBytes, rows, 0)
		m.findRow(ahead, weights, rowBytes, rows, 4*24) // kernel.outputsAhead
		m.field(a, args, "a")
		m.field(lines, args, "lines")
		m.binary(opXor, sum, sum, sum)
		// Most rows have a multiple of 4 lines, and take only the unrolled loop.
		for _, unroll := range []int{4, 1} {
			loop, done := fmt.Sprint("by", unroll), fmt.Sprint("after", unroll)
			m.jumpIfBelow(lines, unroll, done)
			o.label(loop)
			for offset := 0; offset < unroll*stepBytes; offset += 4 * m.lanes() {
				if offset%stepBytes == 0 {
					m.prefetch(ahead, offset)
				}
				m.load(activations, a, offset)
				m.load(loaded, row, offset)
				unit.dot(sum, activations, loaded)
			}
			for _, pointer := range []gp{a, row, ahead} {
				m.advance(pointer, unroll*stepBytes)
			}
			m.advance(lines, -unroll)
			m.jumpUnlessBelow(lines, unroll, loop)
			o.label(done)
		}
		m.reduce(opIntAdd, sum, loaded)
		m.storeFirst(sum, sums)
		m.advance(rows, 4)
		m.advance(sums, 4)
	})
}
