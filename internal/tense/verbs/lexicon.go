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
	Seen   uint8   `json:"n,omitempty"` // 0 never, 1 once or twice, 2 under ten times, 3 more
	Flags  uint8   `json:"f,omitempty"`
	Lemmas []lemma `json:"l,omitempty"` // those that differ from the key
}

type lemma struct {
	Label uint8  `json:"t"`
	Lemma string `json:"l"`
}

// The flags of an entry.
const (
	verbForm  = 1 << iota // it has been a verb
	verbLemma             // it is the lemma of a verb,
	nounLemma             // of a noun
)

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
	if len(stem)+len(ending) <= len(buffer) {
		if e := l[string(append(append(buffer[:0], stem...), ending...))]; e != nil {
			return e.Flags
		}
	}
	return 0
}

func newLexicon(examples []example, labels []label) lexicon {
	type tally map[uint8]map[string]int // by label and lemma
	tallies, l := map[string]tally{}, lexicon{}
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

func (e *entry) fill(key string, tally map[uint8]map[string]int, labels []label) {
	total, most, counts := 0, 0, map[uint8]int{}
	for _, class := range slices.Sorted(maps.Keys(tally)) {
		best := ""
		for _, lemma := range slices.Sorted(maps.Keys(tally[class])) {
			if counts[class] += tally[class][lemma]; tally[class][lemma] > tally[class][best] {
				best = lemma
			}
		}
		if best != key && best != "" {
			e.Lemmas = append(e.Lemmas, lemma{class, best})
		}
		if total += counts[class]; counts[class] > most {
			e.Top, most = class, counts[class]
		}
	}
	var tags []string
	for class, n := range counts {
		if l := labels[class]; 50*n >= total {
			tags = append(tags, l.POS+sameSpelling.Replace(l.Tag))
			if l.verb {
				e.Flags |= verbForm
			}
		}
	}
	slices.Sort(tags)
	e.Class = uint32(perceptron.Hash(strings.Join(slices.Compact(tags), " ")) >> 44)
	switch {
	case total < 3:
		e.Seen = 1
	case total < 10:
		e.Seen = 2
	default:
		e.Seen = 3
	}
}
