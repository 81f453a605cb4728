package fused

import (
	"math"

	"nmtx/internal/kernel"
)

// ruledOut is the logit of a token that must not be written.
const ruledOut = -1e30

type candidate struct {
	logit float32
	id    int32
}

func (c candidate) beats(other candidate) bool {
	return c.logit > other.logit || c.logit == other.logit && c.id < other.id
}

// topK keeps the k best candidates that it is offered, the best first.
type topK struct {
	candidates []candidate
	k          int
	// threshold is the least logit that may still get in.
	threshold float32
}

func (t *topK) reset(k int) { *t = topK{t.candidates[:0], k, ruledOut / 2} }

func (t *topK) offer(c candidate) {
	place := len(t.candidates)
	if place < t.k {
		t.candidates = append(t.candidates, c)
	} else if place--; !c.beats(t.candidates[place]) {
		return
	}
	for ; place > 0 && c.beats(t.candidates[place-1]); place-- {
		t.candidates[place] = t.candidates[place-1]
	}
	t.candidates[place] = c
	if len(t.candidates) == t.k {
		t.threshold = t.candidates[t.k-1].logit
	}
}

// scan offers the tokens ids, whose logits are padded with ruledOut to whole groups, and returns the sum of their
// exponentials. It finds the maximum of each lane first, and reads only the lanes whose maximum may get in.
func (t *topK) scan(w *thread, logits []float32, ids []int32) expSum {
	tops, top := w.LaneMax(logits)
	if !(top > ruledOut/2) {
		return expSum{}
	}
	if top >= t.threshold {
		// Starting at the best lane raises the threshold soonest.
		first := 0
		for first < kernel.Group-1 && tops[first] != top {
			first++
		}
		for i := range kernel.Group {
			lane := (first + i) % kernel.Group
			for place := lane; place < len(ids) && tops[lane] >= t.threshold; place += kernel.Group {
				if logits[place] >= t.threshold && (t.k > 1 || logits[place] == top) {
					t.offer(candidate{logits[place], ids[place]})
				}
			}
		}
	}
	exponent := float32(math.Ceil(float64(top * math.Log2E)))
	return expSum{float64(w.ExpTotal(logits, -exponent)), float64(exponent)}
}

// expSum is a sum of exponentials, as total·2^exponent with a whole exponent. The zero value is an empty sum.
type expSum struct{ total, exponent float64 }

func (s *expSum) add(other expSum) {
	if other.total == 0 {
		return
	}
	if s.total == 0 || other.exponent > s.exponent {
		*s, other = other, *s
	}
	if gap := s.exponent - other.exponent; gap >= 0 && gap < 64 {
		s.total += other.total / float64(uint64(1)<<int(gap))
	}
}

func (s expSum) log() float64 { return math.Log(s.total) + float64(s.exponent*math.Ln2) }
