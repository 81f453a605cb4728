package learner

import (
	"cmp"
	"slices"

	"nmtx/internal/kernel"
)

// partition assigns each of the optimizer's blocks to one rank, its owner, which alone sums its gradient and updates
// it (as in ZeRO). For communication, all blocks are laid out in one flat vector, rank after rank.
type partition struct {
	// blocks is in the order of that vector, and parts has the length of each rank's part of it.
	blocks []*block
	parts  []int32
}

// newPartition assigns blocks to ranks greedily, in two rounds. A matrix under Muon must stay on one rank, so each of
// those, the costliest first, goes to the rank with the least Muon work. Then each other block goes to the rank with
// the fewest weights.
func newPartition(blocks []block, ranks int) partition {
	var matrices, rest [][]*block
	for i := range blocks {
		b := &blocks[i]
		switch {
		case !b.usesMuon():
			rest = append(rest, []*block{b})
		case b.from == 0:
			matrices = append(matrices, []*block{b})
		default:
			matrices[len(matrices)-1] = append(matrices[len(matrices)-1], b)
		}
	}
	slices.SortStableFunc(matrices, func(a, b []*block) int { return cmp.Compare(muonWork(b[0]), muonWork(a[0])) })

	s := partition{parts: make([]int32, ranks)}
	work := make([]int64, ranks)
	for _, matrix := range matrices {
		rank := slices.Index(work, slices.Min(work))
		work[rank] += muonWork(matrix[0])
		s.give(matrix, rank)
	}
	for _, alone := range rest {
		s.give(alone, slices.Index(s.parts, slices.Min(s.parts)))
	}
	slices.SortStableFunc(s.blocks, func(a, b *block) int { return a.owner - b.owner })
	offset := 0
	for _, b := range s.blocks {
		b.offset = offset
		offset += b.size()
	}
	return s
}

func (s *partition) give(blocks []*block, rank int) {
	for _, b := range blocks {
		b.owner = rank
		s.parts[rank] += int32(b.size())
		s.blocks = append(s.blocks, b)
	}
}

// muonWork is proportional to the multiplications of a Newton-Schulz iteration on the block's matrix.
func muonWork(b *block) int64 {
	short, long := int64(min(b.weights.Rows, b.weights.Cols)), int64(max(b.weights.Rows, b.weights.Cols))
	return short * short * (2*long + short)
}

// span returns where a rank's part starts and ends in the vector.
func (s partition) span(rank int) (from, to int) {
	for _, part := range s.parts[:rank] {
		from += int(part)
	}
	return from, from + int(s.parts[rank])
}

func (b *block) size() int { return (b.to - b.from) * b.weights.Cols }

// in returns the block's place in a vector of all blocks.
func (b *block) in(vector []float32) []float32 { return vector[b.offset : b.offset+b.size()] }

// A field selects a block's slice of the weights, or of one of the moments.
type field func(b *block) []float32

func weightsOf(b *block) []float32 { return rowsOf(b.weights, b.from, b.to) }

func firstMomentOf(b *block) []float32 {
	return rowsOf(b.firstMoment, b.from-b.frozenRows, b.to-b.frozenRows)
}

func secondMomentOf(b *block) []float32 {
	if b.usesMuon() {
		return nil
	}
	return rowsOf(b.secondMoment, b.from-b.frozenRows, b.to-b.frozenRows)
}

// rowsOf returns some rows of a matrix whose rows are contiguous.
func rowsOf(m kernel.Matrix, from, to int) []float32 { return m.Data[from*m.Cols : to*m.Cols] }

// summedRows is a block's gradient, summed over micro-batches. data is [rows, cols], and its row 0 is the row with
// the index first of the parameter.
type summedRows struct {
	data        []float32
	first, cols int
}

func (s *summedRows) Row(i int) []float32 { return s.data[(i-s.first)*s.cols:][:s.cols] }
