package train

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"nmtx/internal/corpus"
	"nmtx/internal/learner"
)

// work is all that one update depends on, besides the weights and the optimizer's state.
type work struct {
	// Pairs holds the micro-batches, packed. Sizes counts the pairs of each, and Seeds decides its dropout.
	Pairs []byte
	Sizes []int
	Seeds []uint32
	Loss  learner.Loss
	// Step counts the updates of the phase, with this one.
	Step         int
	LearningRate float64
}

func (w *work) empty() {
	w.Pairs = w.Pairs[:0]
	w.Sizes = w.Sizes[:0]
	w.Seeds = w.Seeds[:0]
}

func (w *work) add(c *corpus.Corpus, pairs []int32) {
	w.Pairs = c.AppendPacked(w.Pairs, pairs...)
	w.Sizes = append(w.Sizes, len(pairs))
}

// updater does work, the same on every rank. Each update reuses its memory.
type updater struct {
	packing corpus.Packing
	pairs   corpus.Corpus
	batches [][]int32
}

// do returns the summed loss and the target tokens. It wraps ErrDiverged, and leaves the weights as they are,
// if the loss or the gradient is not finite.
func (u *updater) do(l *learner.Learner, w *work) (loss float64, tokens int, err error) {
	if err := u.pairs.Unpack(w.Pairs, u.packing); err != nil {
		return 0, 0, err
	}
	u.batches = u.batches[:0]
	rest := u.pairs.Train
	for _, size := range w.Sizes {
		u.batches = append(u.batches, rest[:size])
		rest = rest[size:]
	}
	l.UseLoss(w.Loss)
	loss, tokens, gradientNorm := l.Gradient(&u.pairs, u.batches, w.Seeds)
	if !learner.IsFinite(loss + gradientNorm) {
		return 0, 0, ErrDiverged
	}
	l.Update(w.Step, w.LearningRate, gradientNorm)
	return loss, tokens, nil
}

// fetchBatches puts the micro-batches of the next update into t.work. The last of an epoch may have fewer.
func (t *trainer) fetchBatches() error {
	microBatches := t.options.microBatches()
	epoch := t.schedule.Step / t.stepsPerEpoch
	from := t.schedule.Step % t.stepsPerEpoch * microBatches
	t.work.empty()
	for place := from; place < min(from+microBatches, t.batches.PerEpoch()); place++ {
		c, pairs, err := t.batches.Batch(epoch, place)
		if err != nil {
			return t.blocksError(err)
		}
		t.work.add(c, pairs)
	}
	return nil
}

// step makes an update of the micro-batches in t.work, with the loss of the last useLoss.
func (t *trainer) step() error {
	s, w := &t.schedule, &t.work
	start := time.Now()
	var random rand.PCG // a value, since t.random would allocate
	random.Seed(t.options.Seed, streamDropout|uint64(s.Step))
	for range w.Sizes {
		w.Seeds = append(w.Seeds, uint32(random.Uint64()))
	}
	s.Step++
	w.Step = s.stepInPhase()
	w.LearningRate = t.learningRate()

	t.ranks.order(order{Kind: orderUpdate, Work: w})
	loss, tokens, err := t.updater.do(t.learner, w)
	if err := cmp.Or(t.ranks.err(), err); err != nil {
		s.Step--
		if errors.Is(err, ErrDiverged) {
			return t.diverged()
		}
		return err
	}
	s.Since.Updates++
	s.Since.Tokens += tokens
	s.Since.Loss += loss
	s.Since.Seconds += time.Since(start).Seconds()
	return nil
}

func (t *trainer) diverged() error {
	return fmt.Errorf("%w after step %d; any checkpoints in %s are from before that; try a lower --lr in another --run",
		ErrDiverged, t.schedule.Step, t.folder)
}
