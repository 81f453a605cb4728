package learner

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Decoder translates with a model's present weights. It has its own buffers, which are freed with it.
type Decoder struct{ runner }

// NewDecoder returns a decoder whose products run on engine, in bfloat16 if bf16 is set.
func NewDecoder(engine *kernel.Engine, model *models.Translator, bf16 bool) *Decoder {
	return &Decoder{runner{tape: graph.NewTape(engine, bf16), model: model}}
}

// Greedy translates the sources of a batch, always taking the likeliest token. The results have no </s>.
func (r *runner) Greedy(c *corpus.Corpus, pairs []int32) [][]int32 {
	r.load(c, pairs)
	if network, ok := r.model.Network.(models.SequenceNetwork); ok {
		return r.greedySequences(network)
	}
	network := r.model.Network
	sources := r.batch.Sources
	memory, state := r.encode(graph.Pass{})
	translations := make([][]int32, len(sources))
	previous := slices.Repeat([]int32{vocab.Start}, len(sources))
	for step := 0; ; step++ {
		next := &argmax{tokens: make([]int32, len(sources)), banEnd: step == 0}
		output := network.Step(r.tape, r.tape.Words(previous), memory, state)
		r.tape.Loss([]graph.Value{output}, []int{len(sources)}, network.Output(), next)
		anyGrew := false
		for i, token := range next.tokens {
			ended := len(translations[i]) < step || token == vocab.End
			limit := models.LengthFactor*len(sources[i]) + models.LengthSlack
			if !ended && step < limit {
				translations[i] = append(translations[i], token)
				anyGrew = true
			}
		}
		if !anyGrew {
			return translations
		}
		previous = next.tokens
	}
}

// greedySequences is Greedy for a Transformer, which drops each sentence from the batch as it ends.
func (r *runner) greedySequences(network models.SequenceNetwork) [][]int32 {
	sources := r.batch.Sources
	memory, _ := r.encodeSequences(network, graph.Pass{})
	translations := make([][]int32, len(sources))
	var live []int
	for sentence := range sources {
		live = append(live, sentence)
	}
	previous := slices.Repeat([]int32{vocab.Start}, len(sources))
	for step := 0; len(live) > 0; step++ {
		next := &argmax{tokens: make([]int32, len(live)), banEnd: step == 0}
		output := network.Decode(r.tape, r.tape.NextTokens(live, previous), memory)
		r.tape.SequenceLoss(output, network.Output(), next)
		var stillLive []int
		previous = nil
		for row, sentence := range live {
			token := next.tokens[row]
			limit := models.SequenceLengthFactor*len(sources[sentence]) + models.LengthSlack
			if token != vocab.End && step < limit {
				translations[sentence] = append(translations[sentence], token)
				stillLive = append(stillLive, sentence)
				previous = append(previous, token)
			}
		}
		live = stillLive
	}
	return translations
}

// argmax is the graph.Criterion that notes each row's likeliest token, of those that a search may write.
type argmax struct {
	tokens []int32
	// banEnd keeps a translation from being empty.
	banEnd bool
}

func (*argmax) Prepare(_, _ int) {}

func (a *argmax) Judge(row int, logits []float32) {
	first := vocab.End // <pad> and <s> come before it, and are never written
	if a.banEnd {
		first = vocab.Controls
	}
	best := vocab.Unknown
	for token := first; int(token) < len(logits); token++ {
		if logits[token] > logits[best] {
			best = token
		}
	}
	a.tokens[row] = best
}
