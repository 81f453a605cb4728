package office

import (
	"slices"
	"strings"

	"nmtx/internal/format/inline"
	"nmtx/internal/format/markup"
	"nmtx/internal/format/xmltree"
)

// A spelling is a paragraph as one line with the tags of HTML, which the translator knows how to place. Text in the
// paragraph's main format is bare, and other formats and ranges are pairs of tags.
type spelling struct {
	inline.Collector
	atoms []atom
	// partners[i] is the index of the other end of the range that atom i starts or ends, if the range is spelled as a
	// pair. Otherwise it is noPartner.
	partners []int
	line     strings.Builder
	tokens   []token
	format   *format // the main format
}

const noPartner = -1

// A token is a piece of the line, and the atoms that it stands for.
type token struct {
	start int // in the line
	atoms []atom
	// opens is the format of the text inside a pair, if the token is its first tag.
	opens  *format
	closes bool
	// spaceBefore and spaceAfter are the spaces that belong to this mark in the source, and lie outside it in the line.
	spaceBefore, spaceAfter []atom
	// translation is set, in place of all else, if the token is a piece of a translation.
	translation string
}

func (t token) isSpace() bool {
	return t.translation == " " || len(t.atoms) > 0 && t.atoms[0].isSpace()
}

func spell(atoms []atom) *spelling {
	s := &spelling{atoms: atoms}
	s.matchRanges()
	s.format = s.mainFormat(0, len(atoms))
	s.addAtoms(0, len(atoms), s.format)
	return s
}

// matchRanges finds the ranges that have both ends in the paragraph, and that nest.
func (s *spelling) matchRanges() {
	s.partners = slices.Repeat([]int{noPartner}, len(s.atoms))
	ends := map[string]int{}
	for i, a := range s.atoms {
		if a.kind == rangeEnd {
			ends[a.id] = i
		}
	}
	const maxOpen = 32 // of bookmarks and fields; it bounds the time that a paragraph takes
	var open []int
	for i, a := range s.atoms {
		if a.kind == rangeStart && ends[a.id] > i && (len(open) < maxOpen || a.rank == elementRank) {
			open = append(open, i)
		}
		if a.kind != rangeEnd {
			continue
		}
		depth := slices.IndexFunc(open, func(start int) bool { return s.atoms[start].id == a.id })
		switch {
		case depth < 0:
		case slices.ContainsFunc(open[depth+1:], func(inner int) bool { return s.atoms[inner].rank >= a.rank }):
			open = slices.Delete(open, depth, depth+1)
		default:
			s.partners[i], s.partners[open[depth]] = open[depth], i
			open = open[:depth]
		}
	}
}

// mainFormat returns the format for the bare text among atoms[from:to]. That is the one with the most text, except that
// the plainest counts fourfold, since the words that a translation adds are more likely plain than bold.
func (s *spelling) mainFormat(from, to int) *format {
	var formats []*format
	sizes := map[string]int{}
	for i := from; i < to; i = max(i, s.partners[i]) + 1 {
		if a := s.atoms[i]; hasLetters(s.atoms[i : i+1]) {
			formats = append(formats, a.format)
			sizes[a.format.key] += len(a.text)
		}
	}
	if len(formats) == 0 { // all the words are inside ranges
		i := slices.IndexFunc(s.atoms[from:to], func(a atom) bool { return a.kind == textContent })
		return s.atoms[from+i].format
	}
	plainest := slices.MinFunc(formats, func(a, b *format) int { return len(a.key) - len(b.key) })
	sizes[plainest.key] *= 4
	return slices.MaxFunc(formats, func(a, b *format) int { return sizes[a.key] - sizes[b.key] })
}

// addToken appends text to the line, and returns its offsets.
func (s *spelling) addToken(text string, t token) (start, end int) {
	t.start = s.line.Len()
	s.tokens = append(s.tokens, t)
	s.line.WriteString(text)
	return t.start, s.line.Len()
}

// hyphens removes the soft hyphens and replaces the non-breaking ones, with which a model would not know a word.
var hyphens = strings.NewReplacer("\u00ad", "", "\u2011", "-")

// addAtoms spells atoms[from:to], among which text in the main format is bare.
func (s *spelling) addAtoms(from, to int, main *format) {
	for i := from; i < to; {
		a, next := s.atoms[i], i+1
		switch {
		case s.isWhole(i):
			next = s.partners[i] + 1
			s.addMark(i, next)
		case s.partners[i] > i:
			next = s.partners[i] + 1
			s.addRange(i, main)
		case a.kind != textContent:
			for next < to && s.isSilent(i) && s.isSilent(next) {
				next++
			}
			s.addMark(i, next)
		case isNeutral(a.text) || a.format.key == main.key:
			start, end := s.addToken(a.text, token{atoms: s.atoms[i:next]})
			if a.isSpace() {
				s.AddPlain(start, end, " ")
			} else {
				s.AddPlain(start, end, hyphens.Replace(a.text))
			}
		default:
			next = s.endOfFormat(i, to, main)
			s.addFormatted(i, next)
		}
		i = next
	}
}

// isNeutral reports whether a text has only spaces and punctuation, whose format is usually an accident of typing.
func isNeutral(text string) bool {
	return strings.Trim(text, " \u00a0\u00ad\u2011.,;:!?'’‘\"“”«»()-–—…。，、") == ""
}

