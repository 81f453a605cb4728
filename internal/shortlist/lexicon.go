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
	target             int32
	probability, count float32
}

// learnLexicon runs IBM Model 1. It returns each source word's entries, sorted by target word.
func learnLexicon(ctx context.Context, pairs []models.Pair, sourceWords int) ([][]entry, error) {
	lexicon := cooccurring(pairs, sourceWords)
	var explanations []*entry
	for range iterations {
		for _, pair := range pairs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			source := append([]int32{nullWord}, pair.Source...)
			for _, target := range pair.Target {
				var total float32
				explanations = explanations[:0]
				for _, word := range source {
					if e := find(lexicon[word], target); e != nil {
						explanations = append(explanations, e)
						total += e.probability
					}
				}
				for _, e := range explanations {
					e.count += e.probability / total
				}
			}
		}
		for word, entries := range lexicon {
			var total float32
			for _, e := range entries {
				total += e.count
			}
			for i := range entries {
				entries[i].probability = entries[i].count / total
				entries[i].count = 0
			}
			lexicon[word] = slices.DeleteFunc(entries, func(e entry) bool { return e.probability < leastProbability })
		}
	}
	return lexicon, nil
}

func find(entries []entry, target int32) *entry {
	compare := func(e entry, target int32) int { return int(e.target - target) }
	i, found := slices.BinarySearchFunc(entries, target, compare)
	if !found {
		return nil
	}
	return &entries[i]
}

// cooccurring gives each source word an equal entry for every target word that it meets.
func cooccurring(pairs []models.Pair, sourceWords int) [][]entry {
	pairsOf := make([][]int32, sourceWords)
	for i, pair := range pairs {
		for _, word := range append([]int32{nullWord}, pair.Source...) {
			pairsOf[word] = append(pairsOf[word], int32(i))
		}
	}
	lexicon := make([][]entry, sourceWords)
	met := map[int32]bool{}
	for word, indices := range pairsOf {
		clear(met)
		for _, i := range slices.Compact(indices) {
			for _, target := range pairs[i].Target {
				if !met[target] {
					met[target] = true
					lexicon[word] = append(lexicon[word], entry{target: target, probability: 1})
				}
			}
		}
		slices.SortFunc(lexicon[word], func(a, b entry) int { return int(a.target - b.target) })
	}
	return lexicon
}
