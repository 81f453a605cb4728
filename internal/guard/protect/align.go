package protect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// This file takes places in a source to places in its translation, by what the translation attended to.

// shortWord is the most letters of a word that is taken for an article or a preposition.
const shortWord = 3

// The gains of the units in a run. Only their ratios matter: a short word between two that belong
// is taken in, as in "pomme de terre", and a long one is not.
const (
	wordGain      = 1.0
	shortWordGain = 0.5
	slotGain      = 4.0
	markGain      = 0.1
)

// bestRun returns the run of free units that best translates a span of Text, which holds whole words.
func (p *Passage) bestRun(units []unit, span token.Span, isFree func(place int) bool) (token.Span, bool) {
	held := span.In(p.Text)
	words := strings.FieldsFunc(held, func(r rune) bool { return !inWord(r) })
	// Where no word attended mostly to the span, one that did so in part will do.
	for _, least := range []float64{0.5, 0.01} {
		var best token.Span
		var bestGain, gain float64
		start := 0
		for i, u := range units {
			if gain <= 0 {
				gain = 0
				start = i
			}
			if !isFree(i) {
				gain = 0
				continue
			}
			gain += u.gain(share(u.links, span) >= least, held)
			if gain > bestGain {
				best = token.Span{Start: start, End: i + 1}
				bestGain = gain
			}
		}
		if bestGain > 0 {
			return trimRun(units, best, words), true
		}
	}
	return token.Span{}, false
}

// gain returns what a unit adds to a run that translates held. It is negative if the unit does not belong there.
func (u unit) gain(belongs bool, held string) float64 {
	var gain float64
	switch {
	case u.kind == spaceUnit:
		return 0
	case u.kind == slotUnit:
		gain = slotGain
	case u.kind == markUnit:
		gain = markGain
		belongs = belongs && hasLike(held, token.RuneAt(u.text, 0))
	case isShort(u.text):
		gain = shortWordGain
	default:
		gain = wordGain
	}
	if belongs {
		return gain
	}
	return -gain
}

func hasLike(s string, mark rune) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return alike(r, mark) })
}

func isShort(word string) bool {
	first := token.RuneAt(word, 0)
	return utf8.RuneCountInString(word) <= shortWord && unicode.IsLetter(first) && !token.WithoutSpaces(first)
}

// trimRun takes short words from the ends of a run, since an article attends to its noun. It leaves an end
// at which the source's words have a short one too, beside others.
func trimRun(units []unit, run token.Span, words []string) token.Span {
	if len(words) == 0 {
		return run
	}
	isFunctionWord := func(u unit) bool {
		isAcronym := len(u.text) > 1 && u.text == strings.ToUpper(u.text)
		return u.kind == wordUnit && isShort(u.text) && !isAcronym
	}
	for (len(words) == 1 || !isShort(words[0])) && isFunctionWord(units[run.Start]) {
		next := run.Start + 1
		for next < run.End && !units[next].isWord() {
			next++
		}
		if next == run.End {
			break
		}
		run.Start = next
	}
	for (len(words) == 1 || !isShort(words[len(words)-1])) && isFunctionWord(units[run.End-1]) {
		end := run.End - 1
		for end > run.Start && !units[end-1].isWord() {
			end--
		}
		if end == run.Start {
			break
		}
		run.End = end
	}
	return run
}

// boundary returns the place between the units of a sentence that best parts those that attended before an offset
// of Text from the others. It lies at the end of a word or of a mark, unless it is the sentence's start.
func boundary(units []unit, offset int) int {
	first := 0
	if len(units) > 0 && units[0].kind == spaceUnit {
		first = 1
	}
	best, bestScore, score := first, 0, 0
	for i := first; i < len(units); i++ {
		u := units[i]
		weight := 2
		switch u.kind {
		case spaceUnit:
			continue
		case markUnit:
			weight = 1
		}
		if u.links[0] >= offset {
			weight = -weight
		}
		score += weight
		if score > bestScore && endsWord(units, i) {
			best = i + 1
			bestScore = score
		}
	}
	return best
}

// endsWord reports whether something may follow the unit at a place without cutting a word such as l'eau.
func endsWord(units []unit, place int) bool {
	rest := units[place+1:]
	if len(rest) == 0 || rest[0].kind == spaceUnit || token.WithoutSpaces(token.RuneAt(rest[0].text, 0)) {
		return true
	}
	return rest[0].kind == markUnit && (len(rest) == 1 || !rest[1].isWord())
}

// wholeWords widens a span of Text to the words and the slots that it cuts, and takes the spaces from its ends.
func (p *Passage) wholeWords(span token.Span) token.Span {
	span.Start = span.End - len(strings.TrimLeftFunc(span.In(p.Text), unicode.IsSpace))
	span.End = span.Start + len(strings.TrimRightFunc(span.In(p.Text), unicode.IsSpace))
	// No word is longer than this, and a line may be one run of letters with many tags in it.
	const reach = 100
	if inWord(token.RuneAt(p.Text, span.Start)) {
		from := max(span.Start-reach, 0)
		span.Start = from + len(strings.TrimRightFunc(p.Text[from:span.Start], inWord))
	}
	if inWord(token.RuneBefore(p.Text, span.End)) {
		to := min(span.End+reach, len(p.Text))
		span.End = to - len(strings.TrimLeftFunc(p.Text[span.End:to], inWord))
	}
	if before := p.slotsIn(token.Span{End: span.Start}); len(before) > 0 && before[len(before)-1].End > span.Start {
		span.Start = before[len(before)-1].Start
	}
	return span
}
