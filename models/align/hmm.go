package align

// hmm is the memory of the forward-backward algorithm.
//
// Its places are the start, a lattice's positions, and the end. A word either jumps to a position and
// is emitted there, or is emitted by nothing and stays, so that the next jump leaves from the same
// place (Och and Ney 2003). After the last word comes a jump to the end.
type hmm struct {
	alpha       []float64 // [words+1, places]: where the walk is before each word; each row sums to 1
	scale       []float64 // [words]: what made it sum to 1
	leave       []float64 // [places]: 1/(the weight of all jumps from there)
	beta, moved []float64 // [places]
	from, to    []float64 // [places], padded for spread
}

// posteriors replaces the lattice's emissions by posteriors, and adds the expected jumps to counts unless that is nil.
func (h *hmm) posteriors(l *lattice, w *jumps, counts *jumpCounts) {
	places, back := l.positions+2, w.reversed()
	h.alpha, h.scale = resize(h.alpha, (l.words+1)*places), resize(h.scale, l.words)
	h.leave, h.beta, h.moved = resize(h.leave, places), resize(h.beta, places), resize(h.moved, places)
	h.from, h.to = resize(h.from, places+2*reach), resize(h.to, places+2*reach)
	clear(h.from)
	clear(h.to)
	for i := 1; i < places; i++ {
		h.to[reach+i] = 1
	}
	back.spread(h.leave, h.to)
	for i, total := range h.leave {
		h.leave[i] = 1 / total
	}
	h.forward(l, w)
	if counts == nil {
		h.backward(l, &back, nil)
		return
	}
	var used jumps
	h.backward(l, &back, &used)
	for k := range used {
		counts[k] += toFixed(used[k] * w[k])
	}
}

func (h *hmm) before(word int) []float64 { return h.alpha[word*len(h.leave):][:len(h.leave)] }

// depart sets h.from to the mass that leaves each place, for each unit of a jump's weight.
func (h *hmm) depart(alpha []float64) {
	from, leave := h.from[reach:][:len(alpha)], h.leave[:len(alpha)]
	for i, a := range alpha {
		from[i] = a * leave[i]
	}
}

func (h *hmm) forward(l *lattice, w *jumps) {
	clear(h.before(0))
	h.before(0)[0] = 1
	for word := range l.words {
		alpha, next, row := h.before(word), h.before(word+1), l.row(word)
		h.depart(alpha)
		w.spread(h.moved, h.from)
		total, moved := nullOdds, h.moved[1:][:len(row)]
		for i, emission := range row {
			moved[i] *= emission
			total += moved[i]
		}
		h.moved[0], h.moved[len(row)+1] = 0, 0
		scale := 1 / total
		for i, arrived := range h.moved {
			next[i] = (arrived + nullOdds*alpha[i]) * scale
		}
		h.scale[word] = scale
	}
}

func (h *hmm) backward(l *lattice, back, used *jumps) {
	beta, to := h.beta, h.to[reach:][:len(h.beta)]
	end := len(to) - 1
	clear(to)
	to[end] = 1
	back.spread(beta, h.to)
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
		alpha, next, scale, row := h.before(word), h.before(word+1), h.scale[word], l.row(word)
		null := nullOdds * scale
		for i, emission := range row {
			arrived := max(next[i+1]-null*alpha[i+1], 0)
			to[i+1], row[i] = emission*scale*beta[i+1], arrived*beta[i+1]
		}
		if used != nil {
			h.depart(alpha)
			used.gather(to, h.from)
		}
		back.spread(h.moved, h.to)
		for i, moved := range h.moved {
			beta[i] = moved*h.leave[i] + null*beta[i]
		}
	}
}
