package message

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
	"nmtx/internal/format/printf"
	"nmtx/internal/language"
)

// This file is the one mechanism for plurals. Each form of the target language is translated from the source's form
// for some number that takes it. The segment has that number as a mark in place of the count's directive, so the model
// reads "32 files", and the directive goes back where the translation has the mark.

// A count is the directive that prints a plural's number. The zero value stands for none.
type count struct {
	directive string
	skip      int // how many equal directives come before it
}

var (
	// namedCount matches the directives that can only be the count, and integer those that may be.
	namedCount = regexp.MustCompile(`^(?:#|%L?n|%arg|[%{< .]+(?i:count|n)\b.*)$`)
	integer    = regexp.MustCompile(`%(?:\d+\$|\(\w+\))?[',\d]*[hlqzjt]*[diu]\b|(?i:count|number|total)`)
	// nounStem matches what lies between a count and the ending of its noun.
	nounStem = regexp.MustCompile(`^\s\pL{3,}$`)
)

// findCount guesses the count of a plural from its forms. Of several integers, it is the last before the first word in
// which the singular differs. A directive that the singular lacks, or whose noun it changes, may also be the count.
func findCount(singular string, plural markup.Text) count {
	differs := 0
	for differs < min(len(singular), len(plural.String)) && singular[differs] == plural.String[differs] {
		differs++
	}
	var found count
	seen := map[string]int{}
	for _, mark := range plural.Marks {
		directive := plural.String[mark.Start:mark.End]
		candidate := count{directive, seen[directive]}
		seen[directive]++
		inflects := mark.End < differs && differs < len(plural.String) &&
			nounStem.MatchString(plural.String[mark.End:differs])
		switch {
		case namedCount.MatchString(directive):
			return candidate
		case inflects, found == count{} && !strings.Contains(singular, directive),
			integer.MatchString(directive) && (found == count{} || mark.Start <= differs):
			found = candidate
		}
	}
	return found
}

// in returns the count's mark in a text, or the zero Part if the text lacks it.
func (c count) in(t markup.Text) markup.Part {
	equal := slices.DeleteFunc(t.MarkParts(), func(mark markup.Part) bool { return mark.String != c.directive })
	if len(equal) == 0 {
		return markup.Part{}
	}
	return equal[min(c.skip, len(equal)-1)]
}

// withMark returns t with mark in place of the mark that has its ID.
func withMark(t markup.Text, mark markup.Part) markup.Text {
	if mark.ID == 0 {
		return t
	}
	return t.Map(func(part markup.Part) markup.Part {
		if part.ID == mark.ID {
			return mark
		}
		return part
	})
}

// showNumber puts a number in place of the count in the message's segments.
func (m *Message) showNumber(c count, number string) {
	m.count = c.in(m.text)
	shown := m.count
	shown.String = number
	for i, segment := range m.segments {
		m.segments[i] = withMark(segment, shown)
	}
}

// A sample is the source of one form of a translated plural.
type sample struct {
	index  int    // which of the source's forms it is
	text   string // that form, with an ending such as "(s)" resolved
	count  count
	number string // "" if the text has no count
}

// A pluralSource holds the forms of a plural in the source language.
type pluralSource struct {
	texts      []parse.Text
	marked     []markup.Text
	count      count
	isEnglish  bool
	categoryOf func(number string) string
}

// newPluralSource takes at least one form. A language of "" is English.
func newPluralSource(texts []parse.Text, syntaxOf func(string) Syntax, lang string) pluralSource {
	lang = cmp.Or(lang, "en")
	p := pluralSource{texts: texts, isEnglish: language.Primary(lang) == "en", categoryOf: plurals.RuleOf(lang)}
	for _, t := range texts {
		marked, _ := syntaxOf(t.String).parse(t.String) // an invalid form has no count, and Catalog reports it
		p.marked = append(p.marked, marked)
	}
	singular, plural := p.marked[p.indexFor("1")], p.marked[p.indexFor("32")]
	p.count = findCount(singular.MapPlain(p.endingFor("1")).String, plural.MapPlain(p.endingFor("32")))
	return p
}

