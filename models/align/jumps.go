package align

import "math"

// maxJump is the jump width from which all longer jumps share one weight.
const maxJump = 6

// decay is what each further position costs a jump beyond maxJump. It makes a step of the HMM
// linear in the sentence's length, not quadratic.
const decay = 0.8

// jumps holds the weight of a jump by d positions at index maxJump+d.
type jumps [2*maxJump + 1]float64

// firstJumps returns the initial jump weights, which favour the next position.
func firstJumps() (w jumps) {
	for k := range w {
		w[k] = math.Pow(0.6, math.Abs(float64(k-maxJump-1)))
	}
	return w
}

// spread sets dst[i] to the sum over k of x[k]·weight(i−k). padded is x with maxJump zeros at each end.
func (w *jumps) spread(dst, padded []float64) {
	// tail sums the jumps of maxJump or more positions: first those to the right, then those to the left.
	tail := 0.0
	for i := range dst {
		x := (*jumps)(padded[i:])
		tail = tail*decay + x[0]
		// Unrolled for a maxJump of 6, in four groups that the CPU can add up independently.
		dst[i] = (tail*w[12] + x[1]*w[11] + x[2]*w[10]) + (x[3]*w[9] + x[4]*w[8] + x[5]*w[7]) +
			(x[6]*w[6] + x[7]*w[5] + x[8]*w[4]) + (x[9]*w[3] + x[10]*w[2] + x[11]*w[1])
	}
	tail = 0
	for i := len(dst) - 1; i >= 0; i-- {
		tail = tail*decay + padded[i+2*maxJump]
		dst[i] += tail * w[0]
	}
}

// gather is the derivative of spread: it adds to each weight's entry the sum of x[k]·y[i] over its jumps
// from k to i, with their decay.
func (w *jumps) gather(y, padded []float64) {
	var left, right float64
	for i, to := range y {
		x := (*jumps)(padded[i:])
		for k := 1; k < 2*maxJump; k++ {
			w[k] += x[2*maxJump-k] * to
		}
		left = left*decay + x[0]
		w[2*maxJump] += left * to
		back := len(y) - 1 - i
		right = right*decay + padded[back+2*maxJump]
		w[0] += right * y[back]
	}
}

// jumpCounts are the expected jumps of one pass.
type jumpCounts [len(jumps{})]fixed

// take moves another thread's counts into c.
func (c *jumpCounts) take(other *jumpCounts) {
	for k, count := range other {
		c[k] += count
	}
	*other = jumpCounts{}
}

// learn re-estimates the jump weights from the counts. The initial weights act as a prior, so none becomes 0.
func (c *jumpCounts) learn() (w jumps) {
	const priorStrength = 10
	prior := firstJumps()
	for k, count := range c {
		w[k] = count.float()
	}
	w[0] *= 1 - decay // the outer counts hold all the longer jumps too
	w[2*maxJump] *= 1 - decay
	for k := range w {
		w[k] += priorStrength * prior[k]
	}
	total := sum(w[:])
	for k := range w {
		w[k] /= total
	}
	return w
}
