package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// scan splits a normalized line into tokens, in one pass. Each token is a substring of s.
func (r *rules) scan(s string) []string {
	tokens := make([]string, 0, len(s)/4+1)
	for i := 0; i < len(s); {
		if s[i] == ' ' {
			i++
			continue
		}
		end := r.tokenEnd(s, i)
		tokens = append(tokens, s[i:end])
		i = end
	}
	return tokens
}

// tokenEnd returns the end of the token that starts at s[i].
func (r *rules) tokenEnd(s string, i int) int {
	switch c := first(s[i:]); {
	case inWord(c):
		return r.wordEnd(s, i)
	case c == '.' && isDigit(first(s[i+1:])) && (i == 0 || s[i-1] == ' '): // .5
		return r.wordEnd(s, i)
	case c == '.':
		return len(s) - len(strings.TrimLeft(s[i:], "."))
	case c == '\'' && r.apostrophe == startsToken && startsClitic(s, i):
		return r.stemEnd(s, i+1)
	}
	return symbolEnd(s, i)
}

// wordEnd returns the end of the word at s[start], with any period or apostrophe that it keeps.
func (r *rules) wordEnd(s string, start int) int {
	end := r.stemEnd(s, start)
	if end == len(s) {
		return end
	}
	word, rest := s[start:end], s[end+1:]
	switch s[end] {
	case '.':
		if first(rest) != '.' && r.isAbbreviation(word, rest) {
			return end + 1
		}
	case '\'':
		if r.apostrophe != endsToken {
			break
		}
		quoted := last(s[:start]) == '\''
		if betweenLetters(s, end) || !quoted && elisions[strings.ToLower(word)] {
			return end + 1
		}
	case ':':
		if (word == "http" || word == "https") && strings.HasPrefix(rest, "//") {
			return urlEnd(s, end+1)
		}
	}
	return end
}

// stemEnd returns the end of a run of word characters, with the punctuation inside it: 1,000.5 or e.g.
func (r *rules) stemEnd(s string, i int) int {
	for i < len(s) {
		c, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case inWord(c):
		case c == '.' && inWord(first(s[i+1:])): // example.com
		case c == ',' && isDigit(last(s[:i])) && isDigit(first(s[i+1:])): // 1,000
		case c == '\'' && r.apostrophe == staysInWord && betweenLetters(s, i): // geht's
		default:
			return i
		}
		i += size
	}
	return i
}

// isAbbreviation reports whether word keeps the period that stands between it and rest.
func (r *rules) isAbbreviation(word, rest string) bool {
	if isDotted(word) {
		return true
	}
	rest = strings.TrimLeft(rest, " ")
	next := first(rest)
	switch {
	case rest == "":
		return false
	case r.titles[word] || isInitial(word):
		return unicode.IsLetter(next) || isDigit(next) || next == ','
	case r.beforeNumbers[word]:
		return isDigit(next)
	case r.others[word]:
		return unicode.IsLower(next) || isDigit(next) || strings.ContainsRune(",;:)?!", next)
	}
	return r.guessAbbreviations && unicode.IsLower(next)
}

// isDotted reports whether word is like U.S, Ph.D or J.-C, and unlike 3.5 or example.com.
func isDotted(word string) bool {
	if !strings.Contains(word, ".") {
		return false
	}
	for part := range strings.SplitSeq(word, ".") {
		part = part[strings.LastIndexByte(part, '-')+1:]
		if utf8.RuneCountInString(part) > 2 || !unicode.IsLetter(last(part)) {
			return false
		}
	}
	return true
}

// isInitial reports whether a word is one capital letter other than I, which more often ends a sentence.
func isInitial(word string) bool {
	c, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.IsUpper(c) && c != 'I'
}

// startsClitic reports whether the apostrophe at s[i] belongs to the letters after it.
func startsClitic(s string, i int) bool {
	if betweenLetters(s, i) {
		return true
	}
	end := i + 1
	for end < len(s) && 'a' <= s[end] && s[end] <= 'z' {
		end++
	}
	next := first(s[end:])
	return i > 0 && clitics[s[i+1:end]] && !inWord(next) && next != '\''
}

// urlEnd returns the end of a URL, given the offset of its "//".
func urlEnd(s string, i int) int {
	address := s[i:]
	if n := strings.IndexAny(address, ` "<>«»“”`); n >= 0 {
		address = address[:n]
	}
	return i + len(strings.TrimRight(address, ".,;:!?)]'…"))
}

// symbolEnd returns the end of the symbol at s[i], keeping an emoji of several runes whole.
func symbolEnd(s string, i int) int {
	previous, size := utf8.DecodeRuneInString(s[i:])
	for i += size; i < len(s) && s[i] >= utf8.RuneSelf; i += size {
		var c rune
		c, size = utf8.DecodeRuneInString(s[i:])
		skinTone := '\U0001f3fb' <= c && c <= '\U0001f3ff'
		if !skinTone && !unicode.IsMark(c) && c != zeroWidthJoiner && previous != zeroWidthJoiner {
			break
		}
		previous = c
	}
	return i
}

// inWord reports whether c can be part of a word.
func inWord(c rune) bool {
	if c < utf8.RuneSelf {
		lower := c | 0x20 // an ASCII letter in lower case
		return 'a' <= lower && lower <= 'z' || isDigit(c) || c == '-' || c == '_'
	}
	return isLetter(c) || unicode.IsNumber(c) || c == zeroWidthNonJoiner || c == zeroWidthJoiner
}

// betweenLetters reports whether the byte s[i] has a letter on each side.
func betweenLetters(s string, i int) bool {
	return isLetter(last(s[:i])) && unicode.IsLetter(first(s[i+1:]))
}

func isLetter(c rune) bool { return unicode.IsLetter(c) || unicode.IsMark(c) }

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// first and last return the first and the last rune of s, or U+FFFD if it is empty.
func first(s string) rune { return RuneAt(s, 0) }
func last(s string) rune  { return RuneBefore(s, len(s)) }
