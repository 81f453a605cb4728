// Package reflow breaks the translation of a sentence over the lines or subtitles that held its source.
package reflow

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/format/markup"
)

// A word is a span of text that a line break must not cut.
type word struct {
	markup.Span
	width        int  // its width in columns, not counting tags
	alphanumeric bool // it has a letter or a digit
	opens        bool // it ends in an opening bracket, quote or tag
	endsClause   bool // it ends in punctuation, which is a good place for a break
}

// wordsOf cuts a text at its spaces, and between Chinese or Japanese characters. Lone punctuation and marks join a
// neighbouring word, so that no line holds only those.
func wordsOf(t markup.Text) []word {
	var words []word
	for _, field := range fieldsOf(t) {
		if len(words) == 0 {
			words = append(words, field)
			continue
		}
		last := &words[len(words)-1]
		if last.alphanumeric && !last.opens && (field.alphanumeric || field.opens) {
			words = append(words, field)
			continue
		}
		*last = last.joined(field)
	}
	if n := len(words); n > 1 && !words[n-1].alphanumeric {
		words[n-2] = words[n-2].joined(words[n-1])
		words = words[:n-1]
	}
	return words
}

func (w word) joined(next word) word {
	next.width += w.width + next.Start - w.End
	next.Start = w.Start
	next.alphanumeric = next.alphanumeric || w.alphanumeric
	return next
}

// fieldsOf cuts a text at every possible line break, before wordsOf joins lone punctuation to its neighbours.
func fieldsOf(t markup.Text) []word {
	var fields []word
	previous := ' '
	// extend adds bytes to the last field, or to a new one after a space.
	extend := func(start, end int, apart bool) *word {
		if previous == ' ' || apart {
			fields = append(fields, word{Span: markup.Span{Start: start}})
		}
		fields[len(fields)-1].End = end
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
					field.width += runeWidth(r)
					field.alphanumeric = field.alphanumeric || unicode.IsLetter(r) || unicode.IsDigit(r)
					field.opens = unicode.Is(unicode.Ps, r) || r == '«' && field.width == 1
					field.endsClause = strings.ContainsRune(",;:.!?…、。，！？", r)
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

// punctuationBonus is how many characters a break may move from its proportional place in order to follow punctuation.
const punctuationBonus = 6

// Split cuts a text into consecutive pieces, whose widths are about in proportion to weights.
// No piece is empty, so there are fewer pieces than weights if there are fewer words.
func Split(t markup.Text, weights []int) []markup.Text {
	words := wordsOf(t)
	weights = weights[:min(len(weights), len(words))]
	var width, weight float64 // the totals of the words and weights that remain
	for _, w := range words {
		width += float64(w.width + 1)
	}
	for _, w := range weights {
		weight += float64(w)
	}
	var pieces []markup.Span
	for i := range weights {
		count := len(words)
		if later := len(weights) - 1 - i; later > 0 {
			count = closestBreak(words[:len(words)-later], width*float64(weights[i])/weight)
		}
		for _, w := range words[:count] {
			width -= float64(w.width + 1)
		}
		weight -= float64(weights[i])
		pieces = append(pieces, markup.Span{Start: words[0].Start, End: words[count-1].End})
		words = words[count:]
	}
	return markup.Excerpts(t, pieces)
}

// closestBreak returns how many of the words, one at least, best fill the wanted width.
func closestBreak(words []word, wanted float64) int {
	best, lowest := 1, math.Inf(1)
	width := 0.0
	for i, w := range words {
		width += float64(w.width + 1)
		cost := math.Abs(width - wanted)
		if w.endsClause {
			cost -= punctuationBonus
		}
		if cost < lowest {
			best, lowest = i+1, cost
		}
		if width > wanted+punctuationBonus {
			break
		}
	}
	return best
}

// Wrap is Split for the lines of one subtitle. If a piece would be wider than width, it cuts the text into the
// fewest pieces of about equal width that fit, and never fewer than weights. A width under 1 sets no limit.
func Wrap(t markup.Text, weights []int, width int) []markup.Text {
	pieces := Split(t, weights)
	overflows := func(piece markup.Text) bool { return widthOf(piece) > width && len(wordsOf(piece)) > 1 }
	if width < 1 || !slices.ContainsFunc(pieces, overflows) {
		return pieces
	}
	// Filling each line in turn gives the fewest lines. Filling to the narrowest width that needs no more lines than
	// that makes the lines even.
	words := wordsOf(t)
	count := max(len(fill(words, width)), len(weights))
	narrowest := sort.Search(width, func(narrower int) bool { return len(fill(words, narrower)) <= count })
	return markup.Excerpts(t, fill(words, narrowest))
}

// fill puts as many words on each line as fit in width, and at least one.
func fill(words []word, width int) []markup.Span {
	var lines []markup.Span
	used := 0
	for i, w := range words {
		if i > 0 {
			used += w.Start - words[i-1].End + w.width
		}
		if i == 0 || used > width {
			lines, used = append(lines, w.Span), w.width
		}
		lines[len(lines)-1].End = w.End
	}
	return lines
}

// widthOf returns the columns that the plain text of t takes.
func widthOf(t markup.Text) int {
	width := 0
	for _, r := range t.Plain() {
		width += runeWidth(r)
	}
	return width
}

// runeWidth counts a Chinese or Japanese character as two columns.
func runeWidth(r rune) int {
	if isUnspaced(r) {
		return 2
	}
	return 1
}
