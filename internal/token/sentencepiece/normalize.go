package sentencepiece

import (
	"strings"
	"unicode/utf8"
)

// normalize applies the model's rules and its treatment of spaces. The result is valid UTF-8.
// origins[i] is the offset in text of what became byte i of the result, and one more entry marks the end.
// It reuses the memory of buffer.
func (m *Model) normalize(text string, buffer []int) (normalized string, origins []int) {
	position := 0
	for m.removeExtraSpaces && position < len(text) {
		replacement, length := m.normalizePrefix(text[position:])
		if replacement != " " {
			break
		}
		position += length
	}
	if position == len(text) {
		return "", buffer
	}

	out := normalizedText{space: " ", origins: buffer[:0]}
	if m.escapeSpaces {
		out.space = spaceMark
	}
	out.text.Grow(len(text) + (strings.Count(text, " ")+1)*len(out.space))
	if m.addDummyPrefix {
		out.write(" ", position)
	}
	afterSpace := true
	for position < len(text) {
		start := position
		for position+1 < len(text) && m.unchanged[text[position]] && text[position+1] < utf8.RuneSelf {
			out.origins = append(out.origins, position)
			position++
		}
		out.text.WriteString(text[start:position])
		afterSpace = afterSpace && position == start

		replacement, length := m.normalizePrefix(text[position:])
		if afterSpace && m.removeExtraSpaces {
			replacement = strings.TrimLeft(replacement, " ")
		}
		if replacement != "" {
			out.write(replacement, position)
			afterSpace = replacement[len(replacement)-1] == ' '
		}
		position += length
	}

	normalized = out.text.String()
	origins = append(out.origins, len(text))
	if m.removeExtraSpaces {
		normalized = strings.TrimRight(normalized, out.space)
	}
	return normalized, origins[:len(normalized)+1]
}

// normalizePrefix returns what the start of a text becomes, and how many bytes that consumes: at least one.
// A user-defined symbol stays as it is, whatever the rules say. A byte that is not UTF-8 becomes U+FFFD.
func (m *Model) normalizePrefix(text string) (replacement string, length int) {
	if m.startsSymbol[text[0]] {
		if length := m.longestSymbol(text); length > 0 {
			return text[:length], length
		}
	}
	if replacement, length := m.rules.match(text); length > 0 {
		return replacement, length
	}
	r, length := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError {
		return string(utf8.RuneError), length
	}
	return text[:length], length
}

// longestSymbol returns the length of the longest user-defined symbol that text starts with, or 0.
func (m *Model) longestSymbol(text string) int {
	longest := 0
	for length, id := range m.trie.prefixes(text) {
		if m.Kind(id) == UserDefined {
			longest = length
		}
	}
	return longest
}

// normalizedText collects the result of normalize, with the origin of each byte.
type normalizedText struct {
	text    strings.Builder
	origins []int
	space   string // what a space is written as
}

func (n *normalizedText) write(text string, origin int) {
	for i := range len(text) {
		if text[i] == ' ' {
			n.text.WriteString(n.space)
		} else {
			n.text.WriteByte(text[i])
		}
	}
	for len(n.origins) < n.text.Len() {
		n.origins = append(n.origins, origin)
	}
}
