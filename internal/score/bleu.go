package score

import (
	"cmp"
	"math"
	"slices"
)

const bleuOrder = 4

// bleu is corpus BLEU (Papineni et al. 2002) with mteval's exponential smoothing.
// Its counts are the reference's length, then for each order the hypothesis's n-grams and
// how many of them the reference shares.
type bleu struct {
	split func(string) []string
}

func (b bleu) count(ref, hyp string) []int { return b.countPooled([]string{ref}, hyp) }

// countPooled takes the reference length that is closest to the hypothesis's, and the shorter of two such.
func (b bleu) countPooled(refs []string, hyp string) []int {
	h := wordSequence(b.split(hyp))
	r := make([]sequence, len(refs))
	for i, ref := range refs {
		r[i] = wordSequence(b.split(ref))
	}
	distance := func(s sequence) int { return max(s.ngrams(1)-h.ngrams(1), h.ngrams(1)-s.ngrams(1)) }
	closest := slices.MinFunc(r, func(x, y sequence) int {
		return cmp.Or(distance(x)-distance(y), x.ngrams(1)-y.ngrams(1))
	})
	counts := []int{closest.ngrams(1)}
	for n := 1; n <= bleuOrder; n++ {
		counts = append(counts, h.ngrams(n), sharedNgrams(r, h, n))
	}
	return counts
}

func (bleu) score(sum []int) float64 {
	refLength, hypLength := sum[0], sum[1]
	sharedWords := sum[2]
	if sharedWords == 0 {
		return 0
	}
	logPrecision := 0.0
	floor := 1.0 // stands in for a count of 0, and halves each time that it does
	for n := range bleuOrder {
		total, shared := float64(sum[1+2*n]), float64(sum[2+2*n])
		if total == 0 {
			return 0
		}
		if shared == 0 {
			floor /= 2
			shared = floor
		}
		logPrecision += math.Log(shared/total) / bleuOrder
	}
	logBrevity := min(0, 1-float64(refLength)/float64(hypLength))
	return 100 * math.Exp(logBrevity+logPrecision)
}
