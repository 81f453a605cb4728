// Package bpe cuts words into subwords by byte-pair encoding (Sennrich, Haddow and Birch 2016).
//
// The last piece of a word ends in a space. No token contains a space, so this end-of-word marker cannot be confused
// with text, and concatenating the pieces gives the words again.
package bpe

import (
	"math"
	"slices"
	"strings"
)

// maxRunes bounds the time for one word: no piece reaches across a multiple of it.
const maxRunes = 128

// Codes is a list of merges. It is safe for concurrent use.
type Codes struct {
	ranks map[[2]string]int
}

// New takes merges in the order learned, each two pieces with a space between them.
func New(merges []string) *Codes {
	c := &Codes{ranks: make(map[[2]string]int, len(merges))}
	// Going backward, a merge that is listed twice keeps its earlier rank.
	for rank, merge := range slices.Backward(merges) {
		left, right, _ := strings.Cut(merge, " ")
		c.ranks[[2]string{left, right}] = rank
	}
	return c
}

// characters splits a word into one piece for each character, in chunks of at most maxRunes.
func characters(word string) [][]string {
	pieces := strings.Split(word, "")
	pieces[len(pieces)-1] += " "
	return slices.Collect(slices.Chunk(pieces, maxRunes))
}

// merge joins each occurrence of a pair, from the left, in place.
func merge(pieces []string, pair [2]string) []string {
	merged := pieces[:0]
	for i := 0; i < len(pieces); i++ {
		piece := pieces[i]
		if i+1 < len(pieces) && piece == pair[0] && pieces[i+1] == pair[1] {
			piece += pair[1]
			i++
		}
		merged = append(merged, piece)
	}
	return merged
}

// Split returns the pieces of a word, which is not empty and holds no white space.
func (c *Codes) Split(word string) (all []string) {
	for _, pieces := range characters(word) {
		for {
			pair, found := c.earliestMerge(pieces)
			if !found {
				break
			}
			pieces = merge(pieces, pair)
		}
		all = append(all, pieces...)
	}
	return all
}

// earliestMerge returns the pair of neighbouring pieces that was learned first, if any was.
func (c *Codes) earliestMerge(pieces []string) (best [2]string, found bool) {
	bestRank := math.MaxInt
	for i := 1; i < len(pieces); i++ {
		pair := [2]string{pieces[i-1], pieces[i]}
		if rank, ok := c.ranks[pair]; ok && rank < bestRank {
			best = pair
			bestRank = rank
		}
	}
	return best, bestRank < math.MaxInt
}

// Join returns the words that pieces spell.
func Join(pieces []string) []string { return strings.Fields(strings.Join(pieces, "")) }
