package learner

import (
	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/models"
)

// runner takes batches through a network, feeding the decoder the reference tokens (teacher forcing).
type runner struct {
	tape  *graph.Tape
	model *models.Translator
	batch corpus.Batch

	// These slices are kept only so that a pass need not allocate them.
	factors, state, outputs []graph.Value
	sequences               sequences
}

func (r *runner) load(c *corpus.Corpus, pairs []int32) {
	r.batch.Fill(c, pairs, r.model)
}

// encode begins a pass over the loaded batch, and returns the encoded source and the decoder's first state.
func (r *runner) encode(pass graph.Pass) (memory models.Memory, state []graph.Value) {
	r.tape.Begin(pass)
	tokens, lengths := r.tape.Source(r.batch.Sources)
	r.factors = r.factors[:0]
	for _, labels := range r.batch.Factors {
		r.factors = append(r.factors, r.tape.Labels(labels))
	}
	source := models.Source{Words: tokens, Lengths: lengths, Factors: r.factors}
	memory, r.state = r.model.Network.Encode(r.tape, source, r.state[:0])
	return memory, r.state
}

// forward runs the loaded batch, and hands the logits of every target position to the criterion.
func (r *runner) forward(pass graph.Pass, criterion graph.Criterion) {
	network := r.model.Network
	if network, ok := network.(models.SequenceNetwork); ok {
		r.forwardSequences(network, pass, criterion)
		return
	}
	memory, state := r.encode(pass)
	r.outputs = r.outputs[:0]
	for step := range r.batch.Rows {
		previous := r.tape.Words(r.batch.InputsAt(step))
		r.outputs = append(r.outputs, network.Step(r.tape, previous, memory, state))
	}
	r.tape.Loss(r.outputs, r.batch.Rows, network.Output(), criterion)
}
