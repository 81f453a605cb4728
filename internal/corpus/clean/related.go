package clean

import (
	"context"
	"math"
	"slices"

	"nmtx/models/align"
)

const (
	// leastAligned is the fewest pairs that the aligner is trained on.
	leastAligned = 500
	// There is a decoy for one pair in decoyOneIn, and at least leastDecoys.
	decoyOneIn  = 50
	leastDecoys = 100
	// The aligner is trusted only if the share of linked tokens is at least leastContrast higher in the real pairs
	// than in the decoys.
	leastContrast = 0.2
	// leastOdds is the log likelihood ratio, of chance against translation, above which a pair is unrelated.
	leastOdds         = 3.0
	leastFragmentOdds = 2 * leastOdds
)

// coverage is how many tokens the sides of a pair have, and how many of those are linked.
type coverage struct{ tokens, linked [2]int }

// findUnrelated reports for each pair whether its sides are not translations of each other.
// It returns nil if it cannot tell.
//
// How many words the aligner links depends on the languages and on the size of the corpus. So it is also given decoys,
// which join the sides of different pairs, and a pair is unrelated if its links are more like those of a decoy.
func findUnrelated(ctx context.Context, pairs []sides, threads int) ([]bool, error) {
	if len(pairs) < leastAligned {
		return nil, nil
	}
	found, err := cover(ctx, slices.Concat(pairs, decoysOf(pairs)), threads)
	if err != nil {
		return nil, err
	}
	given, decoys := found[:len(pairs)], found[len(pairs):]
	var usual, chance [2]float64
	for side := range usual {
		usual[side] = linkedShare(given, side)
		chance[side] = linkedShare(decoys, side)
	}
	if usual[0]-chance[0]+usual[1]-chance[1] < 2*leastContrast {
		return nil, nil
	}
	unrelated := make([]bool, len(pairs))
	for i, c := range given {
		least := leastOdds
		if pairs[i].isFragment() {
			least = leastFragmentOdds
		}
		for side := range usual {
			if oddsOfChance(c.linked[side], c.tokens[side], usual[side], chance[side]) > least {
				unrelated[i] = true
			}
		}
	}
	return unrelated, nil
}

// decoysOf joins sources with the targets of other pairs of about their length.
func decoysOf(pairs []sides) (decoys []sides) {
	byLength := slices.Clone(pairs)
	slices.SortStableFunc(byLength, func(a, b sides) int { return len(a[0]) - len(b[0]) })
	count := max(len(pairs)/decoyOneIn, leastDecoys)
	stride := len(pairs) / count
	for i := range count {
		// Neighbours may be two translations of one sentence, so the target comes from further on.
		first := i * stride
		decoys = append(decoys, sides{byLength[first][0], byLength[first+stride-1][1]})
	}
	return decoys
}

func cover(ctx context.Context, pairs []sides, threads int) ([]coverage, error) {
	var tokenized align.Corpus
	found := make([]coverage, len(pairs))
	for i, pair := range pairs {
		source, target := tokensOf(pair[0]), tokensOf(pair[1])
		found[i].tokens = [2]int{len(source), len(target)}
		tokenized.Add(source, target)
	}
	links, err := tokenized.Align(ctx, align.Options{Threads: threads})
	if err != nil {
		return nil, err
	}
	for i := range found {
		var sources, targets []int32
		for _, link := range links[i] {
			sources = append(sources, link.Source)
			targets = append(targets, link.Target)
		}
		found[i].linked = [2]int{countDistinct(sources), countDistinct(targets)}
	}
	return found, nil
}

func countDistinct(positions []int32) int {
	slices.Sort(positions)
	return len(slices.Compact(positions))
}

// linkedShare returns the share of a side's tokens that are linked. It is never 0 or 1.
func linkedShare(pairs []coverage, side int) float64 {
	linked, tokens := 1, 2
	for _, c := range pairs {
		linked += c.linked[side]
		tokens += c.tokens[side]
	}
	return float64(linked) / float64(tokens)
}

// oddsOfChance returns the binomial log likelihood ratio of so many linked tokens, between a link probability of
// chance and one of usual.
func oddsOfChance(linked, tokens int, usual, chance float64) float64 {
	return float64(linked)*math.Log(chance/usual) + float64(tokens-linked)*math.Log((1-chance)/(1-usual))
}
