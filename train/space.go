package train

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/kernel"
	"nmtx/models/vectors"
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

	measured []int32 // the words that distances has a row for
	rowOf    []int32 // by word number
	// chosen holds the vectors of measured.
	chosen, distances kernel.Matrix
}

// Vectors are refused if they lack most of this many commonest words.
const coverageWords = 1000

// readVectors returns a vector for each word number of the target side. A word or control token
// that the file lacks gets a direction drawn from its spelling, at the mean length of the others:
// it is near no other word, so the loss simply asks for it.
func readVectors(ctx context.Context, o *Options, target *side) (kernel.Matrix, error) {
	words := append(vocab.New(nil).Tokens(), target.words...)
	table, err := vectors.Read(ctx, o.Vectors, words)
	if err != nil {
		return kernel.Matrix{}, err
	}
	if err := reportCoverage(o, target, table); err != nil {
		return kernel.Matrix{}, err
	}
	var meanLength float64
	for vector := range slices.Chunk(table.Data, table.Dim) {
		meanLength += length(vector) / float64(len(table.Words))
	}
	m := kernel.NewMatrix(len(words), table.Dim)
	for i, word := range words {
		if row := kernel.Row(m, i); copy(row, table.Vector(word)) == 0 {
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(word))), 0))
			for j := range row {
				row[j] = float32(random.NormFloat64())
			}
			setLength(row, meanLength)
		}
	}
	return m, nil
}

func length(vector []float32) (l float64) {
	for _, x := range vector {
		l += float64(x) * float64(x)
	}
	return math.Sqrt(l)
}

func setLength(vector []float32, to float64) {
	scale := float32(to / length(vector))
	for j := range vector {
		vector[j] *= scale
	}
}

func reportCoverage(o *Options, target *side, table *vectors.Table) error {
	var words, tokens, common, commonFound int
	found := make([]bool, len(target.words))
	for i, word := range target.words {
		found[i] = table.Vector(word) != nil
		isCommon := i < coverageWords && strings.ContainsFunc(word, unicode.IsLetter)
		if isCommon {
			common++
		}
		if found[i] {
			words++
		}
		if isCommon && found[i] {
			commonFound++
		}
	}
	for _, id := range target.tokens {
		if found[id-vocab.Controls] {
			tokens++
		}
	}
	coverage := fmt.Sprintf("%s covers %d of the target side's %d words, and %.1f%% of its tokens",
		o.Vectors, words, len(found), 100*float64(tokens)/float64(len(target.tokens)))
	if words == 0 || 2*commonFound < common {
		return fmt.Errorf("%s; it lacks most of the commonest words, so give vectors of the target language", coverage)
	}
	if table.Skipped > 0 {
		coverage += fmt.Sprintf("; %d entries that are not valid UTF-8 were skipped", table.Skipped)
	}
	o.Note(coverage)
	return nil
}

func vectorsChecksum(m kernel.Matrix) string {
	sum := crc32.NewIEEE()
	for i := range m.Rows {
		_ = binary.Write(sum, binary.LittleEndian, kernel.Row(m, i)) // a hash takes every write
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// newSpace takes a vector for each word number, and the size of the vocabulary.
func newSpace(e *kernel.Engine, m kernel.Matrix, size int) *space {
	s := &space{engine: e, vectors: m, size: size, squares: make([]float32, m.Rows), rowOf: make([]int32, m.Rows)}
	for i := range s.squares {
		s.squares[i] = e.Dot(kernel.Row(m, i), kernel.Row(m, i))
	}
	e.PackTransposed(&s.outputs, false, kernel.View(m, 0, size, 0, m.Cols))
	return s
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
