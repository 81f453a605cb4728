package shortlist

import (
	"context"
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

const (
	iterations = 5
	// nullWord stands in every source sentence for the target words that translate nothing.
	nullWord = vocab.Pad
	// An entry below this is dropped between iterations, which makes the later ones quick.
	leastProbability = 1e-4
)

// entry is the probability of a target word given a source word.
type entry struct {
	target      int32
	probability float32
}

// learnLexicon runs IBM Model 1. It returns each source word's entries, sorted by target word.
// It goes through the corpus by source word, so that the word's probabilities fit a dense array.
func learnLexicon(ctx context.Context, pairs []models.Pair, sourceWords, targetWords int) ([][]entry, error) {
	pairsOf := occurrences(pairs, sourceWords)
	lexicon := cooccurring(pairs, pairsOf, targetWords)
	probabilities := make([]float32, targetWords) // by target word, for the current source word; else zero
	counts := make([]float32, targetWords)
	// totals holds, for each target token of each pair, the sum of its probabilities given each source token.
	totals := make([][]float32, len(pairs))
	for i, pair := range pairs {
		totals[i] = make([]float32, len(pair.Target))
	}
	eachOccurrence := func(word int, visit func(targets []int32, totals []float32)) {
		for _, e := range lexicon[word] {
			probabilities[e.target] = e.probability
		}
		for _, i := range pairsOf[word] {
			visit(pairs[i].Target, totals[i])
		}
		for _, e := range lexicon[word] {
			probabilities[e.target] = 0
		}
	}
	addToTotals := func(targets []int32, totals []float32) {
		for position, target := range targets {
			totals[position] += probabilities[target]
		}
	}
	addToCounts := func(targets []int32, totals []float32) {
		for position, target := range targets {
			if p := probabilities[target]; p > 0 {
				counts[target] += p / totals[position]
			}
		}
	}
	for range iterations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, ofPair := range totals {
			clear(ofPair)
		}
		for word := range lexicon {
			eachOccurrence(word, addToTotals)
		}
		for word := range lexicon {
			eachOccurrence(word, addToCounts)
			lexicon[word] = normalize(lexicon[word], counts)
		}
	}
	return lexicon, nil
}

// normalize turns the counts of a source word's entries into their probabilities, and sets those counts to zero.
func normalize(entries []entry, counts []float32) []entry {
	var total float32
	for _, e := range entries {
		total += counts[e.target]
	}
	for i, e := range entries {
		entries[i].probability = counts[e.target] / total
		counts[e.target] = 0
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return e.probability < leastProbability })
}

// occurrences lists, for each source word, the index of a pair for each time that the word occurs in it.
func occurrences(pairs []models.Pair, sourceWords int) [][]int32 {
	pairsOf := make([][]int32, sourceWords)
	for i, pair := range pairs {
		pairsOf[nullWord] = append(pairsOf[nullWord], int32(i))
		for _, word := range pair.Source {
			pairsOf[word] = append(pairsOf[word], int32(i))
		}
	}
	return pairsOf
}

// cooccurring gives each source word an entry of equal probability for every target word that it occurs with.
func cooccurring(pairs []models.Pair, pairsOf [][]int32, targetWords int) [][]entry {
	lexicon := make([][]entry, len(pairsOf))
	lastSeen := slices.Repeat([]int{-1}, targetWords) // by target word: the last source word it was seen with
	for word, indices := range pairsOf {
		for _, i := range indices {
			for _, target := range pairs[i].Target {
				if lastSeen[target] != word {
					lastSeen[target] = word
					lexicon[word] = append(lexicon[word], entry{target: target, probability: 1})
				}
			}
		}
		slices.SortFunc(lexicon[word], func(a, b entry) int { return int(a.target - b.target) })
	}
	return lexicon
}
