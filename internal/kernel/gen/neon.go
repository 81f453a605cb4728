package main

// neon is arm64's Advanced SIMD. Go's assembler lacks most of its floating-point instructions,
// so arithmetic is written as words, with the mnemonic in a comment. R13 is scratch.
type neon struct{ *output }

type neonInstruction struct {
	mnemonic string
	bits     int // the encoding for four 32-bit lanes, with all register numbers 0
}

var neonInstructions = map[operation]neonInstruction{
	opAdd:         {"FADD", 0x4e20d400},
	opSub:         {"FSUB", 0x4ea0d400},
	opMul:         {"FMUL", 0x6e20dc00},
	opDiv:         {"FDIV", 0x6e20fc00},
	opMax:         {"FMAX", 0x4e20f400},
	opMin:         {"FMIN", 0x4ea0f400},
	opFMA:         {"FMLA", 0x4e20cc00},
	opAnd:         {"AND", 0x4e201c00},
	opOr:          {"ORR", 0x4ea01c00},
	opXor:         {"EOR", 0x6e201c00},
	opIntAdd:      {"ADD", 0x4ea08400},
	opIntSub:      {"SUB", 0x6ea08400},
	opIntMul:      {"MUL", 0x4ea09c00},
	opShiftLeft:   {"SHL", 0x4f005400},
	opShiftRight:  {"USHR", 0x6f000400},
	opShiftSigned: {"SSHR", 0x4f000400},
}

func (neon) name() string   { return "NEON" }
func (neon) lanes() int     { return 4 }
func (neon) registers() int { return 32 }

func (m neon) load(dst vec, from gp, offset int) { m.line("FMOVQ %d(R%d), F%d", offset, from, dst) }
func (m neon) store(src vec, to gp, offset int)  { m.line("FMOVQ F%d, %d(R%d)", src, offset, to) }

func (m neon) splat(dst vec, from gp, offset int) {
	m.line("ADD $%d, R%d, R13", offset, from)
	m.line("VLD1R (R13), [V%d.S4]", dst)
}

func (m neon) splatArgument(dst vec, name string, offset int) {
	m.line("MOVWU %s+%d(FP), R13", name, offset)
	m.line("VDUP R13, V%d.S4", dst)
}

// three emits an instruction on three registers, whose numbers go into bits 0, 5 and 16.
func (m neon) three(i neonInstruction, dst, a, b vec) {
	m.line("WORD $0x%08x // %s V%d, V%d, V%d", i.bits|int(b<<16|a<<5|dst), i.mnemonic, dst, a, b)
}

func (m neon) binary(op operation, dst, a, b vec) { m.three(neonInstructions[op], dst, a, b) }

func (m neon) shift(op operation, dst, a vec, bits int) {
	i := neonInstructions[op]
	// The immediate field encodes both the lane size, 32, and the distance.
	immediate := 64 - bits
	if op == opShiftLeft {
		immediate = 32 + bits
	}
	m.line("WORD $0x%08x // %s V%d, V%d, #%d", i.bits|immediate<<16|int(a<<5|dst), i.mnemonic, dst, a, bits)
}

// two emits an instruction on two registers.
func (m neon) two(i neonInstruction, dst, a vec) {
	m.line("WORD $0x%08x // %s V%d, V%d", i.bits|int(a<<5|dst), i.mnemonic, dst, a)
}

func (m neon) sqrt(dst, a vec)       { m.two(neonInstruction{"FSQRT", 0x6ea1f800}, dst, a) }
func (m neon) intToFloat(dst, a vec) { m.two(neonInstruction{"SCVTF", 0x4e21d800}, dst, a) }
func (m neon) move(dst, a vec)       { m.binary(opOr, dst, a, a) }

func (m neon) reduce(op operation, a, scratch vec) {
	for _, bytes := range []int{8, 4} {
		m.line("VEXT $%d, V%d.B16, V%[2]d.B16, V%d.B16", bytes, a, scratch)
		m.binary(op, a, a, scratch)
	}
}