// isWhole reports whether atom i starts a range that has nothing to translate, and can move as one mark.
func (s *spelling) isWhole(i int) bool {
	if s.partners[i] < i {
		return false
	}
	for j := i + 1; j < s.partners[i]; j++ {
		if hasLetters(s.atoms[j:j+1]) || s.atoms[i].rank != fieldRank && s.isFixed(j) {
			return false
		}
	}
	return true
}

// isFixed reports whether atom i stays in its place: it is a barrier, or a piece of a field that is not in one pair.
func (s *spelling) isFixed(i int) bool {
	a := s.atoms[i]
	return a.kind == barrier || a.rank == fieldRank && s.partners[i] < 0
}

// isSilent reports whether atom i is hidden, and free to move with the hidden atoms next to it.
func (s *spelling) isSilent(i int) bool {
	a := s.atoms[i]
	return (a.kind == hidden || a.kind == rangeStart || a.kind == rangeEnd) && s.partners[i] < 0 &&
		a.rank == bookmarkRank && !a.isFieldCode
}

// endOfFormat returns the end of the atoms from i on that one pair gives the format of atom i. The pair takes in a few
// atoms of other formats if its own comes back after them, as with an italic word in a bold phrase.
func (s *spelling) endOfFormat(i, to int, main *format) int {
	const maxInner = 8
	last := i
	for j, inner := i+1, 0; j < to && inner < maxInner; j++ {
		switch a := s.atoms[j]; {
		case s.isWhole(j):
			j = s.partners[j]
		case s.partners[j] > j || s.isFixed(j) || a.kind == lineBreak || a.isFieldCode:
			return last + 1
		case a.kind != textContent || isNeutral(a.text):
		case a.format.key == main.key:
			return last + 1
		case a.format.key == s.atoms[i].format.key:
			last, inner = j, 0
			continue
		}
		inner++
	}
	return last + 1
}

// addFormatted spells atoms[from:to], which start and end with text that is not in the main format.
func (s *spelling) addFormatted(from, to int) {
	f := s.atoms[from].format
	before, after := s.ownSpaces(from-1, -1, f), s.ownSpaces(to, 1, f)
	if !hasLetters(s.atoms[from:to]) {
		s.addMark(from, to)
		mark := &s.tokens[len(s.tokens)-1]
		mark.spaceBefore, mark.spaceAfter = before, after
		return
	}
	start, end := s.addToken("<b>", token{opens: f, spaceBefore: before})
	pair := s.Open(start, end, inline.Word)
	s.addAtoms(from, to, f)
	start, end = s.addToken("</b>", token{closes: true, spaceAfter: after})
	s.Close(pair, start, end)
}

// ownSpaces returns the spaces from atom i on, in the direction of step, if the first of them has the format f.
func (s *spelling) ownSpaces(i, step int, f *format) []atom {
	isSpace := func(i int) bool { return 0 <= i && i < len(s.atoms) && s.atoms[i].isSpace() }
	if !isSpace(i) || s.atoms[i].format.key != f.key {
		return nil
	}
	last := i
	for isSpace(last + step) {
		last += step
	}
	return s.atoms[min(i, last) : max(i, last)+1]
}

// addRange spells the range that atom i starts. Spaces at its ends go outside it, where the translator keeps them.
func (s *spelling) addRange(i int, outer *format) {
	first, last, main := i+1, s.partners[i], outer
	for s.atoms[i].rank == fieldRank && first < last && s.atoms[first].isFieldCode && s.partners[first] == noPartner {
		first++
	}
	if hasLetters(s.atoms[first:last]) {
		main = s.mainFormat(first, last)
	}
	role := inline.Word
	if s.atoms[i].isLink {
		role = inline.Link
	}
	from, to := first, last
	if from < to && s.atoms[from].isSpace() {
		from++
	}
	if from < to && s.atoms[to-1].isSpace() {
		to--
	}
	s.addAtoms(first, from, outer)
	start, end := s.addToken("<a>", token{atoms: s.atoms[i:first], opens: main, spaceBefore: s.atoms[first:from]})
	pair := s.Open(start, end, role)
	s.addAtoms(from, to, main)
	start, end = s.addToken("</a>", token{atoms: s.atoms[last : last+1], closes: true, spaceAfter: s.atoms[to:last]})
	s.Close(pair, start, end)
	s.addAtoms(to, last, outer)
}

// addMark spells atoms[from:to] as one standalone mark.
func (s *spelling) addMark(from, to int) {
	var shown strings.Builder
	isBreak := false
	for _, a := range s.atoms[from:to] {
		shown.WriteString(a.text)
		if a.kind == visible && a.text == "" {
			shown.WriteString("…")
		}
		isBreak = isBreak || a.kind == lineBreak || a.text != ""
	}
	text, role := "<wbr>", inline.Silent
	switch words := markup.CollapseSpace(markup.Printable(shown.String())); {
	case words != "":
		text, role = "<var>"+xmltree.Escaper.Replace(words)+"</var>", inline.Word
	case isBreak:
		text, role = "<br>", inline.Break
	}
	start, end := s.addToken(text, token{atoms: s.atoms[from:to]})
	if s.isFixed(from) || s.atoms[from].isFieldCode {
		s.Cut()
	} else {
		s.AddMark(start, end, role)
	}
}
