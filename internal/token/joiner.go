package token

import "strings"

// Joiner marks a token that touches the one before it. It is U+FFED, as in OpenNMT.
const Joiner = "￭"

// MarkJoins returns the tokens of a line with a Joiner before each one that no space precedes, except the first. spans
// holds the tokens' bytes in the line.
func MarkJoins(line string, tokens []string, spans []Span) []string {
	marked := make([]string, len(tokens))
	isSpace := func(r rune) bool { return plainRune(r) == ' ' }
	for i, token := range tokens {
		if i > 0 && !strings.ContainsFunc(line[spans[i-1].End:spans[i].Start], isSpace) {
			token = Joiner + token
		}
		marked[i] = token
	}
	return marked
}

// JoinMarked undoes MarkJoins. A token that is only a Joiner is ordinary text.
func JoinMarked(tokens []string) string {
	var line strings.Builder
	for i, token := range tokens {
		if rest, joins := strings.CutPrefix(token, Joiner); joins && rest != "" {
			token = rest
		} else if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(token)
	}
	return line.String()
}
