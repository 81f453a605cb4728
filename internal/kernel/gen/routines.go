package main

import "math"

// exp computes 2^n · e^r, with n the integer nearest to x/ln 2 and a Taylor polynomial for e^r.
// x is clamped to ±60, so that neither the result nor its products are denormal.
func (l *loop) exp(x *value) *value {
	const rounder = 3<<22 + 127 // adding it leaves n, with the exponent's bias, in the low bits
	const ln2High = 355.0 / 512 // few bits, so that its product with n is exact
	x = l.op(opMin, l.float(60), l.op(opMax, l.float(-60), x))
	rounded := l.fma(x, l.float(math.Log2E), l.float(rounder))
	n := l.sub(rounded, l.float(rounder))
	// r = x − n·ln 2, subtracted in two parts for precision.
	ln2Rest := l.float(ln2High - math.Ln2)
	r := l.fma(n, l.float(-ln2High), x)
	r = l.fma(n, ln2Rest, r)
	// Horner's rule, on the coefficients 1/6! down to 1/0!.
	p := l.float(1.0 / 720)
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1} {
		p = l.fma(p, r, l.float(coefficient))
	}
	twoToN := l.shift(opShiftLeft, rounded, 23) // moves n into the exponent's bits
	return l.mul(p, twoToN)
}

// logistic returns top / (1 + e^(slope·x)).
func (l *loop) logistic(top, slope float32, x *value) *value {
	return l.div(l.float(top), l.add(l.exp(l.mul(x, l.float(slope))), l.float(1)))
}

func (l *loop) sigmoid(x *value) *value { return l.logistic(1, -1, x) }
func (l *loop) tanh(x *value) *value    { return l.sub(l.logistic(2, -2, x), l.float(1)) }

// These derivatives take the function's result y, not its argument.
func (l *loop) sigmoidDerivative(y *value) *value { return l.mul(y, l.sub(l.float(1), y)) }
func (l *loop) tanhDerivative(y *value) *value    { return l.sub(l.float(1), l.mul(y, y)) }

// roundBF16 rounds to the nearest bfloat16, ties to even, and leaves it in the high 16 bits.
func (l *loop) roundBF16(x *value) *value {
	odd := l.op(opAnd, l.shift(opShiftRight, x, 16), l.bits(1))
	return l.op(opIntAdd, l.op(opIntAdd, x, odd), l.bits(0x7fff))
}

