package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nmtx/internal/corpus"
)

// sides is the source and the target of a pair.
type sides [2]string

var sideNames = [2]string{"source", "target"}

func sidesOf(pair corpus.Pair) sides { return sides{pair.Source, pair.Target} }

// maxFragmentBytes is the longest source that counts as a fragment.
const maxFragmentBytes = 100

// isFragment reports whether a pair is a short label or message, as an app's strings are, and no sentence. Such
// text is terse and full of jargon, and its translators add or drop words freely, so the statistical checks need
// more evidence against it.
func (pair sides) isFragment() bool {
	endsSentence := func(text string) bool {
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, " \t\"')»”’」"))
		return unicode.Is(unicode.Sentence_Terminal, last)
	}
	return len(pair[0]) <= maxFragmentBytes && !endsSentence(pair[0]) && !endsSentence(pair[1])
}

// isName reports whether a pair is a fragment of at most three words. Those often stay the same in translation, as
// "OK", "Wi-Fi" and the names of products do.
func (pair sides) isName() bool { return pair.isFragment() && len(wordsOf(pair[0])) <= 3 }

// fold makes one spelling of those that differ in case, in width or in how accents are encoded.
func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// wordsOf returns the runs of letters and digits, folded. It needs no knowledge of the language.
func wordsOf(text string) []string {
	return strings.FieldsFunc(fold(text), func(r rune) bool { return !isInWord(r) })
}

// tokensOf is wordsOf for the aligner. Chinese and Japanese have no spaces, so each Han character is a token,
// and so is each run of hiragana, which spell endings and particles.
func tokensOf(text string) (tokens []string) {
	for _, word := range wordsOf(text) {
		start := 0
		var previous rune
		for i, r := range word {
			if i > 0 && isTokenBoundary(previous, r) {
				tokens = append(tokens, word[start:i])
				start = i
			}
			previous = r
		}
		tokens = append(tokens, word[start:])
	}
	return tokens
}

func isTokenBoundary(before, after rune) bool {
	if max(before, after) < '\u3000' { // the scripts of both come before those of Japanese
		return false
	}
	isHan := unicode.Is(unicode.Han, before) || unicode.Is(unicode.Han, after)
	return isHan || unicode.Is(unicode.Hiragana, before) != unicode.Is(unicode.Hiragana, after)
}

// hash is a 64-bit FNV-1a hash. Unlike hash/fnv it takes strings without allocating.
type hash uint64

const (
	emptyHash hash = 14695981039346656037
	fnvPrime  hash = 1099511628211
)

func (h hash) add(text string) hash {
	for i := range len(text) {
		h = (h ^ hash(text[i])) * fnvPrime
	}
	return h
}

func (h hash) addNumber(n int32) hash {
	for shift := 0; shift < 32; shift += 8 {
		h = (h ^ hash(byte(n>>shift))) * fnvPrime
	}
	return h
}

// looseHash ignores case, spaces and punctuation, so that a sentence has the same one when it is tokenized.
func looseHash(text string) hash {
	h := emptyHash
	for _, word := range wordsOf(text) {
		h = h.add(word)
	}
	return h
}
