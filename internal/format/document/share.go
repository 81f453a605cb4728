package document

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// This file shares the translation of a sentence out among the lines that held its source.

// An extent is the bytes [start, end) of a string.
type extent struct{ start, end int }

// trimmed returns e without the white space that s has at its two ends.
func (e extent) trimmed(s string) extent {
	start := e.end - len(strings.TrimLeftFunc(s[e.start:e.end], unicode.IsSpace))
	return extent{start, start + len(strings.TrimRightFunc(s[start:e.end], unicode.IsSpace))}
}

// A lineWord is a stretch of a text that a line break must not cut.
type lineWord struct {
	extent
	width  int  // its characters, without those of tags
	solid  bool // it has a letter or a digit
	opens  bool // it ends in an opening bracket, quote or tag
	pauses bool // it ends in punctuation, which is a good place for a break
}

// lineWords cuts a text at its spaces, and between the characters of Chinese and Japanese.
// Lone punctuation and marks join a neighbour, so that no line holds only those.
func lineWords(t markup.Text) []lineWord {
	var words []lineWord
	for _, field := range lineFields(t) {
		if len(words) == 0 {
			words = append(words, field)
			continue
		}
		last := &words[len(words)-1]
		if last.solid && !last.opens && (field.solid || field.opens) {
			words = append(words, field)
			continue
		}
		*last = last.joined(field)
	}
	if n := len(words); n > 1 && !words[n-1].solid {
		words[n-2] = words[n-2].joined(words[n-1])
		words = words[:n-1]
	}
	return words
}

func (w lineWord) joined(next lineWord) lineWord {
	next.start = w.start
	next.width += w.width
	next.solid = next.solid || w.solid
	return next
}

// lineFields is lineWords before any are joined.
func lineFields(t markup.Text) []lineWord {
	var fields []lineWord
	previous := ' '
	// extend adds bytes to the last field, or to a new one after a space.
	extend := func(start, end int, apart bool) *lineWord {
		if previous == ' ' || apart {
			fields = append(fields, lineWord{extent: extent{start: start}})
		}
		fields[len(fields)-1].end = end
		return &fields[len(fields)-1]
	}
	at := 0
	for part := range t.Parts() {
		if part.Kind != markup.Plain {
			field := extend(at, at+len(part.String), false)
			field.opens = part.Kind == markup.Opening
			previous = 0
		} else {
			for i, r := range part.String {
				if r != ' ' {
					field := extend(at+i, at+i+utf8.RuneLen(r), isUnspaced(r) && breaksBeforeUnspaced(previous))
					field.width++
					field.solid = field.solid || unicode.IsLetter(r) || unicode.IsDigit(r)
					field.opens = unicode.Is(unicode.Ps, r) || r == '«' && field.width == 1
					field.pauses = strings.ContainsRune(",;:.!?…、。，！？", r)
				}
				previous = r
			}
		}
		at += len(part.String)
	}
	return fields
}

// isUnspaced reports whether r is of a script in which a line may end between any two characters.
func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func breaksBeforeUnspaced(r rune) bool {
	return isUnspaced(r) || strings.ContainsRune("、。，！？", r)
}

// pauseBonus is how many characters from its proportional place a break may move to follow punctuation.
const pauseBonus = 6

// shareWords divides words into consecutive shares, whose widths are about in proportion to weights.
// No share is empty, so there are fewer shares than weights if there are fewer words.
func shareWords(words []lineWord, weights []int) [][]lineWord {
	weights = weights[:min(len(weights), len(words))]
	var width, weight float64 // of what is not shared out yet
	for _, w := range words {
		width += float64(w.width + 1)
	}
	for _, w := range weights {
		weight += float64(w)
	}
	var shares [][]lineWord
	for i := 0; i < len(weights)-1; i++ {
		wanted := width * float64(weights[i]) / weight
		count := closestBreak(words[:len(words)-(len(weights)-1-i)], wanted)
		for _, w := range words[:count] {
			width -= float64(w.width + 1)
		}
		weight -= float64(weights[i])
		shares = append(shares, words[:count])
		words = words[count:]
	}
	if len(words) > 0 {
		shares = append(shares, words)
	}
	return shares
}

// closestBreak returns how many of the words, one at least, best fill the wanted width.
func closestBreak(words []lineWord, wanted float64) int {
	best, lowest := 1, math.Inf(1)
	width := 0.0
	for i, w := range words {
		width += float64(w.width + 1)
		cost := math.Abs(width - wanted)
		if w.pauses {
			cost -= pauseBonus
		}
		if cost < lowest {
			best, lowest = i+1, cost
		}
		if width > wanted+pauseBonus {
			break
		}
	}
	return best
}

// extentsOf returns the bytes that each share covers.
func extentsOf(shares [][]lineWord) []extent {
	extents := make([]extent, len(shares))
	for i, share := range shares {
		extents[i] = extent{share[0].start, share[len(share)-1].end}
	}
	return extents
}

// excerpts returns the parts of t at the extents, which are in order and cut no mark.
// A pair that reaches out of an excerpt is closed at its end, and opened again in the next.
func excerpts(t markup.Text, extents []extent) []markup.Text {
	partOf := func(m markup.Mark) markup.Part {
		return markup.Part{String: t.String[m.Start:m.End], Kind: m.Kind, ID: m.ID}
	}
	closings := map[int]markup.Part{}
	for _, m := range t.Marks {
		if m.Kind == markup.Closing {
			closings[m.ID] = partOf(m)
		}
	}
	var texts []markup.Text
	var open []markup.Part
	marks := t.Marks
	for _, e := range extents {
		var b markup.Builder
		for _, opening := range open {
			b.Add(opening)
		}
		at := e.start
		for ; len(marks) > 0 && marks[0].Start < e.end; marks = marks[1:] {
			m := marks[0]
			switch m.Kind {
			case markup.Opening:
				open = append(open, partOf(m))
			case markup.Closing:
				open = open[:len(open)-1]
			}
			if m.Start >= e.start {
				b.Plain(t.String[at:m.Start])
				b.Add(partOf(m))
				at = m.End
			}
		}
		b.Plain(t.String[at:e.end])
		for _, opening := range slices.Backward(open) {
			b.Add(closings[opening.ID])
		}
		texts = append(texts, b.Text())
	}
	return texts
}

// inSourceOrder returns t with the chosen standalone marks in the order of their IDs,
// in the places that such marks have in t.
func inSourceOrder(t markup.Text, chosen func(markup.Part) bool) markup.Text {
	var sorted []markup.Part
	for part := range t.Parts() {
		if part.Kind == markup.Standalone && chosen(part) {
			sorted = append(sorted, part)
		}
	}
	slices.SortFunc(sorted, func(a, b markup.Part) int { return a.ID - b.ID })
	var b markup.Builder
	for part := range t.Parts() {
		if part.Kind == markup.Standalone && chosen(part) {
			part, sorted = sorted[0], sorted[1:]
		}
		b.Add(part)
	}
	return b.Text()
}

// joinTexts returns the texts as one, with a separator between them. Their marks must have distinct IDs.
func joinTexts(texts []markup.Text, separator string) markup.Text {
	var b markup.Builder
	for i, t := range texts {
		if i > 0 {
			b.Plain(separator)
		}
		for part := range t.Parts() {
			b.Add(part)
		}
	}
	return b.Text()
}

// startsLower reports whether the first character of s is a small letter.
func startsLower(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first)
}
