package graph

import (
	"slices"

	"nmtx/internal/kernel"
)

// arena allocates memory that lasts for one pass, and reuses it in the next.
type arena struct {
	chunks [][]float32     // the length of each is the part in use
	spare  []kernel.Matrix // the free list, with the most recently freed last
}

// chunkFloats is the least that an arena takes from the heap at a time.
const chunkFloats = 4 << 20

// padToCacheLine rounds a number of floats up to whole cache lines.
func padToCacheLine(n int) int {
	return (n + kernel.LineFloats - 1) / kernel.LineFloats * kernel.LineFloats
}

func (a *arena) reset() {
	for i := range a.chunks {
		a.chunks[i] = a.chunks[i][:0]
	}
	a.spare = a.spare[:0]
}

// floats returns n uninitialized values.
func (a *arena) floats(n int) []float32 {
	size := padToCacheLine(n)
	for i, chunk := range a.chunks {
		if used := len(chunk); used+size <= cap(chunk) {
			a.chunks[i] = chunk[:used+size]
			return chunk[used : used+n : used+n]
		}
	}
	a.chunks = append(a.chunks, kernel.Floats(max(2*size, chunkFloats))[:0])
	return a.floats(n)
}

// matrix returns an uninitialized matrix. It prefers a recycled one, which is likely still in the CPU's cache.
func (a *arena) matrix(rows, cols int) kernel.Matrix {
	for i := len(a.spare) - 1; i >= 0; i-- {
		if m := a.spare[i]; m.Rows == rows && m.Cols == cols {
			a.spare = slices.Delete(a.spare, i, i+1)
			return m
		}
	}
	stride := kernel.Stride(cols)
	return kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: a.floats(rows * stride)}
}

func (a *arena) zeros(rows, cols int) kernel.Matrix {
	m := a.matrix(rows, cols)
	clear(m.Data)
	return m
}

// recycle frees a matrix that nothing will read again.
func (a *arena) recycle(m kernel.Matrix) { a.spare = append(a.spare, m) }

// slab allocates records that last for one pass, and reuses them in the next.
type slab[T any] struct {
	records []*T
	used    int
}

// next returns a record as its last user left it, so that its buffers can be reused.
func (s *slab[T]) next() *T {
	if s.used == len(s.records) {
		s.records = append(s.records, new(T))
	}
	s.used++
	return s.records[s.used-1]
}

func (s *slab[T]) put(record T) *T {
	p := s.next()
	*p = record
	return p
}

// all returns the records in use.
func (s *slab[T]) all() []*T { return s.records[:s.used] }

func (s *slab[T]) reset() { s.used = 0 }
