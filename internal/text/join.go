package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// join undoes scan: it puts a space between two tokens unless one of them touches the other.
func (r *rules) join(tokens []string) string {
	var line strings.Builder
	previous := right
	for i, enclosure := range enclosures(tokens) {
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
	case "(": // word(s)
		return right | when(isEnding(tokens, i+1) && unicode.IsLetter(last(before)), left)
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
		return when(isWordEdge(last(before)) && isWordEdge(first(after)), both)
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

// isEnding reports whether tokens[i] is an optional ending, closed by a bracket.
func isEnding(tokens []string, i int) bool {
	return (at(tokens, i) == "s" || at(tokens, i) == "es") && at(tokens, i+1) == ")"
}

// isWordEdge counts the brackets of <unk> as letters, so that it is spaced as a word.
func isWordEdge(c rune) bool { return inWord(c) || c == '<' || c == '>' }

func isNumber(token string) bool { return token != "" && strings.Trim(token, "0123456789") == "" }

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
