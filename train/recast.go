package train

import (
	"math/rand/v2"
	"slices"

	"nmtx/internal/store/tensorfile"
	"nmtx/internal/text/subword/bpe"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// A corpus has most verbs in one past tense only, so a model cannot learn from it to write the other when it is
// told to. Some training pairs are therefore recast: their French is rewritten in that other tense.

// recastTense returns the tense that a pair would be recast in, or "" if it has no simple past.
func recastTense(phrases []tense.Label, random *rand.Rand) string {
	for _, phrase := range phrases {
		if phrase.English != "simple_past" {
			continue
		}
		switch phrase.French {
		case "imparfait":
			return "passe_compose"
		case "passe_compose":
			return "imparfait"
		case "passe_simple":
			return []string{"imparfait", "passe_compose"}[random.IntN(2)]
		}
	}
	return ""
}

// targetNumberer returns a function that numbers target words. That gives nil if the vocabulary lacks one.
func (t *trainer) targetNumberer() func(words []string) []int32 {
	codes := bpe.New(t.Merges)
	return func(words []string) (ids []int32) {
		for _, word := range words {
			tokens := []string{word}
			if t.options.BPE > 0 {
				tokens = codes.Split(word)
			}
			ids = append(ids, t.model.Target.IDs(tokens)...)
		}
		if slices.Contains(ids, vocab.Unknown) {
			return nil
		}
		return ids
	}
}

// useRecast replaces target sentences. Each is its pair's number, its tokens, and -1, in the order of the pairs.
func (t *trainer) useRecast(recast []int32) error {
	old := t.corpus.target
	s := side{words: old.words}
	for pair := range int32(len(old.ends)) {
		sentence := old.sentence(pair)
		if len(recast) > 0 && recast[0] == pair {
			end := slices.Index(recast, -1)
			if end < 2 || slices.Min(recast[1:end]) < vocab.Controls || int(slices.Max(recast[1:end])) >= t.model.Target.Size() {
				return tensorfile.ErrDamaged
			}
			sentence, recast = recast[1:end], recast[end+1:]
		}
		s.tokens = append(s.tokens, sentence...)
		s.ends = append(s.ends, len(s.tokens))
	}
	t.corpus.target = s
	t.perEpoch = len(t.corpus.batches(t.corpus.train, &t.options.Recipe, nil))
	return nil
}
