package align

import "slices"

// hmm is the memory of the forward-backward algorithm.
//
// Its states are the start, a lattice's positions, and the end. A word either jumps to a position and
// is emitted there, or is emitted by nothing and stays, so that the next jump leaves from the same
// state (Och and Ney 2003). After the last word comes a jump to the end.
type hmm struct {
	alpha    []float64 // [words+1, states]: the forward probabilities before each word; each row sums to 1
	scale    []float64 // [words]: the factor that normalized each row of alpha
	leave    []float64 // [states]: 1/(the weight of all jumps from there)
	beta     []float64 // [states]: the backward probabilities at the current word
	moved    []float64 // [states]: the mass at each state after a jump
	from, to []float64 // [maxJump+states+maxJump]: the mass at the two ends of a jump, padded with zeros for spread
}

// posteriors replaces the lattice's emissions by posteriors, and adds the expected jumps to counts unless that is nil.
func (h *hmm) posteriors(l *lattice, w *jumps, counts *jumpCounts) {
	states := l.positions + 2
	reversed := *w
	slices.Reverse(reversed[:])
	h.alpha = resize(h.alpha, (l.words+1)*states)
	h.scale = resize(h.scale, l.words)
	h.leave = resize(h.leave, states)
	h.beta = resize(h.beta, states)
	h.moved = resize(h.moved, states)
	h.from = resize(h.from, states+2*maxJump)
	h.to = resize(h.to, states+2*maxJump)
	clear(h.from)
	clear(h.to)

	// Normalize the jumps from each state. They may land anywhere but on the start.
	for i := 1; i < states; i++ {
		h.to[maxJump+i] = 1
	}
	reversed.spread(h.leave, h.to)
	for i, total := range h.leave {
		h.leave[i] = 1 / total
	}
	h.forward(l, w)
	if counts == nil {
		h.backward(l, &reversed, nil)
		return
	}
	var used jumps
	h.backward(l, &reversed, &used)
	for k := range used {
		counts[k] += toFixed(used[k] * w[k])
	}
}

// before returns the row of alpha that holds the probabilities before a word.
func (h *hmm) before(word int) []float64 { return h.alpha[word*len(h.leave):][:len(h.leave)] }

// depart sets h.from to the mass that leaves each state, for each unit of a jump's weight.
func (h *hmm) depart(alpha []float64) {
	from := h.from[maxJump:][:len(alpha)]
	leave := h.leave[:len(alpha)]
	for i, a := range alpha {
		from[i] = a * leave[i]
	}
}

// forward fills alpha and scale.
func (h *hmm) forward(l *lattice, w *jumps) {
	clear(h.before(0))
	h.before(0)[0] = 1
	for word := range l.words {
		alpha, next := h.before(word), h.before(word+1)
		row := l.row(word)
		h.depart(alpha)
		w.spread(h.moved, h.from)
		total := nullOdds
		moved := h.moved[1:][:len(row)]
		for i, emission := range row {
			moved[i] *= emission
			total += moved[i]
		}
		h.moved[0], h.moved[len(row)+1] = 0, 0 // the start and the end emit no word
		scale := 1 / total
		for i, arrived := range h.moved {
			next[i] = (arrived + nullOdds*alpha[i]) * scale
		}
		h.scale[word] = scale
	}
}

// backward replaces the lattice's emissions by posteriors. Unless used is nil, it adds to it the gradient of the
// log-likelihood by each jump's weight, which times that weight is the jump's expected count.
func (h *hmm) backward(l *lattice, reversed, used *jumps) {
	beta := h.beta
	to := h.to[maxJump:][:len(beta)]

	// After the last word comes the jump to the end.
	end := len(to) - 1
	clear(to)
	to[end] = 1
	reversed.spread(beta, h.to)
	total := 0.0
	for i, a := range h.before(l.words) {
		beta[i] *= h.leave[i]
		total += a * beta[i]
	}
	for i := range beta {
		beta[i] /= total
	}
	to[end] = 0
	for word := l.words - 1; word >= 0; word-- {
		alpha, next := h.before(word), h.before(word+1)
		scale := h.scale[word]
		row := l.row(word)
		null := nullOdds * scale
		for i, emission := range row {
			arrived := max(next[i+1]-null*alpha[i+1], 0)
			b := beta[i+1]
			to[i+1] = emission * scale * b
			row[i] = arrived * b
		}
		if used != nil {
			h.depart(alpha)
			used.gather(to, h.from)
		}
		reversed.spread(h.moved, h.to)
		for i, moved := range h.moved {
			beta[i] = moved*h.leave[i] + null*beta[i]
		}
	}
}
