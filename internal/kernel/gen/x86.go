package main

import "fmt"

// x86 is AVX2 with FMA and F16C or, when wide, AVX-512F.
type x86 struct {
	*output
	wide bool
}

var x86General = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R15", "R14"}

var x86Mnemonics = map[operation]string{
	opAdd:         "VADDPS",
	opSub:         "VSUBPS",
	opMul:         "VMULPS",
	opDiv:         "VDIVPS",
	opMax:         "VMAXPS",
	opMin:         "VMINPS",
	opAnd:         "VPAND",
	opOr:          "VPOR",
	opXor:         "VPXOR",
	opIntAdd:      "VPADDD",
	opIntSub:      "VPSUBD",
	opIntMul:      "VPMULLD",
	opFMA:         "VFMADD231PS",
	opShiftLeft:   "VPSLLD",
	opShiftRight:  "VPSRLD",
	opShiftSigned: "VPSRAD",
}

func either[T any](wide bool, avx2, avx512 T) T {
	if wide {
		return avx512
	}
	return avx2
}

func (m x86) name() string   { return either(m.wide, "AVX2", "AVX512") }
func (m x86) lanes() int     { return either(m.wide, 8, 16) }
func (m x86) registers() int { return either(m.wide, 16, 32) }
func (m x86) v(r vec) string { return fmt.Sprint(either(m.wide, "Y", "Z"), int(r)) }

func (m x86) load(dst vec, from gp, offset int) {
	m.line("VMOVUPS %d(%s), %s", offset, x86General[from], m.v(dst))
}

func (m x86) store(src vec, to gp, offset int) {
	m.line("VMOVUPS %s, %d(%s)", m.v(src), offset, x86General[to])
}

func (m x86) splat(dst vec, from gp, offset int) {
	m.line("VBROADCASTSS %d(%s), %s", offset, x86General[from], m.v(dst))
}

func (m x86) splatArgument(dst vec, name string, offset int) {
	m.line("VBROADCASTSS %s+%d(FP), %s", name, offset, m.v(dst))
}

func (m x86) binary(op operation, dst, a, b vec) {
	mnemonic := x86Mnemonics[op]
	if m.wide && (op == opAnd || op == opOr || op == opXor) {
		mnemonic += "D"
	}
	m.line("%s %s, %s, %s", mnemonic, m.v(b), m.v(a), m.v(dst))
}

func (m x86) shift(op operation, dst, a vec, bits int) {
	m.line("%s $%d, %s, %s", x86Mnemonics[op], bits, m.v(a), m.v(dst))
}

func (m x86) sqrt(dst, a vec) { m.line("VSQRTPS %s, %s", m.v(a), m.v(dst)) }

// dotBF16 is VDPBF16PS, which Go's assembler lacks: EVEX.512.F3.0F38.W0 52 /r.
func (m x86) dotBF16(dst, a, b vec) {
	inverted := func(r vec, bit int) int { return ^int(r) >> bit & 1 }
	// p0 to p2 are the payload of the EVEX prefix. It holds a's number and the high bits of the others, inverted.
	p0 := inverted(dst, 3)<<7 | inverted(b, 4)<<6 | inverted(b, 3)<<5 | inverted(dst, 4)<<4 | 0b10
	p1 := (^int(a)&15)<<3 | 0b110
	p2 := 0x40 | inverted(a, 4)<<3
	modRM := 0xc0 | int(dst&7)<<3 | int(b&7)
	m.line("LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS %s, %s, %s",
		p2, p1, p0, modRM, m.v(b), m.v(a), m.v(dst))
}

func (m x86) reduce(op operation, a, scratch vec) {
	fold := func(width string) {
		m.line("%s %s%d, %[2]s%[4]d, %[2]s%[4]d", x86Mnemonics[op], width, scratch, a)
	}
	if m.wide {
		m.line("VEXTRACTF64X4 $1, Z%d, Y%d", a, scratch)
		fold("Y")
	}
	m.line("VEXTRACTF128 $1, Y%d, X%d", a, scratch)
	fold("X")
	const swapHalves, swapNeighbours = 0x4e, 0xb1
	for _, swap := range []int{swapHalves, swapNeighbours} {
		m.line("VPERMILPS $0x%x, X%d, X%d", swap, a, scratch)
		fold("X")
	}
}

func (m x86) move(dst, a vec)               { m.line("VMOVAPS %s, %s", m.v(a), m.v(dst)) }
func (m x86) intToFloat(dst, a vec)         { m.line("VCVTDQ2PS %s, %s", m.v(a), m.v(dst)) }
func (m x86) storeResult(a vec, offset int) { m.line("VMOVSS X%d, ret+%d(FP)", a, offset) }
func (m x86) storeFirst(a vec, to gp)       { m.line("VMOVSS X%d, (%s)", a, x86General[to]) }

