package review

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nmtx/internal/token"
)

// Languages holds the primary subtags of a model's languages.
type Languages struct{ Source, Target string }

// ChangesValue reports whether a translation has another value for a number in words, a time with a.m. or p.m.,
// or a currency of its source. It judges the first two only between languages whose number words it knows.
func (l Languages) ChangesValue(source, translation string) bool {
	from, to := numeralsOf[l.Source], numeralsOf[l.Target]
	if from.cardinals != nil && to.cardinals != nil && changesQuantity(from, to, source, translation) {
		return true
	}
	return to.cardinals != nil && changesHour(to, source, translation) || changesCurrency(source, translation)
}

// changesQuantity reports whether a translation lacks a number that its source has in words, and has one that
// the source lacks. A number that is only missing may have become an idiom, as ten years become a decade.
func changesQuantity(from, to numerals, source, translation string) bool {
	inSource := from.quantities(source)
	// The words for 1 are articles and pronouns too.
	isSpelled := func(q quantity) bool { return q.hasWords && !q.isScale && q.value() > 1 }
	if !slices.ContainsFunc(inSource, isSpelled) {
		return false
	}
	written := to.quantities(translation)
	lacks := func(all []quantity, q quantity) bool { return !slices.ContainsFunc(all, q.matches) }
	return slices.ContainsFunc(inSource, func(q quantity) bool { return isSpelled(q) && lacks(written, q) }) &&
		slices.ContainsFunc(written, func(q quantity) bool { return !q.isScale && q.value() > 1 && lacks(inSource, q) })
}

// matches reports whether two quantities are equal, or would be if one had the other's scale, as the ends of the range
// "two to three million" do.
func (q quantity) matches(other quantity) bool {
	if q.last < 1000 {
		q, other = other, q
	}
	return q.value() == other.value() || q.last >= 1000 && other.last < 1000 && other.value()*q.last == q.value()
}

// clockTime matches a time of the 12-hour clock. It captures the hour, the minutes, and the a or p.
var clockTime = regexp.MustCompile(`\b(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))?\pZ?([aApP])\.?[mM]\b`)

// hours returns the hour of a match of clockTime as it is written, and by the 24-hour clock.
func hours(match []string) (written, of24 int) {
	written, _ = strconv.Atoi(match[1])
	if strings.EqualFold(match[3], "p") {
		return written, written%12 + 12
	}
	return written, written % 12
}

// changesHour reports whether a translation keeps the hour of a time such as 5 p.m. and loses its half of the day.
func changesHour(to numerals, source, translation string) bool {
	if !HasDigit(source) {
		return false
	}
	for _, match := range clockTime.FindAllStringSubmatch(source, -1) {
		written, of24 := hours(match)
		hasHour := slices.ContainsFunc(numbers(translation), func(n number) bool {
			return trimZeros(n.groups[0]) == strconv.Itoa(of24)
		})
		namesDayPart := slices.ContainsFunc(lowerWords(translation), func(w string) bool { return to.dayParts[w] })
		if written != of24 && !hasHour && !namesDayPart && !clockTime.MatchString(translation) {
			return true
		}
	}
	return false
}

func lowerWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// currencies holds the symbol of each common currency, and the words that can name nothing else.
var currencies = []struct {
	symbol string
	names  map[string]bool
}{
	{"$", token.WordSet(`dollar dollars dólar dólares dollaro dollari dolar dolari usd`)},
	{"€", token.WordSet(`euro euros eur`)},
	{"£", token.WordSet(`sterling sterline esterlinas gbp`)},
	{"¥", token.WordSet(`yen yens iene ienes yuan yuans jpy cny`)},
	{"₹", token.WordSet(`rupee rupees roupie roupies rupia rupias rúpias inr`)},
}

// changesCurrency reports whether the source has a currency symbol, and the translation names a currency that the
// source does not.
func changesCurrency(source, translation string) bool {
	if !strings.ContainsAny(source, "$€£¥₹") {
		return false
	}
	sourceWords, targetWords := lowerWords(source), lowerWords(translation)
	for _, c := range currencies {
		isName := func(word string) bool { return c.names[word] }
		if (strings.Contains(translation, c.symbol) || slices.ContainsFunc(targetWords, isName)) &&
			!strings.Contains(source, c.symbol) && !slices.ContainsFunc(sourceWords, isName) {
			return true
		}
	}
	return false
}

// PlainNumbers returns the edits, in order, that write a source's numbers so that a model can copy them:
// in digits, and by the 24-hour clock.
func (l Languages) PlainNumbers(source string) []token.Edit {
	var edits []token.Edit
	for _, q := range numeralsOf[l.Source].quantities(source) {
		if q.hasWords && !q.isScale && q.value() > 1 && q.value() < 1e6 {
			edits = append(edits, token.Edit{Span: q.Span, Text: strconv.FormatFloat(q.value(), 'f', -1, 64)})
		}
	}
	for _, place := range clockTime.FindAllStringIndex(source, -1) {
		match := clockTime.FindStringSubmatch(source[place[0]:])
		_, hour := hours(match)
		if strings.HasSuffix(match[0], ".m") && strings.HasPrefix(source[place[1]:], ". ") {
			place[1]++
		}
		edits = append(edits, token.NewEdit(place[0], place[1], fmt.Sprintf("%d:%s", hour, cmp.Or(match[2], "00"))))
	}
	slices.SortFunc(edits, func(a, b token.Edit) int { return a.Start - b.Start })
	return edits
}
