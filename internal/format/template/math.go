package template

import (
	"regexp"
	"strings"
)

// mathematics finds the TeX that MathJax and KaTeX look for in any page.
var mathematics = []Rule{
	{First: "$", Kind: Display, Length: Formula(`\$\$(?:[^$\\\x00]|\\(?s:.))+\$\$`)},
	{First: `\`, Kind: Display, Length: Formula(`\\?\\\[(?:[^\\\x00]|\\\\(?s:.)|\\[^\[\]\\])+?\\?\\\]`)},
	{First: `\`, Kind: Word, Length: Formula(`\\?\\\((?:[^\\\x00]|\\[^()])+?\\?\\\)`)},
	{First: `\`, Kind: Display, Length: environmentLength},
}

var (
	mathSign = regexp.MustCompile(`[\^_={]|\\[A-Za-z]`)
	// proseWords matches a long word, or two short ones in a row.
	proseWords  = regexp.MustCompile(`\pL{4}|\pL\pL,? \pL\pL`)
	environment = regexp.MustCompile(`^\\begin(\{[a-zA-Z]+\*?\})`)
)

// Formula is Matching for delimiters that also occur in prose, as dollar signs and escaped brackets do.
// It accepts a match that has a sign of TeX or no words, and that lies in one element.
func Formula(pattern string) func(text string, at int) int {
	length := Matching(pattern)
	return func(text string, at int) int {
		match := text[at:][:length(text, at)]
		ownLines := strings.HasPrefix(match, "$$\n") || strings.HasPrefix(match, "$$\r\n")
		if strings.Contains(match, "</") || !ownLines && !mathSign.MatchString(match) && proseWords.MatchString(match) {
			return 0
		}
		return len(match)
	}
}

// environmentLength measures \begin{name} and all up to its \end{name}.
func environmentLength(text string, at int) int {
	text = text[at:min(len(text), at+MaxRuleBytes)]
	match := environment.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	body, _, found := strings.Cut(text, `\end`+match[1])
	if !found {
		return 0
	}
	return len(body) + len(`\end`) + len(match[1])
}
