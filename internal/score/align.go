package score

import (
	"cmp"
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

// An alignment is a partial hypothesis of the beam search: the links of a prefix of the reference, as a linked list.
type alignment struct {
	last     link
	previous *alignment // the alignment without last; nil if there are no links
	// taken has a bit for each word of the hypothesis that is linked, as occurrences numbers them.
	// It holds only while the alignment is in the beam. lastBit is the bit of last.
	taken   bitset
	lastBit int

	exact, links int
	chunks       int // runs of links that are adjacent and in order on both sides
	distance     int // the sum of the links' differences in position
	// turn breaks ties. It is the order in which a search that tried every link in turn would reach this alignment.
	turn int
}

// compareAlignments puts the better alignment first. As in Meteor 1.5, exact matches alone
// outrank chunks, so a stem or synonym that has a rival is linked only if it adds no chunk.
func compareAlignments(a, b *alignment) int {
	return cmp.Or(b.exact-a.exact, a.chunks-b.chunks, b.links-a.links, a.distance-b.distance, a.turn-b.turn)
}

// with returns a plus one link. It still shares a's taken, which is replaced only if it stays in the beam.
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
	options := findOptions(ref, hyp)
	s := newLinkSearch(len(hyp))
	for i, w := range ref {
		if len(options[w]) > 0 {
			s.advance(i, options[w])
		}
	}
	best := s.beam[0]
	for a := best; a.links > 0; a = a.previous {
		links = append(links, a.last)
	}
	return links, best.chunks
}

// A linkSearch is the state of align's beam search.
type linkSearch struct {
	hypLength  int
	beam, next []*alignment // the best first
	// The beam's bitsets lie in used, and the next beam's will lie in spare: [alignBeam, bitsetLength].
	used, spare bitset
}

func newLinkSearch(hypLength int) *linkSearch {
	length := bitsetLength(hypLength)
	s := &linkSearch{hypLength: hypLength, used: make(bitset, alignBeam*length), spare: make(bitset, alignBeam*length)}
	s.beam = []*alignment{{taken: s.used[:length]}}
	return s
}

// advance takes the search past word i of the reference, which has at least one option.
func (s *linkSearch) advance(i int, options []option) {
	for rank, a := range s.beam {
		a.turn = rank
	}
	s.next = s.next[:0]
	certain := len(options) == 1 && len(options[0].positions) == 1 && options[0].rivals == 1
	if !certain {
		s.next = append(s.next, s.beam...) // the word may stay unlinked
	}
	for _, o := range options {
		split, _ := slices.BinarySearch(o.positions, i)
		for _, a := range s.beam {
			s.extend(a, i, o, split)
		}
	}
	length := bitsetLength(s.hypLength)
	for rank, a := range s.next {
		taken := s.spare[rank*length:][:length]
		copy(taken, a.taken)
		if a.links > 0 && a.last.ref == i {
			taken.set(a.lastBit)
		}
		a.taken = taken
	}
	s.beam, s.next = s.next, s.beam
	s.used, s.spare = s.spare, s.used
}

// extend offers the next beam a plus a link from reference word i to each unlinked position of the option o, of which
// split lie before i. Apart from the link that continues a's last chunk, a longer link is always worse. So the
// positions are tried outwards from i, and only until one is rejected, however often the word occurs.
func (s *linkSearch) extend(a *alignment, i int, o option, split int) {
	offerBit := func(bit int) bool {
		j := o.positions[bit-o.firstBit]
		longer := a.with(link{ref: i, hyp: j, stage: o.stage})
		longer.lastBit = bit
		longer.turn = alignBeam + (a.turn*int(stageCount)+int(o.stage))*s.hypLength + j
		return s.offer(longer)
	}
	continuing := -1
	if a.links > 0 && a.last.ref == i-1 {
		if k, found := slices.BinarySearch(o.positions, a.last.hyp+1); found && !a.taken.has(o.firstBit+k) {
			continuing = o.firstBit + k
			offerBit(continuing)
		}
	}
	first, middle, end := o.firstBit, o.firstBit+split, o.firstBit+len(o.positions)
	for bit := a.taken.nextClear(middle, end); bit < end; bit = a.taken.nextClear(bit+1, end) {
		if bit != continuing && !offerBit(bit) {
			break
		}
	}
	for bit := a.taken.previousClear(middle-1, first); bit >= first; bit = a.taken.previousClear(bit-1, first) {
		if bit != continuing && !offerBit(bit) {
			break
		}
	}
}

// offer adds a to the next beam if it is good enough, and reports whether it is.
func (s *linkSearch) offer(a alignment) bool {
	if len(s.next) == alignBeam && compareAlignments(&a, s.next[alignBeam-1]) > 0 {
		return false
	}
	kept := a // a copy, so that only alignments that enter the beam are allocated on the heap
	rank := sort.Search(len(s.next), func(i int) bool { return compareAlignments(&kept, s.next[i]) < 0 })
	s.next = slices.Insert(s.next[:min(len(s.next), alignBeam-1)], rank, &kept)
	return true
}
