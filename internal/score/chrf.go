package score

import "strings"

const (
	chrfOrder     = 6
	chrfBeta      = 2
	chrfSignature = "case:mixed|eff:yes|nc:6|nw:0|space:no"
)

// chrf is the character n-gram F-score (Popović 2015), with white space removed. Its counts
// are, for each order, the reference's n-grams, the hypothesis's, and those they share.
type chrf struct{}

func (chrf) count(ref, hyp string) []int {
	r := characterSequence(strings.Join(fields(ref), ""))
	h := characterSequence(strings.Join(fields(hyp), ""))
	counts := make([]int, 0, 3*chrfOrder)
	for n := 1; n <= chrfOrder; n++ {
		if r.ngrams(n) == 0 { // an order that the reference is too short for costs no precision
			counts = append(counts, 0, 0, 0)
			continue
		}
		counts = append(counts, r.ngrams(n), h.ngrams(n), sharedNgrams([]sequence{r}, h, n))
	}
	return counts
}

func (chrf) score(sum []int) float64 {
	var precision, recall, orders float64
	for n := range chrfOrder {
		ref := float64(sum[3*n])
		hyp := float64(sum[3*n+1])
		shared := float64(sum[3*n+2])
		if ref > 0 && hyp > 0 {
			precision += shared / hyp
			recall += shared / ref
			orders++
		}
	}
	if precision == 0 {
		return 0
	}
	precision /= orders
	recall /= orders
	const betaSquared = chrfBeta * chrfBeta
	// The operations are in sacreBLEU's order, since rounding decides between references that score alike.
	f := (1 + betaSquared) * precision * recall / (betaSquared*precision + recall)
	return 100 * f
}
