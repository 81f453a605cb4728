package review

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// HasDigit reports whether LosesNumber has anything to look for in a source.
func HasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// LosesNumber reports whether a number of the source is not in its translation, whose language is given.
// Separators and the script of the digits may differ, a small number may be spelled out,
// an hour may be on the other clock, and a decade or a span of years may lack its century.
func LosesNumber(source, translation, lang string) bool {
	written := map[string]bool{}
	for _, n := range numbers(translation) {
		written[n.digits()] = true
		for _, group := range n.groups {
			written[trimZeros(group)] = true
		}
	}
	for _, n := range numbers(source) {
		if !written[n.digits()] && !n.isRewritten(written, translation, lang) {
			return true
		}
	}
	return false
}

// A number is groups of digits with separators between them, as in 1,234.5 or 10:30.
type number struct {
	groups []string
	// after is the text that follows it.
	after string
}

func (n number) digits() string { return trimZeros(strings.Join(n.groups, "")) }

func trimZeros(digits string) string {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// isRewritten reports whether a translation has this number in another form. written holds the translation's numbers.
func (n number) isRewritten(written map[string]bool, translation, lang string) bool {
	value, err := strconv.Atoi(n.groups[0])
	if err != nil {
		return false
	}
	after := strings.ToLower(strings.TrimLeft(n.after[:min(len(n.after), 8)], " "))
	isHour := value <= 24 && (len(n.groups) == 2 && len(n.groups[1]) == 2 || hasAnyPrefix(after, "pm", "p.m", "h"))
	if isHour {
		hasHour := written[strconv.Itoa(value)] || written[strconv.Itoa((value+12)%24)]
		hasMinutes := len(n.groups) == 1 || n.groups[1] == "00" || written[trimZeros(n.groups[1])]
		if hasHour && hasMinutes {
			return true
		}
	}
	if len(n.groups) > 1 {
		// The groups of a list or a date may be separated differently. Thousands may not, or "1 and 0" would match
		// 1,000.
		isThousands := slices.ContainsFunc(n.groups[1:], func(group string) bool { return group == "000" })
		return !isThousands && !slices.ContainsFunc(n.groups, func(g string) bool { return !written[trimZeros(g)] })
	}
	if value > 1000 && value%10 == 0 && strings.HasPrefix(n.after, "s") {
		return written[strconv.Itoa(value%100)]
	}
	if len(n.groups[0]) == 2 && (written["19"+n.groups[0]] || written["20"+n.groups[0]]) {
		return true
	}
	return isSpelled(value, translation, lang)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// numbers finds the numbers of a text, and gives their digits in ASCII.
func numbers(s string) []number {
	var all []number
	for {
		start := strings.IndexFunc(s, unicode.IsDigit)
		if start < 0 {
			return all
		}
		var n number
		s = s[start:]
		for more := true; more; {
			var group string
			group, s = cutDigits(s)
			n.groups = append(n.groups, group)
			separator, size := utf8.DecodeRuneInString(s)
			next, _ := cutDigits(s[size:])
			more = next != "" && (strings.ContainsRune(".,:'’٫٬", separator) ||
				unicode.IsSpace(separator) && len(next) == 3 && len(group) <= 3)
			if more {
				s = s[size:]
			}
		}
		n.after = s
		all = append(all, n)
	}
}

// cutDigits returns the digits with which s starts, in ASCII, and the rest.
func cutDigits(s string) (digits, rest string) {
	rest = strings.TrimLeftFunc(s, unicode.IsDigit)
	return strings.Map(asciiDigit, s[:len(s)-len(rest)]), rest
}

// asciiDigit relies on Unicode's rule that decimal digits come in unbroken runs of ten, from zero.
func asciiDigit(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

// numberWords holds, by language, the words for 0 to 12, each with its other forms after a slash.
var numberWords = map[string]string{
	"en": "zero/no one/a/an/first/once two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh " +
		"eight/eighth nine/ninth ten/tenth eleven twelve",
	"fr": "zéro/aucun un/une/premier/première deux/deuxième/second/seconde trois/troisième quatre/quatrième " +
		"cinq/cinquième six/sixième sept/septième huit/huitième neuf/neuvième dix/dixième onze douze",
	"de": "null ein/eine/einen/einem/einer/eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
	"es": "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce",
	"it": "zero un/uno/una due tre quattro cinque sei sette otto nove dieci undici dodici",
	"pt": "zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze",
	"ro": "zero un/unu/una/o doi/două trei patru cinci șase șapte opt nouă zece unsprezece doisprezece",
}

// frenchRoundNumbers holds the words for larger numbers, exact and rough.
var frenchRoundNumbers = map[int]string{
	15: "quinze quinzaine", 20: "vingt vingtaine", 30: "trente trentaine", 40: "quarante quarantaine",
	50: "cinquante cinquantaine", 60: "soixante soixantaine", 100: "cent centaine",
}

// romanNumerals are those from 1 on in which centuries are written.
var romanNumerals = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi")

// isSpelled reports whether a text has a word or a Roman numeral for a value.
func isSpelled(value int, s, lang string) bool {
	var forms []string
	if words := strings.Fields(numberWords[lang]); value < len(words) {
		forms = strings.Split(words[value], "/")
	}
	if lang == "fr" {
		forms = append(forms, strings.Fields(frenchRoundNumbers[value])...)
	}
	if value >= 2 && value <= len(romanNumerals) {
		numeral := romanNumerals[value-1]
		forms = append(forms, numeral, numeral+"ème")
		if value > 10 { // "vie" is a word
			forms = append(forms, numeral+"e")
		}
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(forms, strings.ToLower(word)) {
			return true
		}
	}
	return false
}
