package verbpair

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/inflect"
)

// The terms of the score that Match gives a candidate pair of phrases.
const (
	unknownDice    = 0.002 // added to every Dice coefficient, so that two verbs that were never paired have a score
	cognateDice    = 0.1   // added for verbs that start alike
	cognatePrefix  = 4     // how many bytes they must share for that
	distanceWeight = 6.0   // the penalty for the difference between their relative positions
	sameRankBonus  = 1.5   // for the i-th phrases of two sentences that have equally many
	markerPenalty  = 100.0 // leaves "est-ce" to a phrase that has no other partner, such as a question tag
	leastScore     = -6.0  // phrases that score less are no pair, unless each is alone in its sentence
)

// searchRadius is how many phrases from its expected place a partner is looked for.
// It keeps the time linear in the length of a line.
const searchRadius = 20

// Match pairs phrases one to one without word links, the likeliest first: verbs that translate
// each other, at similar positions in their sentences.
func (l *Lexicon) Match(english, french verbs.Sentence) Pair {
	type candidate struct {
		i, j  int // an English phrase and a French one
		score float64
	}
	var candidates []candidate
	n, m := len(english.Phrases), len(french.Phrases)
	for i, e := range english.Phrases {
		lemmas := englishVerbs(english, e)
		expected := i * m / n
		for j := max(expected-searchRadius, 0); j < min(expected+searchRadius, m); j++ {
			similarity := l.similarity(lemmas, frenchVerb(french, j))
			distance := math.Abs(relativePosition(english, i) - relativePosition(french, j))
			score := math.Log(similarity) - distanceWeight*distance
			if n == m && i == j {
				score += sameRankBonus
			}
			if french.IsQuestionMarker(j) {
				candidates = append(candidates, candidate{i, j, score - markerPenalty})
			} else if score >= leastScore || n == 1 && m == 1 {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	p := Pair{English: english, French: french, Partners: slices.Repeat([]int{None}, n)}
	taken := make([]bool, m)
	for _, c := range candidates {
		if p.Partners[c.i] == None && !taken[c.j] {
			p.Partners[c.i] = c.j
			taken[c.j] = true
		}
	}
	return p
}

// Translates reports whether a French lemma is a common translation of an English verb, in any form in lower case.
func (l *Lexicon) Translates(english, french string) bool {
	stem, ending, _, _ := inflect.English(english, func(stem, ending string) bool { return l.english[stem+ending] > 0 })
	return l.similarity([]string{english, stem + ending}, strings.ToLower(french)) >= cognateDice
}

// similarity is the best Dice coefficient of the French verb with one of the English ones.
func (l *Lexicon) similarity(english []string, french string) float64 {
	best := 0.0
	for _, verb := range english {
		together := l.counts[[2]string{verb, french}]
		dice := 2 * float64(together) / float64(l.english[verb]+l.french[french]+1)
		if len(verb) >= cognatePrefix && strings.HasPrefix(french, verb[:cognatePrefix]) {
			dice += cognateDice
		}
		best = max(best, dice)
	}
	return best + unknownDice
}

// relativePosition is where a phrase starts, from 0 to 1. It pads the sentence with a few words, so that in a short one
// a shift by one word does not count as a long way.
func relativePosition(s verbs.Sentence, phrase int) float64 {
	return float64(s.Phrases[phrase].Words[0]+2) / float64(len(s.Words)+8)
}
