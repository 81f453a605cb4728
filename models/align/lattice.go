package align

import "slices"

// nullOdds are the odds that a word translates nothing. It is then drawn by its frequency, so its ratio is 1.
const nullOdds = 1.0 / 9

// A lattice is one direction of one pair: each word of one sentence comes from a position in the
// other, or from nothing. Its numbers are emissions until a model replaces them by posteriors.
type lattice struct {
	words, positions int
	cells            []float64 // [words, positions]
}

func (l *lattice) shape(words, positions int) {
	l.words, l.positions = words, positions
	l.cells = resize(l.cells, words*positions)
}

func (l *lattice) row(word int) []float64 { return l.cells[word*l.positions:][:l.positions] }

// model1 finds the posteriors when all positions are equally likely.
func (l *lattice) model1() {
	for word := range l.words {
		row := l.row(word)
		scale := 1 / (sum(row) + nullOdds*float64(l.positions))
		for i := range row {
			row[i] *= scale
		}
	}
}

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

// resize returns n values of no particular content, in s if it has the room.
func resize(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }
