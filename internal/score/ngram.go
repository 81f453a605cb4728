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

// frequencies counts each n-gram of s.
func (s sequence) frequencies(n int) map[string]int {
	counts := make(map[string]int, s.ngrams(n))
	for i := range s.ngrams(n) {
		counts[s.ngram(i, n)]++
	}
	return counts
}

// sharedNgrams counts the n-grams of hyp that refs have, each at most as often as one of refs has it.
func sharedNgrams(refs []sequence, hyp sequence, n int) int {
	left := refs[0].frequencies(n)
	for _, ref := range refs[1:] {
		for ngram, count := range ref.frequencies(n) {
			left[ngram] = max(left[ngram], count)
		}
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
