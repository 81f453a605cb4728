package predictor

import (
	"strconv"
	"strings"

	"nmtx/internal/tense/names"
)

// markerTypes lists the temporal markers. A marker says that two events overlap (synchrony), that
// one follows the other (asynchrony), or either; the other types relate an event to the time of speaking.
var markerTypes = classOfItem(map[string]string{
	"synchrony": `while, whilst, as long as, so long as, at the same time, at that time, at the time,
		at that point, at that moment, simultaneously, during, throughout, whenever, in those days, all along,
		in parallel`,
	"asynchrony": `before, after, afterwards, until, till, once, as soon as, later, earlier, subsequently,
		previously, beforehand, thereafter, eventually, finally, at last, in the end, initially, originally,
		at first, by the time, prior to, ever since, immediately, suddenly`,
	"either": `when, then, since, meanwhile, in the meantime, as, now that, again, just`,
	"past": `yesterday, ago, last year, last month, last week, last night, last time, recently, formerly,
		in the past, back then, this morning, used to`,
	"present": `now, today, currently, at present, at the moment, nowadays, these days, still, no longer,
		this year, this week`,
	"future": `tomorrow, soon, shortly, next, in future, in the future, from now on, one day, tonight,
		in due course, going to`,
	"up_to_now": `already, yet, so far, to date, up to now, until now, hitherto, ever, never, for years,
		for a long time, in recent`,
	"habit": `always, often, usually, sometimes, every, each time, regularly, repeatedly, constantly`,
})

// markerStarts holds each marker's first word, and the most words of a marker that starts with it.
var markerStarts = func() map[string]int {
	starts := map[string]int{}
	for marker := range markerTypes {
		words := strings.Fields(marker)
		starts[words[0]] = max(starts[words[0]], len(words))
	}
	return starts
}()

// eventClasses approximates TimeML's event classes by lemma. Any other verb is of the class occurrence.
var eventClasses = classOfItem(map[string]string{
	"state": `be, have, seem, appear, remain, exist, contain, include, belong, consist, concern, involve,
		mean, depend, lack, own, live, stand, lie, represent, constitute, cost, look, wear`,
	"reporting": `say, tell, report, state, announce, explain, mention, declare, note, stress, point, write,
		confirm, add`,
	"perception": `see, hear, watch, notice, observe, listen`,
	"aspectual":  `begin, start, stop, finish, end, continue, keep, resume, cease`,
	"belief": `think, believe, know, feel, understand, consider, suppose, imagine, doubt, expect, hope, love,
		hate`,
	"volition": `want, wish, need, ask, demand, request, require, insist, propose, suggest, recommend, urge,
		prefer, ensure, call, like, intend, try`,
	"emotion": `regret, fear, welcome, deplore, pleased, glad, delighted, happy, sorry, surprised, afraid,
		regrettable, shame, pity`,
	"necessity": `important, essential, vital, necessary, crucial, imperative, desirable, right, time,
		unacceptable, appropriate, good, possible, better`,
})

// calendar gives the kind of each word that names a date or a duration.
var calendar = classOfItem(map[string]string{
	"month":   `january, february, march, april, june, july, august, september, october, november, december`,
	"weekday": `monday, tuesday, wednesday, thursday, friday, saturday, sunday`,
	"period":  `year, years, month, months, week, weeks, day, days, decade, decades, century, hour, hours, minutes`,
})

// classOfItem maps each item of the comma-separated lists to the name of its list.
func classOfItem(lists map[string]string) map[string]string {
	names := map[string]string{}
	for name, list := range lists {
		for item := range strings.SplitSeq(list, ",") {
			names[strings.TrimSpace(item)] = name
		}
	}
	return names
}

// markerAt returns the longest marker that words start with, or "".
func markerAt(words []string) string {
	for n := min(markerStarts[words[0]], len(words)); n > 0; n-- {
		if marker := strings.Join(words[:n], " "); markerTypes[marker] != "" {
			return marker
		}
	}
	return ""
}

// timeExpression returns the kind of date or duration that a word is part of, or "".
func timeExpression(word string) string {
	fourDigits := len(word) == 4 && strings.Trim(word, "0123456789") == ""
	if fourDigits && word >= "1500" && word < "2100" {
		return "year"
	}
	return calendar[word]
}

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
