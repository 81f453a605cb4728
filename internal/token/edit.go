package token

import "strings"

// An Edit replaces a span of a text. An empty span inserts.
type Edit struct {
	Span
	Text string
}

// NewEdit returns the edit that replaces the bytes [start, end) by text.
func NewEdit(start, end int, text string) Edit { return Edit{Span{start, end}, text} }

// Apply returns text with edits, which must be in order and must not overlap. origins[i] is the offset in text that
// byte i of the result came from; for new bytes, that is the start of their edit. Its last element is len(text).
func Apply(text string, edits []Edit) (edited string, origins []int) {
	var result strings.Builder
	origins = make([]int, 0, len(text)+1)
	at := 0
	copyUpTo := func(end int) {
		result.WriteString(text[at:end])
		for ; at < end; at++ {
			origins = append(origins, at)
		}
	}
	for _, e := range edits {
		copyUpTo(e.Start)
		result.WriteString(e.Text)
		for range len(e.Text) {
			origins = append(origins, e.Start)
		}
		at = e.End
	}
	copyUpTo(len(text))
	return result.String(), append(origins, len(text))
}
