package score

import "strings"

// A sequence is a line as units, words or characters, whose n-grams are substrings of text.
type sequence struct {
	text   string
	starts []int // the offset of each unit, then len(text)
}

func wordSequence(words []string) sequence {
	starts := make([]int, len(words)+1)
	for i, w := range words {
		starts[i+1] = starts[i] + len(w) + 1
	}
	return sequence{strings.Join(words, " ") + " ", starts}
}

func characterSequence(text string) sequence {
	starts := make([]int, 0, len(text)+1)
	for i := range text {
		starts = append(starts, i)
	}
	return sequence{text, append(starts, len(text))}
}

// ngrams returns how many n-grams s has.
func (s sequence) ngrams(n int) int { return max(0, len(s.starts)-n) }

func (s sequence) ngram(i, n int) string { return s.text[s.starts[i]:s.starts[i+n]] }

// sharedNgrams counts the n-grams of hyp that ref has, each at most as often as ref has it.
func sharedNgrams(ref, hyp sequence, n int) int {
	left := make(map[string]int, ref.ngrams(n))
	for i := range ref.ngrams(n) {
		left[ref.ngram(i, n)]++
	}
	shared := 0
	for i := range hyp.ngrams(n) {
		if g := hyp.ngram(i, n); left[g] > 0 {
			left[g]--
			shared++
		}
	}
	return shared
}
