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

// value takes a last group that does not have three digits for a decimal fraction.
func (n number) value() float64 {
	last := len(n.groups) - 1
	digits := strings.Join(n.groups, "")
	if last > 0 && len(n.groups[last]) != 3 {
		digits = strings.Join(n.groups[:last], "") + "." + n.groups[last]
	}
	value, _ := strconv.ParseFloat(digits, 64) // too many digits give an infinity, which will do
	return value
}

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
	if len(n.groups) > 1 && n.value() >= 1000 && isSpelled(int(min(n.value(), 1e15)), translation, lang) {
		return true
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
		all = append(all, cutNumber(s[start:]))
		s = all[len(all)-1].after
	}
}

// cutNumber returns the number with which s starts.
func cutNumber(s string) (n number) {
	for {
		var group string
		group, n.after = cutDigits(s)
		n.groups = append(n.groups, group)
		separator, size := utf8.DecodeRuneInString(n.after)
		s = n.after[size:]
		next, _ := cutDigits(s)
		isThousands := unicode.IsSpace(separator) && len(next) == 3 && len(group) <= 3
		if next == "" || !isThousands && !strings.ContainsRune(".,:'’٫٬", separator) {
			return n
		}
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

// romanNumerals are those from 1 on in which centuries are written.
var romanNumerals = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi")

// isSpelled reports whether a text has a word or a Roman numeral for a value.
func isSpelled(value int, s, lang string) bool {
	var forms []string
	if value >= 2 && value <= len(romanNumerals) {
		numeral := romanNumerals[value-1]
		forms = append(forms, numeral, numeral+"ème")
		if value > 10 { // "vie" is a word
			forms = append(forms, numeral+"e")
		}
	}
	n := numeralsOf[lang]
	for _, word := range lowerWords(s) {
		if other, found := n.others[word]; found && other == float64(value) || slices.Contains(forms, word) {
			return true
		}
	}
	isValue := func(q quantity) bool { return q.hasWords && q.value() == float64(value) }
	return slices.ContainsFunc(n.quantities(s), isValue)
}
