package score

import "context"

// A metric scores a corpus from counts that add up over its lines.
type metric interface {
	// count returns one line's counts, always equally many.
	count(ref, hyp string) []int
	// score turns summed counts into the score.
	score(sum []int) float64
}

// lineCounts holds a metric's counts for each line of a corpus.
type lineCounts [][]int

// countLines needs as many hyps as refs.
func countLines(ctx context.Context, m metric, refs, hyps []string) (lineCounts, error) {
	counts := make(lineCounts, len(refs))
	for i, ref := range refs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		counts[i] = m.count(ref, hyps[i])
	}
	return counts, nil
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
