package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

type unitKind int

const (
	wordUnit  unitKind = iota
	markUnit           // one character of punctuation
	spaceUnit          // a run of white space
	slotUnit
)

// A unit is a part of a translation that no tag may cut.
type unit struct {
	kind unitKind
	text string
	// links holds offsets in the passage's Text: one for each byte that the model wrote. It is never empty.
	links []int
	// slot is set for a slotUnit. Its mark, if it has one, is written in place of text.
	slot *slot
}

func (u unit) isWord() bool { return u.kind == wordUnit || u.kind == slotUnit }

func slotUnitOf(s *slot) unit {
	return unit{kind: slotUnit, text: s.wanted, links: []int{s.Start}, slot: s}
}

// appendUnits cuts a span of a draft into units. Two runs of white space become one.
func appendUnits(units []unit, d codec.Draft, span token.Span) []unit {
	for at := span.Start; at < span.End; {
		rest := d.Text[at:span.End]
		r, size := utf8.DecodeRuneInString(rest)
		kind := markUnit
		switch {
		case inWord(r):
			kind = wordUnit
			size = len(rest) - len(strings.TrimLeftFunc(rest, inWord))
		case r == '&': // a model that was trained on escaped text writes entities
			size = max(size, len(entity.FindString(rest)))
		case unicode.IsSpace(r):
			kind = spaceUnit
			size = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		case unicode.IsLetter(r):
			kind = wordUnit
			size = len(rest) - len(strings.TrimLeftFunc(rest[size:], unicode.IsMark))
		}
		if kind != spaceUnit || len(units) == 0 || units[len(units)-1].kind != spaceUnit {
			units = append(units, unit{kind: kind, text: rest[:size], links: d.Links[at : at+size]})
		}
		at += size
	}
	return units
}

// sentenceUnits cuts the draft of a sentence into units, among which each of the slots is exactly once.
func (p *Passage) sentenceUnits(d codec.Draft, slots []slot) ([]unit, review.Flags) {
	type site struct {
		token.Span
		slot *slot // nil for text that is dropped
	}
	spans, extra := locate(slots, d.Text, d.Links)
	var sites []site
	for i, span := range spans {
		if span.Len() > 0 {
			sites = append(sites, site{span, &slots[i]})
		}
	}
	var flags review.Flags
	for _, span := range slices.Concat(extra, p.invented(d.Text, slots)) {
		span.Start = len(strings.TrimRight(d.Text[:span.Start], " "))
		sites = append(sites, site{Span: span})
		flags |= review.Placeholder
	}
	slices.SortStableFunc(sites, func(a, b site) int { return a.Start - b.Start })

	var units []unit
	placed := map[*slot]bool{}
	at := 0
	for _, s := range sites {
		if s.Start < at {
			continue
		}
		units = appendUnits(units, d, token.Span{Start: at, End: s.Start})
		at = s.End
		if s.slot != nil {
			// Straight quotes take no space inside, as guillemets do.
			if strings.HasPrefix(s.In(d.Text), "»") && len(units) > 0 && units[len(units)-1].kind == spaceUnit {
				units = units[:len(units)-1]
			}
			if strings.HasSuffix(s.In(d.Text), "«") && strings.HasPrefix(d.Text[at:], " ") {
				at++
			}
			units = append(units, slotUnitOf(s.slot))
			if written := s.In(d.Text); s.slot.anyCase && strings.EqualFold(written, s.slot.wanted) {
				units[len(units)-1].text = written
			}
			placed[s.slot] = true
		}
	}
	units = appendUnits(units, d, token.Span{Start: at, End: len(d.Text)})
	for i := range slots {
		if !placed[&slots[i]] {
			var flag review.Flags
			units, flag = p.force(units, &slots[i])
			flags |= flag
		}
	}
	p.capitalizeTerm(units, d)
	return units, flags
}

// invented returns the places where the model has itself written the bytes of a mark that it never saw.
func (p *Passage) invented(translation string, slots []slot) []token.Span {
	var spans []token.Span
	for _, s := range slots {
		bytes := s.mark.In(p.line)
		isCode := len(bytes) > 1 && strings.ContainsFunc(bytes, func(r rune) bool { return !isAlphanumeric(r) })
		if s.isStandIn() && isCode && strings.Contains(translation, bytes) && !strings.Contains(p.Text, bytes) {
			spans = append(spans, slot{wanted: bytes}.occurrences(translation)...)
		}
	}
	return spans
}