func (m x86) splatIndexed(dst vec, from, index gp) { m.splatColumn(dst, from, index, 0) }

func (m x86) loadHalves(dst vec, from gp, offset int) {
	m.line("VCVTPH2PS %d(%s), %s", offset, x86General[from], m.v(dst))
}

func (m x86) storeHalves(src, _ vec, to gp, offset int) {
	m.line("VCVTPS2PH $0, %s, %d(%s)", m.v(src), offset, x86General[to])
}

func (m x86) storeBytes(src, scratch vec, to gp, offset int) {
	if m.wide {
		m.line("VPMOVDB %s, %d(%s)", m.v(src), offset, x86General[to])
		return
	}
	m.line("VPSHUFB ·lowBytes(SB), Y%d, Y%[1]d", src)
	m.line("VEXTRACTI128 $1, Y%d, X%d", src, scratch)
	m.line("VPUNPCKLDQ X%d, X%d, X%[2]d", scratch, src)
	m.line("VMOVQ X%d, %d(%s)", src, offset, x86General[to])
}

func (m x86) loadIndexed(dst vec, from, index gp, offset int) {
	m.line("VMOVUPS %d(%s)(%s*1), %s", offset, x86General[from], x86General[index], m.v(dst))
}

// int8Unit uses VNNI with AVX-512. AVX2 adds each two products in 16 bits, which the weights must not saturate.
func (m x86) int8Unit() int8Unit {
	unit := int8Unit{
		rows: 6, panels: 4,
		dot: func(sum, a, w vec) { m.line("VPDPBUSD %s, %s, %s", m.v(w), m.v(a), m.v(sum)) },
		loadOffset: func(dst, from gp, offset int) {
			m.line("MOVL %d(%s), %s", offset, x86General[from], x86General[dst])
		},
		loadIndexed: m.loadIndexed,
	}
	if m.wide {
		return unit
	}
	const products, ones vec = 14, 15
	unit.rows, unit.panels, unit.turn = 4, 1, m.wideTurn
	unit.prepare = func() { m.line("VPBROADCASTD constants<>+%d(SB), %s", m.constant(0x00010001), m.v(ones)) }
	unit.dot = func(sum, a, w vec) {
		m.line("VPMADDUBSW %s, %s, %s", m.v(w), m.v(a), m.v(products))
		m.line("VPMADDWD %s, %s, %[2]s", m.v(ones), m.v(products))
		m.binary(opIntAdd, sum, sum, products)
	}
	unit.listRow, unit.listTile = m.emitListRow, m.emitListTile
	unit.narrow = &int8Unit{rows: 3, panels: 1, turn: m.narrowTurn}
	return unit
}

// multiplyAdd16 multiplies activations by each vector of weights, and adds the products to 16-bit partial sums, or
// starts those. The multiplications come before the additions, which Zen spreads better over its pipes.
func (m x86) multiplyAdd16(partials, products []vec, activations vec, weights []vec, start bool) {
	for i, product := range either(start, products, partials) {
		m.line("VPMADDUBSW %s, %s, %s", m.v(weights[i]), m.v(activations), m.v(product))
	}
	for i := 0; i < len(partials) && !start; i++ {
		m.line("VPADDW %s, %s, %[2]s", m.v(products[i]), m.v(partials[i]))
	}
}

// narrowTurn adds up a whole turn in 16 bits and widens it once, which takes 5 multiplications in place of 8.
func (m x86) narrowTurn(t int8Tile, rows int) {
	activations, weights := t.spare(0), []vec{t.weights(0), t.weights(1)}
	products := []vec{t.spare(1), activations} // the second overwrites its factor, for lack of registers
	t.emitSteps(rows, func(int) vec { return activations }, func(step, r int) {
		partials := []vec{t.spare(1) + 1 + t.sum(r, 0), t.spare(1) + 1 + t.sum(r, 1)}
		m.multiplyAdd16(partials, products, activations, weights, step == 0)
		if step == int8Unroll-1 {
			m.widenInto(t, r, partials)
		}
	})
}

// wideTurn widens the products of each step.
func (m x86) wideTurn(t int8Tile, rows int) {
	activations := t.spare(0)
	products := []vec{t.spare(1), activations}
	t.emitSteps(rows, func(int) vec { return activations }, func(_, r int) {
		m.multiplyAdd16(products, nil, activations, []vec{t.weights(0), t.weights(1)}, true)
		m.widenInto(t, r, products)
	})
}

// widenInto adds each pair of 16-bit sums to a row's accumulators.
func (m x86) widenInto(t int8Tile, row int, partials []vec) {
	for _, partial := range partials {
		m.line("VPMADDWD ·ones(SB), %s, %[1]s", m.v(partial))
	}
	for c, partial := range partials {
		m.binary(opIntAdd, t.sum(row, c), t.sum(row, c), partial)
	}
}

