package align

import (
	"context"
	"math"
)

// The numbers of EM iterations. More would cost time, and overfit rare words to their neighbours.
const model1Passes, hmmPasses = 2, 2

// leastCount is the smallest expected link that the HMM's passes count. It keeps the tables small.
const leastCount = 0.002

// jumpSample is about how many pairs the few jump weights are learned from.
const jumpSample = 20000

// pair is two sentences, or pieces of them, as word numbers.
type pair struct{ source, target []int32 }

// model is both directions. In the forward one, the target's words come from the source's positions.
type model struct {
	*lexicon
	forward, backward jumps
}

// workspace is the memory of one thread.
type workspace struct {
	forward, backward           lattice
	hmm                         hmm
	terms                       []term
	linkCounts                  []linkCount
	forwardJumps, backwardJumps jumpCounts
}

// jointPosterior returns the product of the two posteriors of the link between source word i and target word j.
func (w *workspace) jointPosterior(i, j int) float64 {
	return w.forward.cells[j*w.forward.positions+i] * w.backward.cells[i*w.backward.positions+j]
}

// pass is one round of expectation and maximization, for the HMM if useHMM is set and else for Model 1.
func (m *model) pass(ctx context.Context, t *workers, pairs []pair, useHMM bool) error {
	c := m.newCounts()
	sampleEvery := len(pairs)/jumpSample + 1
	err := t.each(ctx, len(pairs), func(w *workspace, n int) {
		m.fill(w, pairs[n])
		switch {
		case !useHMM:
			w.forward.model1()
			w.backward.model1()
		case n%sampleEvery == 0:
			w.hmm.posteriors(&w.forward, &m.forward, &w.forwardJumps)
			w.hmm.posteriors(&w.backward, &m.backward, &w.backwardJumps)
		default:
			w.hmm.posteriors(&w.forward, &m.forward, nil)
			w.hmm.posteriors(&w.backward, &m.backward, nil)
		}
		m.count(c, w, pairs[n], useHMM)
	})
	if err != nil {
		return err
	}
	m.learn(c)
	if useHMM {
		var forward, backward jumpCounts
		for i := range t.spaces {
			forward.take(&t.spaces[i].forwardJumps)
			backward.take(&t.spaces[i].backwardJumps)
		}
		m.forward = forward.learn()
		m.backward = backward.learn()
	}
	return nil
}

// count adds the expected counts of the links that both directions agree on. Model 1's posteriors are flat, and their
// product would nearly ignore long sentences, so for Model 1 it counts their geometric mean, down to a little below
// chance, and only for stems.
func (m *model) count(c counts, w *workspace, p pair, useHMM bool) {
	least := leastCount
	if !useHMM {
		least = min(least, 0.5/float64(len(p.source)*len(p.target)))
	}
	for i, word := range p.source {
		w.linkCounts = w.linkCounts[:0]
		for j, target := range p.target {
			if q := w.jointPosterior(i, j); q >= least {
				if !useHMM {
					q = math.Sqrt(q)
				}
				w.linkCounts = append(w.linkCounts, linkCount{target, toFixed(q)})
			}
		}
		if useHMM {
			c.words.add(word, w.linkCounts)
		}
		for k, s := range w.linkCounts {
			w.linkCounts[k].target = m.target.stemOf[s.target]
		}
		c.stems.add(m.source.stemOf[word], w.linkCounts)
	}
}
