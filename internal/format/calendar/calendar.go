// Package calendar translates lists of the days of the week and of the months by CLDR's names for them. A model that
// reads one name at a time takes Sun, Wed and May for other words.
package calendar

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"nmtx/internal/language"
)

//go:embed names.tsv
var table string // scripts/calendar_names.mjs writes it

// The columns of the table after the language. Each full list is followed by its abbreviations.
const (
	days = iota
	shortDays
	months
	shortMonths
	monthsInDate
	shortMonthsInDate
)

var rows = sync.OnceValues(func() (languages []string, lists [][]string) {
	for line := range strings.Lines(table) {
		if cells := strings.Split(strings.TrimSpace(line), "\t"); line[0] != '#' {
			languages, lists = append(languages, cells[0]), append(lists, cells[1:])
		}
	}
	return languages, lists
})

// namesOf returns a column of the table, or nil if that lacks the language.
func namesOf(lang string, column int) []string {
	languages, lists := rows()
	row := language.Best(lang, languages)
	if row < 0 {
		return nil
	}
	if lists[row][column] == "=" {
		column -= monthsInDate - months
	}
	return strings.Split(lists[row][column], "|")
}

// A Name is a day or a month.
type Name struct {
	Full        string // its full name in the source language
	Translation string // abbreviated if the source is, or "" if the target language's names are unknown
}

// Translate returns a Name for each text if the texts are all the days or all the months, in any order, and else nil.
// inDate asks for the form that a month has beside the number of a day. A source language of "" is English.
func Translate(texts []string, sourceLang, targetLang string, inDate bool) []Name {
	if len(texts) != 7 && len(texts) != 12 {
		return nil
	}
	sourceLang = cmp.Or(sourceLang, "en")
	for column := range shortMonthsInDate + 1 {
		order := indicesOf(texts, namesOf(sourceLang, column))
		if order == nil {
			continue
		}
		width, wanted := column%2, column
		switch {
		case column < months:
		case inDate:
			wanted = monthsInDate + width
		default:
			wanted = months + width
		}
		full, translations := namesOf(sourceLang, column-width), namesOf(targetLang, wanted)
		names := make([]Name, len(texts))
		for i, index := range order {
			names[i].Full = full[index]
			if translations != nil {
				names[i].Translation = translations[index]
			}
		}
		return names
	}
	return nil
}

// indicesOf returns the index of each text among names, or nil unless the texts have each name once. An abbreviation
// may have a period, or a letter or two more, as Sept and Thurs do.
func indicesOf(texts, names []string) []int {
	const mostExtraBytes = 2
	normalize := func(s string) string { return strings.ToLower(strings.TrimSuffix(s, ".")) }
	var indices []int
	for _, text := range texts {
		index := slices.IndexFunc(names, func(name string) bool { return normalize(name) == normalize(text) })
		if index < 0 {
			index = slices.IndexFunc(names, func(name string) bool {
				extra, found := strings.CutPrefix(normalize(text), normalize(name))
				return found && len(extra) <= mostExtraBytes
			})
		}
		if index < 0 || len(names) != len(texts) || slices.Contains(indices, index) {
			return nil
		}
		indices = append(indices, index)
	}
	return indices
}
