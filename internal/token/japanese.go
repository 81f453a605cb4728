package token

import (
	"strings"
	"sync"
	"unicode"

	"github.com/ikawaha/kagome-dict/ipa"
	kagome "github.com/ikawaha/kagome/v2/tokenizer"
	"golang.org/x/text/width"
)

// segmentBytes bounds the text that kagome sees at once, and so the size of its lattice.
const segmentBytes = 4 << 10

// segmenter unpacks the IPA dictionary on first use. Models depend on how it cuts words, so its version must stay.
var segmenter = sync.OnceValues(func() (*kagome.Tokenizer, error) {
	return kagome.New(ipa.DictShrink(), kagome.OmitBosEos())
})

type japanese struct{ *kagome.Tokenizer }

var japaneseMappings = []func(rune) rune{plainRune, usualWidth}

func (japanese) mappings() []func(rune) rune { return japaneseMappings }

func (j japanese) scan(line string) (tokens []string) {
	for run := range strings.FieldsSeq(line) {
		for run != "" {
			end := segmentEnd(run)
			tokens = append(tokens, j.Wakati(run[:end])...)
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

// segmentEnd returns how much of text to segment next: if not all, then up to a stop or a comma where there is one.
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