// routines lists the loops over slices. Package kernel has their plain Go versions in plain.go, and documents
// them in vector.go.
var routines = []routine{
	{name: "axpy", slices: "y x", floats: "a", body: func(l *loop) {
		l.store("y", l.fma(l.scalar("a"), l.load("x"), l.load("y")))
	}},
	{name: "scale", slices: "x", floats: "a", body: func(l *loop) {
		l.store("x", l.mul(l.scalar("a"), l.load("x")))
	}},
	{name: "dot", slices: "x y", body: func(l *loop) {
		l.reduce(opAdd, 0, l.mul(l.load("x"), l.load("y")))
	}},
	{name: "maximum", slices: "x", body: func(l *loop) {
		l.reduce(opMax, float32(math.Inf(-1)), l.load("x"))
	}},
	{name: "expSum", slices: "x", floats: "shift", body: func(l *loop) {
		l.reduce(opAdd, 0, l.store("x", l.exp(l.sub(l.load("x"), l.scalar("shift")))))
	}},
	{name: "mulAffine", slices: "x d", floats: "a b", body: func(l *loop) {
		l.store("x", l.mul(l.load("x"), l.add(l.scalar("a"), l.mul(l.scalar("b"), l.load("d")))))
	}},
	{name: "distance", slices: "d squares", floats: "square", body: func(l *loop) {
		sum := l.fma(l.float(-2), l.load("d"), l.add(l.load("squares"), l.scalar("square")))
		l.store("d", l.sqrt(l.op(opMax, l.float(0), sum)))
	}},
	{name: "tanh", slices: "y x", body: func(l *loop) {
		l.store("y", l.tanh(l.load("x")))
	}},
	{name: "tanhBack", slices: "dx dy y", body: func(l *loop) {
		l.store("dx", l.fma(l.load("dy"), l.tanhDerivative(l.load("y")), l.load("dx")))
	}},
	{name: "sum", slices: "x", body: func(l *loop) {
		l.reduce(opAdd, 0, l.load("x"))
	}},
	{name: "affine", slices: "y x", floats: "a b", body: func(l *loop) {
		l.store("y", l.add(l.mul(l.scalar("a"), l.load("x")), l.scalar("b")))
	}},
	{name: "addProduct", slices: "y a b", body: func(l *loop) {
		l.store("y", l.fma(l.load("a"), l.load("b"), l.load("y")))
	}},
	{name: "relu", slices: "y x", body: func(l *loop) {
		l.store("y", l.op(opMax, l.float(0), l.load("x")))
	}},
	{name: "reluBack", slices: "dx dy x", body: func(l *loop) {
		// 0 − x has its sign bit set just where x is positive. Spread over the lane, that bit is the mask.
		positive := l.shift(opShiftSigned, l.sub(l.float(0), l.load("x")), 31)
		l.store("dx", l.add(l.load("dx"), l.op(opAnd, l.load("dy"), positive)))
	}},
	{name: "swish", slices: "y x", floats: "a b", body: func(l *loop) {
		x := l.load("x")
		cubic := l.mul(l.scalar("b"), l.mul(x, x))
		l.store("y", l.mul(x, l.sigmoid(l.mul(x, l.add(l.scalar("a"), cubic)))))
	}},
	{name: "swishBack", slices: "dx dy x", floats: "a b", body: func(l *loop) {
		x := l.load("x")
		cubic := l.mul(l.scalar("b"), l.mul(x, x))
		gate := l.sigmoid(l.mul(x, l.add(l.scalar("a"), cubic)))
		innerSlope := l.add(l.scalar("a"), l.mul(l.float(3), cubic))
		slope := l.fma(l.mul(x, innerSlope), l.sigmoidDerivative(gate), gate)
		l.store("dx", l.fma(l.load("dy"), slope, l.load("dx")))
	}},
	{name: "lstm", slices: "h c cPrev in forget cell out", body: func(l *loop) {
		in := l.store("in", l.sigmoid(l.load("in")))
		forget := l.store("forget", l.sigmoid(l.load("forget")))
		cell := l.store("cell", l.tanh(l.load("cell")))
		out := l.store("out", l.sigmoid(l.load("out")))
		c := l.store("c", l.fma(in, cell, l.mul(forget, l.load("cPrev"))))
		l.store("h", l.mul(out, l.tanh(c)))
	}},
	{name: "lstmBack", slices: "dcPrev dh dc c cPrev in forget cell out", body: func(l *loop) {
		tanhC := l.tanh(l.load("c"))
		dh := l.load("dh")
		out := l.load("out")
		dc := l.fma(l.mul(dh, out), l.tanhDerivative(tanhC), l.load("dc"))
		l.store("out", l.mul(l.mul(dh, tanhC), l.sigmoidDerivative(out)))
		in := l.load("in")
		forget := l.load("forget")
		cell := l.load("cell")
		l.store("dcPrev", l.fma(dc, forget, l.load("dcPrev")))
		l.store("in", l.mul(l.mul(dc, cell), l.sigmoidDerivative(in)))
		l.store("forget", l.mul(l.mul(dc, l.load("cPrev")), l.sigmoidDerivative(forget)))
		l.store("cell", l.mul(l.mul(dc, in), l.tanhDerivative(cell)))
	}},
	{name: "dropout", slices: "y x", floats: "gain", integers: "first keep", body: func(l *loop) {
		h := l.count("first")
		for _, multiplier := range []uint32{0x85ebca6b, 0xc2b2ae35} {
			h = l.op(opIntMul, l.op(opXor, h, l.shift(opShiftRight, h, 15)), l.bits(multiplier))
		}
		// The difference is negative where the hash is below keep; its sign, spread over the lane, is the mask.
		difference := l.op(opIntSub, l.shift(opShiftRight, h, 8), l.scalar("keep"))
		kept := l.shift(opShiftSigned, difference, 31)
		l.store("y", l.fma(l.op(opAnd, l.load("x"), kept), l.scalar("gain"), l.load("y")))
	}},
	{name: "adam", slices: "w grad m v", floats: "clip decay rate epsilon", flush: true, body: func(l *loop) {
		w := l.load("w")
		g := l.fma(l.scalar("decay"), w, l.mul(l.scalar("clip"), l.load("grad")))
		// The moments decay by kernel.Beta1 = 0.9 and kernel.Beta2 = 0.999.
		m := l.store("m", l.fma(l.float(0.1), g, l.mul(l.float(0.9), l.load("m"))))
		v := l.store("v", l.fma(l.float(0.001), l.mul(g, g), l.mul(l.float(0.999), l.load("v"))))
		numerator := l.mul(l.scalar("rate"), m)
		denominator := l.add(l.sqrt(v), l.scalar("epsilon"))
		l.store("w", l.sub(w, l.div(numerator, denominator)))
	}},
	{name: "pair", slices: "words low high", body: func(l *loop) {
		low := l.shift(opShiftRight, l.roundBF16(l.load("low")), 16)
		high := l.op(opAnd, l.roundBF16(l.load("high")), l.bits(0xffff0000))
		l.store("words", l.op(opOr, low, high))
	}},
}
