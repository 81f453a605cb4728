package main

// The tile registers of AMX, each 16 rows of 16 words. A pass over the depth keeps 2 × 2 tiles of sums, and loads
// two of each operand in a step.
const (
	amxRows  = 16
	amxBytes = 64
	tmmSums  = 0
	tmmLeft  = 4
	tmmRight = 6
)

// amx encodes Intel's Advanced Matrix Extensions, which Go's assembler lacks, as VEX.128.0F38.W0 instructions.
// It takes only general-purpose registers below 6, whose numbers in an instruction are amxNumbers.
type amx struct{ x86 }

var amxNumbers = [...]int{0, 3, 1, 2, 6, 7}

// These values of VEX's pp field stand for the prefixes F3 and F2.
const (
	prefixF3 = 2
	prefixF2 = 3
)

// transfer emits a load or a store of a tile whose rows lie at base + offset, and are stride apart.
func (m amx) transfer(mnemonic string, prefix, tmm int, base, stride gp, offset int) {
	modRM := 0x84 | tmm<<3 // a SIB byte and 32 bits of offset follow
	sib := amxNumbers[stride]<<3 | amxNumbers[base]
	m.line("LONG $0x4b%02xe2c4; WORD $0x%02x%02x; LONG $%d // %s TMM%d, %d(%s)(%s*1)",
		0x78|prefix, sib, modRM, offset, mnemonic, tmm, offset, x86General[base], x86General[stride])
}

func (m amx) loadTile(tmm int, base, stride gp, offset int) {
	m.transfer("TILELOADD", prefixF2, tmm, base, stride, offset)
}

func (m amx) storeTile(tmm int, base, stride gp, offset int) {
	m.transfer("TILESTORED", prefixF3, tmm, base, stride, offset)
}

// dotTiles adds to sums the product of two tiles of bfloat16 pairs.
func (m amx) dotTiles(sums, left, right int) {
	m.line("LONG $0x5c%02xe2c4; BYTE $0x%02x // TDPBF16PS TMM%d, TMM%d, TMM%d",
		(^right&15)<<3|prefixF3, 0xc0|sums<<3|left, right, left, sums)
}

// emitTile writes the kernel for 32 rows and 64 columns, whose depth is a multiple of 16 words.
// A goroutine may change threads between calls, so each call configures the tiles.
func (m amx) emitTile() {
	m.beginKernel("tileAMX", "tileArgs")
	m.line("LEAQ ·tileConfig(SB), AX")
	m.line("LONG $0x4978e2c4; BYTE $0x00 // LDTILECFG (AX)")
	m.argument(regArgs, "t", 0)
	m.field(regNext, regArgs, "next")
	m.emitHalf("left", 0)
	m.emitHalf("right", 2*amxBytes)
	m.line("RET")
}

// emitHalf computes the 32 columns that start at an offset in each row.
func (m amx) emitHalf(label string, offset int) {
	const (
		upper gp = iota // the first 16 rows of a matrix
		lower           // and the next
		stride
		panel
		panelStride
	)
	const panelBytes = 4 * amxBytes
	pointAt := func(matrix, bytes string) {
		m.field(upper, regArgs, matrix)
		m.field(stride, regArgs, bytes)
		m.line("IMUL3Q $%d, %s, %s", amxRows, x86General[stride], x86General[lower])
		m.sum(lower, lower, upper)
	}
	eachSum := func(move func(tmm int, base, stride gp, offset int)) {
		for i := range 4 {
			move(tmmSums+i, upper+gp(i/2), stride, offset+i%2*amxBytes)
		}
	}
	pointAt("addend", "addendBytes")
	eachSum(m.loadTile)

	pointAt("a", "aBytes")
	m.field(panel, regArgs, "panel")
	m.line("MOVQ $%d, %s", panelBytes, x86General[panelStride])
	m.field(regDepth, regArgs, "depth")
	m.label(label)
	m.loadTile(tmmLeft, upper, stride, 0)
	m.loadTile(tmmRight, panel, panelStride, offset)
	m.dotTiles(tmmSums, tmmLeft, tmmRight)
	m.loadTile(tmmRight+1, panel, panelStride, offset+amxBytes)
	m.dotTiles(tmmSums+1, tmmLeft, tmmRight+1)
	m.loadTile(tmmLeft+1, lower, stride, 0)
	m.dotTiles(tmmSums+2, tmmLeft+1, tmmRight)
	m.dotTiles(tmmSums+3, tmmLeft+1, tmmRight+1)
	// The two halves together prefetch as much of the next panel as the other kernels do.
	const ahead = amxRows * panelBytes / prefetchShare / 2
	for at := 0; at < ahead; at += 64 {
		m.prefetch(regNext, at)
	}
	m.advance(regNext, ahead)
	m.advance(upper, amxBytes)
	m.advance(lower, amxBytes)
	m.advance(panel, amxRows*panelBytes)
	m.advance(regDepth, -amxRows)
	m.jumpUnlessBelow(regDepth, amxRows, label)

	pointAt("c", "cBytes")
	eachSum(m.storeTile)
}
