package table

import (
	"regexp"
	"strings"
)

// quoting watches a file that is read as TSV, to learn whether a spreadsheet has quoted its cells.
// One row cannot tell, since a sentence may be in quotes. The whole file must also be sound by the rules of CSV.
type quoting struct {
	// line is that of the first row that looks quoted, or 0.
	line int
	// unsound is set once the rules of CSV would have refused the file.
	unsound bool
	// open is set while those rules would be inside a quoted cell.
	open bool
	// cells counts those that they would have found in the row at hand, and width those in the first row.
	cells, width int
}

func (q *quoting) isSpreadsheets() bool { return q.line > 0 && !q.unsound && !q.open }

func (q *quoting) add(rec record) {
	if q.unsound {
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
	q.unsound = q.unsound || q.cells > q.width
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
	q.unsound = q.unsound || strings.Contains(piece, `"`)
}

var quotedCell = regexp.MustCompile(`^"([^"]|"")*"$`)

// looksQuoted reports whether a cell has doubled quotes inside its own, or all those of the first row have quotes.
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
