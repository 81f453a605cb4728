package train

import (
	"context"
	"slices"
	"strings"

	"nmtx/graph"
	"nmtx/internal/score"
	"nmtx/internal/text/codec"
	"nmtx/models"
	"nmtx/models/vocab"
)

// chooser is the criterion that notes each row's likeliest word, of those that a search may write.
type chooser struct {
	words []int32
	first bool
}

func (*chooser) Prepare(_, _ int) {}

func (c *chooser) Judge(row int, logits []float32) {
	best := vocab.Unknown
	for word := vocab.End; int(word) < len(logits); word++ {
		if logits[word] > logits[best] && (word != vocab.End || !c.first) {
			best = word
		}
	}
	c.words[row] = best
}

// greedy translates the loaded batch, always taking the likeliest word.
func (r *runner) greedy() [][]int32 {
	t, sources, network := r.tape, r.batch.sources, r.model.Network
	source, state := r.encode(graph.Pass{})
	translations := make([][]int32, len(sources))
	previous := slices.Repeat([]int32{vocab.Start}, len(sources))
	for step, live := 0, true; live; step++ {
		next := &chooser{words: make([]int32, len(sources)), first: step == 0}
		t.Loss([]graph.Value{network.Step(t, t.Words(previous), source, state)}, []int{len(sources)}, network.Output(), next)
		previous, live = next.words, false
		for i, word := range next.words {
			if len(translations[i]) == step && word != vocab.End && step < models.LengthFactor*len(sources[i])+models.LengthSlack {
				translations[i], live = append(translations[i], word), true
			}
		}
	}
	return translations
}

// validBLEU scores the greedy translations of the validation pairs, on the tokenizer's words.
func (t *trainer) validBLEU() (float64, error) {
	c, err := codec.New(t.model.Text)
	if err != nil {
		return 0, err
	}
	var references, translations []string
	all := vocab.New(t.corpus.target.words)
	for _, pairs := range t.corpus.batches(t.corpus.valid, &t.options.Recipe, nil) {
		t.load(t.corpus, pairs)
		for i, ids := range t.greedy() {
			translations = append(translations, strings.Join(c.Spell(ids, all, nil), " "))
			references = append(references, strings.Join(c.Spell(t.corpus.target.sentence(pairs[i]), all, nil), " "))
		}
	}
	return score.BLEU(context.Background(), references, translations, score.Options{Tokenizer: "none"})
}
