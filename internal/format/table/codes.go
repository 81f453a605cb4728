package table

import (
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/language"
)

// codeRows is how many leading rows must name the same language for their column to count as a column of languages.
const codeRows = 3

// codeShape matches en, eng, en-US, eng_Latn, zh-Hans-CN and es-419.
var codeShape = regexp.MustCompile(`^(?i)[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|[0-9]{3}))?$`)

// isLanguageTag reports whether a cell is the tag of a language that has a name.
func isLanguageTag(cell string) bool {
	return codeShape.MatchString(cell) && languageNames(cell)[0] != ""
}

// isTagOf reports whether a cell is any tag of the language lang.
func isTagOf(cell, lang string) bool {
	return isLanguageTag(cell) && language.Primary(cell) == language.Primary(lang)
}

// languageNames returns the name of a language in English and in itself, or "" for each if it is unknown.
func languageNames(lang string) [2]string {
	tag, ok := language.Parse(language.Primary(lang))
	if !ok {
		return [2]string{}
	}
	return namesOf(tag)
}

// isNameOf reports whether a cell is a name of the language lang.
func isNameOf(cell, lang string) bool {
	names := languageNames(lang)
	return cell != "" && (strings.EqualFold(cell, names[0]) || strings.EqualFold(cell, names[1]))
}

// checkNoCodes refuses a column that was chosen by default if it holds language tags or names instead of sentences. It
// is called for each row of data, with the number of columns in the table.
func (r *Reader) checkNoCodes(row Row, width int) error {
	columns := r.options.Columns
	if r.rows >= codeRows || width <= len(columns) {
		return nil
	}
	if r.repeated == nil {
		r.repeated = slices.Clone(row.Cells)
	}
	for i, c := range columns {
		cell := strings.TrimSpace(row.Cells[i])
		if r.repeated[i] != row.Cells[i] || c.Name != "" {
			r.repeated[i] = ""
			continue
		}
		isOurCode := slices.ContainsFunc(columns, func(c Column) bool { return isTagOf(cell, c.Lang) })
		isOurName := slices.ContainsFunc(columns, func(c Column) bool { return isNameOf(cell, c.Lang) })
		repeats := r.rows == codeRows-1
		if isOurCode || repeats && (isOurName || isLanguageTag(cell)) {
			return r.errorf("the column holds %q, which is a language and not a sentence; choose the text with %s",
				cell, r.choices())
		}
	}
	return nil
}
