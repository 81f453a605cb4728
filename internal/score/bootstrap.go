package score

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// resample scores every system on the same random draws of lines (Koehn 2004), and returns
// the scores as [system][draw]. The draws depend only on the seed and the number of lines.
func resample(ctx context.Context, m metric, systems []lineCounts, draws int, seed uint64) ([][]float64, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	scores := make([][]float64, len(systems))
	times := make([]int, len(systems[0]))
	for range draws {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		clear(times)
		for range len(times) {
			times[rng.IntN(len(times))]++
		}
		for i, counts := range systems {
			scores[i] = append(scores[i], m.score(counts.sum(times)))
		}
	}
	return scores, nil
}

// interval returns the range of the middle 95% of the scores.
func interval(scores []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(scores))
	tail := len(sorted) / 40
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
