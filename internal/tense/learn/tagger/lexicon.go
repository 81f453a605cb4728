package tagger

import (
	"maps"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/perceptron"
)

// tally counts the uses of one word, by label and then by lemma.
type tally map[uint8]map[string]int

func newLexicon(examples []example, labels []verbs.Label) verbs.Lexicon {
	l := verbs.Lexicon{}
	tallies := map[string]tally{}
	get := func(key string) *verbs.Entry {
		if l[key] == nil {
			l[key] = new(verbs.Entry)
		}
		return l[key]
	}
	for _, e := range examples {
		for i, w := range e.words {
			key, class := verbs.Key(w.Form), e.labels[i]
			if tallies[key] == nil {
				tallies[key] = tally{}
			}
			if tallies[key][class] == nil {
				tallies[key][class] = map[string]int{}
			}
			tallies[key][class][verbs.Key(w.Lemma)]++
			switch {
			case verbs.IsVerb(labels[class].POS):
				get(verbs.Key(w.Lemma)).Flags |= verbs.VerbLemma
			case labels[class].POS == "NOUN":
				get(verbs.Key(w.Lemma)).Flags |= verbs.NounLemma
			}
		}
	}
	for key, t := range tallies {
		fillEntry(get(key), key, t, labels)
	}
	return l
}

// fillEntry sums up the uses of the word with the given key.
func fillEntry(e *verbs.Entry, key string, uses tally, labels []verbs.Label) {
	const rarestTag = 50      // a tag counts if at least 1 in 50 uses of the word has it
	counts := map[uint8]int{} // by label
	total, most := 0, 0
	for _, class := range slices.Sorted(maps.Keys(uses)) {
		lemmas, best := uses[class], ""
		for _, lemma := range slices.Sorted(maps.Keys(lemmas)) {
			counts[class] += lemmas[lemma]
			if lemmas[lemma] > lemmas[best] {
				best = lemma
			}
		}
		if best != key && best != "" {
			e.Lemmas = append(e.Lemmas, verbs.LabelLemma{Label: class, Lemma: best})
		}
		total += counts[class]
		if counts[class] > most {
			e.Top, most = class, counts[class]
		}
	}
	var tags []string
	for class, n := range counts {
		if l := labels[class]; rarestTag*n >= total {
			tags = append(tags, l.PooledTag())
			if verbs.IsVerb(l.POS) {
				e.Flags |= verbs.VerbForm
			}
		}
	}
	slices.Sort(tags)
	tagSet := strings.Join(slices.Compact(tags), " ")
	e.Class = uint32(perceptron.Hash(tagSet) >> 44) // 20 bits keep the stored lexicon small
	switch {
	case total < 3:
		e.Seen = verbs.SeenRarely
	case total < 10:
		e.Seen = verbs.SeenSometimes
	default:
		e.Seen = verbs.SeenOften
	}
}
