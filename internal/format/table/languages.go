package table

import (
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/language"
)

// NamesLanguages reports whether a header, or the fields of a row of JSON lines, name the language of each column.
func (r *Row) NamesLanguages(columns []Column) bool {
	if r.Cells != nil && !strings.HasPrefix(strings.TrimSpace(r.raw), "{") {
		return false
	}
	titles := strings.FieldsFunc(r.raw, func(c rune) bool { return strings.ContainsRune("\t\r\n,;|\"", c) })
	return !slices.ContainsFunc(columns, func(c Column) bool {
		return !slices.ContainsFunc(titles, func(title string) bool {
			title = strings.TrimSpace(title)
			return isTagOf(title, c.Lang) || isNameOf(title, c.Lang)
		})
	})
}

// IsForeignHeader reports whether a row that was read as data holds the codes of two languages. As the first row of
// a table, it is then the header of other languages than those of the columns.
func (r *Row) IsForeignHeader() bool {
	isCode := func(cell string) bool {
		return markup.StartsLower(cell) && isLanguageTag(cell) && len(language.Primary(cell)) == 2
	}
	return len(r.Cells) == 2 && isCode(r.Cells[0]) && isCode(r.Cells[1]) && r.Cells[0] != r.Cells[1]
}
