package markup

import (
	"slices"
	"strings"
	"unicode"
)

// A Span is the byte range [Start, End) of a string.
type Span struct{ Start, End int }

// Trimmed returns the span without the white space that s has at its two ends.
func (e Span) Trimmed(s string) Span {
	start := e.End - len(strings.TrimLeftFunc(s[e.Start:e.End], unicode.IsSpace))
	return Span{start, start + len(strings.TrimRightFunc(s[start:e.End], unicode.IsSpace))}
}

// Excerpts returns the parts of t in the spans, which are in order and cut no mark. A pair that continues past an
// excerpt is closed at its end, and opened again in the next.
func Excerpts(t Text, spans []Span) []Text {
	partOf := func(m Mark) Part {
		return Part{String: t.String[m.Start:m.End], Kind: m.Kind, ID: m.ID}
	}
	closings := map[int]Part{}
	for _, m := range t.Marks {
		if m.Kind == Closing {
			closings[m.ID] = partOf(m)
		}
	}
	var texts []Text
	var open []Part
	marks := t.Marks
	for _, e := range spans {
		var b Builder
		for _, opening := range open {
			b.Add(opening)
		}
		at := e.Start
		for ; len(marks) > 0 && marks[0].Start < e.End; marks = marks[1:] {
			m := marks[0]
			switch m.Kind {
			case Opening:
				open = append(open, partOf(m))
			case Closing:
				open = open[:len(open)-1]
			}
			if m.Start >= e.Start {
				b.Plain(t.String[at:m.Start])
				b.Add(partOf(m))
				at = m.End
			}
		}
		b.Plain(t.String[at:e.End])
		for _, opening := range slices.Backward(open) {
			b.Add(closings[opening.ID])
		}
		texts = append(texts, b.Text())
	}
	return texts
}

// InSourceOrder returns t with the chosen standalone marks sorted by ID, in the places that such marks have in t.
func InSourceOrder(t Text, chosen func(Part) bool) Text {
	stays := func(part Part) bool { return part.Kind != Standalone || !chosen(part) }
	sorted := slices.DeleteFunc(t.MarkParts(), stays)
	slices.SortFunc(sorted, func(a, b Part) int { return a.ID - b.ID })
	return t.Map(func(part Part) Part {
		if !stays(part) {
			part, sorted = sorted[0], sorted[1:]
		}
		return part
	})
}

// Join returns the texts as one, with a separator between them. Their marks must have distinct IDs.
func Join(texts []Text, separator string) Text {
	var b Builder
	for i, t := range texts {
		if i > 0 {
			b.Plain(separator)
		}
		for part := range t.Parts() {
			b.Add(part)
		}
	}
	return b.Text()
}

// Mask is the byte that Masked puts in place of marks.
const Mask = "%"

// Masked returns the string of t with Mask for each byte of a mark, so that a search finds only plain text, at its
// true offset.
func Masked(t Text) string {
	masked := []byte(t.String)
	for _, m := range t.Marks {
		copy(masked[m.Start:], strings.Repeat(Mask, m.End-m.Start))
	}
	return string(masked)
}
