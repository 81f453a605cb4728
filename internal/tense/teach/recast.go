package teach

import (
	"math/rand/v2"
	"slices"

	"nmtx/internal/tense/names"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// maybeRecast rewrites the French of the policy's share of pairs in another past tense, and labels them with it.
// A corpus has most verbs in one past tense only, so a model could not otherwise learn to write the other
// when it is told to. A pair stays as it is if its new form needs a token outside the vocabulary.
// It returns the ids of the new form, or nil.
func (t *Teacher) maybeRecast(
	labels []int32, english, french []string, oracle []tense.Label, random *rand.Rand,
) []int32 {
	to := otherPastTense(oracle, random)
	if to == "" || random.Float64() >= t.policy.recast {
		return nil
	}
	changed, words := t.predictor.Recast(english, french, to)
	ids := t.model.Target.IDs(t.codec.TargetTokens(words))
	if changed == nil || len(ids) == 0 || slices.Contains(ids, vocab.Unknown) {
		return nil
	}
	for _, phrase := range changed {
		t.label(labels, phrase, false)
	}
	return ids
}

// otherPastTense returns the tense that a pair would be recast in, or "" if it has no simple past that was
// translated by a French past tense. The first such phrase decides.
func otherPastTense(phrases []tense.Label, random *rand.Rand) string {
	for _, phrase := range phrases {
		if phrase.English != names.SimplePast {
			continue
		}
		switch phrase.French {
		case names.Imparfait:
			return names.PasseCompose
		case names.PasseCompose:
			return names.Imparfait
		case names.PasseSimple:
			return []string{names.Imparfait, names.PasseCompose}[random.IntN(2)]
		}
	}
	return ""
}
