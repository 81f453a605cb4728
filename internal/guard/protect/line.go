package protect

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/language"
	"nmtx/internal/token"
)

// Options describes the model, and what to protect from it.
type Options struct {
	SourceLang, TargetLang string
	// CanRead reports whether the model's source vocabulary can spell a character.
	CanRead func(rune) bool
	// Rarity returns the number of tokens that the model needs for a spelling of a word. More means less familiar.
	Rarity func(word string) int
	// KnowsEntity, unless it is nil, reports whether the model's vocabulary has an HTML entity. Such a model was
	// trained on escaped text, so it translates &apos; as it would an apostrophe, and the entity needs no protection.
	KnowsEntity func(entity string) bool
	// Copies says that the model copies an unfamiliar word, such as a stand-in, to its output. Other models
	// write an unrelated word for it.
	Copies bool
	// Patterns match further text that is not to be translated.
	Patterns []*regexp.Regexp
	// Glossary may be nil.
	Glossary *glossary.Glossary
	// OnlyGiven protects only the spans that a document's parser has marked in the markup.Text, and does not search the
	// rest of the text for placeholders, URLs or tags.
	OnlyGiven bool
}

// A Protector prepares lines for one model. It is safe for concurrent use.
type Protector struct {
	options Options
	// readable[c] is Options.CanRead(c), for each ASCII character.
	readable [utf8.RuneSelf]bool
}

// New returns a protector for one model.
func New(o Options) *Protector {
	o.SourceLang = language.Primary(o.SourceLang)
	o.TargetLang = language.Primary(o.TargetLang)
	p := &Protector{options: o}
	for c := range rune(utf8.RuneSelf) {
		p.readable[c] = o.CanRead(c)
	}
	return p
}

// CanRead is Options.CanRead, with a cache for ASCII.
func (p *Protector) CanRead(r rune) bool {
	if r < utf8.RuneSelf {
		return p.readable[r]
	}
	return p.options.CanRead(r)
}

// A Line is a source text, split into what the model translates and what is copied.
type Line struct {
	source markup.Text
	// Passages are the parts that have letters to translate, in order. Everything else is copied.
	Passages []*Passage
}

// Split finds the spans of a text that must not be translated, and returns the passages that the model is to read. The
// text's own Marks must be valid, as package markup defines that.
func (p *Protector) Split(t markup.Text) Line {
	line := Line{source: t}
	marks := p.find(t)
	if len(marks) > 0 {
		pairUp(marks)
		marks = group(t.String, collapse(t.String, marks))
	}
	add := func(span token.Span, marks []mark) {
		span, marks = trim(t.String, span, marks)
		isName := !p.options.OnlyGiven && isIdentifier(span.In(t.String))
		if !isName && slices.ContainsFunc(plainParts(t.String, span, marks), hasWord) {
			line.Passages = append(line.Passages, p.mask(t.String, span, marks))
		}
	}
	start, first := 0, 0
	for i, m := range marks {
		if m.role == barrier {
			add(token.Span{Start: start, End: m.Start}, marks[first:i])
			start = m.End
			first = i + 1
		}
	}
	add(token.Span{Start: start, End: len(t.String)}, marks[first:])
	return line
}

// trim shrinks a span of the line by removing, from both ends, white space, hidden marks such as emoji, and any pair of
// tags that encloses all the rest. marks holds the marks in the span; trim also returns those that are still inside it.
func trim(line string, span token.Span, marks []mark) (token.Span, []mark) {
	for {
		first, last := span.End, span.Start // the start of the first mark, and the end of the last
		n := len(marks)
		if n > 0 {
			first, last = marks[0].Start, marks[n-1].End
		}
		span.Start = first - len(strings.TrimLeftFunc(line[span.Start:first], unicode.IsSpace))
		last = max(last, span.Start)
		span.End = last + len(strings.TrimRightFunc(line[last:span.End], unicode.IsSpace))
		atStart, atEnd := n > 0 && span.Start == first, n > 0 && span.End == last
		switch {
		case atStart && marks[0].role == hidden:
			span.Start = marks[0].End
			marks = marks[1:]
		case atEnd && marks[n-1].role == hidden:
			span.End = marks[n-1].Start
			marks = marks[:n-1]
		case atStart && atEnd && wrapsAll(marks):
			span = token.Span{Start: marks[0].End, End: marks[n-1].Start}
			marks = marks[1 : n-1]
		default:
			return span, marks
		}
	}
}

// wrapsAll reports whether the first mark and the last are a pair.
func wrapsAll(marks []mark) bool {
	depth := 0
	for i, m := range marks {
		switch m.role {
		case opening:
			depth++
		case closing:
			depth--
		}
		if depth == 0 {
			return i > 0 && i == len(marks)-1
		}
	}
	return false
}

// plainParts returns the text before each of the marks in a span, and the text after the last.
func plainParts(line string, span token.Span, marks []mark) []string {
	parts := make([]string, 0, len(marks)+1)
	at := span.Start
	for _, m := range marks {
		parts = append(parts, line[at:m.Start])
		at = m.End
	}
	return append(parts, line[at:span.End])
}

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

// hasWord reports whether a text has letters other than the units of its numbers.
func hasWord(s string) bool {
	first := strings.IndexFunc(s, unicode.IsLetter)
	if first < 0 || !unicode.IsDigit(token.RuneBefore(s, first)) {
		return first >= 0
	}
	return ordinal.MatchString(s) || hasLetter(measure.ReplaceAllString(s, ""))
}
