package train

import (
	"nmtx/graph"
	"nmtx/models"
)

// runner takes batches through a network, feeding it the reference words.
type runner struct {
	tape         *graph.Tape
	model        *models.Translator
	batch        batch
	state, steps []graph.Value
}

func (r *runner) load(c *corpus, pairs []int32) {
	r.batch.fill(c, pairs, r.model.Source.Size(), r.model.Target.Size())
}

// forward runs the loaded batch and has every target position judged.
func (r *runner) forward(pass graph.Pass, criterion graph.Criterion) {
	t, b, network := r.tape, &r.batch, r.model.Network
	t.Begin(pass)
	words, lengths := t.Source(b.sources)
	source, state := network.Encode(t, words, lengths, r.state[:0])
	r.state, r.steps = state, r.steps[:0]
	for step := range b.rows {
		previous := t.Words(b.inputs[step*len(b.sources):][:len(b.sources)])
		r.steps = append(r.steps, network.Step(t, previous, source, state))
	}
	t.Loss(r.steps, b.rows, network.Output(), criterion)
}
