package memory

import (
	"cmp"
	"iter"
	"slices"
	"unicode"

	"nmtx/internal/token"
)

const (
	// maxPostings is how many pairs the index lists for a word: the last ones. A commoner word says little anyway.
	maxPostings = 300
	// maxNearWords is the length of the longest source that is a near match or has one.
	maxNearWords = 60
	// comparedPairs is how many of the pairs that share the most words with a text are compared with it in full.
	comparedPairs = 16
)

// A Near is a pair whose source resembles a text.
type Near struct {
	Pair
	// Similarity is the share, from 0 to 1, of the two texts' words that are in their longest common subsequence.
	Similarity float64
}

// Near returns up to limit pairs with distinct sources whose Similarity to a text is at least least, the nearest first.
// The first call indexes the memories' words.
func (s Stack) Near(text, category string, least float64, limit int) []Near {
	words := slices.Collect(wordHashes(text))
	if len(words) > maxNearWords {
		return nil
	}
	var found []Near
	for _, m := range s.Over(nil) {
		for _, number := range m.sharingWords(words) {
			p := m.pair(number)
			own := slices.Collect(wordHashes(p.Source))
			similarity := 2 * float64(commonLengths(words, own)[0][0]) / float64(len(words)+len(own))
			isKnown := func(n Near) bool { return n.Source == p.Source }
			if similarity >= least && canServe(p.Category, category) && !slices.ContainsFunc(found, isKnown) {
				found = append(found, Near{p, similarity})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Near) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found[:min(len(found), limit)]
}

// sharingWords returns the numbers of the pairs that share the most with some words. A rare word counts for more.
func (m *Memory) sharingWords(words []uint64) []int32 {
	m.indexing.Do(m.indexWords)
	weights := map[int32]int{}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		postings := m.byWord[word]
		if len(postings) == maxPostings && len(words) > 3 {
			continue
		}
		for _, number := range postings {
			weights[number] += maxPostings + maxPostings/len(postings)
		}
	}
	var best []int32
	for number := range weights {
		at, _ := slices.BinarySearchFunc(best, number, func(a, b int32) int {
			return cmp.Or(weights[b]-weights[a], int(b-a))
		})
		if at < comparedPairs {
			best = slices.Insert(best[:min(len(best), comparedPairs-1)], at, number)
		}
	}
	return best
}

func (m *Memory) indexWords() {
	m.byWord = map[uint64][]int32{}
	var words []uint64
	for number := int32(len(m.entries)); number > 0; number-- {
		words = slices.AppendSeq(words[:0], wordHashes(m.pair(number).Source))
		if len(words) > maxNearWords {
			continue
		}
		for _, word := range words {
			if postings := m.byWord[word]; len(postings) < maxPostings && !endsWith(postings, number) {
				m.byWord[word] = append(postings, number)
			}
		}
	}
}

func endsWith(postings []int32, number int32) bool {
	return len(postings) > 0 && postings[len(postings)-1] == number
}

// wordHashes yields the FNV-1a hash of each word of a text, in lower case. It leaves out the words with a digit and
// those after a percent sign, which are mostly placeholders or their stand-ins, and it passes over an accelerator.
// In a script without spaces, each character is a word.
func wordHashes(text string) iter.Seq[uint64] {
	const offset, prime = 14695981039346656037, 1099511628211
	return func(yield func(uint64) bool) {
		hash, isCode := uint64(offset), false
		for _, r := range text + " " {
			inWord := token.InSpacedWord(r)
			if inWord || r > unicode.MaxASCII && unicode.IsLetter(r) {
				hash, isCode = (hash^uint64(unicode.ToLower(r)))*prime, isCode || unicode.IsDigit(r)
			}
			if inWord || r == '&' {
				continue
			}
			if hash != offset && !isCode && !yield(hash) {
				return
			}
			hash, isCode = offset, r == '%'
		}
	}
}

// commonLengths returns the table whose cell [i][j] is the length of the longest common subsequence of a[i:] and b[j:].
func commonLengths[T comparable](a, b []T) [][]int16 {
	cells := make([]int16, (len(a)+1)*(len(b)+1))
	table := slices.Collect(slices.Chunk(cells, len(b)+1))
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				table[i][j] = table[i+1][j+1] + 1
			} else {
				table[i][j] = max(table[i+1][j], table[i][j+1])
			}
		}
	}
	return table
}
