package table

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// codeRows is how many first rows must name the same language for their column to be one of languages.
const codeRows = 3

// codeShape matches en, eng, en-US, eng_Latn, zh-Hans-CN and es-419.
var codeShape = regexp.MustCompile(`^(?i)[a-z]{2,3}([-_][a-z]{4})?([-_]([a-z]{2}|[0-9]{3}))?$`)

// languageOf returns the shortest code of the language whose code a cell is, or "".
func languageOf(cell string) string {
	if !codeShape.MatchString(cell) {
		return ""
	}
	tag, err := language.Parse(primary(cell))
	if err != nil || display.English.Languages().Name(tag) == "" {
		return ""
	}
	return tag.String()
}

// isCodeOf reports whether a cell is any code of the language lang.
func isCodeOf(cell, lang string) bool {
	named := languageOf(cell)
	return named != "" && named == languageOf(primary(lang))
}

// isNameOf reports whether a cell is the English name of the language lang.
func isNameOf(cell, lang string) bool {
	tag, err := language.Parse(primary(lang))
	return err == nil && cell != "" && strings.EqualFold(cell, display.English.Tags().Name(tag))
}

// checkNoCodes refuses a column that the user did not choose, if it says what language the text in another one is.
// It is given each row of data, and how many columns the table has.
func (r *Reader) checkNoCodes(row Row, width int) error {
	columns := r.options.Columns
	if r.options.FirstRules || r.rows >= codeRows || width <= len(columns) {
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
		isOurCode := slices.ContainsFunc(columns, func(c Column) bool { return isCodeOf(cell, c.Lang) })
		isOurName := slices.ContainsFunc(columns, func(c Column) bool { return isNameOf(cell, c.Lang) })
		repeats := r.rows == codeRows-1
		if isOurCode || repeats && (isOurName || languageOf(cell) != "") {
			return r.errorf("the column holds %q, which is a language and not a sentence; choose the text with %s",
				cell, r.flags())
		}
	}
	return nil
}
