package update

import (
	"slices"
	"sort"
)

// A match pairs the i-th element of one list with the j-th of another. Either is -1 for an element with no partner.
type match struct{ i, j int }

// maxCells bounds the table of a search for the best alignment.
const maxCells = 1 << 20

// align returns all the elements of two lists of checksums in order, with equal ones paired. An empty checksum equals
// none. Between those pairs it pairs the elements that are most alike, by a likeness that is 0 for no partners.
func align(a, b []string, likeness func(i, j int) float64) []match {
	s := aligner{a: a, b: b, likeness: likeness}
	s.align(0, len(a), 0, len(b), true)
	return s.matches
}

type aligner struct {
	a, b     []string
	likeness func(i, j int) float64
	matches  []match
}

func (s *aligner) equal(i, j int) bool { return s.a[i] == s.b[j] && s.a[i] != "" }

// align handles a[i:iEnd] and b[j:jEnd]. With mayAnchor, it first splits them at the checksums that each has once.
func (s *aligner) align(i, iEnd, j, jEnd int, mayAnchor bool) {
	for ; i < iEnd && j < jEnd && s.equal(i, j); i, j = i+1, j+1 {
		s.matches = append(s.matches, match{i, j})
	}
	common := 0
	for i < iEnd && j < jEnd && s.equal(iEnd-1, jEnd-1) {
		iEnd, jEnd, common = iEnd-1, jEnd-1, common+1
	}
	switch {
	case mayAnchor:
		for _, anchor := range s.anchors(i, iEnd, j, jEnd) {
			s.align(i, anchor.i, j, anchor.j, false)
			s.matches = append(s.matches, anchor)
			i, j = anchor.i+1, anchor.j+1
		}
		s.align(i, iEnd, j, jEnd, false)
	case (iEnd-i)*(jEnd-j) > maxCells: // a long stretch that has changed throughout is halved
		iMiddle, jMiddle := (i+iEnd)/2, (j+jEnd)/2
		s.align(i, iMiddle, j, jMiddle, false)
		s.align(iMiddle, iEnd, jMiddle, jEnd, false)
	default:
		s.search(i, iEnd, j, jEnd)
	}
	for k := range common {
		s.matches = append(s.matches, match{iEnd + k, jEnd + k})
	}
}

// placesOf returns the index of each checksum in list[start:end], or -1 for one that is empty or repeated.
func placesOf(list []string, start, end int) map[string]int {
	place := map[string]int{"": -1}
	for k := start; k < end; k++ {
		if _, seen := place[list[k]]; seen {
			place[list[k]] = -1
		} else {
			place[list[k]] = k
		}
	}
	return place
}

// anchors returns the longest sequence, in the order of both lists, of the checksums that each has exactly once.
func (s *aligner) anchors(i, iEnd, j, jEnd int) []match {
	inA, inB := placesOf(s.a, i, iEnd), placesOf(s.b, j, jEnd)
	type link struct {
		match
		previous *link
	}
	var ends []*link // ends[n] ends the sequence of length n+1 that ends earliest in b
	for ; i < iEnd; i++ {
		if j, shared := inB[s.a[i]]; shared && j >= 0 && inA[s.a[i]] >= 0 {
			n := sort.Search(len(ends), func(n int) bool { return ends[n].j > j })
			next := &link{match: match{i, j}}
			if n > 0 {
				next.previous = ends[n-1]
			}
			ends = slices.Replace(ends, n, min(n+1, len(ends)), next)
		}
	}
	if len(ends) == 0 {
		return nil
	}
	var sequence []match
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		sequence = append(sequence, l.match)
	}
	slices.Reverse(sequence)
	return sequence
}

// search finds the alignment with the best sum of scores by dynamic programming.
func (s *aligner) search(i, iEnd, j, jEnd int) {
	const equality = 10
	rows, columns := iEnd-i, jEnd-j
	score := func(row, column int) float64 {
		if s.equal(i+row, j+column) {
			return equality
		}
		return s.likeness(i+row, j+column)
	}
	// best[row*width+column] is the score of the best alignment of all that follows that row and column.
	width := columns + 1
	best := make([]float64, (rows+1)*width)
	for row := rows - 1; row >= 0; row-- {
		for column := columns - 1; column >= 0; column-- {
			at := row*width + column
			best[at] = max(best[at+width], best[at+1], best[at+width+1]+score(row, column))
		}
	}
	for row, column := 0, 0; row < rows || column < columns; {
		switch at := row*width + column; {
		case row < rows && column < columns && score(row, column) > 0 &&
			best[at] == best[at+width+1]+score(row, column):
			s.matches = append(s.matches, match{i + row, j + column})
			row, column = row+1, column+1
		case row < rows && (column == columns || best[at] == best[at+width]):
			s.matches = append(s.matches, match{i + row, -1})
			row++
		default:
			s.matches = append(s.matches, match{-1, j + column})
			column++
		}
	}
}
