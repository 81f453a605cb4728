package main

import (
	"fmt"
	"math"
	"strings"
)

// group is kernel.Group: the number of lanes that the kernels of translation compute in, on every machine.
const group = 16

// partsOf returns how many of a machine's vectors hold a group.
func partsOf(m machine) int { return group / m.lanes() }

// exp2 computes 2^x as 2^n · 2^f, with n the integer nearest to x. x must be below 127, and counts as at least −100.
// The polynomial for 2^f is a minimax fit, whose relative error is below 3e-6.
func (l *loop) exp2(x *value) *value {
	rounder := l.constant(3 << 22) // adding it leaves n in the low bits
	x = l.op(opMax, l.constant(-100), x)
	rounded := l.add(x, rounder)
	f := l.sub(x, l.sub(rounded, rounder))
	p := l.fma(f, l.constant(0.009582854), l.constant(0.055906426))
	// AVX2 has too few registers to keep these too.
	for _, coefficient := range []float32{0.24024099, 0.6931242, 1} {
		p = l.fma(p, f, either(l.m.registers() > 16, l.float, l.constant)(coefficient))
	}
	return l.op(opIntAdd, p, l.shift(opShiftLeft, rounded, 23))
}

func (l *loop) abs(x *value) *value {
	return l.op(opAnd, x, l.constant(math.Float32frombits(0x7fffffff)))
}

// groupRoutines lists the loops that take a group at a time. Package kernel documents them in its type inference.
var groupRoutines = []routine{
	{name: "groupSum", slices: "x", body: func(l *loop) {
		l.reduce(opAdd, 0, l.load("x"))
	}},
	{name: "squares", slices: "x", floats: "mean", body: func(l *loop) {
		centered := l.sub(l.load("x"), l.scalar("mean"))
		l.reduce(opAdd, 0, l.mul(centered, centered))
	}},
	{name: "normalize", slices: "y x gain bias", floats: "mean inverse", body: func(l *loop) {
		standardized := l.mul(l.sub(l.load("x"), l.scalar("mean")), l.scalar("inverse"))
		l.reduce(opMax, 0, l.abs(l.store("y", l.fma(standardized, l.load("gain"), l.load("bias")))))
	}},
	{name: "magnitude", slices: "x", body: func(l *loop) {
		l.reduce(opMax, 0, l.abs(l.load("x")))
	}},
	{name: "quantize", slices: "x", bytes: "q", floats: "inverse rounder", body: func(l *loop) {
		l.storeNarrow("q", 1, l.fma(l.load("x"), l.scalar("inverse"), l.scalar("rounder")))
	}},
	{name: "dequantize", slices: "y sums scales bias", floats: "rowScale", integers: "minusZero", body: func(l *loop) {
		sum := l.op(opIntAdd, l.load("y"), l.op(opIntMul, l.load("sums"), l.scalar("minusZero")))
		l.store("y", l.fma(l.mul(l.intToFloat(sum), l.load("scales")), l.scalar("rowScale"), l.load("bias")))
	}},
	{name: "narrow", slices: "x", halves: "halves", body: func(l *loop) {
		const largestHalf = 65504
		x := l.op(opMax, l.constant(-largestHalf), l.load("x"))
		l.storeNarrow("halves", 2, l.op(opMin, l.constant(largestHalf), x))
	}},
	{name: "laneMax", slices: "x", perLane: "top", body: func(l *loop) {
		l.reduction = opMax
		l.totals = append(l.totals, l.accumulate(opMax, "top", l.load("x")))
	}},
	{name: "laneScores", slices: "x bias", perLane: "top", floats: "scale", body: func(l *loop) {
		score := l.fma(l.load("x"), l.scalar("scale"), l.load("bias"))
		l.accumulate(opMax, "top", l.store("x", l.mul(score, l.constant(math.Log2E))))
	}},
	{name: "laneExp2", slices: "x", perLane: "top total", body: func(l *loop) {
		l.accumulate(opAdd, "total", l.store("x", l.exp2(l.sub(l.load("x"), l.perLane("top")))))
	}},
	{name: "laneDivide", slices: "x", perLane: "total", body: func(l *loop) {
		inverse := l.perLane("total")
		l.m.binary(opDiv, inverse.register, l.constant(1).register, inverse.register) // before the loop
		l.store("x", l.mul(l.load("x"), inverse))
	}},
	{name: "expTotal", slices: "x", floats: "shift", body: func(l *loop) {
		l.reduce(opAdd, 0, l.exp2(l.fma(l.load("x"), l.constant(math.Log2E), l.scalar("shift"))))
	}},
	{name: "ssru", slices: "y c cPrev candidate forget x", body: func(l *loop) {
		power := l.exp2(l.op(opMin, l.float(100), l.mul(l.load("forget"), l.float(-math.Log2E))))
		gate := l.div(l.constant(1), l.add(power, l.constant(1)))
		candidate := l.load("candidate")
		c := l.store("c", l.fma(gate, l.sub(l.load("cPrev"), candidate), candidate))
		l.store("y", l.add(l.load("x"), l.op(opMax, l.float(0), c)))
	}},
}

