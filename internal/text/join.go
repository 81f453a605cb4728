package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// join undoes scan: it puts a space between two tokens unless one of them touches the other.
func (r *rules) join(tokens []string) string {
	var line strings.Builder
	previous := right // so that no space starts the line
	for i, enclosure := range enclosures(tokens, r.apostrophe == startsToken) {
		touches := r.touches(tokens, i, enclosure)
		if previous&right == 0 && touches&left == 0 {
			line.WriteByte(' ')
		}
		line.WriteString(tokens[i])
		previous = touches
	}
	return line.String()
}

// touches returns the neighbours that tokens[i] touches, given its side as a quote or bracket.
func (r *rules) touches(tokens []string, i int, enclosure side) side {
	token, before, after := tokens[i], at(tokens, i-1), at(tokens, i+1)
	switch token {
	case "«", "»", "‹", "›":
		return when(!r.wideMarks, enclosure)
	case "(":
		return right | when(at(tokens, i+2) == ")" && isSuffix(before, after), left)
	case ",", "…", "®", "™", "،", "؛", "؟", "।":
		return left
	case "?", "!":
		return when(!r.wideMarks || before == "?" || before == "!", left)
	case ":":
		if len(before) <= 2 && isNumber(before) && len(after) == 2 && isNumber(after) { // 10:30
			return both
		}
		return when(!r.wideMarks, left)
	case ";", "%", "‰":
		return when(!r.wideMarks, left)
	case "/", "@":
		return when(isWord(before) && isWord(after), both)
	case "&": // R&D
		return when(isInitial(before) && isInitial(after), both)
	case "#":
		return when(isDigit(first(after)), right)
	case "°":
		if after == "C" || after == "F" {
			return right | when(!r.wideMarks, left)
		}
		return left
	}
	c, size := utf8.DecodeRuneInString(token)
	switch {
	case enclosure != neither:
		return enclosure
	case strings.Trim(token, ".") == "":
		return left
	case size == len(token) && unicode.Is(unicode.Sc, c): // $5, but 5 €
		return when(isDigit(first(after)) && !isDigit(last(before)), right)
	case r.apostrophe == startsToken && c == '\'' && unicode.IsLetter(first(token[1:])):
		return left
	case r.apostrophe == endsToken && last(token) == '\'':
		return right
	}
	return neither
}

// isSuffix reports whether a token in brackets is written onto the one before: word(s), 63(3)(b).
func isSuffix(before, inside string) bool {
	if before == ")" || isNumber(before) {
		return len(inside) == 1
	}
	return (inside == "s" || inside == "es") && unicode.IsLetter(last(before))
}

// isWord reports whether token is more than a mark, as <unk> is.
func isWord(token string) bool { return strings.ContainsFunc(token, inWord) }

func isNumber(token string) bool { return token != "" && strings.Trim(token, "0123456789") == "" }

// when returns s if the condition holds, and otherwise neither.
func when(condition bool, s side) side {
	if condition {
		return s
	}
	return neither
}

// at returns tokens[i], or "" beyond either end.
func at(tokens []string, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}
