package train

import (
	"math/rand/v2"

	"nmtx/internal/corpus"
)

// batchSource gives the micro-batches of training. Each is a function of its epoch and its place, counted from 0.
type batchSource interface {
	PerEpoch() int
	// Batch returns pairs of a corpus, which last until the next call.
	Batch(epoch, place int) (*corpus.Corpus, []int32, error)
}

// heldBatches is the batchSource of a corpus in memory.
type heldBatches struct {
	corpus *corpus.Corpus
	size   corpus.BatchSize
	random func(stream uint64) *rand.Rand
	// batches are those of epoch.
	batches [][]int32
	epoch   int
}

func (t *trainer) holdBatches() *heldBatches {
	h := &heldBatches{corpus: t.corpus, size: t.options.batchSize(), random: t.random}
	h.shuffle(0)
	return h
}

func (h *heldBatches) shuffle(epoch int) {
	h.epoch = epoch
	h.batches = h.corpus.Batches(h.corpus.Train, h.size, h.random(streamBatches|uint64(epoch)))
}

func (h *heldBatches) PerEpoch() int { return len(h.batches) }

func (h *heldBatches) Batch(epoch, place int) (*corpus.Corpus, []int32, error) {
	if epoch != h.epoch {
		h.shuffle(epoch)
	}
	return h.corpus, h.batches[place], nil
}
