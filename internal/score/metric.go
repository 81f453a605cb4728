package score

import "context"

// A metric scores a corpus from counts that add up over its lines.
type metric interface {
	// count returns one line's counts, always equally many.
	count(ref, hyp string) []int
	// score turns summed counts into the score.
	score(sum []int) float64
}

// A poolingMetric lets a line match parts of several references.
type poolingMetric interface {
	countPooled(refs []string, hyp string) []int
}

// lineCounts holds a metric's counts for each line of a corpus.
type lineCounts [][]int

// countLines counts each of hyps against the same line of every reference. All must have equally many lines.
func countLines(ctx context.Context, m metric, refs []Text, hyps []string) (lineCounts, error) {
	counts := make(lineCounts, len(hyps))
	alternatives := make([]string, len(refs))
	for i, hyp := range hyps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j, ref := range refs {
			alternatives[j] = ref.Lines[i]
		}
		counts[i] = countLine(m, alternatives, hyp)
	}
	return counts, nil
}

// countLine counts against all the references at once if the metric can, and else against the first that scores best.
func countLine(m metric, refs []string, hyp string) []int {
	if pooling, ok := m.(poolingMetric); ok {
		return pooling.countPooled(refs, hyp)
	}
	best := m.count(refs[0], hyp)
	for _, ref := range refs[1:] {
		if counts := m.count(ref, hyp); m.score(counts) > m.score(best) {
			best = counts
		}
	}
	return best
}

// sum adds up the lines, of which there must be at least one. Line i counts times[i] times,
// or once if times is nil.
func (c lineCounts) sum(times []int) []int {
	sum := make([]int, len(c[0]))
	for i, line := range c {
		n := 1
		if times != nil {
			n = times[i]
		}
		for j, x := range line {
			sum[j] += n * x
		}
	}
	return sum
}
