package table

import (
	"regexp"
	"strings"
)

// quoting watches a file that is read as TSV, to learn whether a spreadsheet has quoted its cells.
// One row cannot tell, since a sentence may be in quotes. The whole file must also be valid CSV.
type quoting struct {
	// line is the line of the first row that looks quoted, or 0.
	line int
	// invalidCSV is set once the rules of CSV would have refused the file.
	invalidCSV bool
	// open is set while a CSV reader would be inside a quoted cell.
	open bool
	// cells counts the cells that a CSV reader would have found in the current row, and width those of the first.
	cells, width int
}

func (q *quoting) isSpreadsheetQuoted() bool { return q.line > 0 && !q.invalidCSV && !q.open }

func (q *quoting) add(rec record) {
	if q.invalidCSV {
		return
	}
	if q.line == 0 && looksQuoted(rec.cells, q.width == 0) {
		q.line = rec.line
	}
	for _, c := range rec.cells {
		q.addPiece(c.text)
	}
	if q.open {
		return
	}
	if q.width == 0 {
		q.width = q.cells
	}
	q.invalidCSV = q.invalidCSV || q.cells > q.width
	q.cells = 0
}

// addPiece follows the text between two tabs or line ends, which is a cell or a part of a quoted one.
func (q *quoting) addPiece(piece string) {
	if !q.open {
		q.cells++
		piece, q.open = strings.CutPrefix(piece, `"`)
	}
	if q.open {
		var closes bool
		piece, closes = strings.CutSuffix(strings.ReplaceAll(piece, `""`, ""), `"`)
		q.open = !closes
	}
	q.invalidCSV = q.invalidCSV || strings.Contains(piece, `"`)
}

var quotedCell = regexp.MustCompile(`^"([^"]|"")*"$`)

// looksQuoted reports whether a cell is in quotes and has doubled quotes inside, or all cells of the first row are
// quoted.
func looksQuoted(cells []cell, isFirstRow bool) bool {
	allQuoted := true
	for _, c := range cells {
		quoted := strings.HasPrefix(c.text, `"`) && quotedCell.MatchString(c.text)
		if quoted && strings.Contains(c.text[1:len(c.text)-1], `""`) {
			return true
		}
		allQuoted = allQuoted && quoted
	}
	return isFirstRow && allQuoted
}
