package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The rules in this file tell the end of a sentence from other uses of its punctuation, for all languages at once.

// endsSentence reports whether a sentence may end with tokens[i], or with the closing quotes and brackets after it.
func endsSentence(tokens []string, i int) bool {
	token, next := tokens[i], at(tokens, i+1)
	switch {
	case token == "..." || token == "…": // an ellipsis may also be a hesitation inside a sentence
		return unicode.IsUpper(first(next))
	case token == ".":
		return !startsName(tokens, i) && !isItemNumber(tokens, i-1) && !citesRoman(at(tokens, i-1), next)
	case strings.HasSuffix(token, "."):
		// The tokenizer leaves the period on an abbreviation, and on any word before a lower-case one.
		word := token[:len(token)-1]
		return openers[next] && (isDotted(word) || isInitial(word)) && !introducers[word] || isFullWord(word)
	}
	return isFinalPunctuation(token)
}

// isFullWord reports whether a word before a period is in lower case, too long to be a usual abbreviation,
// and in none of the lists of abbreviations.
func isFullWord(word string) bool {
	return utf8.RuneCountInString(word) >= 4 && strings.TrimFunc(word, unicode.IsLower) == "" &&
		!numbered[word] && !english.others[word] && !french.others[word] && !french.beforeNumbers[word]
}

// startsLowerCaseSentence reports whether a sentence starts in lower case at tokens[i], as in chat, given that one may
// have ended there. tokens[start] begins the previous sentence. A full word before the punctuation is enough. If the
// previous sentence began in lower case too, so is any word that is no name, initial, number or known abbreviation.
func startsLowerCaseSentence(tokens []string, start, i int) bool {
	mark, word := tokens[i-1], at(tokens, i-2)
	switch {
	case !unicode.IsLower(first(tokens[i])):
		return false
	case !isFinalPunctuation(mark): // a quotation has ended, or the period is a part of its word
		return strings.HasSuffix(mark, ".") && unicode.IsLower(first(tokens[start]))
	}
	return isFullWord(word) || unicode.IsLower(first(tokens[start])) && !unicode.IsUpper(first(word)) &&
		!numbered[word] && (mark != "." || len(word) > 1 && !isDigit(last(word)))
}

// openers are words that are capitalized only at the start of a sentence.
var openers = WordSet(`A An The This That These Those There Then He She It We They You His Her Its Our Their My But
	However If When In On At
	Le La Les L' Un Une Il Ils Elle Elles Nous Vous Je J' Ce C' Cette Mais Der Die Das Er Es Wir`)

// introducers are the abbreviations after which the same sentence always goes on.
var introducers = WordSet(`e.g E.g i.e I.e a.k.a z.B d.h u.a p.ex c.-à-d P.S N.B`)

// isItemNumber reports whether tokens[i] numbers an item of a list, given that a period follows: 1. or 2.3. or IV.
func isItemNumber(tokens []string, i int) bool {
	token, before := at(tokens, i), at(tokens, i-1)
	isNumeral := isDigit(first(token)) && strings.Trim(token, "0123456789.") == "" || len(token) > 1 && isRoman(token)
	return isNumeral && (i == 0 || isFinalPunctuation(before) || before == ":" && token == "1")
}

// numbered are the abbreviations, in lower case, that stand before a number. The tokenizer splits the period from many
// of them, since it knows only some in each language, and those only before digits.
var numbered = WordSet(`no nos nr art fig figs vol vols ch chap sec sect para pp pt bk tab eq ref op tel ca approx env
	max min inkl incl bzw vgl abs pag pág núm num jan feb mar apr aug sep sept oct nov dec`)

// citesRoman reports whether the period between two words is that of a citation such as vol. IX.
// An I is taken for the pronoun after an abbreviation that is also a word.
func citesRoman(before, after string) bool {
	before = strings.ToLower(before)
	if after == "I" && (before == "no" || before == "art" || before == "max") {
		return false
	}
	return isRoman(after) && (numbered[before] || before == "p" || before == "t")
}

// isRoman reports whether a token is a Roman numeral below 100. Larger ones more often spell something else, as
// does L alone.
func isRoman(token string) bool {
	return token != "" && token != "L" && strings.Trim(token, "IVXL") == ""
}

// footnoteEnd returns the index after a footnote mark such as [1] or [a] at tokens[i], or i if there is none.
func footnoteEnd(tokens []string, i int) int {
	inside := at(tokens, i+1)
	if at(tokens, i) == "[" && at(tokens, i+2) == "]" && (isDigit(first(inside)) || len(inside) == 1) {
		return i + 3
	}
	return i
}

// startsSentence reports whether a new sentence clearly starts at tokens[i], given that one may have ended there. After
// any opening punctuation there must be a number or a letter that is not in lower case. The Japanese particles と and って
// start no sentence: they continue one after a quotation.
func startsSentence(tokens []string, i int) bool {
	if namesSpeaker(tokens, i) {
		return false
	}
	for _, token := range tokens[i:min(len(tokens), i+3)] {
		r := first(strings.TrimLeft(token, "-"))
		if isDigit(r) {
			return numberStartsSentence(tokens, i)
		}
		if inWord(r) {
			return unicode.IsLetter(r) && !unicode.IsLower(r) && token != "と" && token != "って"
		}
	}
	return false
}

// numberStartsSentence is startsSentence for a number. After a period, the number must be that of a list item, or the
// word before the period must look like neither an abbreviation nor a part of a date.
func numberStartsSentence(tokens []string, i int) bool {
	if tokens[i-1] != "." {
		return true
	}
	word := at(tokens, i-2)
	length := utf8.RuneCountInString(word)
	switch {
	case numbered[strings.ToLower(word)]:
		return false
	case at(tokens, i+1) == "." && unicode.IsUpper(first(at(tokens, i+2))):
		return true
	case !isWord(word):
		return true
	case unicode.IsLower(first(word)):
		return length >= 2
	}
	return length >= 4
}

// speechVerbs tell who spoke a quotation.
var speechVerbs = WordSet(`said says asked asks cried cries shouted shouts yelled yells screamed whispered whispers
	replied replies answered answers exclaimed exclaims called added adds demanded muttered murmured snapped
	wondered thought insisted begged ordered warned continued repeated told`)

// namesSpeaker reports whether the speaker of a quoted question or exclamation is named at tokens[i], as in: "Stop!"
// Tom said.
func namesSpeaker(tokens []string, i int) bool {
	mark := at(tokens, i-2)
	if mark != "!" && mark != "?" || !strings.Contains(`"'”»`, tokens[i-1]) || openers[at(tokens, i)] {
		return false
	}
	const longestName = 3
	end := i
	for end < i+longestName && unicode.IsUpper(first(at(tokens, end))) {
		end++
	}
	return speechVerbs[at(tokens, end)]
}
