package office

import (
	"slices"
	"strconv"
	"strings"
)

// The size of the largest sheet, rounded up to powers of two.
const maxRows, maxColumns = 1 << 24, 1 << 14

// An interval is the rows or columns from first to last, which count from 1.
type interval struct{ first, last int }

// An area is a rectangle of cells.
type area struct{ rows, columns interval }

var everywhere = area{interval{1, maxRows}, interval{1, maxColumns}}

// An address is one end of a reference, such as $B7. Its row is 0 in a reference to whole columns, and the reverse.
type address struct {
	row, column               int
	isRowFixed, isColumnFixed bool
}

func parseAddress(text string) (a address, ok bool) {
	text, a.isColumnFixed = strings.CutPrefix(text, "$")
	for text != "" && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' && a.column <= maxColumns {
		a.column = 26*a.column + int(text[0]|0x20-'a') + 1
		text = text[1:]
	}
	text, a.isRowFixed = strings.CutPrefix(text, "$")
	if a.column == 0 {
		a.isRowFixed = a.isColumnFixed
	}
	row, err := strconv.ParseUint(text, 10, 24)
	a.row = int(row)
	return a, a.column <= maxColumns && (err == nil || text == "") && a.row+a.column > 0
}

// parseArea returns the cells of a reference such as A1, $A$1:B7 or A:A, in a formula that is copied to an area.
func parseArea(text string, copies area) (area, bool) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	a, aOK := parseAddress(from)
	b, bOK := parseAddress(to)
	if !aOK || !bOK || !isRange && (a.row == 0 || a.column == 0) {
		return area{}, false
	}
	return area{
		cover(a.row, b.row, a.isRowFixed && b.isRowFixed, copies.rows, everywhere.rows),
		cover(a.column, b.column, a.isColumnFixed && b.isColumnFixed, copies.columns, everywhere.columns),
	}, true
}

// cover returns the rows or columns from a to b, and those that they move to in the copies of their formula.
func cover(a, b int, isFixed bool, copies, all interval) interval {
	covered := interval{min(a, b), max(a, b)}
	switch {
	case covered.first == 0 || !isFixed && copies == all:
		return all
	case !isFixed:
		covered.last += copies.last - copies.first
	}
	return covered
}

// boundsOf returns the smallest area that holds all of a list of references.
func boundsOf(references string) area {
	var bounds area
	for reference := range strings.FieldsSeq(references) {
		a, ok := parseArea(reference, area{})
		if ok && bounds == (area{}) {
			bounds = a
		} else if ok {
			bounds = area{bounds.rows.join(a.rows), bounds.columns.join(a.columns)}
		}
	}
	return bounds
}

func (i interval) join(other interval) interval {
	return interval{min(i.first, other.first), max(i.last, other.last)}
}

// A cellSet is a union of areas in one sheet. It is a segment tree over the columns: node maxColumns+c-1 stands for
// column c, node n/2 is the parent of n, and an area's rows are stored at the few nodes that cover its columns.
type cellSet map[int][]interval

func (s cellSet) add(a area) {
	low, high := maxColumns+max(a.columns.first, 1)-1, maxColumns+min(a.columns.last, maxColumns)
	for ; low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 {
			s[low] = appendInterval(s[low], a.rows)
		}
		if high%2 == 1 {
			s[high-1] = appendInterval(s[high-1], a.rows)
		}
	}
}

// appendInterval appends an interval, or joins it to the last one if they touch.
func appendInterval(intervals []interval, next interval) []interval {
	if n := len(intervals) - 1; n >= 0 && next.first <= intervals[n].last+1 && intervals[n].first <= next.last+1 {
		intervals[n] = intervals[n].join(next)
		return intervals
	}
	return append(intervals, next)
}

// sort prepares the set for overlaps.
func (s cellSet) sort() {
	for node, intervals := range s {
		slices.SortFunc(intervals, func(a, b interval) int { return a.first - b.first })
		s[node] = nil
		for _, next := range intervals {
			s[node] = appendInterval(s[node], next)
		}
	}
}

// overlaps reports whether the set has a cell in some rows of a column.
func (s cellSet) overlaps(rows interval, column int) bool {
	for node := maxColumns + column - 1; node > 0 && len(s) > 0; node /= 2 {
		i, _ := slices.BinarySearchFunc(s[node], rows.first, func(a interval, row int) int { return a.last - row })
		if i < len(s[node]) && s[node][i].first <= rows.last {
			return true
		}
	}
	return false
}
