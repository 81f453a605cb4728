package sentencepiece

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPieceRunes = 16
	// maxChunkRunes cuts text without spaces or punctuation, so that no chunk's probability underflows.
	maxChunkRunes = 48
	// maxChunkBytes bounds the distinct chunks that are learned from, and so the time and the memory.
	maxChunkBytes = 2 << 20
)

// counted is a string with how often it occurs.
type counted struct {
	text  string
	count int
}

// sortedByCount puts the commonest first, and equals in the order of the alphabet.
func sortedByCount(counts map[string]int) []counted {
	sorted := make([]counted, 0, len(counts))
	for text, count := range counts {
		sorted = append(sorted, counted{text, count})
	}
	slices.SortFunc(sorted, func(a, b counted) int { return cmp.Or(b.count-a.count, cmp.Compare(a.text, b.text)) })
	return sorted
}

// commonestChunks pre-tokenizes lines into chunks, which no piece may cross, and counts them. A chunk ends before
// each space, and between letters, digits and other characters.
func commonestChunks(lines iter.Seq[string]) []counted {
	counts := map[string]int{}
	for line := range lines {
		text := spaceMark + strings.ReplaceAll(line, " ", spaceMark)
		start, runes, before := 0, 0, spaceClass
		for i, r := range text {
			class := classOf(r)
			if i > 0 && (class == spaceClass || class != before && before != spaceClass || runes == maxChunkRunes) {
				counts[text[start:i]]++
				start, runes = i, 0
			}
			runes++
			before = class
		}
		counts[text[start:]]++
	}
	chunks := sortedByCount(counts)
	bytes := 0
	for _, chunk := range chunks {
		bytes += len(chunk.text)
	}
	// Chunks with one count are in the order of the alphabet, so the rarest are thinned evenly and not cut off.
	for bytes > maxChunkBytes {
		rarest := chunks[len(chunks)-1].count
		kept := slices.IndexFunc(chunks, func(c counted) bool { return c.count == rarest })
		for i, chunk := range chunks[kept:] {
			if i%4 == 0 {
				bytes -= len(chunk.text)
				continue
			}
			chunks[kept] = chunk
			kept++
		}
		chunks = chunks[:kept]
	}
	return chunks
}

type runeClass int

const (
	spaceClass runeClass = iota
	letterClass
	digitClass
	otherClass
)

func classOf(r rune) runeClass {
	switch {
	case r == '▁':
		return spaceClass
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return letterClass
	case unicode.IsDigit(r):
		return digitClass
	}
	return otherClass
}

// repeatedSubstrings returns the characters of the chunks, and their longer substrings that occur more than once.
// It counts a length at a time, and only the substrings that extend a repeated one.
func repeatedSubstrings(chunks []counted) (characters, longer map[string]int) {
	longer = map[string]int{}
	var shorter map[string]int
	for length := 1; length <= maxPieceRunes; length++ {
		counts := map[string]int{}
		for _, chunk := range chunks {
			for substring := range windows(chunk.text, length) {
				_, last := utf8.DecodeLastRuneInString(substring)
				if length == 1 || shorter[substring[:len(substring)-last]] > 1 {
					counts[substring] += chunk.count
				}
			}
		}
		shorter = counts
		if length == 1 {
			characters = counts
			continue
		}
		maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 1 })
		maps.Copy(longer, counts)
	}
	return characters, longer
}

// windows yields each substring of so many characters.
func windows(text string, length int) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, runes := 0, 0
		for end := 0; end < len(text); {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
			runes++
			if runes < length {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			_, size = utf8.DecodeRuneInString(text[start:])
			start += size
		}
	}
}