func (m x86) argument(dst gp, name string, offset int) {
	m.line("MOVQ %s+%d(FP), %s", name, offset, x86General[dst])
}

func (m x86) field(dst, from gp, name string) {
	m.line("MOVQ %s_%s(%s), %s", m.structure, name, x86General[from], x86General[dst])
}

func (m x86) setField(to gp, name string, src gp) {
	m.line("MOVQ %s, %s_%s(%s)", x86General[src], m.structure, name, x86General[to])
}

func (m x86) splatField(dst vec, from gp, name string) {
	m.line("VBROADCASTSS %s_%s(%s), %s", m.structure, name, x86General[from], m.v(dst))
}

func (m x86) loadPointer(dst, from gp, offset int) {
	m.line("MOVQ %d(%s), %s", offset, x86General[from], x86General[dst])
}

func (m x86) copyPointer(dst, src gp) { m.line("MOVQ %s, %s", x86General[src], x86General[dst]) }

func (m x86) loadConstantsAddress() { m.line("LEAQ constants<>(SB), %s", x86General[constantsReg]) }
func (m x86) zero(dst gp)           { m.line("XORQ %s, %[1]s", x86General[dst]) }

func (m x86) sum(dst, a, b gp) {
	m.line("LEAQ (%s)(%s*1), %s", x86General[a], x86General[b], x86General[dst])
}

func (m x86) advance(dst gp, bytes int)    { m.line("ADDQ $%d, %s", bytes, x86General[dst]) }
func (m x86) prefetch(from gp, offset int) { m.line("PREFETCHT1 %d(%s)", offset, x86General[from]) }

func (m x86) jump(label string) { m.line("JMP %s", label) }

func (m x86) jumpIfBelow(a gp, n int, label string) {
	m.line("CMPQ %s, $%d", x86General[a], n)
	m.line("JLT %s", label)
}

func (m x86) jumpUnlessBelow(a gp, n int, label string) {
	m.line("CMPQ %s, $%d", x86General[a], n)
	m.line("JGE %s", label)
}

func (m x86) splatColumn(dst vec, row, index gp, step int) {
	m.line("VBROADCASTSS %d(%s)(%s*1), %s", 4*step, x86General[row], x86General[index], m.v(dst))
}

func (m x86) nextColumns(index gp, steps int) { m.advance(index, 4*steps) }

func (m x86) flushDenormals() {
	m.line("VSTMXCSR 0(SP)")
	m.line("VSTMXCSR 4(SP)")
	m.line("ORL $0x8040, 4(SP)") // the flags flush-to-zero and denormals-are-zero
	m.line("VLDMXCSR 4(SP)")
}

func (m x86) restoreDenormals() { m.line("VLDMXCSR 0(SP)") }

func (m x86) ret() {
	m.line("VZEROUPPER")
	m.line("RET")
}

// emitTranspose writes the routine that turns 8 rows of n words, n a multiple of 8, into n rows of 8.
func (m x86) emitTranspose() {
	const (
		dst gp = iota // the arguments come first, in their order
		dstStride
		src
		srcStride
		n
		row
	)
	m.begin("transposeAVX2", "(dst *float32, dstBytes int, src *float32, srcBytes, n int)", 0, 40)
	for i, name := range []string{"dst", "dstBytes", "src", "srcBytes", "n"} {
		m.argument(gp(i), name, 8*i)
	}
	m.label("loop")
	m.copyPointer(row, src)
	for r := range vec(8) {
		m.load(r, row, 0)
		m.prefetch(row, 512)
		m.sum(row, row, srcStride)
	}
	// Three rounds of shuffles interleave single words, then pairs of words, then halves of registers.
	for r := 0; r < 8; r += 2 {
		m.line("VUNPCKLPS Y%d, Y%d, Y%d", r+1, r, 8+r)
		m.line("VUNPCKHPS Y%d, Y%d, Y%d", r+1, r, 9+r)
	}
	for r, from := range []int{8, 9, 12, 13} {
		m.line("VSHUFPS $0x44, Y%d, Y%d, Y%d", from+2, from, 2*r)
		m.line("VSHUFPS $0xee, Y%d, Y%d, Y%d", from+2, from, 2*r+1)
	}
	for r := range 8 {
		m.line("VPERM2F128 $0x%x, Y%d, Y%d, Y8", 0x20+r/4*0x11, r%4+4, r%4)
		m.store(8, dst, 0)
		m.sum(dst, dst, dstStride)
	}
	m.advance(src, 32)
	m.advance(n, -8)
	m.jumpUnlessBelow(n, 8, "loop")
	m.ret()
}
