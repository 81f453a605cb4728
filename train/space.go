package train

import (
	"math"
	"slices"

	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// space gives the distances (eq. 13) from any target word to the words of the vocabulary.
// A table of them all could take gigabytes, so it computes those that a batch needs.
type space struct {
	engine  *kernel.Engine
	vectors kernel.Matrix // by word number, the vocabulary first
	squares []float32     // their squared lengths
	outputs kernel.Packed // the vocabulary's vectors
	size    int           // of the vocabulary
	// standIns holds each word's nearest in the vocabulary, or vocab.Unknown if it has no vector.
	// It is nil in the paper's form of the loss.
	standIns []int32

	measured []int32 // the words that distances has a row for
	rowOf    []int32 // by word number
	// chosen holds the vectors of measured.
	chosen, distances kernel.Matrix
}

// newSpace takes a vector for each of the words, the vocabulary first, and changes them.
func newSpace(e *kernel.Engine, m kernel.Matrix, words []string, size int, form string) *space {
	missing := missingRows(m)
	if form == FormNearest {
		standardize(m, missing)
	}
	fillMissing(m, missing, words)
	s := &space{engine: e, vectors: m, size: size, squares: make([]float32, m.Rows), rowOf: make([]int32, m.Rows)}
	for i := range s.squares {
		s.squares[i] = e.Dot(kernel.Row(m, i), kernel.Row(m, i))
	}
	e.PackTransposed(&s.outputs, false, kernel.View(m, 0, size, 0, m.Cols))
	if form == FormNearest {
		s.findStandIns(missing)
	}
	return s
}

func (s *space) findStandIns(missing []bool) {
	const atOnce = 256
	var outside []int32
	for word := range int32(s.vectors.Rows) {
		s.standIns = append(s.standIns, known(word, s.size))
		if int(word) >= s.size && !missing[word] {
			outside = append(outside, word)
		}
	}
	for words := range slices.Chunk(outside, atOnce) {
		s.measure(words)
		for _, word := range words {
			d, least := s.distancesFrom(word), float32(math.Inf(1))
			for other := vocab.Controls; int(other) < s.size; other++ {
				if d[other] < least && !missing[other] {
					s.standIns[word], least = other, d[other]
				}
			}
		}
	}
}

func resize(m *kernel.Matrix, rows, cols int) {
	stride := kernel.Stride(cols)
	*m = kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: kernel.Grow(m.Data, rows*stride)}
}

// measure computes the distances from the given words, each once, in one product.
func (s *space) measure(words []int32) {
	s.measured = append(s.measured[:0], words...)
	slices.Sort(s.measured)
	s.measured = slices.Compact(s.measured)
	resize(&s.chosen, len(s.measured), s.vectors.Cols)
	resize(&s.distances, len(s.measured), s.size)
	for row, word := range s.measured {
		s.rowOf[word] = int32(row)
		copy(kernel.Row(s.chosen, row), kernel.Row(s.vectors, int(word)))
	}
	s.engine.Mul(s.distances, s.chosen, &s.outputs, nil)
	s.engine.Run(s, len(s.measured))
}

// Do turns one row of dot products into distances. <unk> is made the farthest word: the paper
// does not place it, and near the others it would stay attractive.
func (s *space) Do(_, row int) {
	word, d := s.measured[row], kernel.Row(s.distances, row)
	s.engine.Distance(d, s.squares[:s.size], s.squares[word])
	if int(word) < s.size {
		d[word] = 0 // exactly, whatever the rounding
	}
	d[vocab.Unknown] = s.engine.Max(d)
}

// distancesFrom returns the distances from a word that was last measured.
func (s *space) distancesFrom(word int32) []float32 {
	return kernel.Row(s.distances, int(s.rowOf[word]))
}