// indexFor returns the index of the source's form for a number.
func (p pluralSource) indexFor(number string) int {
	wanted := []string{p.categoryOf(number), plurals.Other}
	if number == "0" {
		wanted = slices.Insert(wanted, 0, "zero")
	}
	for _, category := range wanted {
		if i := slices.IndexFunc(p.texts, func(t parse.Text) bool { return t.Category == category }); i >= 0 {
			return i
		}
	}
	return len(p.texts) - 1
}

var (
	number = regexp.MustCompile(`\d+(?:\.\d+)?`)
	// optionalEnding matches the way in which English has one text for all numbers: file(s), entry(ies).
	optionalEnding = regexp.MustCompile(`(\pL\pL)\((i?e?s)\)`)
)

// sampleFor chooses the source and the number from which a form of the target language is translated.
func (p pluralSource) sampleFor(form plurals.Form) sample {
	numbers := form.Numbers
	hasCount := func(i int) bool { return p.count.in(p.marked[i]).ID != 0 }
	// Where 21 takes the form of 1, as in Russian, "One file" cannot stand for "%d files".
	if len(numbers) > 1 && !hasCount(p.indexFor(numbers[0])) && hasCount(p.indexFor(numbers[1])) {
		numbers = numbers[1:]
	}
	s := sample{index: p.indexFor(numbers[0])}
	s.text = p.endingFor(numbers[0])(p.texts[s.index].String)
	written := number.FindAllString(p.marked[s.index].Plain(), -1)
	for _, n := range numbers {
		if hasCount(s.index) && p.indexFor(n) == s.index && !slices.Contains(written, n) {
			s.count, s.number = p.count, n
			break
		}
	}
	return s
}

// endingFor returns the function that writes the optional endings of a text out, or leaves them out, to fit a number.
func (p pluralSource) endingFor(number string) func(string) string {
	resolve := func(match string) string {
		stem, ending, _ := strings.Cut(strings.TrimSuffix(match, ")"), "(")
		switch {
		case !p.isEnglish:
			return match
		case number == "1":
			return stem
		case strings.HasSuffix(stem, "y") && !strings.ContainsAny(stem, "aeou"):
			return strings.TrimSuffix(stem, "y") + "ies"
		}
		return stem + ending
	}
	return func(text string) string { return optionalEnding.ReplaceAllStringFunc(text, resolve) }
}

// anyDirective finds the directives of all platforms, for texts whose format is unknown.
var anyDirective = Syntax{{
	special: "%{", lenient: true, positional: anchored(printf.Positional + `$`),
	directive: anchored(`%%|` + template.directive.String() + `|` + appleDirective + `|%L?\d+|%Ln`),
}}

// PluralPairs pairs each form of a plural's translation with its source, as a model meets them: with a number that
// takes the form in place of the count. It sets only Source, Target and Plural, which marks the forms that repeat a
// source. All the texts are of one plural, and have a Category. A language may be "" if it is unknown.
func PluralPairs(sources, targets []parse.Text, sourceLang, targetLang string) []parse.Pair {
	if len(sources) == 0 {
		return nil
	}
	source := newPluralSource(sources, func(string) Syntax { return anyDirective }, sourceLang)
	forms := plurals.Of(targetLang)
	if forms == nil {
		forms = plurals.Of("en")
	}
	var pairs []parse.Pair
	for _, form := range forms {
		i := slices.IndexFunc(targets, func(t parse.Text) bool { return t.Category == form.Category })
		if i < 0 {
			continue
		}
		s := source.sampleFor(form)
		pair := parse.Pair{Source: s.text, Target: targets[i].String}
		isCommonest := slices.Contains([]string{"35", "32"}, form.Numbers[0]) && form.Category != "few"
		pair.Plural = form.Numbers[0] != "1" && !isCommonest
		from, _ := anyDirective.parse(pair.Source) // the syntax is lenient
		to, _ := anyDirective.parse(pair.Target)
		if fromCount, toCount := s.count.in(from), s.count.in(to); fromCount.ID != 0 && toCount.ID != 0 {
			fromCount.String, toCount.String = s.number, s.number
			pair.Source, pair.Target = withMark(from, fromCount).String, withMark(to, toCount).String
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
