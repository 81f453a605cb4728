package main

// vec and gp number the vector and the general-purpose registers.
type (
	vec int
	gp  int
)

// Every machine has general-purpose registers 0 to 12, and x86 has one more.
// A routine keeps the constant table's address in constantsReg.
const constantsReg gp = 12

// operation is a lane-wise instruction on 32-bit lanes.
type operation int

const (
	opAdd operation = iota
	opSub
	opMul
	opDiv
	opMax // gives NaN if the second operand is NaN
	opMin // gives NaN if the second operand is NaN
	opAnd
	opOr
	opXor
	opIntAdd
	opIntSub
	opIntMul
	opFMA // dst += a*b
	opShiftLeft
	opShiftRight
	opShiftSigned
)

// machine emits the instructions for one instruction set. Offsets and strides are in bytes.
type machine interface {
	name() string
	lanes() int
	registers() int

	load(dst vec, from gp, offset int)
	store(src vec, to gp, offset int)
	splat(dst vec, from gp, offset int) // broadcasts one word to every lane
	splatArgument(dst vec, name string, offset int)
	binary(op operation, dst, a, b vec)
	shift(op operation, dst, a vec, bits int)
	sqrt(dst, a vec)
	move(dst, a vec)
	// reduce folds the lanes of a with a sum or opMax into its first lane, the upper half into the lower each time.
	reduce(op operation, a, scratch vec)
	storeResult(a vec, offset int) // returns the first lane from the function
	storeFirst(a vec, to gp)       // stores the first lane
	splatIndexed(dst vec, from, index gp)

	intToFloat(dst, a vec)
	loadHalves(dst vec, from gp, offset int) // widens float16 elements
	storeHalves(src, scratch vec, to gp, offset int)
	storeBytes(src, scratch vec, to gp, offset int) // stores the low byte of each lane, and may overwrite src

	argument(dst gp, name string, offset int)
	field(dst, from gp, name string) // loads a field of the structure that beginKernel named, which from points to
	setField(to gp, name string, src gp)
	splatField(dst vec, from gp, name string)
	loadPointer(dst, from gp, offset int)
	copyPointer(dst, src gp)
	loadConstantsAddress()
	zero(dst gp)
	sum(dst, a, b gp)
	advance(dst gp, bytes int)
	prefetch(from gp, offset int) // into the second-level cache
	jump(label string)
	jumpIfBelow(a gp, n int, label string)
	jumpUnlessBelow(a gp, n int, label string)

	// splatColumn broadcasts the word of a row of the left operand that an unrolled step multiplies. The steps
	// must be emitted in order, and be followed by nextColumns, which moves past them.
	splatColumn(dst vec, row, index gp, step int)
	nextColumns(index gp, steps int)

	// flushDenormals makes the CPU treat denormal numbers as zero until restoreDenormals. They use 8 bytes of frame.
	flushDenormals()
	restoreDenormals()
	ret()
}
