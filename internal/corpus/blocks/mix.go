package blocks

import (
	"fmt"
	"math"
	"math/rand/v2"

	"nmtx/internal/corpus"
)

// Mix gives the batches of some corpora. Each corpus is an endless stream of passes, each in a new order.
// An epoch takes from a stream the corpus's weight times its number of batches.
//
// A stored run resumes by computing its order again, so the same arguments must always give the same one.
type Mix struct {
	streams []*stream
	// shares has how many batches each corpus gives to an epoch, and perEpoch their sum.
	shares   []int
	perEpoch int
}

// NewMix takes a weight for each of the file's layouts.
func NewMix(f File, weights []float64, seed uint64) (*Mix, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	m := new(Mix)
	for i, layout := range f.Layouts {
		s := &stream{file: f, layout: layout, seed: seed, corpus: i}
		for _, batches := range layout.Batches {
			s.perPass += batches
		}
		share := max(int(math.Round(weights[i]*float64(s.perPass))), 1)
		m.streams = append(m.streams, s)
		m.shares = append(m.shares, share)
		m.perEpoch += share
	}
	return m, nil
}

// PerEpoch counts the batches of an epoch.
func (m *Mix) PerEpoch() int { return m.perEpoch }

// Shares counts those that each corpus gives.
func (m *Mix) Shares() []int { return m.shares }

// Batch returns a batch of an epoch, both counted from 0. It lasts until the next call.
func (m *Mix) Batch(epoch, place int) (*corpus.Corpus, []int32, error) {
	// The first corpus's batches are spread evenly over the epoch's places, the second's over those left, and so on.
	places := m.perEpoch
	for i, share := range m.shares {
		before := place * share / places
		if (place+1)*share/places > before {
			return m.streams[i].batch(epoch*share + before)
		}
		place -= before
		places -= share
	}
	panic("blocks: no such place in an epoch")
}

// stream is the endless batches of one corpus.
type stream struct {
	file    File
	layout  Layout
	seed    uint64
	corpus  int
	perPass int

	// batches are those of the window that is held, and first is the number in the stream of the first of them.
	window  window
	batches [][]int32
	first   int
}

func (s *stream) batch(number int) (*corpus.Corpus, []int32, error) {
	if number < s.first || number >= s.first+len(s.batches) {
		if err := s.readWindowOf(number); err != nil {
			return nil, nil, err
		}
	}
	return &s.window.pairs, s.batches[number-s.first], nil
}

func (s *stream) readWindowOf(number int) error {
	counts := s.layout.Batches
	pass := number / s.perPass
	s.batches = nil
	s.first = pass * s.perPass
	order := s.random(pass, 0).Perm(len(counts))
	for s.first+counts[order[0]] <= number {
		s.first += counts[order[0]]
		order = order[1:]
	}
	window := order[0]
	if err := s.window.read(s.file, s.layout, window); err != nil {
		return err
	}
	pairs := &s.window.pairs
	batches := pairs.Batches(pairs.Train, s.file.Batch, s.random(pass, 1+window))
	if len(batches) != counts[window] {
		return fmt.Errorf("its index is %w", ErrDamaged)
	}
	s.batches = batches
	return nil
}

// random returns a separate stream for each corpus, pass and use. The top bit keeps it apart from the trainer's.
func (s *stream) random(pass, use int) *rand.Rand {
	return rand.New(rand.NewPCG(s.seed, 1<<63|uint64(s.corpus)<<56|uint64(pass)<<24|uint64(use)))
}
