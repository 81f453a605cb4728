package message

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/calendar"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/plurals"
)

// This file translates the strings of a monolingual file where they stand.

// An Item is a string in a file.
type Item struct {
	parse.Text
	// Value holds the bytes that spell the string, and Encode spells another string for that place. If it cannot,
	// its error says why, in words for the user.
	Value  markup.Span
	Encode func(text string) (string, error)
	// Span holds all the bytes of a plural form, and Label the name of its category among them.
	markup.Span
	Label markup.Span
}

// Infallible returns an Item's Encode for a format that can spell any string.
func Infallible(encode func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return encode(text), nil }
}

// TextsOf returns the texts of items.
func TextsOf(items []Item) []parse.Text {
	texts := make([]parse.Text, len(items))
	for i, item := range items {
		texts[i] = item.Text
	}
	return texts
}

// AddItem adds a string whose translation takes its place.
func (c *Catalog) AddItem(item Item) { c.planItem(item, c.Add(item.String, item.Value.Start)) }

func (c *Catalog) planItem(item Item, v *Value) {
	c.Plan(func(w *Writer) { w.Replace(item.Value.Start, item.Value.End, w.spell(item, v)) })
}

// AddCalendar adds the strings of a list if they are the days of the week or the months, and reports whether they are.
// They get CLDR's names, unless a translation memory has others. inDate is as for calendar.Translate.
func (c *Catalog) AddCalendar(items []Item, inDate bool) bool {
	var texts []string
	for _, item := range items {
		texts = append(texts, item.String)
	}
	options := c.Source.Options
	names := calendar.Translate(texts, cmp.Or(c.SourceLang, options.SourceLang), options.TargetLang, inDate)
	for i, name := range names {
		v := c.addValue(name.Full, place{at: items[i].Value.Start})
		v.raw, v.known = items[i].String, name.Translation
		c.planItem(items[i], c.offer(v))
	}
	if names != nil && names[0].Translation == "" {
		c.Warn(items[0].Value.Start, "a model easily mistakes the name of a day or a month for another word")
	}
	return names != nil
}

// spell returns the bytes for an item's Value, which are the source's unless v has a translation.
func (w *Writer) spell(item Item, v *Value) string {
	if o := w.Translate(v); o.Changed {
		encoded, err := item.Encode(o.Text)
		if err == nil {
			return encoded
		}
		w.Omit(item.Value.Start, err.Error())
	}
	return w.source.Text[item.Value.Start:item.Value.End]
}

// IsPlural reports whether items are the forms of a plural: each has a category of its own, and one is "other".
func IsPlural(items []Item) bool {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[item.Category] || !slices.Contains(plurals.Categories, item.Category) {
			return false
		}
		seen[item.Category] = true
	}
	return seen[plurals.Other]
}

var countInBraces = regexp.MustCompile(`(?i)[{%][ .]*count\b`)

// IsPluralByKeys is IsPlural for a format in which only their keys show that strings are forms. Without a count, "one",
// "two" and "other" are likelier options, and a lone "other" is a plural only in a language that has no more forms.
func (c *Catalog) IsPluralByKeys(items []Item) bool {
	has := func(category string) bool {
		return slices.ContainsFunc(items, func(item Item) bool { return item.Category == category })
	}
	hasCount := slices.ContainsFunc(items, func(item Item) bool { return countInBraces.MatchString(item.String) })
	switch {
	case !IsPlural(items), !hasCount && has("two") && !has("few"):
		return false
	case hasCount || len(items) > 1:
		return true
	}
	options := c.Source.Options
	if options.PairsOnly {
		options.SourceLang = options.TargetLang // the file is read as a translation
	}
	return len(plurals.Of(cmp.Or(c.SourceLang, options.SourceLang))) == 1
}

// AddItems adds the forms of a plural, for which IsPlural holds. Forms that the target language adds are copies of
// the source's, and go before the next form that is there. Forms that it lacks are removed. The separator stands
// between two forms, before any white space.
func (c *Catalog) AddItems(items []Item, separator string) {
	forms := c.AddPlural(TextsOf(items), items[0].Value.Start)
	text := c.Source.Text
	c.Plan(func(w *Writer) {
		if !w.Changed {
			return
		}
		written := map[string]string{} // by the category of the item that they replace
		pending := ""
		for _, form := range forms {
			model := items[form.Source]
			pending += text[model.Start:model.Label.Start] + form.Category + text[model.Label.End:model.Value.Start] +
				w.spell(model, form.Value) + text[model.Value.End:model.End]
			if slices.ContainsFunc(items, func(item Item) bool { return item.Category == form.Category }) {
				written[form.Category], pending = pending, ""
			} else {
				pending += separator + gapBefore(text, model.Start)
			}
		}
		afterOther := false
		for _, item := range items {
			span := item.Span
			if _, stays := written[item.Category]; !stays {
				span = withSeparator(text, span, separator, afterOther)
			}
			w.Replace(span.Start, span.End, written[item.Category])
			afterOther = afterOther || item.Category == plurals.Other
		}
	})
}

// gapBefore returns the white space before an offset, from the last line end on.
func gapBefore(text string, at int) string {
	gap := text[len(strings.TrimRight(text[:at], markup.ASCIISpace)):at]
	lineEnd := max(0, strings.LastIndexByte(gap, '\n'))
	return gap[len(strings.TrimSuffix(gap[:lineEnd], "\r")):]
}

// withSeparator widens the span of an item by the separator and the white space after it, or else before it.
func withSeparator(text string, span markup.Span, separator string, before bool) markup.Span {
	if before {
		span.Start = len(strings.TrimSuffix(strings.TrimRight(text[:span.Start], markup.ASCIISpace), separator))
		return span
	}
	rest := strings.TrimPrefix(strings.TrimLeft(text[span.End:], markup.ASCIISpace), separator)
	span.End = len(text) - len(strings.TrimLeft(rest, markup.ASCIISpace))
	return span
}

var forbidding = regexp.MustCompile(
	`(?i)^\W*(?:(?:do not|don['’]t) (?:translate|locali[sz]e)(?: this(?: \w+)?)?|NOI18N|NON-NLS|no-?translate)\W*$`)

// ForbidsTranslation reports whether a comment says that its whole string is not to be translated.
func ForbidsTranslation(comment string) bool { return forbidding.MatchString(comment) }
