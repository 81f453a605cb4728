package learner

import (
	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/models"
	"nmtx/models/vocab"
)

// sequences is a batch laid out sentence by sentence, as a models.SequenceNetwork reads it.
// Each pass reuses its memory.
type sequences struct {
	// sources, targets and labels are [sentences][tokens], and slices of storage.
	sources, targets, labels [][]int32
	storage                  []int32
	// references is the batch's References in the order of targets: sentence after sentence.
	references []int32
}

// forwardSequences is forward for a network that reads each whole target at once.
// The criterion's positions run sentence after sentence, as r.sequences.references does.
func (r *runner) forwardSequences(network models.SequenceNetwork, pass graph.Pass, criterion graph.Criterion) {
	memory, targets := r.encodeSequences(network, pass)
	r.tape.SequenceLoss(network.Decode(r.tape, targets, memory), network.Output(), criterion)
}

// encodeSequences begins a pass over the loaded batch, and returns the encoded source and the decoder's input.
func (r *runner) encodeSequences(network models.SequenceNetwork, pass graph.Pass) (models.Memory, graph.Value) {
	s := &r.sequences
	before, after := network.Frame()
	s.storage = s.storage[:0]
	s.frameSources(r.batch.Sources, before, after)
	s.gatherTargets(&r.batch)

	r.tape.Begin(pass)
	tokens, lengths, targets := r.tape.Sequences(s.sources, s.targets)
	r.factors = r.factors[:0]
	for _, labels := range r.batch.Factors {
		s.frameLabels(labels, len(before), len(after))
		r.factors = append(r.factors, r.tape.Labels(s.labels))
	}
	source := models.Source{Words: tokens, Lengths: lengths, Factors: r.factors}
	memory, _ := network.Encode(r.tape, source, nil)
	return memory, targets
}

func (s *sequences) frameSources(sentences [][]int32, before, after []int32) {
	s.sources = s.sources[:0]
	for _, sentence := range sentences {
		start := len(s.storage)
		s.storage = append(s.storage, before...)
		s.storage = append(s.storage, sentence...)
		s.storage = append(s.storage, after...)
		s.sources = append(s.sources, s.storage[start:])
	}
}

// frameLabels pads each sentence's labels with vocab.Unknown, for the prefix and suffix tokens of the network's Frame.
func (s *sequences) frameLabels(sentences [][]int32, before, after int) {
	s.labels = s.labels[:0]
	for _, sentence := range sentences {
		start := len(s.storage)
		for range before + len(sentence) + after {
			s.storage = append(s.storage, vocab.Unknown)
		}
		copy(s.storage[start+before:], sentence)
		s.labels = append(s.labels, s.storage[start:])
	}
}

// gatherTargets transposes the decoder's inputs from the batch's step-major layout to one slice for each sentence.
func (s *sequences) gatherTargets(batch *corpus.Batch) {
	s.targets = s.targets[:0]
	for sentence := range batch.Sources {
		start := len(s.storage)
		for step, rows := range batch.Rows {
			if sentence < rows {
				s.storage = append(s.storage, batch.InputsAt(step)[sentence])
			}
		}
		s.targets = append(s.targets, s.storage[start:])
	}
}

// references returns the token to predict at each position of the loaded batch, in the order in which
// forward hands the positions to a criterion.
func (r *runner) references() []int32 {
	if _, ok := r.model.Network.(models.SequenceNetwork); !ok {
		return r.batch.References
	}
	s := &r.sequences
	s.references = s.references[:0]
	for sentence := range r.batch.Sources {
		firstOfStep := 0
		for _, rows := range r.batch.Rows {
			if sentence < rows {
				s.references = append(s.references, r.batch.References[firstOfStep+sentence])
			}
			firstOfStep += rows
		}
	}
	return s.references
}
