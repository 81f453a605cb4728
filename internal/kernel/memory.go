package kernel

import "unsafe"

// LineFloats is the number of float32 values in a cache line.
const LineFloats = 16

// Floats returns n zeros that start on a cache line, on huge pages where the system offers them.
func Floats(n int) []float32 {
	s := make([]float32, n+LineFloats)
	adviseHugePages(s)
	bytesToLine := -uintptr(unsafe.Pointer(&s[0])) % (4 * LineFloats)
	skip := int(bytesToLine / 4)
	return s[skip : skip+n : skip+n]
}

// NewMatrix returns a matrix of zeros with no gaps between its rows.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: Floats(rows * cols)}
}

// Grow returns a slice of n values with undefined content, and reuses s if its capacity suffices. Otherwise the
// capacity at least doubles, so that a buffer is seldom reallocated; pages that are never touched cost nothing.
func Grow(s []float32, n int) []float32 {
	if n > cap(s) {
		s = Floats(max(n, 2*cap(s)))
	}
	return s[:n]
}

// Stride returns the row stride for a matrix that tiles will read: whole cache lines, and no
// multiple of 512 bytes, which would put all the rows into the same few sets of the cache.
func Stride(cols int) int {
	stride := ceilDiv(cols, LineFloats) * LineFloats
	if stride%128 == 0 {
		stride += LineFloats
	}
	return stride
}
