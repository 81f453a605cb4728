package align

import "context"

// threshold is the product of the two posteriors from which words are linked.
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
// it keeps the links up to a point near its middle where the sides meet, and starts again from there.
func (m *model) links(ctx context.Context, w *workspace, p pair) (all []Link) {
	var at Link
	for !p.blank() && ctx.Err() == nil {
		n := p.parts()
		head := pair{p.source[:(len(p.source)+n-1)/n], p.target[:(len(p.target)+n-1)/n]}
		links, cut := m.decode(w, head), Link{int32(len(head.source)), int32(len(head.target))}
		if n > 1 {
			cut = meeting(links, Link{cut.Source / 2, cut.Target / 2})
		}
		for _, l := range links {
			if l.Source < cut.Source && l.Target < cut.Target {
				all = append(all, Link{at.Source + l.Source, at.Target + l.Target})
			}
		}
		p, at = pair{p.source[cut.Source:], p.target[cut.Target:]}, Link{at.Source + cut.Source, at.Target + cut.Target}
	}
	return all
}

// meeting returns the first link past the middle that lies within a diagonal run of three, or else the middle.
func meeting(links []Link, middle Link) Link {
	for k := 1; k+1 < len(links); k++ {
		l := links[k]
		if l.Source+l.Target >= middle.Source+middle.Target &&
			links[k-1] == (Link{l.Source - 1, l.Target - 1}) && links[k+1] == (Link{l.Source + 1, l.Target + 1}) {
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
			if w.agreed(i, j) >= threshold {
				links = append(links, Link{int32(i), int32(j)})
			}
		}
	}
	return links
}
