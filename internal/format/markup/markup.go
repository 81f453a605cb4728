// Package markup holds the text that a document gives to the translator and gets back from it:
// one line of plain text, with marks on the bytes that are the document's own syntax.
//
// The translator promises that its result has each mark exactly once, with the same bytes, kind
// and ID, and with pairs well nested, in whatever order the target language wants. [Check] tests
// that promise. All else is the model's plain text, which a format must escape for its place.
//
// A format marks only its own syntax. The translator itself finds placeholders, URLs and their
// like in the plain parts.
package markup

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A Kind says what a part of a text is.
type Kind int

const (
	// Plain is text to translate. No mark has this kind; only a [Part] does.
	Plain Kind = iota
	// Standalone bytes are copied: a placeholder, inline code, an entity or a <br>.
	Standalone
	// Opening starts a pair, which goes around the words that translate what it held.
	Opening
	// Closing ends the pair that has its ID.
	Closing
)

// A Mark covers the bytes String[Start:End] of a [Text]. It is never empty.
type Mark struct {
	Start, End int
	Kind       Kind
	ID         int // shared by the two marks of a pair, and by no other mark of the text
}

// A Text is a string with marks, which are in order and do not overlap.
type Text struct {
	String string
	Marks  []Mark
}

// A Part is a mark's bytes, or all the plain text between two marks.
type Part struct {
	String string
	Kind   Kind
	ID     int // 0 for plain text
}

// Parts yields the plain parts and the marks in order. It yields no empty plain part.
func (t Text) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		at := 0
		for _, m := range t.Marks {
			if at < m.Start && !yield(Part{String: t.String[at:m.Start]}) {
				return
			}
			if !yield(Part{String: t.String[m.Start:m.End], Kind: m.Kind, ID: m.ID}) {
				return
			}
			at = m.End
		}
		if at < len(t.String) {
			yield(Part{String: t.String[at:]})
		}
	}
}

// Plain returns the text without its marks.
func (t Text) Plain() string {
	if len(t.Marks) == 0 {
		return t.String
	}
	var plain strings.Builder
	for part := range t.Parts() {
		if part.Kind == Plain {
			plain.WriteString(part.String)
		}
	}
	return plain.String()
}

// MarkParts returns the marks as parts, in order.
func (t Text) MarkParts() []Part {
	return slices.DeleteFunc(slices.Collect(t.Parts()), func(part Part) bool { return part.Kind == Plain })
}

// Map returns the text with each part replaced by the result of change.
func (t Text) Map(change func(Part) Part) Text {
	var b Builder
	for part := range t.Parts() {
		b.Add(change(part))
	}
	return b.Text()
}

// MapPlain returns the text with each plain part passed through change, which might escape it.
func (t Text) MapPlain(change func(string) string) Text {
	return t.Map(func(part Part) Part {
		if part.Kind == Plain {
			part.String = change(part.String)
		}
		return part
	})
}

// HasLetters reports whether the plain parts have anything to translate.
func (t Text) HasLetters() bool { return strings.ContainsFunc(t.Plain(), unicode.IsLetter) }

// Equal reports whether two texts have the same bytes and marks.
func (t Text) Equal(other Text) bool {
	return t.String == other.String && slices.Equal(t.Marks, other.Marks)
}
