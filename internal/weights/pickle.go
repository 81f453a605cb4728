package weights

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// These limits apply to all the pickles of a file together. They leave room for 50,000 tensors.
const (
	maxPickleBytes = 16 << 20
	maxOpcodes     = 2_000_000
	maxString      = 4096
)

// The opcodes that state dicts use in protocols 2 to 5, named as in Python's pickletools.
const (
	opMark            = '('
	opEmptyTuple      = ')'
	opStop            = '.'
	opBinFloat        = 'G'
	opBinInt          = 'J'
	opBinInt1         = 'K'
	opBinInt2         = 'M'
	opNone            = 'N'
	opBinPersID       = 'Q'
	opReduce          = 'R'
	opBinUnicode      = 'X'
	opEmptyList       = ']'
	opAppend          = 'a'
	opBuild           = 'b'
	opGlobal          = 'c'
	opAppends         = 'e'
	opBinGet          = 'h'
	opLongBinGet      = 'j'
	opBinPut          = 'q'
	opLongBinPut      = 'r'
	opSetItem         = 's'
	opTuple           = 't'
	opSetItems        = 'u'
	opEmptyDict       = '}'
	opProto           = 0x80
	opTuple1          = 0x85
	opTuple2          = 0x86
	opTuple3          = 0x87
	opNewTrue         = 0x88
	opNewFalse        = 0x89
	opLong1           = 0x8a
	opShortBinUnicode = 0x8c
	opStackGlobal     = 0x93
	opMemoize         = 0x94
	opFrame           = 0x95
)

// A pickle's values are nil, bool, int64, float64, string, these types, and what findGlobal and storageOf return.
type (
	tuple []any
	// pyList and dict are held by pointer, since a pickle memoizes them first and fills them later.
	pyList struct{ items []any }
	dict   struct{ keysAndValues []any }
	// bigInt holds the little-endian bytes of an integer that is too large for an int64.
	bigInt string
	// constructor stands for a Python callable. It is Go code of this package that builds a value from arguments.
	constructor func(args tuple) (any, error)
)

// unpickler interprets pickles, which are programs for a stack machine. It knows only how to build plain values.
//
// It keeps its first error: after that, the methods return zero values and load stops.
type unpickler struct {
	storages map[string]*storage // those that the pickles have referred to, by key
	input    *bufio.Reader
	position int64 // the number of bytes consumed
	opcodes  int   // the number of opcodes consumed
	stack    []any
	marks    []int // the height of the stack at each open mark
	memo     map[int64]any
	err      error
}

func newUnpickler(r io.Reader) *unpickler {
	return &unpickler{input: bufio.NewReader(r), storages: map[string]*storage{}}
}

// load reads the next pickle and returns its value.
func (u *unpickler) load() (any, error) {
	u.stack = nil
	u.marks = nil
	u.memo = map[int64]any{}
	for u.err == nil {
		u.opcodes++
		if u.opcodes > maxOpcodes || u.position > maxPickleBytes {
			return nil, fmt.Errorf("its pickle is past the limit of %d opcodes or %d bytes", maxOpcodes, maxPickleBytes)
		}
		opcode := byte(u.readUint(1))
		if opcode == opStop {
			value := u.pop()
			return value, u.err
		}
		u.execute(opcode)
	}
	return nil, u.err
}

func (u *unpickler) execute(opcode byte) {
	switch opcode {
	case opProto:
		u.readUint(1)
	case opFrame: // A frame's length is only a hint for buffering.
		u.readUint(8)
	case opMark:
		u.marks = append(u.marks, len(u.stack))

	case opNone:
		u.push(nil)
	case opNewTrue, opNewFalse:
		u.push(opcode == opNewTrue)
	case opBinInt1:
		u.push(u.readUint(1))
	case opBinInt2:
		u.push(u.readUint(2))
	case opBinInt:
		u.push(int64(int32(u.readUint(4))))
	case opLong1:
		u.push(decodeLong(u.readString(u.readUint(1))))
	case opBinFloat:
		u.push(math.Float64frombits(binary.BigEndian.Uint64(u.readBytes(8))))
	case opShortBinUnicode:
		u.push(u.readString(u.readUint(1)))
	case opBinUnicode:
		u.push(u.readString(u.readUint(4)))

	case opEmptyTuple:
		u.push(tuple{})
	case opTuple1, opTuple2, opTuple3:
		u.push(u.popN(int(opcode-opTuple1) + 1))
	case opTuple:
		u.push(u.popToMark())
	case opEmptyList:
		u.push(&pyList{})
	case opAppend:
		u.appendItems(u.popN(1))
	case opAppends:
		u.appendItems(u.popToMark())
	case opEmptyDict:
		u.push(&dict{})
	case opSetItem:
		u.setItems(u.popN(2))
	case opSetItems:
		u.setItems(u.popToMark())

	case opBinPut:
		u.memoize(u.readUint(1))
	case opLongBinPut:
		u.memoize(u.readUint(4))
	case opMemoize:
		u.memoize(int64(len(u.memo)))
	case opBinGet:
		u.recall(u.readUint(1))
	case opLongBinGet:
		u.recall(u.readUint(4))

	case opGlobal:
		module := u.readLine()
		name := u.readLine()
		u.pushResult(findGlobal(module, name))
	case opStackGlobal:
		name := popAs[string](u)
		module := popAs[string](u)
		u.pushResult(findGlobal(module, name))
	case opBinPersID:
		u.pushResult(u.storageOf(u.pop()))
	case opReduce:
		u.reduce()
	case opBuild: // This sets attributes. A state dict has one, the versions of its modules, which is dropped.
		u.pop()
		u.push(popAs[*dict](u))

	default:
		u.fail(damaged("byte %d of its pickle is opcode %#02x, which no state dict uses", u.position-1, opcode))
	}
}

