package main

// vec and gp number the vector and the general-purpose registers.
type (
	vec int
	gp  int
)

// Every machine has general-purpose registers 0 to 12. The last holds the constant table's address.
const constantsReg gp = 12

// operation is a lane-wise instruction on 32-bit lanes.
type operation int

const (
	opAdd operation = iota
	opSub
	opMul
	opDiv
	opMax // a NaN in the second operand comes through
	opMin // likewise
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

// machine spells instructions for one instruction set. Offsets and strides are in bytes.
type machine interface {
	name() string
	lanes() int
	registers() int

	load(dst vec, from gp, offset int)
	store(src vec, to gp, offset int)
	splat(dst vec, from gp, offset int) // one word to every lane
	splatArgument(dst vec, name string, offset int)
	binary(op operation, dst, a, b vec)
	shift(op operation, dst, a vec, bits int)
	sqrt(dst, a vec)
	// reduce folds the lanes of a with opAdd or opMax into the function's result.
	reduce(op operation, a, scratch vec, resultOffset int)

	argument(dst gp, name string, offset int)
	field(dst, from gp, name string) // of tileArgs
	loadConstantsAddress()
	zero(dst gp)
	sum(dst, a, b gp)
	advance(dst gp, bytes int)
	prefetch(from gp, offset int)
	jumpIfBelow(a gp, n int, label string)
	jumpUnlessBelow(a gp, n int, label string)

	// splatColumn reads the word of a tile's row for one of the unrolled steps, which come in order.
	// nextColumns follows them.
	splatColumn(dst vec, row, index gp, step int)
	nextColumns(index gp, steps int)

	// flushDenormals and restoreDenormals use 8 bytes of frame.
	flushDenormals()
	restoreDenormals()
	ret()
}