func (m neon) storeResult(a vec, offset int) { m.line("FMOVS F%d, ret+%d(FP)", a, offset) }
func (m neon) storeFirst(a vec, to gp)       { m.line("FMOVS F%d, (R%d)", a, to) }

func (m neon) splatIndexed(dst vec, from, index gp) {
	m.line("ADD R%d, R%d, R13", index, from)
	m.line("VLD1R (R13), [V%d.S4]", dst)
}

func (m neon) loadHalves(dst vec, from gp, offset int) {
	m.line("FMOVD %d(R%d), F%d", offset, from, dst)
	m.two(neonInstruction{"FCVTL", 0x0e217800}, dst, dst)
}

func (m neon) storeHalves(src, scratch vec, to gp, offset int) {
	m.two(neonInstruction{"FCVTN", 0x0e216800}, scratch, src)
	m.line("FMOVD F%d, %d(R%d)", scratch, offset, to)
}

func (m neon) storeBytes(src, scratch vec, to gp, offset int) {
	m.two(neonInstruction{"XTN.4H", 0x0e612800}, scratch, src)
	m.two(neonInstruction{"XTN.8B", 0x0e212800}, scratch, scratch)
	m.line("FMOVS F%d, %d(R%d)", scratch, offset, to)
}

// int8Unit uses the dot product extension, whose operands are both signed.
func (m neon) int8Unit() int8Unit {
	sdot := neonInstruction{"SDOT", 0x4e809400}
	return int8Unit{rows: 6, panels: 1, signed: true, dot: func(sum, a, w vec) { m.three(sdot, sum, a, w) }}
}

func (m neon) argument(dst gp, name string, offset int) {
	m.line("MOVD %s+%d(FP), R%d", name, offset, dst)
}

func (m neon) field(dst, from gp, name string) {
	m.line("MOVD %s_%s(R%d), R%d", m.structure, name, from, dst)
}

func (m neon) setField(to gp, name string, src gp) {
	m.line("MOVD R%d, %s_%s(R%d)", src, m.structure, name, to)
}

func (m neon) splatField(dst vec, from gp, name string) {
	m.line("MOVWU %s_%s(R%d), R13", m.structure, name, from)
	m.line("VDUP R13, V%d.S4", dst)
}

func (m neon) loadPointer(dst, from gp, offset int) { m.line("MOVD %d(R%d), R%d", offset, from, dst) }
func (m neon) copyPointer(dst, src gp)              { m.line("MOVD R%d, R%d", src, dst) }
func (m neon) loadConstantsAddress()                { m.line("MOVD $constants<>(SB), R%d", constantsReg) }
func (m neon) zero(dst gp)                          { m.line("MOVD ZR, R%d", dst) }
func (m neon) sum(dst, a, b gp)                     { m.line("ADD R%d, R%d, R%d", a, b, dst) }
func (m neon) advance(dst gp, bytes int)            { m.line("ADD $%d, R%d", bytes, dst) }
func (m neon) prefetch(from gp, offset int)         { m.line("PRFM %d(R%d), PLDL2KEEP", offset, from) }

func (m neon) jump(label string) { m.line("JMP %s", label) }

func (m neon) jumpIfBelow(a gp, n int, label string) {
	m.line("CMP $%d, R%d", n, a)
	m.line("BLT %s", label)
}

func (m neon) jumpUnlessBelow(a gp, n int, label string) {
	m.line("CMP $%d, R%d", n, a)
	m.line("BGE %s", label)
}

func (m neon) splatColumn(dst vec, row, _ gp, _ int) { m.line("VLD1R.P 4(R%d), [V%d.S4]", row, dst) }
func (neon) nextColumns(gp, int)                     {}

// Arm cores compute with denormal numbers at full speed.
func (neon) flushDenormals()   {}
func (neon) restoreDenormals() {}

func (m neon) ret() { m.line("RET") }