// emitInference writes the kernels of translation for a machine, and their table.
func emitInference(o *output, m rowFinder, unit int8Unit) {
	var table strings.Builder
	entry := func(field string, value any) { fmt.Fprintf(&table, "%s: %v,\n", field, value) }
	// kernel writes one function that takes a structure, and returns its name.
	kernel := func(name, structure string, emit func()) string {
		o.beginKernel(name, structure)
		emit()
		m.ret()
		return name
	}
	// byRows writes a tile for each number of rows up to most.
	byRows := func(field, structure string, most int, emit func(rows int)) {
		var names []string
		for rows := 1; rows <= most; rows++ {
			name := fmt.Sprintf("%s%s_%d", field, m.name(), rows)
			names = append(names, kernel(name, structure, func() { emit(rows) }))
		}
		entry(field+"s", fmt.Sprintf("[]func(*%s){%s}", structure, strings.Join(names, ", ")))
	}
	single := func(field, structure string, emit func()) { entry(field, kernel(field+m.name(), structure, emit)) }

	for _, r := range groupRoutines {
		r.emit(o, m, partsOf(m))
		entry(r.name, r.name+m.name())
	}
	entry("int8Width", unit.panels*group)
	entry("signedBytes", unit.signed)
	byRows("int8Tile", "int8Args", unit.rows, func(rows int) { int8Tile{o, m, unit}.emitDense(rows) })
	if narrow := unit.narrow; narrow != nil {
		byRows("narrowTile", "int8Args", narrow.rows, func(rows int) { int8Tile{o, m, *narrow}.emitDense(rows) })
	}
	if unit.loadIndexed != nil {
		single("sparseTile", "int8Args", int8Tile{o, m, unit}.emitSparse)
	}
	if unit.listTile != nil {
		single("listRow", "listArgs", unit.listRow)
		single("listTile", "int8Args", unit.listTile)
	}
	single("dots", "dotArgs", func() { emitDots(o, m, unit) })
	byRows("groupTile", "groupArgs", either(m.lanes() == group, 6, 8), func(rows int) { emitGroupTile(o, m, rows) })
	for _, half := range []bool{false, true} {
		suffix := either(half, "", "Half")
		single("scores"+suffix, "cacheArgs", cacheLoop{o, m, half}.emitScores)
		single("mix"+suffix, "cacheArgs", cacheLoop{o, m, half}.emitMix)
	}
	emitPeak(o, m, "Int8"+m.name(), unit.dot)
	entry("int8Peak", "peakInt8"+m.name())
	entry("int8Lanes", m.lanes())
	o.stub("var inference%s = inference{\n%s}\n", m.name(), table.String())
}

// repeat emits a loop that runs body as many times as counter says, which is at least once.
func repeat(o *output, m machine, counter gp, label string, body func()) {
	o.label(label)
	body()
	m.advance(counter, -1)
	m.jumpUnlessBelow(counter, 1, label)
}
