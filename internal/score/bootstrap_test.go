package score

import (
	"math/rand"
	"slices"
	"testing"
)

// accuracy is a metric with a known distribution: the share of lines that are equal.
type accuracy struct{}

func (accuracy) count(ref, hyp string) []int {
	if ref == hyp {
		return []int{1, 1}
	}
	return []int{0, 1}
}

func (accuracy) score(sum []int) float64 { return float64(sum[0]) / float64(sum[1]) }

// guesser gets each of n blank lines right with probability p.
func guesser(rng *rand.Rand, n int, p float64) Text {
	lines := make([]string, n)
	for i := range lines {
		if rng.Float64() >= p {
			lines[i] = "wrong"
		}
	}
	return Text{Lines: lines}
}

func compare(t *testing.T, o Options, systems ...Text) []Score {
	t.Helper()
	refs := []Text{{Lines: make([]string, len(systems[0].Lines))}}
	scores, err := measure(t.Context(), accuracy{}, refs, systems, o)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestBootstrapTellsSystemsApart(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	base := guesser(rng, 400, 0.5)
	better := guesser(rng, 400, 0.8)
	worse := guesser(rng, 400, 0.2)
	scores := compare(t, Options{Resamples: 999}, base, base, better, worse)
	near(t, "p of the same system", scores[1].P, 1, 0)
	near(t, "p of a better one", scores[2].P, 0.001, 0)
	near(t, "p of a worse one", scores[3].P, 0.001, 0)
	// 1.96 standard errors each way, and the standard error is 0.5/√400.
	near(t, "the binomial interval", scores[0].High-scores[0].Low, 2*1.96*0.5/20, 0.01)
}

func TestBootstrapDependsOnTheSeedAlone(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	a := guesser(rng, 400, 0.5)
	b := guesser(rng, 400, 0.5)
	c := guesser(rng, 400, 0.5)
	first := compare(t, Options{Resamples: 200, Seed: 1}, a, b)
	if again := compare(t, Options{Resamples: 200, Seed: 1}, a, b, c); !slices.Equal(first, again[:2]) {
		t.Errorf("a third system changed %v to %v", first, again[:2])
	}
	if other := compare(t, Options{Resamples: 200, Seed: 2}, a, b); slices.Equal(first, other) {
		t.Error("another seed gave the same draws")
	}
}

func TestEquallyGoodSystemsRarelyDifferSignificantly(t *testing.T) {
	const trials = 600
	rng := rand.New(rand.NewSource(1))
	alarms := 0.0
	for seed := range uint64(trials) {
		a, b := guesser(rng, 150, 0.5), guesser(rng, 150, 0.5)
		if compare(t, Options{Resamples: 200, Seed: seed}, a, b)[1].P < 0.05 {
			alarms++
		}
	}
	t.Logf("p < 0.05 in %v of %d trials", alarms, trials)
	near(t, "the rate of false alarms", alarms/trials, 0.05, 0.025)
}

func TestSharesWeighEachThingAndNotEachLine(t *testing.T) {
	base := slices.Repeat([]Share{{1, 1}, {0, 3}, {0, 0}}, 100)
	better := slices.Repeat([]Share{{1, 1}, {2, 3}, {0, 0}}, 100)
	got, err := Shares(t.Context(), [][]Share{base, better, base}, 1)
	if err != nil || got[0].Value != 25 || got[1].Value != 75 || got[1].P > 0.01 || got[2].P < 0.5 {
		t.Errorf("got %+v, %v", got, err)
	}
}
