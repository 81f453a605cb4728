package protect

import (
	"regexp"
	"strconv"
	"strings"

	"nmtx/internal/token"
)

// standIns allocates the stand-ins of a passage. Each is unique, and does not occur in the passage's own text.
//
// Most are X1, X2 and so on, which a model reads as names. A placeholder for a count gets a number instead, or "%d
// items" would be translated as "the items X1". A mark that is a number, as the count of a plural form is, stands for
// itself, so that the words around it agree with it.
type standIns struct {
	// taken holds the stand-ins that cannot be used because the text has them: numbers, and numbers after an X.
	taken map[string]bool
	// uses counts how often the text has each number.
	uses        map[string]int
	name, count int
}

func newStandIns(s string, copies bool) *standIns {
	taken := map[string]bool{}
	for _, number := range numberPattern.FindAllString(s, -1) {
		taken[strings.ToUpper(strings.Replace(number, " ", "", 1))] = true
	}
	uses := map[string]int{}
	for _, number := range decimal.FindAllString(s, -1) {
		uses[number]++
	}
	if !copies {
		return &standIns{taken: taken, uses: uses, count: 1} // such a model knows only the commonest numbers
	}
	// Smaller numbers may be spelled out, or read as hours and days.
	return &standIns{taken: taken, uses: uses, count: 31}
}

var (
	numberPattern = regexp.MustCompile(`(?:[Xx] ?)?\d+`)
	decimal       = regexp.MustCompile(`\d+(?:\.\d+)?`)
	// markedNumber matches a number, perhaps in tags that only style it, and captures the number.
	markedNumber = regexp.MustCompile(
		`^(?:<(?:[biu]|em|strong|span|font)\b[^<>]*>)*(` + decimal.String() + `)(?:</\w+>)*$`)
	// wrapped matches a directive between tags, such as <b>%d</b>, and captures the directive.
	wrapped = regexp.MustCompile(`^(?:<[^<>]*>)+(%[^<>]*)(?:</[^<>]*>)+$`)
	// integer matches the placeholders that are known to hold a number, and untyped those that may hold anything.
	integer = regexp.MustCompile(`^(?:#|[\d ]*\p{No}+|%L?n|` +
		`%(?:\d+\$|\(\w+\))?['\d]*(?:[hljzt]*[diu]|<PRI[diu]\w+>))$|` +
		`(?i:^\W+(?:n|\w*(?:count|num|number|total|amount)\w*)\b)`)
	untyped = regexp.MustCompile(`^(?:%L?\d+|%(?:\d+\$)?@|\{\d*\})$`)
	// plural matches the start of an English phrase whose noun is in the plural, and singular that of any other.
	plural   = anchored(` (?:[a-z-]+ ){0,2}?(?:[a-z]{2,}[^su\W]s\b|[a-z]+\(s\)|people|children|more)`)
	singular = anchored(` [a-z]{3}`)
	// notNoun matches the English words that a count does not precede.
	notNoun = anchored(` (?:a|an|the|and|or|of|to|in|on|at|for|from|by|with|is|are|was|were|has|have|does|not|but)\b`)
)

// next returns the stand-in for a mark of a line.
func (s *standIns) next(line string, m mark) string {
	bytes := m.In(line)
	after := line[m.End:min(m.End+maxWordBytes, len(line))]
	if match := markedNumber.FindStringSubmatch(bytes); match != nil && s.uses[match[1]] == 1 {
		return match[1]
	}
	if !m.given && amount.MatchString(bytes) {
		return s.free("", &s.count)
	}
	if match := wrapped.FindStringSubmatch(bytes); match != nil {
		bytes = match[1]
	}
	isInteger := integer.MatchString(bytes)
	if isInteger {
		after = strings.ToLower(after) // a label may be in title case
	}
	if singular.MatchString(after) && !notNoun.MatchString(after) {
		isCount := isInteger || untyped.MatchString(bytes) && !endsInArticle(line[:m.Start])
		if isCount && plural.MatchString(after) {
			return s.free("", &s.count)
		}
		if isInteger && !s.taken["1"] {
			s.taken["1"] = true
			return "1"
		}
	}
	return s.free("X", &s.name)
}

func (s *standIns) free(prefix string, last *int) string {
	for {
		*last++
		if standIn := prefix + strconv.Itoa(*last); !s.taken[standIn] {
			return standIn
		}
	}
}

func endsInArticle(s string) bool {
	s = strings.TrimSuffix(s, " ")
	return strings.EqualFold(s[len(strings.TrimRightFunc(s, token.InSpacedWord)):], "the")
}
