package train

import (
	"nmtx/graph"
	"nmtx/models"
)

// runner takes batches through a network, feeding it the reference words.
type runner struct {
	tape                 *graph.Tape
	model                *models.Translator
	batch                batch
	labels, state, steps []graph.Value
}

func (r *runner) load(c *corpus, pairs []int32) {
	r.batch.fill(c, pairs, r.model)
}

// encode begins a pass over the loaded batch.
func (r *runner) encode(pass graph.Pass) (source models.Memory, state []graph.Value) {
	r.tape.Begin(pass)
	words, lengths := r.tape.Source(r.batch.sources)
	r.labels = r.labels[:0]
	for _, labels := range r.batch.factors {
		r.labels = append(r.labels, r.tape.Labels(labels))
	}
	source, r.state = r.model.Network.Encode(r.tape, models.Source{Words: words, Lengths: lengths, Factors: r.labels}, r.state[:0])
	return source, r.state
}

// forward runs the loaded batch and has every target position judged.
func (r *runner) forward(pass graph.Pass, criterion graph.Criterion) {
	t, b, network := r.tape, &r.batch, r.model.Network
	source, state := r.encode(pass)
	r.steps = r.steps[:0]
	for step := range b.rows {
		previous := t.Words(b.inputs[step*len(b.sources):][:len(b.sources)])
		r.steps = append(r.steps, network.Step(t, previous, source, state))
	}
	t.Loss(r.steps, b.rows, network.Output(), criterion)
}
