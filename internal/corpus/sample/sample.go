// Package sample generates a small English-French corpus, for training with no files at hand.
//
// The text is generated from a toy grammar: nobody wrote or translated these sentences, and a
// score on them says nothing about real text. They have 4 to 12 words, in five tenses, with
// negation and questions. But for rare words, the English side determines the French.
//
// A few nouns have a rare near-synonym on both sides (car and automobile, maison and demeure),
// which appears in the same contexts and is clearly rarer than any other word. As in real text,
// the rare French word sometimes translates the common English one.
package sample

import "math/rand/v2"

// RareWords is the number of rare near-synonyms on each side. From 6,000 pairs up, a vocabulary
// that leaves out this many of the rarest words leaves out exactly those.
const RareWords = 8

// One pair in rareEvery holds a rare word, and the rare words take turns.
// In one round of frenchOnlyEvery, the English keeps the common word.
const rareEvery, frenchOnlyEvery = 125, 4

// A Pair is a sentence and its translation, as plain text.
type Pair struct{ English, French string }

// Pairs returns n pairs, no two with the same English side. n should be at most 20,000.
// The same seed gives the same pairs, and a smaller n gives the first of them.
func Pairs(n int, seed uint64) []Pair {
	rng := rand.New(rand.NewPCG(seed, 0))
	var pairs []Pair
	seen := map[string]bool{}
	for len(pairs) < n {
		s := drawSentence(rng)
		number := len(pairs) + 1
		if number%rareEvery == 0 {
			turn := number / rareEvery
			round := turn / RareWords
			rare := synonyms[turn%RareWords]
			if round%frenchOnlyEvery == 1 {
				rare.en = rare.twin
			}
			used := s.use(rare)
			if !used {
				continue
			}
		}
		if pair := s.pair(); s.fits() && !seen[pair.English] {
			seen[pair.English] = true
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