// capitalizeTerm gives a capital to a term that starts a sentence, if the source's sentence has one.
func (p *Passage) capitalizeTerm(units []unit, d codec.Draft) {
	first := slices.IndexFunc(units, unit.isWord)
	source := strings.TrimLeftFunc(d.Sentence.In(p.Text), func(r rune) bool { return !isAlphanumeric(r) })
	if first >= 0 && units[first].kind == slotUnit && startsWithCapital(source) {
		units[first].text = token.Capitalize(units[first].text)
	}
}

// force puts a slot that the model did not write into the units of its sentence, where attention says that it
// belongs. It takes the place of what the model wrote for it, if anything.
func (p *Passage) force(units []unit, s *slot) ([]unit, review.Flags) {
	flag := review.Placeholder
	if s.isTerm() {
		flag = review.Term
	}
	run, found := p.writtenFor(units, s)
	if found {
		if units[run.Start].text == string(codec.Gap) && run.Len() == 1 && !s.isTerm() {
			flag = 0 // the model knew that something it cannot spell goes there
		}
		units = slices.Replace(units, run.Start, run.End, slotUnitOf(s))
	} else {
		run.Start = boundary(units, s.Start)
		units = slices.Insert(units, run.Start, slotUnitOf(s))
	}
	place := run.Start
	space := unit{kind: spaceUnit, text: " ", links: []int{s.Start}}
	before, after := token.RuneBefore(p.Text, s.Start), token.RuneAt(p.Text, s.End)
	spaced := s.isTerm() && inWord(token.RuneAt(s.wanted, 0)) || s.isStandIn()
	needsSpace := func(neighbour unit, inSource rune) bool {
		if neighbour.kind == spaceUnit || token.WithoutSpaces(token.RuneAt(neighbour.text, 0)) {
			return false
		}
		return neighbour.isWord() && (spaced || unicode.IsSpace(inSource))
	}
	if place+1 < len(units) && needsSpace(units[place+1], after) {
		units = slices.Insert(units, place+1, space)
	}
	if place > 0 {
		followsMark := !found && units[place-1].kind == markUnit && unicode.IsSpace(before)
		if followsMark || needsSpace(units[place-1], before) {
			units = slices.Insert(units, place, space)
			place++
		}
	}
	if s.isTerm() && p.protector.options.TargetLang == "fr" {
		fitFrenchArticle(units, place)
	}
	return units, flag
}

// writtenFor returns the units that the model wrote for a slot in place of what it wants.
func (p *Passage) writtenFor(units []unit, s *slot) (token.Span, bool) {
	find := func(fits func(unit) bool) (token.Span, bool) {
		i := slices.IndexFunc(units, func(u unit) bool { return u.kind != slotUnit && u.kind != spaceUnit && fits(u) })
		return token.Span{Start: i, End: i + 1}, i >= 0
	}
	isLinked := func(u unit) bool { return share(u.links, s.Span) > 0 }
	isFree := func(i int) bool { return units[i].kind != slotUnit }
	copies := p.protector.options.Copies
	if !s.isTerm() {
		if run, found := find(func(u unit) bool { return u.text == string(codec.Gap) && isLinked(u) }); found {
			return run, true
		}
	}
	switch {
	case s.isTerm() || s.isStandIn() && !copies:
		return p.bestRun(units, s.Span, isFree)
	case s.isStandIn(): // a garbled copy, such as X or X1s
		return find(func(u unit) bool {
			if s.wanted[0] != 'X' { // a number may be changed or spelled out
				isChanged := review.HasDigit(u.text) && !strings.Contains(p.Text, u.text)
				return isLinked(u) && (isChanged || s.wanted == "1" && isShort(u.text))
			}
			return strings.Contains(u.text, s.wanted) || isLinked(u) && (u.text[0] == 'X' || u.text == s.wanted[1:])
		})
	}
	return find(func(u unit) bool {
		isAnd := s.wanted == "&" && len(u.text) <= len("and")
		return isLinked(u) && (isAnd || u.kind == markUnit && !strings.Contains(p.Text, u.text))
	})
}
