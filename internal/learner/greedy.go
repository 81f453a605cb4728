package learner

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Greedy translates the sources of a batch, always taking the likeliest token. The results have no </s>.
func (l *Learner) Greedy(c *corpus.Corpus, pairs []int32) [][]int32 {
	l.load(c, pairs)
	network := l.model.Network
	sources := l.batch.Sources
	memory, state := l.encode(graph.Pass{})
	translations := make([][]int32, len(sources))
	previous := slices.Repeat([]int32{vocab.Start}, len(sources))
	for step := 0; ; step++ {
		next := &argmax{tokens: make([]int32, len(sources)), banEnd: step == 0}
		output := network.Step(l.tape, l.tape.Words(previous), memory, state)
		l.tape.Loss([]graph.Value{output}, []int{len(sources)}, network.Output(), next)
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
