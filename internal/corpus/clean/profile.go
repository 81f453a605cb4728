package clean

import (
	"math"
	"slices"
	"unicode"
)

// leastPairs is the smallest sample from which a profile is learned.
const leastPairs = 100

// profile models the languages and the length ratio of a corpus's typical pair.
type profile struct {
	languages *languages
	lengths   lengths
}

// learnProfile returns nil if the sample is too small.
func learnProfile(sample []sides) *profile {
	if len(sample) < leastPairs {
		return nil
	}
	return &profile{languages: learnLanguages(sample), lengths: learnLengths(sample)}
}

// judge returns the first reason against a pair for which drops is true. A nil profile keeps every pair.
func (p *profile) judge(pair sides, drops func(Reason) bool) Reason {
	if p == nil {
		return Kept
	}
	if verdict := p.languages.judge(pair); verdict != Kept && drops(verdict) {
		return verdict
	}
	if drops(Ratio) && p.lengths.isImpossible(pair) {
		return Ratio
	}
	return Kept
}

// spread is the median of some values, and a standard deviation that outliers do not move.
type spread struct{ median, deviation float64 }

func spreadOf(values []float64) spread {
	const deviationsPerMAD = 1.4826 // in a normal distribution; MAD is the median absolute deviation
	middle := median(values)
	distances := make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - middle)
	}
	return spread{middle, deviationsPerMAD * median(distances)}
}

// median is 0 for no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// A pair's lengths are impossible if they are both so many deviations and so many times from what is expected.
const (
	mostLengthDeviations = 2.6
	mostLengthFactor     = 1.3
	mostFragmentFactor   = 3
)

// lengths is the model of Gale and Church (1993): a translation has so many characters for each of the source's,
// and the variance of its length grows with that length.
type lengths struct {
	ratio     float64
	deviation float64 // of the gap
}

func learnLengths(sample []sides) lengths {
	values := make([]float64, len(sample))
	for i, pair := range sample {
		values[i] = lengthOf(pair[1]) / lengthOf(pair[0])
	}
	l := lengths{ratio: median(values)}
	for i, pair := range sample {
		values[i], _ = l.compare(pair)
	}
	l.deviation = spreadOf(values).deviation
	return l
}

// lengthOf counts the characters other than white space, and is at least 1.
func lengthOf(text string) float64 {
	n := 0
	for _, r := range text {
		if !unicode.IsSpace(r) {
			n++
		}
	}
	return float64(max(n, 1))
}

// compare returns the gap between the target's length and the expected one, scaled to have the same variance
// at any length, and the factor by which the greater of the two exceeds the other.
func (l lengths) compare(pair sides) (gap, factor float64) {
	expected := l.ratio * lengthOf(pair[0])
	found := lengthOf(pair[1])
	return (found - expected) / math.Sqrt(found+expected), max(found/expected, expected/found)
}

func (l lengths) isImpossible(pair sides) bool {
	gap, factor := l.compare(pair)
	return math.Abs(gap) > mostLengthDeviations*l.deviation && factor > mostLengthFactor &&
		(factor > mostFragmentFactor || !pair.isFragment())
}
