package align

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// walks enumerates every alignment of a lattice, and returns the posteriors and the expected jumps.
func walks(l *lattice, w jumps) (posteriors []float64, used jumps) {
	index := func(from, to int) int { return maxJump + min(max(to-from, -maxJump), maxJump) }
	weight := func(from, to int) float64 {
		return w[index(from, to)] * math.Pow(decay, max(math.Abs(float64(to-from))-maxJump, 0))
	}
	chance := func(from, to int) float64 {
		total := 0.0
		for i := 1; i <= l.positions+1; i++ {
			total += weight(from, i)
		}
		return weight(from, to) / total
	}
	posteriors = make([]float64, len(l.cells))
	var walk func(word, at int, p float64) float64
	walk = func(word, at int, p float64) float64 {
		if word == l.words {
			return p * chance(at, l.positions+1)
		}
		total := walk(word+1, at, p*nullOdds)
		for i, emission := range l.row(word) {
			mass := walk(word+1, i+1, p*chance(at, i+1)*emission)
			posteriors[word*l.positions+i] += mass
			used[index(at, i+1)] += mass
			total += mass
		}
		return total
	}
	total := walk(0, 0, 1)
	for i := range posteriors {
		posteriors[i] /= total
	}
	for k := range used {
		used[k] /= total
	}
	return posteriors, used
}

func TestForwardBackwardMatchesEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h hmm // shared, so that what one pair leaves behind would show
	for range 60 {
		var l lattice
		l.shape(1+random.IntN(3), 1+random.IntN(3*maxJump))
		for i := range l.cells {
			l.cells[i] = math.Exp(3 * random.NormFloat64())
		}
		var w jumps
		for k := range w {
			w[k] = 0.01 + random.Float64()
		}
		want, wantJumps := walks(&l, w)
		var counts jumpCounts
		h.posteriors(&l, &w, &counts)
		if !slices.EqualFunc(l.cells, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Fatalf("%d words, %d positions: posteriors %v, want %v", l.words, l.positions, l.cells, want)
		}
		for k, count := range counts {
			if !(math.Abs(count.float()-wantJumps[k]) < 1e-6) {
				t.Fatalf("jump by %d: count %v, want %v", k-maxJump, count.float(), wantJumps[k])
			}
		}
	}
}
