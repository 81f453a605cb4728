package token

import (
	"strings"
	"unicode"
)

// addressEnd returns the index after the last token of the URL that starts at tokens[i], or i+1 if none starts there.
// The tokenizer keeps a URL whole only if it starts with http or https; www.example.org/a?b=1 is seven tokens.
func addressEnd(tokens []string, i int) int {
	end := i + 1
	switch {
	case at(tokens, i+1) == ":" && at(tokens, i+2) == "/" && at(tokens, i+3) == "/" && isWord(at(tokens, i+4)):
		end = i + 5 // past a scheme and its host
	case !isHost(tokens[i]):
		return end
	}
	if at(tokens, end) == ":" && isNumber(at(tokens, end+1)) && at(tokens, end+2) == "/" { // a port
		end += 2
	}
	hasPath, hasQuery := false, false
	for end < len(tokens) {
		mark, next := tokens[end], at(tokens, end+1)
		startsParameter := isWord(next) && at(tokens, end+2) == "="
		switch {
		case mark == "/":
			hasPath = true
		case mark == "?" && startsParameter:
			hasQuery = true
		case hasQuery && (mark == "=" || mark == "+" || mark == "&" && startsParameter):
		case (hasPath || hasQuery) && (mark == "#" || mark == "%" || mark == "~") && isWord(next):
		default:
			return end
		}
		end++
		if isWord(next) {
			end++
		}
	}
	return end
}

// isHost reports whether a token is like example.org, and unlike 3.5 or U.S.
func isHost(token string) bool {
	dot := strings.LastIndexByte(token, '.')
	domain := token[dot+1:]
	return dot > 0 && len(domain) >= 2 && strings.TrimFunc(domain, unicode.IsLower) == ""
}

// dottedNames are the domains, file extensions and products that are written with a period before them. None is also an
// ordinary word in the same case.
var dottedNames = WordSet(`NET com org edu gov txt pdf docx xlsx csv tsv json xml html css js py exe dll png jpg jpeg
	gif svg mp3 mp4 gz md yaml yml env gitignore htaccess bashrc`)

// startsName reports whether tokens[i] is a period that belongs to the name after it, as in .NET or .txt.
func startsName(tokens []string, i int) bool {
	before := at(tokens, i-1)
	return tokens[i] == "." && dottedNames[at(tokens, i+1)] && (len(before) < 2 || !isUpper(before))
}
