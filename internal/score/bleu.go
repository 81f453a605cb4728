package score

import "math"

const bleuOrder = 4

// bleu is corpus BLEU (Papineni et al. 2002) with mteval's exponential smoothing.
// Its counts are the reference's length, then for each order the hypothesis's n-grams and
// how many of them the reference shares.
type bleu struct {
	split func(string) []string
}

func (b bleu) count(ref, hyp string) []int {
	r, h := wordSequence(b.split(ref)), wordSequence(b.split(hyp))
	counts := []int{r.ngrams(1)}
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
