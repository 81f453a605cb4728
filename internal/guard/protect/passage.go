package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/guard/glossary"
	"nmtx/internal/token"
)

// A Passage is a part of a line that is translated on its own. It has one or more sentences.
type Passage struct {
	// Text is what the model reads.
	Text string

	protector *Protector
	line      string
	// span is the part of line that the passage translates.
	span token.Span
	// origins[i] is the offset in line of byte i of Text. It is nil if Text is just the text of span.
	origins []int
	// capitals says that the source is all in capitals, which Text spells in ordinary case.
	capitals bool
	// constraints are in their order in Text, and tags in the order of their first marks.
	constraints []constraint
	tags        []inlineTag
}

// A constraint is a part of a passage whose translation must be a particular text.
type constraint struct {
	// Span is its place in the passage's Text.
	token.Span
	// wanted is what the model should write: a stand-in, a symbol's character, or the translation of a term.
	wanted string
	// mark is the source text that replaces wanted in the result. It is empty for a term.
	mark mark
	// term is the glossary's match, for a term.
	term glossary.Match
}

func (c constraint) isTerm() bool    { return c.mark.Len() == 0 }
func (c constraint) isStandIn() bool { return !c.isTerm() && c.mark.role == placeholder }

// isUnreadableOperator reports whether a constraint is a symbol between spaces that the model has no token for, as in
// a ± b. No translation can be blamed for lacking it, and attention places it well.
func (p *Passage) isUnreadableOperator(c constraint) bool {
	return !c.isTerm() && !c.isStandIn() && !p.protector.CanRead(token.RuneAt(c.wanted, 0)) &&
		token.RuneBefore(p.Text, c.Start) == ' ' && token.RuneAt(p.Text, c.End) == ' '
}

// An inlineTag is markup that the model does not see: a pair of marks, or one hidden mark.
type inlineTag struct {
	// Span is the part of the passage's Text that a pair encloses. For a hidden mark it is empty, at the mark's offset.
	token.Span
	// first and last are the opening and closing marks of a pair. A hidden mark is first, and last is then empty.
	first, last mark
	// parent is the index among the passage's tags of the pair that encloses this one, or -1.
	parent int
}

// Origin returns the offset in the line of an offset in Text.
func (p *Passage) Origin(offset int) int {
	if p.origins == nil {
		return p.span.Start + offset
	}
	return p.origins[min(offset, len(p.origins)-1)]
}

// masker builds the Text of a passage, with stand-ins for its placeholders and without its tags.
type masker struct {
	*Passage
	written strings.Builder
	// apart says that a space must separate the next word from the last, where only a mark did in the source.
	apart bool
}

// mask makes a passage of a span of a line, given the marks in it.
func (p *Protector) mask(line string, span token.Span, marks []mark) *Passage {
	passage := &Passage{Text: span.In(line), protector: p, line: line, span: span}
	passage.capitals = !p.options.OnlyGiven && inCapitals(line, span, marks)
	if len(marks) > 0 || passage.capitals || strings.Contains(passage.Text, "&") {
		m := masker{Passage: passage}
		m.maskAll(marks)
	}
	if p.options.Glossary != nil {
		passage.addTerms()
	}
	return passage
}

func (m *masker) maskAll(marks []mark) {
	standIns := newStandIns(m.Text, m.protector.options.Copies)
	at := m.span.Start
	parent := -1
	for _, k := range marks {
		m.addPlain(at, k.Start)
		at = k.End
		here := token.Span{Start: m.written.Len(), End: m.written.Len()}
		switch k.role {
		case placeholder:
			m.apart = true
			m.addConstraint(standIns.next(m.line, k), k)
			m.apart = true
		case symbol:
			m.addConstraint(k.reading, k)
		case opening:
			m.tags = append(m.tags, inlineTag{Span: here, first: k, parent: parent})
			parent = len(m.tags) - 1
		case closing:
			m.tags[parent].End = here.End
			m.tags[parent].last = k
			parent = m.tags[parent].parent
		default:
			m.tags = append(m.tags, inlineTag{Span: here, first: k, parent: parent})
			m.apart = true
		}
	}
	m.addPlain(at, m.span.End)
	m.Text = m.written.String()
}

