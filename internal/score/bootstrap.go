package score

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Share counts the right items of one line, and all its items.
type Share struct{ Right, Of int }

// Shares scores systems by their percentage of right items, and tests each against the first. Each system has a Share
// for every line, and there is at least one line.
func Shares(ctx context.Context, systems [][]Share, seed uint64) ([]Score, error) {
	counts := make([]lineCounts, len(systems))
	for i, lines := range systems {
		for _, s := range lines {
			counts[i] = append(counts[i], []int{s.Right, s.Of})
		}
	}
	percentage := func(sum []int) float64 { return 100 * float64(sum[0]) / float64(max(sum[1], 1)) }
	return scoreSystems(ctx, percentage, counts, DefaultResamples, seed)
}

// A scorer turns counts, summed over lines, into a score.
type scorer func(sum []int) float64

// scoreSystems scores each system's counts. If there are several, it adds intervals and p-values, by scoring all
// on the same random draws of lines (Koehn 2004). The draws depend only on the seed and the number of lines.
func scoreSystems(ctx context.Context, score scorer, systems []lineCounts, draws int, seed uint64) ([]Score, error) {
	scores := make([]Score, len(systems))
	for i, counts := range systems {
		scores[i].Value = score(counts.sum(nil))
	}
	if len(systems) == 1 {
		return scores, nil
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	resampled := make([][]float64, len(systems)) // [system][draw]
	times := make([]int, len(systems[0]))        // how often each line is drawn
	for range draws {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(times)
		for range len(times) {
			times[rng.IntN(len(times))]++
		}
		for i, counts := range systems {
			resampled[i] = append(resampled[i], score(counts.sum(times)))
		}
	}
	for i := range scores {
		s := &scores[i]
		s.Low, s.High = interval(resampled[i])
		if i > 0 {
			s.P = pValue(resampled[0], resampled[i], s.Value-scores[0].Value)
		}
	}
	return scores, nil
}

// interval returns the range of the middle 95% of the scores.
func interval(scores []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(scores))
	tail := len(sorted) / 40 // 2.5% at each end
	return sorted[tail], sorted[len(sorted)-1-tail]
}

// pValue is the two-sided chance of the observed difference between two equally good systems.
// The resampled differences, moved to a mean of zero, stand for such systems.
func pValue(baseline, system []float64, observed float64) float64 {
	var mean float64
	for i := range system {
		mean += (system[i] - baseline[i]) / float64(len(system))
	}
	extreme := 0
	for i := range system {
		if math.Abs(system[i]-baseline[i]-mean) >= math.Abs(observed) {
			extreme++
		}
	}
	return float64(extreme+1) / float64(len(system)+1)
}
