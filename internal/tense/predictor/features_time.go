package predictor

import (
	"strconv"
	"strings"

	"nmtx/internal/tense/names"
)

// temporalMarkers lists the markers within maxScan of the main verb, each by itself and by its type.
func (x *extractor) temporalMarkers() {
	x.eachNear(func(i int, place string) {
		if marker := x.markers[i]; marker != "" {
			x.addCrossed("marker", marker, place)
			x.addBoth("type", markerTypes[marker], place)
		}
	})
}

// ordering approximates the paper's TimeML features: the class of the event, dates and durations, and whether the
// events around it are past or future.
func (x *extractor) ordering() {
	class := eventClasses[x.verb]
	x.addBoth("event", class, x.clause.Voice)
	x.eachNear(func(i int, place string) {
		if expression := timeExpression(x.forms[i]); expression != "" {
			x.addCrossed("time", expression, place)
			x.addCrossed("time and preposition", expression, x.form(x.child(i, "case")), x.form(i-1))
		}
	})
	var past, future bool
	for i := max(x.index-nearClauses, 0); i < min(x.index+nearClauses+1, len(x.clauses)); i++ {
		if tense := x.clauses[i].Tense; i != x.index {
			past = past || strings.Contains(tense, "past")
			future = future || strings.HasPrefix(tense, names.Future)
		}
	}
	x.addCrossed("among", class, strconv.FormatBool(past), strconv.FormatBool(future))
}

// eachNear visits the words near the main verb. place is "own" for a word of the phrase's clause, and otherwise "left"
// or "right".
func (x *extractor) eachNear(visit func(i int, place string)) {
	for i := max(x.clause.Main-maxScan, 0); i < min(x.clause.Main+maxScan, len(x.Words)); i++ {
		if x.clauseOf[i] == x.index {
			visit(i, "own")
		} else {
			visit(i, side(i, x.clause.Main))
		}
	}
}