// fail keeps the first error that is not nil.
func (u *unpickler) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

func (u *unpickler) malformed() {
	u.fail(damaged("its pickle is malformed before byte %d", u.position))
}

func (u *unpickler) readBytes(n int) []byte {
	data := make([]byte, n)
	read, err := io.ReadFull(u.input, data)
	u.position += int64(read)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = damaged("it is cut short, in its pickle")
	}
	u.fail(err)
	return data
}

// readUint reads a little-endian number of up to 8 bytes.
func (u *unpickler) readUint(size int) int64 { return littleEndian(u.readBytes(size)) }

func littleEndian[T []byte | string](raw T) (value int64) {
	for i := range len(raw) {
		value |= int64(raw[i]) << (8 * i)
	}
	return value
}

func (u *unpickler) readString(length int64) string {
	if length > maxString {
		u.fail(fmt.Errorf("its pickle has a string of %d bytes, and the limit is %d", length, maxString))
		return ""
	}
	return string(u.readBytes(int(length)))
}

func (u *unpickler) readLine() string {
	var line strings.Builder
	for u.err == nil && line.Len() < maxString {
		b := byte(u.readUint(1))
		if b == '\n' {
			return line.String()
		}
		line.WriteByte(b)
	}
	u.malformed()
	return ""
}

// decodeLong reads a little-endian integer in two's complement.
func decodeLong(raw string) any {
	if len(raw) > 8 {
		return bigInt(raw)
	}
	unusedBits := 64 - 8*len(raw)
	return littleEndian(raw) << unusedBits >> unusedBits
}

func (u *unpickler) push(value any) {
	u.stack = append(u.stack, value)
}

func (u *unpickler) pushResult(value any, err error) {
	u.fail(err)
	u.push(value)
}

// popN removes the top n values, which must all lie above the last open mark, and returns them in their order.
func (u *unpickler) popN(n int) tuple {
	values := make(tuple, n)
	floor := 0
	if len(u.marks) > 0 {
		floor = u.marks[len(u.marks)-1]
	}
	rest := len(u.stack) - n
	if rest < floor {
		u.malformed()
		return values
	}
	copy(values, u.stack[rest:])
	u.stack = u.stack[:rest]
	return values
}

func (u *unpickler) pop() any {
	return u.popN(1)[0]
}

func popAs[T any](u *unpickler) T {
	value, ok := u.pop().(T)
	if !ok {
		u.malformed()
	}
	return value
}

func (u *unpickler) popToMark() tuple {
	if len(u.marks) == 0 {
		u.malformed()
		return nil
	}
	last := len(u.marks) - 1
	values := u.popN(len(u.stack) - u.marks[last])
	u.marks = u.marks[:last]
	return values
}

func (u *unpickler) appendItems(items tuple) {
	if target := popAs[*pyList](u); target != nil {
		target.items = append(target.items, items...)
		u.push(target)
	}
}

func (u *unpickler) setItems(keysAndValues tuple) {
	if len(keysAndValues)%2 != 0 {
		u.malformed()
		return
	}
	if target := popAs[*dict](u); target != nil {
		target.keysAndValues = append(target.keysAndValues, keysAndValues...)
		u.push(target)
	}
}

func (u *unpickler) memoize(key int64) {
	value := u.pop()
	u.memo[key] = value
	u.push(value)
}

func (u *unpickler) recall(key int64) {
	value, ok := u.memo[key]
	if !ok {
		u.malformed()
	}
	u.push(value)
}

func (u *unpickler) reduce() {
	args := popAs[tuple](u)
	construct := popAs[constructor](u)
	if u.err == nil {
		u.pushResult(construct(args))
	}
}
