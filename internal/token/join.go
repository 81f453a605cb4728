package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// join undoes scan: it puts a space between two tokens unless one of them touches the other.
func (r *rules) join(tokens []string) string {
	var line strings.Builder
	previous := right // so that no space starts the line
	address := 0      // the index after the last URL, inside which no space is written
	lowQuote := false // whether a ‚ is open
	for i, enclosure := range r.enclosures(tokens) {
		token := tokens[i]
		touches := left
		if i >= address {
			touches = r.touches(tokens, i, enclosure)
			address = addressEnd(tokens, i)
		}
		if previous&right == 0 && touches&left == 0 {
			line.WriteByte(' ')
		}
		if token == "‚" {
			lowQuote = true
		} else if token == "'" && lowQuote {
			token = "‘"
			lowQuote = false
		}
		line.WriteString(token)
		previous = touches
	}
	return line.String()
}

// touches returns the neighbours that tokens[i] attaches to. enclosure is its side as a quote or bracket.
func (r *rules) touches(tokens []string, i int, enclosure side) side {
	token, before, after := tokens[i], at(tokens, i-1), at(tokens, i+1)
	if isChineseMark(token, before, after) {
		return both
	}
	if startsName(tokens, i) {
		return right
	}
	switch token {
	case "«", "»", "‹", "›":
		return when(!r.spacedPunctuation, enclosure)
	case "(":
		return right | when(at(tokens, i+2) == ")" && r.isSuffix(before, after), left)
	case ",", "…", "®", "™", "،", "؛", "؟", "।":
		return left
	case "?", "!":
		return when(!r.spacedPunctuation || before == "?" || before == "!", left)
	case ":":
		if len(before) <= 2 && isNumber(before) && len(after) == 2 && isNumber(after) { // 10:30
			return both
		}
		return when(!r.spacedPunctuation, left)
	case ";", "%", "‰":
		return when(!r.spacedPunctuation, left)
	case "/":
		return when(isWord(before) && isWord(after), both)
	case "@":
		if isWord(before) && (isHost(after) || after == "localhost") {
			return both
		}
		return when(isWord(after) && !isDigit(first(after)), right) // @sam, but 3 @ 5
	case "&": // R&D and AT&T, but US & UK
		return when(isUpper(before) && isUpper(after) && utf8.RuneCountInString(before+after) <= 3, both)
	case "#":
		if (before == "C" || before == "F") && !isDigit(first(after)) {
			return left
		}
		return when(isWord(after) && !afterNumberSign[after], right)
	case "+": // C++
		return when(after == "+" && isWord(before) || before == "+" && isWord(at(tokens, i-2)), left)
	case "·": // ami·e, and Catalan's col·legi
		isDoubleL := last(before) == 'l' && first(after) == 'l'
		return when(unicode.IsLetter(last(before)) && (r.endings[after] || isDoubleL), both)
	case "°":
		if after == "C" || after == "F" {
			return right | when(!r.spacedPunctuation, left)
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

// isSuffix reports whether a token in brackets attaches to the word before it: word(s), 63(3)(b).
func (r *rules) isSuffix(before, inside string) bool {
	if before == ")" || isNumber(before) {
		return len(inside) == 1
	}
	return r.endings[inside] && unicode.IsLetter(last(before)) && (inside != "e" || !letteredParts[before])
}

// letteredParts are the French words after which (e) names an item, and is no feminine ending.
var letteredParts = WordSet(`point points alinéa paragraphe lettre et ou`)

// afterNumberSign are the words before which # stands for "number" or for itself, and starts no hashtag.
var afterNumberSign = WordSet(`of de key sign symbol`)

// isChineseMark reports whether a token is punctuation that has no space on either side: a full-width period, comma or
// the like, or other punctuation beside Chinese or Japanese text. Of ASCII's punctuation, whose spacing varies there,
// only % counts.
func isChineseMark(token, before, after string) bool {
	c := first(token)
	if c < utf8.RuneSelf && c != '%' || !unicode.IsPunct(c) {
		return false
	}
	isChinese := func(r rune) bool {
		return isWideMark(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	return strings.Contains("。，、；：！？", token) || isChinese(last(before)) || isChinese(first(after))
}

// isUpper reports whether a token is all capitals.
func isUpper(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsUpper(r) })
}

// isWord reports whether a token holds a word character. <unk> does.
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
