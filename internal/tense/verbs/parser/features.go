package parser

import (
	"math/bits"

	"nmtx/internal/tense/verbs/perceptron"
)

// describeMove names the top of the stack a, b, c and the next words x, y, z.
func (s *State) describeMove() perceptron.Features {
	n, top := s.nodes, s.stack[len(s.stack)-3:]
	a, b, c := &n[top[2]], &n[top[1]], &n[top[0]]
	x, y, z := &n[s.next], &n[s.next+1], &n[s.next+2]
	al, ar, bl, br, xl := &n[a.left], &n[a.right], &n[b.left], &n[b.right], &n[x.left]
	f := &s.features
	*f = (*f)[:0]
	f.Add(a.form, a.tag)
	f.Add(x.form, x.tag)
	f.Add(b.form, a.pos)
	f.Add(y.form, x.pos)
	f.Add(a.form, x.form)
	f.Add(a.form, x.tag)
	f.Add(a.tag, x.form)
	f.Add(a.form, b.tag)
	f.Add(a.tag, x.tag)
	f.Add(a.tag, x.tag, y.tag)
	f.Add(a.pos, x.pos, y.pos, z.pos)
	f.Add(b.tag, a.tag, x.tag)
	f.Add(c.pos, b.pos, a.pos, x.pos)
	f.Add(a.pos, x.pos, distance(top[2], s.next))
	f.Add(b.pos, a.pos, distance(top[1], top[2]))
	f.Add(a.tag, a.lefts, x.pos)
	f.Add(a.pos, x.tag, x.lefts)
	f.Add(b.pos, a.tag, a.lefts)
	f.Add(b.tag, b.lefts, a.pos)
	f.Add(a.pos, ar.tag, x.pos)
	f.Add(b.pos, br.tag, a.pos)
	f.Add(al.form, a.pos, x.pos)
	f.Add(al.form, n[a.left2].pos, a.pos, b.tag)
	f.Add(xl.form, x.pos, a.pos)
	f.Add(bl.form, b.pos, a.pos)
	return *f
}

// describeArc describes the arc to node i in a finished tree.
func (s *State) describeArc(i int) perceptron.Features {
	n := s.nodes
	c := &n[i]
	h, reach := &n[c.head], distance(i, c.head)
	if c.head == 0 {
		reach = 0
	}
	side := reach & 1
	f := &s.features
	*f = (*f)[:0]
	f.Add(c.tag, reach)
	f.Add(c.form, side)
	f.Add(c.tag, h.tag, side)
	f.Add(c.form, h.tag, side)
	f.Add(c.pos, h.form, side)
	f.Add(c.pos, h.pos, n[c.left].form)
	f.Add(c.tag, c.lefts, side)
	f.Add(c.pos, h.tag, h.lefts, side)
	f.Add(c.pos, n[i-1].pos, n[i+1].pos, side)
	return *f
}

// distance is the logarithm of the gap, with the direction in its lowest bit.
func distance(from, to int) uint64 {
	if from < to {
		return uint64(bits.Len(uint(to-from))) << 1
	}
	return uint64(bits.Len(uint(from-to)))<<1 | 1
}
