package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// maxDepth is the deepest nesting of pairs. The marks of deeper ones are silent.
const maxDepth = 100

// pairUp gives another role to each opening or closing mark that has no partner, or whose partner lies beyond
// a barrier. The pairs that are left are well nested.
func pairUp(marks []mark) {
	var open []int // the places of the opening marks that wait for their partners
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
			m.role = silent
		case m.role == opening:
			open = append(open, i)
		case m.role == closing:
			depth := partnerDepth(marks, open, *m)
			if depth < 0 {
				m.role = silent
				continue
			}
			giveUp(depth + 1)
			if open[depth] < lastBarrier {
				marks[open[depth]].role = silent
				m.role = silent
			}
			open = open[:depth]
		}
	}
	giveUp(0)
}

// partnerDepth returns the place in open of a closing mark's partner, or -1. A tag that was found never reaches
// out of a pair that was given.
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

// collapse makes one mark of each pair that holds neither a letter nor a digit, as <b>%s</b> does.
func collapse(line string, marks []mark) []mark {
	kept := marks[:0]
	var open []int // places in kept
	lastText := -1 // the start of the last plain part with a letter or a digit
	lastWord := -1 // the start of the last word or sign
	end := 0
	for _, m := range marks {
		if strings.ContainsFunc(line[end:m.Start], isAlphanumeric) {
			lastText = end
		}
		end = m.End
		switch m.role {
		case word, sign:
			lastWord = m.Start
		case opening:
			open = append(open, len(kept))
		case closing:
			first := open[len(open)-1]
			open = open[:len(open)-1]
			if start := kept[first].Start; lastText < start {
				kept = kept[:first]
				m = mark{Span: token.Span{Start: start, End: m.End}, role: silent, given: m.given}
				if lastWord > start {
					m.role = word
				}
			}
		}
		kept = append(kept, m)
	}
	return kept
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// maxAffix is the most letters that a word takes in from beside it: the x of %dx%d, or the KB of %dKB.
const maxAffix = 2

// group makes one word of those that touch, with what is written onto them, since the model would not copy X1X2.
// A word that is written onto a real word, as in file%s, becomes silent, so that the real one is translated.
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
		if m.role == word {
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

// withAffixes widens a word, within line[from:to], by the letters and digits that touch it.
func withAffixes(line string, m mark, from, to int) mark {
	inName := func(r rune) bool { return token.InSpacedWord(r) || r == '_' }
	before := line[from+len(strings.TrimRightFunc(line[from:m.Start], inName)) : m.Start]
	after := line[m.End : to-len(strings.TrimLeftFunc(line[m.End:to], inName))]
	isWord := func(s string) bool {
		return utf8.RuneCountInString(s) > maxAffix && !strings.ContainsAny(s, "_0123456789")
	}
	// An entity for a letter is a part of its word, which thus stays as it is.
	if (isWord(before) || isWord(after)) && !entity.MatchString(m.In(line)) {
		m.role = silent
		return m
	}
	m.Start -= len(before)
	m.End += len(after)
	return m
}

// touch reports whether two neighbouring marks are better read as one word.
func touch(line string, a, b mark) bool {
	between := line[a.End:b.Start]
	if a.role == word && b.role == word {
		return !strings.ContainsFunc(between, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsLetter(r) }) &&
			!strings.ContainsAny(between, `()[]"'`)
	}
	return between == "" && (a.role == word && b.role == sign || a.role == sign && b.role == word)
}
