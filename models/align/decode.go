package align

import "context"

// threshold is the least product of the two directions' posteriors at which two words are linked.
const threshold = 0.2

// window is the most words of a side that are aligned at once, since the work grows with the product of the lengths.
const window = 256

// parts returns into how many parts a pair must be cut to fit the window.
func (p pair) parts() int { return (max(len(p.source), len(p.target)) + window - 1) / window }

func (p pair) blank() bool { return len(p.source) == 0 || len(p.target) == 0 }

// part returns the kth of n equal parts.
func (p pair) part(k, n int) pair {
	cut := func(s []int32) []int32 { return s[len(s)*k/n : len(s)*(k+1)/n] }
	return pair{cut(p.source), cut(p.target)}
}

// links aligns a pair of any length. Equal parts of a long one would drift apart, so the window slides:
// it keeps the links up to a well-aligned point near its middle, and starts again from there.
func (m *model) links(ctx context.Context, w *workspace, p pair) (all []Link) {
	var offset Link // how many words of each side are behind the window
	for !p.blank() && ctx.Err() == nil {
		parts := p.parts()
		sourceWords := (len(p.source) + parts - 1) / parts
		targetWords := (len(p.target) + parts - 1) / parts
		links := m.decode(w, pair{p.source[:sourceWords], p.target[:targetWords]})
		cut := Link{int32(sourceWords), int32(targetWords)}
		if parts > 1 {
			cut = cutPoint(links, Link{cut.Source / 2, cut.Target / 2})
		}
		for _, l := range links {
			if l.Source < cut.Source && l.Target < cut.Target {
				all = append(all, Link{offset.Source + l.Source, offset.Target + l.Target})
			}
		}
		p = pair{p.source[cut.Source:], p.target[cut.Target:]}
		offset.Source += cut.Source
		offset.Target += cut.Target
	}
	return all
}

// cutPoint returns the first link past the middle that lies within a diagonal run of three, or else the middle.
func cutPoint(links []Link, middle Link) Link {
	for k := 1; k+1 < len(links); k++ {
		l := links[k]
		pastMiddle := l.Source+l.Target >= middle.Source+middle.Target
		before := Link{l.Source - 1, l.Target - 1}
		after := Link{l.Source + 1, l.Target + 1}
		if pastMiddle && links[k-1] == before && links[k+1] == after {
			return l
		}
	}
	return middle
}

// decode returns the links of a pair that fits the window.
func (m *model) decode(w *workspace, p pair) []Link {
	m.fill(w, p)
	w.hmm.posteriors(&w.forward, &m.forward, nil)
	w.hmm.posteriors(&w.backward, &m.backward, nil)
	var links []Link
	for i := range p.source {
		for j := range p.target {
			if w.jointPosterior(i, j) >= threshold {
				links = append(links, Link{int32(i), int32(j)})
			}
		}
	}
	return links
}
