package verbs

import (
	"maps"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs/perceptron"
)

// lexicon is what the treebank says of each word, by its key. The names are short because they are stored.
type lexicon map[string]*entry

type entry struct {
	Class  uint32  `json:"c,omitempty"` // a hash of the set of its tags
	Top    uint8   `json:"t,omitempty"` // its commonest label
	Seen   uint8   `json:"n,omitempty"` // from neverSeen to seenOften
	Flags  uint8   `json:"f,omitempty"`
	Lemmas []lemma `json:"l,omitempty"` // those that differ from the key
}

type lemma struct {
	Label uint8  `json:"t"`
	Lemma string `json:"l"`
}

// The flags of an entry.
const (
	verbForm  = 1 << iota // the word has been tagged as a verb
	verbLemma             // it is the lemma of a verb
	nounLemma             // it is the lemma of a noun
)

// How often the treebank has a word.
const (
	neverSeen     = iota
	seenRarely    // once or twice
	seenSometimes // under ten times
	seenOften
)

// unseen is the entry of every word that the lexicon lacks.
var unseen entry

func (l lexicon) find(key string) *entry {
	if e := l[key]; e != nil {
		return e
	}
	return &unseen
}

// flags looks up stem+ending without building it.
func (l lexicon) flags(stem, ending string) uint8 {
	var buffer [40]byte
	if len(stem)+len(ending) > len(buffer) {
		return 0
	}
	key := append(buffer[:0], stem...)
	key = append(key, ending...)
	if e := l[string(key)]; e != nil {
		return e.Flags
	}
	return 0
}

// tally counts the uses of one word, by label and then by lemma.
type tally map[uint8]map[string]int

func newLexicon(examples []example, labels []label) lexicon {
	l := lexicon{}
	tallies := map[string]tally{}
	get := func(key string) *entry {
		if l[key] == nil {
			l[key] = new(entry)
		}
		return l[key]
	}
	for _, e := range examples {
		for i, w := range e.words {
			key, class := keyOf(w.Form), e.labels[i]
			if tallies[key] == nil {
				tallies[key] = tally{}
			}
			if tallies[key][class] == nil {
				tallies[key][class] = map[string]int{}
			}
			tallies[key][class][keyOf(w.Lemma)]++
			switch {
			case labels[class].verb:
				get(keyOf(w.Lemma)).Flags |= verbLemma
			case labels[class].POS == "NOUN":
				get(keyOf(w.Lemma)).Flags |= nounLemma
			}
		}
	}
	for key, t := range tallies {
		get(key).fill(key, t, labels)
	}
	return l
}

// fill sums up the uses of the word with the given key.
func (e *entry) fill(key string, uses tally, labels []label) {
	const rarestTag = 50      // a tag counts if it has one in so many of the word's uses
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
			e.Lemmas = append(e.Lemmas, lemma{class, best})
		}
		total += counts[class]
		if counts[class] > most {
			e.Top, most = class, counts[class]
		}
	}
	var tags []string
	for class, n := range counts {
		if l := labels[class]; rarestTag*n >= total {
			tags = append(tags, l.POS+sameSpelling.Replace(l.Tag))
			if l.verb {
				e.Flags |= verbForm
			}
		}
	}
	slices.Sort(tags)
	tagSet := strings.Join(slices.Compact(tags), " ")
	e.Class = uint32(perceptron.Hash(tagSet) >> 44) // 20 bits keep the stored lexicon small
	switch {
	case total < 3:
		e.Seen = seenRarely
	case total < 10:
		e.Seen = seenSometimes
	default:
		e.Seen = seenOften
	}
}