// add appends s to the text, and records that it stands for a span of the line.
func (m *masker) add(s string, origin token.Span) {
	before := token.RuneBefore(m.written.String(), m.written.Len())
	endsWord := token.InSpacedWord(before) || strings.ContainsRune(".,;!?", before)
	if m.apart && endsWord && token.InSpacedWord(token.RuneAt(s, 0)) {
		m.written.WriteByte(' ')
		m.origins = append(m.origins, origin.Start)
	}
	m.apart = false
	m.written.WriteString(s)
	for i := range len(s) {
		m.origins = append(m.origins, min(origin.Start+i, origin.End-1))
	}
}

func (m *masker) addConstraint(wanted string, k mark) {
	m.add(wanted, k.Span)
	end := m.written.Len()
	span := token.Span{Start: end - len(wanted), End: end}
	m.constraints = append(m.constraints, constraint{Span: span, wanted: wanted, mark: k})
}

// addPlain appends line[start:end], in ordinary case if the passage is in capitals, and with letters in place of their
// entities.
func (m *masker) addPlain(start, end int) {
	if unicode.IsSpace(token.RuneBefore(m.written.String(), m.written.Len())) {
		start = end - len(strings.TrimLeft(m.line[start:end], " "))
	}
	for start < end {
		part := token.Span{Start: start, End: end}
		s := part.In(m.line)
		if at := strings.IndexByte(s[1:], '&'); at >= 0 {
			part.End = start + 1 + at
			s = part.In(m.line)
		}
		if code := entity.FindString(s); m.protector.letterOf(code) != "" {
			part.End, s = start+len(code), m.protector.letterOf(code)
		} else if m.capitals {
			r, size := utf8.DecodeRuneInString(s)
			part.End = max(start+size, part.End-len(strings.TrimLeftFunc(s, token.InSpacedWord)))
			s = part.In(m.line)
			if token.InSpacedWord(r) {
				s = m.protector.ordinarySpelling(s, m.written.String())
			}
		}
		m.add(s, part)
		start = part.End
	}
}

// addTerms adds a constraint for each glossary term that overlaps no other constraint.
func (p *Passage) addTerms() {
	marks := p.constraints
	var constraints []constraint
	for _, term := range p.protector.options.Glossary.Find(p.Text, p.capitals) {
		for len(marks) > 0 && marks[0].End <= term.Start {
			constraints = append(constraints, marks[0])
			marks = marks[1:]
		}
		if len(marks) == 0 || marks[0].Start >= term.End {
			constraints = append(constraints, constraint{Span: term.Span, wanted: term.Target, term: term})
		}
	}
	p.constraints = append(constraints, marks...)
}

// constraintsIn returns the constraints that start in a span of Text.
func (p *Passage) constraintsIn(span token.Span) []constraint {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(p.constraints, offset, func(c constraint, at int) int { return c.Start - at })
		return i
	}
	return p.constraints[from(span.Start):from(span.End)]
}

// HiddenBytes returns how much longer the placeholders of a sentence of Text are than their stand-ins.
// A URL or the like counts only as a long word.
func (p *Passage) HiddenBytes(sentence token.Span) int {
	const longWord = 20
	hidden := 0
	for _, c := range p.constraintsIn(sentence) {
		hidden += max(min(c.mark.Len(), longWord)-len(c.wanted), 0)
	}
	return hidden
}

// HasLetters reports whether a sentence of Text has any letter outside its stand-ins.
func (p *Passage) HasLetters(sentence token.Span) bool {
	hasTerm := slices.ContainsFunc(p.constraintsIn(sentence), constraint.isTerm)
	return hasTerm || strings.ContainsFunc(p.Prose(sentence), unicode.IsLetter)
}

// Prose returns a sentence of Text with a space in place of each stand-in and term. A hidden amount of money leaves its
// currency symbol.
func (p *Passage) Prose(sentence token.Span) string {
	prose := ""
	at := sentence.Start
	for _, c := range p.constraintsIn(sentence) {
		if c.isTerm() || c.isStandIn() {
			prose += p.Text[at:c.Start] + " "
			if original := c.mark.In(p.line); !c.mark.given && amount.MatchString(original) {
				prose += string(token.RuneAt(original, 0))
			}
			at = min(c.End, sentence.End)
		}
	}
	return prose + p.Text[at:sentence.End]
}

// ContinuesSentence reports whether the passage starts in lower case after other text of its line, as a branch of
// a template may.
func (p *Passage) ContinuesSentence() bool {
	return unicode.IsLower(token.RuneAt(p.Text, 0)) && hasLetter(p.line[:p.span.Start])
}
