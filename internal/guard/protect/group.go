package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// maxDepth is the deepest nesting of pairs. Opening and closing marks below it become hidden marks.
const maxDepth = 100

// pairUp matches opening and closing marks. A mark gets another role if it has no partner, or if a barrier lies between
// the two. The pairs that remain are well nested.
func pairUp(marks []mark) {
	var open []int // the indexes of the opening marks that are not closed yet
	lastBarrier := -1
	giveUp := func(from int) {
		for _, i := range open[from:] {
			marks[i].role = loneRole(marks[i])
		}
		open = open[:from]
	}
	for i := range marks {
		m := &marks[i]
		switch {
		case m.role == barrier:
			lastBarrier = i
		case m.role == opening && len(open) == maxDepth:
			m.role = hidden
		case m.role == opening:
			open = append(open, i)
		case m.role == closing:
			depth := partnerDepth(marks, open, *m)
			if depth < 0 {
				m.role = hidden
				continue
			}
			giveUp(depth + 1)
			if open[depth] < lastBarrier {
				marks[open[depth]].role = hidden
				m.role = hidden
			}
			open = open[:depth]
		}
	}
	giveUp(0)
}

// partnerDepth returns the index in open of a closing mark's partner, or -1. A tag that the scanner found inside a
// given pair cannot close one outside that pair.
func partnerDepth(marks []mark, open []int, closing mark) int {
	for depth, i := range slices.Backward(open) {
		m := marks[i]
		if m.given == closing.given && m.id == closing.id && m.name == closing.name {
			return depth
		}
		if m.given && !closing.given {
			break
		}
	}
	return -1
}

// collapse merges each pair that encloses no letter or digit to translate, such as <b>%s</b>, into one mark.
func collapse(line string, marks []mark) []mark {
	kept := marks[:0]
	var open []int    // the indexes in kept of the opening marks that are not closed yet
	lastText := -1    // the start of the last plain part with a letter or a digit
	lastVisible := -1 // the start of the last placeholder or symbol
	end := 0
	for _, m := range marks {
		if strings.ContainsFunc(line[end:m.Start], isAlphanumeric) {
			lastText = end
		}
		end = m.End
		switch m.role {
		case placeholder, symbol:
			lastVisible = m.Start
		case opening:
			open = append(open, len(kept))
		case closing:
			first := open[len(open)-1]
			open = open[:len(open)-1]
			// In "<b>%s </b>is", the pair holds the only space between two words.
			separates := line[m.Start-1] == ' ' && isAlphanumeric(token.RuneAt(line, m.End))
			if start := kept[first].Start; lastText < start && (!separates || lastVisible < start) {
				kept = kept[:first]
				m = mark{Span: token.Span{Start: start, End: m.End}, role: hidden, given: m.given}
				if lastVisible > start {
					m.role = placeholder
				}
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// maxAffix is the most adjacent letters that a placeholder absorbs: the x of %dx%d, or the KB of %dKB.
const maxAffix = 2

// group merges placeholders that touch, with their affixes, since the model would not copy X1X2. A placeholder that is
// attached to a real word, as in file%s, becomes a hidden mark, so that the word is translated.
func group(line string, marks []mark) []mark {
	kept := marks[:0]
	for i, m := range marks {
		from, to := 0, len(line)
		if len(kept) > 0 {
			from = kept[len(kept)-1].End
		}
		if i+1 < len(marks) {
			to = marks[i+1].Start
		}
		if m.role == placeholder {
			m = withAffixes(line, m, from, to)
		}
		for len(kept) > 0 && touch(line, kept[len(kept)-1], m) {
			last := kept[len(kept)-1]
			kept = kept[:len(kept)-1]
			m = mark{Span: token.Span{Start: last.Start, End: m.End}, given: last.given && m.given}
		}
		kept = append(kept, m)
	}
	return kept
}

// withAffixes widens a placeholder, within line[from:to], by the letters and digits that touch it.
func withAffixes(line string, m mark, from, to int) mark {
	inName := func(r rune) bool { return token.InSpacedWord(r) || r == '_' }
	before := line[from+len(strings.TrimRightFunc(line[from:m.Start], inName)) : m.Start]
	after := line[m.End : to-len(strings.TrimLeftFunc(line[m.End:to], inName))]
	isWord := func(s string) bool {
		return utf8.RuneCountInString(s) > maxAffix && !strings.ContainsAny(s, "_0123456789")
	}
	// An entity for a letter that the model cannot read is part of its word, so the whole word is kept.
	if (isWord(before) || isWord(after)) && !entity.MatchString(m.In(line)) {
		m.role = hidden
		return m
	}
	m.Start -= len(before)
	m.End += len(after)
	return m
}

// touch reports whether two neighbouring marks should be merged into one placeholder.
func touch(line string, a, b mark) bool {
	between := line[a.End:b.Start]
	if a.role == placeholder && b.role == placeholder {
		return !strings.ContainsFunc(between, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsLetter(r) }) &&
			!strings.ContainsAny(between, `()[]"'`)
	}
	return between == "" && (a.role == placeholder && b.role == symbol || a.role == symbol && b.role == placeholder)
}
