package parser

import (
	"math/bits"

	"nmtx/internal/tense/verbs/perceptron"
)

// DescribeMove returns the features that the next move is chosen by.
// As in the literature, s0, s1 and s2 are the stack from its top, and b0, b1 and b2 the buffer of words to come.
func (s *State) DescribeMove() perceptron.Features {
	n := s.nodes
	top := s.Stack[len(s.Stack)-3:]
	s0, s1, s2 := &n[top[2]], &n[top[1]], &n[top[0]]
	b0, b1, b2 := &n[s.Next], &n[s.Next+1], &n[s.Next+2]
	s0Left, s0Right := &n[s0.left], &n[s0.right]
	s1Left, s1Right := &n[s1.left], &n[s1.right]
	b0Left := &n[b0.left]
	f := &s.features
	*f = (*f)[:0]
	f.Add(s0.form, s0.tag)
	f.Add(b0.form, b0.tag)
	f.Add(s1.form, s0.pos)
	f.Add(b1.form, b0.pos)
	f.Add(s0.form, b0.form)
	f.Add(s0.form, b0.tag)
	f.Add(s0.tag, b0.form)
	f.Add(s0.form, s1.tag)
	f.Add(s0.tag, b0.tag)
	f.Add(s0.tag, b0.tag, b1.tag)
	f.Add(s0.pos, b0.pos, b1.pos, b2.pos)
	f.Add(s1.tag, s0.tag, b0.tag)
	f.Add(s2.pos, s1.pos, s0.pos, b0.pos)
	f.Add(s0.pos, b0.pos, distance(top[2], s.Next))
	f.Add(s1.pos, s0.pos, distance(top[1], top[2]))
	f.Add(s0.tag, s0.lefts, b0.pos)
	f.Add(s0.pos, b0.tag, b0.lefts)
	f.Add(s1.pos, s0.tag, s0.lefts)
	f.Add(s1.tag, s1.lefts, s0.pos)
	f.Add(s0.pos, s0Right.tag, b0.pos)
	f.Add(s1.pos, s1Right.tag, s0.pos)
	f.Add(s0Left.form, s0.pos, b0.pos)
	f.Add(s0Left.form, n[s0.left2].pos, s0.pos, s1.tag)
	f.Add(b0Left.form, b0.pos, s0.pos)
	f.Add(s1Left.form, s1.pos, s0.pos)
	return *f
}

// DescribeArc describes the arc to node i in a finished tree.
func (s *State) DescribeArc(i int) perceptron.Features {
	n := s.nodes
	child := &n[i]
	head := &n[child.head]
	gap := distance(i, child.head)
	if child.head == 0 {
		gap = 0
	}
	side := gap & 1
	f := &s.features
	*f = (*f)[:0]
	f.Add(child.tag, gap)
	f.Add(child.form, side)
	f.Add(child.tag, head.tag, side)
	f.Add(child.form, head.tag, side)
	f.Add(child.pos, head.form, side)
	f.Add(child.pos, head.pos, n[child.left].form)
	f.Add(child.tag, child.lefts, side)
	f.Add(child.pos, head.tag, head.lefts, side)
	f.Add(child.pos, n[i-1].pos, n[i+1].pos, side)
	return *f
}

// distance is the logarithm of the gap, with the direction in its lowest bit.
func distance(from, to int) uint64 {
	if from < to {
		return uint64(bits.Len(uint(to-from))) << 1
	}
	return uint64(bits.Len(uint(from-to)))<<1 | 1
}
