package score

import (
	"cmp"
	"math/big"
	"slices"
	"sort"
)

// alignBeam is the width of Meteor's search.
const alignBeam = 40

// A link matches a word of the reference with a word of the hypothesis, by position.
type link struct {
	ref, hyp int
	stage    stage
}

// An alignment links some of the first words of the reference.
type alignment struct {
	last     link
	previous *alignment // the alignment without last; nil if there are no links
	taken    *big.Int   // bit i: word i of the hypothesis is linked

	exact, links int
	chunks       int // runs of links that are adjacent and in order on both sides
	distance     int // the sum of the links' differences in position
}

// compareAlignments puts the better alignment first. As in Meteor 1.5, exact matches alone
// outrank chunks, so a stem or synonym that has a rival is linked only if it adds no chunk.
func compareAlignments(a, b *alignment) int {
	return cmp.Or(b.exact-a.exact, a.chunks-b.chunks, b.links-a.links, a.distance-b.distance)
}

// with returns a plus one link. It still shares a's taken, which align replaces only if it stays in the beam.
func (a *alignment) with(l link) alignment {
	next := *a
	next.last = l
	next.previous = a
	next.links++
	next.distance += max(l.ref-l.hyp, l.hyp-l.ref)
	if l.stage == exact {
		next.exact++
	}
	if a.links == 0 || l.ref != a.last.ref+1 || l.hyp != a.last.hyp+1 {
		next.chunks++
	}
	return next
}

// align links each word to at most one other, by a beam search along the reference.
func align(ref, hyp []*word) (links []link, chunks int) {
	if len(ref) > 0 && slices.Equal(ref, hyp) {
		for i := range ref {
			links = append(links, link{i, i, exact})
		}
		return links, 1
	}
	options, rivals := candidates(ref, hyp)
	beam := []*alignment{{taken: new(big.Int)}}
	for i, w := range ref {
		var next []*alignment
		certain := len(options[w]) == 1 && rivals[options[w][0].hyp] == 1
		if !certain {
			next = slices.Clone(beam) // the word may stay unlinked
		}
		for _, a := range beam {
			for _, l := range options[w] {
				l.ref = i
				if a.taken.Bit(l.hyp) == 0 {
					next = offer(next, a.with(l))
				}
			}
		}
		for _, a := range next {
			if a.links > 0 && a.last.ref == i {
				a.taken = new(big.Int).SetBit(a.taken, a.last.hyp, 1)
			}
		}
		beam = next
	}
	for a := beam[0]; a.links > 0; a = a.previous {
		links = append(links, a.last)
	}
	return links, beam[0].chunks
}

// offer adds a to a sorted beam if it is good enough.
func offer(beam []*alignment, a alignment) []*alignment {
	if len(beam) == alignBeam && compareAlignments(&a, beam[alignBeam-1]) >= 0 {
		return beam
	}
	kept := a // a copy, so that only alignments that enter the beam are allocated on the heap
	rank := sort.Search(len(beam), func(i int) bool { return compareAlignments(&kept, beam[i]) < 0 })
	return slices.Insert(beam[:min(len(beam), alignBeam-1)], rank, &kept)
}

// candidates returns the possible links of each distinct word of ref, with their ref unset,
// and how many possible links reach each position of hyp.
func candidates(ref, hyp []*word) (options map[*word][]link, rivals []int) {
	options = make(map[*word][]link, len(ref))
	rivals = make([]int, len(hyp))
	for _, w := range ref {
		found, known := options[w]
		for s := exact; s < stageCount && !known; s++ {
			for j, other := range hyp {
				if w.matches(other, s) {
					found = append(found, link{hyp: j, stage: s})
				}
			}
		}
		options[w] = found
		for _, l := range found {
			rivals[l.hyp]++
		}
	}
	return options, rivals
}
