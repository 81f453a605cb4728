package learner

import (
	"math"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models/vocab"
)

// space gives the Euclidean distances between word vectors (eq. 13), from
// any target token to the tokens of the vocabulary.
// A table of them all could take gigabytes, so it computes those that a batch needs.
type space struct {
	engine       *kernel.Engine
	vocabSize    int
	vectors      kernel.Matrix // [all target tokens, dim], the vocabulary first
	squaredNorms []float32     // of vectors
	vocabVectors kernel.Packed // the vocabulary's rows of vectors, ready for a product
	// standIns maps each target token to the nearest token in the vocabulary, or to vocab.Unknown if it has no vector.
	// It is nil in the paper's form of the loss.
	standIns []int32

	// The fields below hold the result of the last call of measure.
	measured        []int32       // distinct tokens
	rowOf           []int32       // the place of each of those in measured, by id
	measuredVectors kernel.Matrix // [measured, dim]
	distances       kernel.Matrix // [measured, vocabulary]
}

// newSpace takes the word vectors, [len(spellings), dim], and modifies them in place as the form asks.
func newSpace(engine *kernel.Engine, vectors kernel.Matrix, spellings []string, vocabSize int, form Form) *space {
	missing := missingRows(vectors)
	if form.Standardized {
		standardize(vectors, missing)
	}
	fillMissing(vectors, missing, spellings)
	s := &space{
		engine:       engine,
		vocabSize:    vocabSize,
		vectors:      vectors,
		squaredNorms: make([]float32, vectors.Rows),
		rowOf:        make([]int32, vectors.Rows),
	}
	for i := range s.squaredNorms {
		row := kernel.Row(vectors, i)
		s.squaredNorms[i] = engine.Dot(row, row)
	}
	engine.PackTransposed(&s.vocabVectors, false, kernel.View(vectors, 0, vocabSize, 0, vectors.Cols))
	if form.StandIns {
		s.findStandIns(missing)
	}
	return s
}

func (s *space) findStandIns(missing []bool) {
	const tokensAtOnce = 256
	var outside []int32
	for token := range int32(s.vectors.Rows) {
		s.standIns = append(s.standIns, corpus.Known(token, s.vocabSize))
		if int(token) >= s.vocabSize && !missing[token] {
			outside = append(outside, token)
		}
	}
	for tokens := range slices.Chunk(outside, tokensAtOnce) {
		s.measure(tokens)
		for _, token := range tokens {
			s.standIns[token] = nearestToken(s.distancesFrom(token), missing)
		}
	}
}

// nearestToken returns the token at the least distance, of those that have a vector, or vocab.Unknown.
func nearestToken(distances []float32, missing []bool) int32 {
	nearest := vocab.Unknown
	least := float32(math.Inf(1))
	for token := vocab.Controls; int(token) < len(distances); token++ {
		if distances[token] < least && !missing[token] {
			nearest = token
			least = distances[token]
		}
	}
	return nearest
}

// measure computes the distances from the given tokens, each once, in one product.
func (s *space) measure(tokens []int32) {
	s.measured = append(s.measured[:0], tokens...)
	slices.Sort(s.measured)
	s.measured = slices.Compact(s.measured)
	resize(&s.measuredVectors, len(s.measured), s.vectors.Cols)
	resize(&s.distances, len(s.measured), s.vocabSize)
	for row, token := range s.measured {
		s.rowOf[token] = int32(row)
		copy(kernel.Row(s.measuredVectors, row), kernel.Row(s.vectors, int(token)))
	}
	s.engine.Mul(s.distances, s.measuredVectors, &s.vocabVectors, nil)
	s.engine.Run(s, len(s.measured))
}

// resize gives m another shape, in its own memory if that is large enough.
func resize(m *kernel.Matrix, rows, cols int) {
	stride := kernel.Stride(cols)
	*m = kernel.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: kernel.Grow(m.Data, rows*stride)}
}

// Do turns one row of dot products into distances. The paper gives <unk> no vector. Here it is
// as far as the farthest token, since the model would keep writing it if it were near.
func (s *space) Do(_, row int) {
	token := s.measured[row]
	distances := kernel.Row(s.distances, row)
	s.engine.Distance(distances, s.squaredNorms[:s.vocabSize], s.squaredNorms[token])
	if int(token) < s.vocabSize {
		distances[token] = 0 // exactly, whatever the rounding
	}
	distances[vocab.Unknown] = s.engine.Max(distances)
}

// distancesFrom returns the distances, [vocabulary], from a token that was last measured.
func (s *space) distancesFrom(token int32) []float32 {
	return kernel.Row(s.distances, int(s.rowOf[token]))
}
