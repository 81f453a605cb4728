package plurals

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"

	"nmtx/internal/language"
)

// Other is the category that every language has, and that a program falls back on.
const Other = "other"

// Categories lists CLDR's plural categories in the order in which files have them.
var Categories = []string{"zero", "one", "two", "few", "many", Other}

// A Form is one plural form of a language.
type Form struct {
	// Category is its name in CLDR. For a form that a rule only numbers, it is the category of its first number.
	Category string
	// Numbers holds a few numbers that take the form, the best for a model to translate first. If 1 takes the form,
	// it is first, and the rest are above 1. A form that only fractions take has those, such as 1.5.
	Numbers []string
}

// samples lists the numbers from which forms get theirs, the best first. Models spell out small numbers, or take them
// for hours and days.
var samples = func() []string {
	numbers := []string{"1"}
	for _, span := range [][2]int{{32, 99}, {3, 31}, {2, 2}, {100, 120}, {0, 0}} {
		for n := span[0]; n <= span[1]; n++ {
			numbers = append(numbers, strconv.Itoa(n))
		}
	}
	return append(numbers, "1000000", "2000000", "1.5", "2.5")
}()

// numbersOf returns the Numbers of the form that takes the samples for which takes is true.
func numbersOf(takes func(number string) bool) []string {
	const enough = 3
	var numbers []string
	for _, number := range samples {
		isLastResort := number == "0" || strings.Contains(number, ".")
		if len(numbers) == enough || isLastResort && len(numbers) > 0 && numbers[0] != "1.5" {
			break
		}
		if takes(number) {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) > 1 && numbers[0] == "1" && takes("32") && takes("35") {
		return numbers[1:] // the language has no singular
	}
	return numbers
}

// withoutPlural lists the languages whose only category is Other. x/text gives the same for those it does not know.
var withoutPlural = strings.Fields(
	"bm bo dz id ig ii ja jbo jv kde kea km ko lkt lo ms my nqo sah ses sg su th to tpi vi wo yo yue zh")

// Of returns the plural forms of a language in CLDR, in the order of Categories, or nil if they are unknown.
func Of(code string) []Form {
	categoryOf := RuleOf(code)
	var forms []Form
	for _, category := range Categories {
		if numbers := numbersOf(func(number string) bool { return categoryOf(number) == category }); numbers != nil {
			forms = append(forms, Form{category, numbers})
		}
	}
	if len(forms) == 1 && !slices.Contains(withoutPlural, language.Primary(code)) {
		return nil
	}
	return forms
}

var categoryNames = map[plural.Form]string{
	plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many",
	plural.Other: Other,
}

// RuleOf returns the function that gives the category of a number, such as "21" or "1.5", in a language.
func RuleOf(code string) func(number string) string {
	primary := language.Primary(code)
	tag, _ := language.Parse(primary)
	if language.Canonical(code) == "pt-PT" {
		tag, _ = language.Parse(code)
	}
	return func(number string) string {
		whole, fraction, _ := strings.Cut(number, ".")
		n, _ := strconv.Atoi(whole) // the numbers are samples
		f, _ := strconv.Atoi(fraction)
		category := categoryNames[plural.Cardinal.MatchPlural(tag, n, len(fraction), len(fraction), f, f)]
		if fraction != "" {
			return category
		}
		return revised(primary, n, category)
	}
}

// revised returns the category of a whole number in CLDR 48, given that in CLDR 32, which x/text has.
func revised(primary string, n int, category string) string {
	switch primary {
	case "ca", "es", "fr", "it", "pt":
		if n > 0 && n%1_000_000 == 0 {
			return "many"
		}
	case "he":
		if category == "many" {
			return Other
		}
	case "mk":
		if n%100 == 11 {
			return Other
		}
	case "mr":
		if n == 0 {
			return Other
		}
	case "mt":
		if n == 2 {
			return "two"
		}
	}
	return category
}
