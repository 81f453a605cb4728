// Package codetext turns a sentence of TMX or XLIFF into plain text for a corpus. Their inline codes hold the markup
// of an original document, and each becomes nothing, a space or a placeholder.
package codetext

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These match the native markup that a code may hold: HTML, Word's XML or RTF.
var (
	breakMarkup = regexp.MustCompile(`(?i)^(</?(w:)?(br|hr|p|div|li|ul|ol|td|th|tr|h[1-6]|tab|lb|cr)\b|` +
		`\{?\\(par|line|tab|cell|page|n|r|t)\b)`)
	styleMarkup = regexp.MustCompile(`(?i)^(</?(a|b|i|u|s|em|strong|span|font|sub|sup|code|small|wbr|cf)\b|\{?\\|\}$)`)
	entity      = regexp.MustCompile(`^&#?\w+;$`)
)

// breakTypes are the types of a line, column and page break, and a tab.
var breakTypes = []string{"lb", "cb", "pb", "x-lb", "x-br", "x-tab"}

// A Code is an inline code. Any field may be empty.
type Code struct {
	// Native is the markup that it stands for.
	Native string
	// Number identifies the code, and is the same in each language of a unit.
	Number string
	Type   string
	// EndsSpan says that the code is one end of a span, such as bold text.
	EndsSpan bool
	// HasNote says that the code holds a text, such as a footnote's, which is no part of the sentence.
	HasNote bool
}

// A Builder makes the text of a sentence from left to right. The zero value is ready.
type Builder struct {
	built strings.Builder
	// atBreak is set if a code has separated what was written from what comes next.
	atBreak bool
	// unnamed counts the placeholders that had to be made up.
	unnamed int
}

// Add adds text.
func (b *Builder) Add(text string) {
	if text == "" {
		return
	}
	last, _ := utf8.DecodeLastRuneInString(b.built.String())
	first, _ := utf8.DecodeRuneInString(text)
	if b.atBreak && b.built.Len() > 0 && !unicode.IsSpace(last) && !unicode.IsSpace(first) {
		b.built.WriteByte(' ')
	}
	b.atBreak = false
	b.built.WriteString(text)
}

// AddCode adds a space for a code that separates words, and a placeholder for one that stands for content.
func (b *Builder) AddCode(code Code) {
	native := strings.TrimSpace(code.Native)
	isWhiteSpace := native == "" && code.Native != ""
	switch {
	case isWhiteSpace || breakMarkup.MatchString(native) || slices.Contains(breakTypes, code.Type):
		b.atBreak = true
	case code.EndsSpan || styleMarkup.MatchString(native):
	case code.HasNote:
		b.atBreak = true
	case entity.MatchString(native):
		b.Add(html.UnescapeString(native))
	case native == "" || native[0] == '<':
		b.unnamed++
		b.Add("{" + cmp.Or(code.Number, strconv.Itoa(b.unnamed)) + "}")
	default:
		b.Add(native)
	}
}

// String returns what was added.
func (b *Builder) String() string { return b.built.String() }
