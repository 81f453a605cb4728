package weights

import (
	"encoding/binary"
	"math"
)

// dtype is the type of a storage's elements.
type dtype struct {
	name         string // in safetensors
	storageClass string // in PyTorch
	size         int64  // in bytes

	// decode converts len(dst) little-endian elements. It is nil for the types that Read refuses.
	decode func(dst []float32, src []byte)
}

var dtypes = []*dtype{
	{"F32", "FloatStorage", 4, decodeFloat32},
	{"F16", "HalfStorage", 2, decodeFloat16},
	{"BF16", "BFloat16Storage", 2, decodeBFloat16},
	{"F64", "DoubleStorage", 8, decodeFloat64},
	{"I64", "LongStorage", 8, nil},
	{"I32", "IntStorage", 4, nil},
	{"I16", "ShortStorage", 2, nil},
	{"I8", "CharStorage", 1, nil},
	{"U8", "ByteStorage", 1, nil},
	{"BOOL", "BoolStorage", 1, nil},
}

// findDtype returns the type that has the given name in safetensors, or nil.
func findDtype(name string) *dtype {
	for _, d := range dtypes {
		if d.name == name {
			return d
		}
	}
	return nil
}

func decodeFloat32(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
	}
}

func decodeFloat64(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(src[8*i:])))
	}
}

// decodeBFloat16 relies on a bfloat16 being the upper half of a float32.
func decodeBFloat16(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[2*i:])) << 16)
	}
}

// decodeFloat16 reads IEEE 754 half precision: a sign, 5 bits of exponent with a bias of 15, and 10 of fraction.
func decodeFloat16(dst []float32, src []byte) {
	for i := range dst {
		half := uint32(binary.LittleEndian.Uint16(src[2*i:]))
		exponent, fraction := half>>10&0x1f, half&0x3ff
		var magnitude uint32
		switch exponent {
		case 0: // zero or subnormal
			magnitude = math.Float32bits(float32(fraction) * 0x1p-24)
		case 0x1f: // infinity or NaN
			magnitude = 0xff<<23 | fraction<<13
		default:
			magnitude = (exponent+127-15)<<23 | fraction<<13
		}
		dst[i] = math.Float32frombits(half>>15<<31 | magnitude)
	}
}
