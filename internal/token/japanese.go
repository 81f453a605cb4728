package token

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// segmentBytes bounds the text that the word segmenter sees at once, and so the size of its lattice.
const segmentBytes = 4 << 10

// japanese is the writing system of Japanese, whose words are found with a dictionary.
type japanese struct {
	// segment cuts text that has no white space into words.
	segment func(text string) []string
}

var japaneseMappings = []func(rune) rune{plainRune, usualWidth}

func (japanese) mappings() []func(rune) rune { return japaneseMappings }

func (j japanese) scan(line string) (tokens []string) {
	for run := range strings.FieldsSeq(line) {
		for run != "" {
			end := segmentEnd(run)
			tokens = append(tokens, j.segment(run[:end])...)
			run = run[end:]
		}
	}
	return tokens
}

// usualWidth makes Latin letters and digits narrow, and katakana wide. Punctuation keeps its width.
func usualWidth(r rune) rune {
	if folded := width.LookupRune(r).Folded(); folded != 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return folded
	}
	return r
}

// segmentEnd returns how many bytes of text to segment next. A long text is cut after a period or a comma if possible.
func segmentEnd(text string) int {
	if len(text) <= segmentBytes {
		return len(text)
	}
	if i := strings.LastIndexAny(text[:segmentBytes], "。、"); i >= 0 {
		return i + len("。")
	}
	return FitBytes(text, segmentBytes)
}

// join keeps a space only between words of a script that has spaces.
func (japanese) join(tokens []string) string {
	spaced := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
	}
	var line strings.Builder
	for i, token := range tokens {
		before, next := last(at(tokens, i-1)), first(token)
		if spaced(before) && spaced(next) && unicode.IsDigit(before) == unicode.IsDigit(next) {
			line.WriteByte(' ')
		}
		line.WriteString(token)
	}
	return line.String()
}
