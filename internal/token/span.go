package token

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Span is the bytes line[Start:End] of a line.
type Span struct{ Start, End int }

// In returns the text that the span covers in its line.
func (s Span) In(line string) string { return line[s.Start:s.End] }

// Len counts the span's bytes.
func (s Span) Len() int { return s.End - s.Start }

// Contains reports whether the byte at an offset is in the span.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset < s.End }

// TokenizeSpans returns the tokens that Tokenize does, and the bytes that each covers in the line as given.
// The spans are in order and do not overlap. Between them lie only white space and invisible characters.
func (t *Tokenizer) TokenizeSpans(line string) (tokens []string, spans []Span) {
	if t.rules == nil {
		tokens = strings.Fields(line)
		return tokens, locate(tokens, line)
	}
	normalized := t.normalize(line)
	tokens = t.rules.scan(normalized)
	spans = locate(tokens, normalized)
	if normalized == line {
		return tokens, spans
	}
	// Normalize again, recording what each step changes, and then map the spans back through those changes.
	var steps []iter.Seq[change]
	for _, mapping := range t.rules.mappings() {
		mapped := strings.Map(mapping, line)
		if mapped != line {
			steps = append(steps, mappingChanges(mapping, line))
		}
		line = norm.NFC.String(mapped)
		if line != mapped {
			steps = append(steps, compositionChanges(mapped))
		}
	}
	for i := len(steps) - 1; i >= 0; i-- {
		undo(spans, steps[i])
	}
	return tokens, spans
}

// locate returns the spans of tokens that were cut from text in order.
func locate(tokens []string, text string) []Span {
	spans := make([]Span, len(tokens))
	end := 0
	for i, token := range tokens {
		start := end
		for start < len(text) && text[start] == ' ' {
			start++
		}
		if !strings.HasPrefix(text[start:], token) {
			start += strings.Index(text[start:], token)
		}
		end = start + len(token)
		spans[i] = Span{start, end}
	}
	return spans
}

// A change says that a step of normalization turned the bytes from of its input into the bytes to of its output.
type change struct{ from, to Span }

// mappingChanges yields the changes of length that strings.Map makes to text.
func mappingChanges(mapping func(rune) rune, text string) iter.Seq[change] {
	return func(yield func(change) bool) {
		growth := 0 // how many more bytes the output has than the input, so far
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			newSize := max(utf8.RuneLen(mapping(r)), 0)
			c := change{from: Span{at, at + size}, to: Span{at + growth, at + growth + newSize}}
			if newSize != size && !yield(c) {
				return
			}
			growth += newSize - size
			at += size
		}
	}
}

// compositionChanges yields the changes that NFC makes to text. Each is to a character with its combining marks.
func compositionChanges(text string) iter.Seq[change] {
	return func(yield func(change) bool) {
		var segments norm.Iter
		segments.InitString(norm.NFC, text)
		var c change
		for !segments.Done() {
			segment := segments.Next()
			c.from.End = segments.Pos()
			c.to.End += len(segment)
			if c.from.Len() == 0 {
				continue // one character gives several segments, and the position moves only with the last
			}
			same := c.to.Len() == len(segment) && c.from.In(text) == string(segment)
			if !same && !yield(c) {
				return
			}
			c.from.Start = c.from.End
			c.to.Start = c.to.End
		}
	}
}

// undo maps spans from the output of a normalization step to its input. If several tokens came from one changed
// character, the first gets all of its bytes.
func undo(spans []Span, changes iter.Seq[change]) {
	// The bounds are numbered in order: the start of the first span, its end, the start of the second, and so on.
	bound := func(n int) *int {
		if n%2 == 0 {
			return &spans[n/2].Start
		}
		return &spans[n/2].End
	}
	next := 0  // the first bound that has not been moved
	shift := 0 // what to add to an offset in the output to get one in the input, after the changes so far
	for c := range changes {
		covered := false // whether an earlier token ends inside this change, and so has all of its bytes
		for ; next < 2*len(spans); next++ {
			at, isEnd := bound(next), next%2 == 1
			// A token that starts where a character was dropped starts after it, and one that ends there, before it.
			if *at > c.to.End || *at == c.to.End && !isEnd {
				break
			}
			switch {
			case *at <= c.to.Start:
				*at += shift
			case isEnd || covered:
				*at = c.from.End
				covered = true
			default:
				*at = c.from.Start
			}
		}
		shift = c.from.End - c.to.End
	}
	for ; next < 2*len(spans); next++ {
		*bound(next) += shift
	}
}

// FitBytes returns the length of the longest prefix of s that has at most limit bytes and splits no character.
func FitBytes(s string, limit int) int {
	if len(s) <= limit {
		return len(s)
	}
	for end := limit; end > max(limit-utf8.UTFMax, 0); end-- {
		if utf8.RuneStart(s[end]) {
			return end
		}
	}
	return limit
}
