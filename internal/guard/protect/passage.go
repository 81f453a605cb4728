package protect

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
)

// A Passage is a part of a line that is translated on its own. It has one or more sentences.
type Passage struct {
	// Text is what the model reads.
	Text string

	protector *Protector
	line      string
	// span is the bytes of the line that it stands for.
	span token.Span
	// origins holds an offset in the line for each byte of Text. It is nil if Text is just that span.
	origins  []int
	capitals bool
	// slots are in the order of Text, and nodes in that of their first marks.
	slots []slot
	nodes []node
}

// A slot is a part of a passage for which the translation must have a certain text.
type slot struct {
	// Span is its bytes in the passage's Text.
	token.Span
	// wanted is what the model should write: a stand-in, a sign's reading, or the translation of a term.
	wanted string
	// mark is what takes the place of that. It is empty for a term.
	mark mark
	// anyCase says that a term which the model has written keeps the model's capitals.
	anyCase bool
}

func (s slot) isTerm() bool    { return s.mark.Len() == 0 }
func (s slot) isStandIn() bool { return !s.isTerm() && s.mark.role == word }

// A node is a pair or a silent mark.
type node struct {
	// Span is the bytes of the passage's Text that a pair holds, or the place of a silent mark.
	token.Span
	// last is empty for a silent mark.
	first, last mark
	// parent is the place among the nodes of the pair that holds it, or -1.
	parent int
}

// Origin returns the offset in the line of an offset in Text.
func (p *Passage) Origin(offset int) int {
	if p.origins == nil {
		return p.span.Start + offset
	}
	return p.origins[min(offset, len(p.origins)-1)]
}

// masker writes the Text of a passage.
type masker struct {
	*Passage
	written strings.Builder
	// apart says that what comes next must not join the word before it.
	apart bool
}

// mask makes a passage of a span of a line, given the marks in it.
func (p *Protector) mask(line string, span token.Span, marks []mark) *Passage {
	passage := &Passage{Text: span.In(line), protector: p, line: line, span: span}
	passage.capitals = !p.options.OnlyGiven && inCapitals(line, span, marks)
	if len(marks) > 0 || passage.capitals {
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
		case word:
			m.apart = true
			m.addSlot(standIns.next(m.line, k), k)
			m.apart = true
		case sign:
			m.addSlot(k.reading, k)
		case opening:
			m.nodes = append(m.nodes, node{Span: here, first: k, parent: parent})
			parent = len(m.nodes) - 1
		case closing:
			m.nodes[parent].End = here.End
			m.nodes[parent].last = k
			parent = m.nodes[parent].parent
		default:
			m.nodes = append(m.nodes, node{Span: here, first: k, parent: parent})
			m.apart = true
		}
	}
	m.addPlain(at, m.span.End)
	m.Text = m.written.String()
}

// add writes text that stands for a span of the line.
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

func (m *masker) addSlot(wanted string, k mark) {
	m.add(wanted, k.Span)
	end := m.written.Len()
	m.slots = append(m.slots, slot{Span: token.Span{Start: end - len(wanted), End: end}, wanted: wanted, mark: k})
}

// addPlain writes line[start:end], in its ordinary spelling if the passage is in capitals.
func (m *masker) addPlain(start, end int) {
	if unicode.IsSpace(token.RuneBefore(m.written.String(), m.written.Len())) {
		start = end - len(strings.TrimLeft(m.line[start:end], " "))
	}
	for start < end {
		part := token.Span{Start: start, End: end}
		s := part.In(m.line)
		if m.capitals {
			r, size := utf8.DecodeRuneInString(s)
			part.End = max(start+size, end-len(strings.TrimLeftFunc(s, token.InSpacedWord)))
			s = part.In(m.line)
			if token.InSpacedWord(r) {
				s = m.protector.ordinarySpelling(s, m.written.String())
			}
		}
		m.add(s, part)
		start = part.End
	}
}

// addTerms adds a slot for each term of the glossary that overlaps no other slot.
func (p *Passage) addTerms() {
	marks := p.slots
	var slots []slot
	for _, term := range p.protector.options.Glossary.Find(p.Text, p.capitals) {
		for len(marks) > 0 && marks[0].End <= term.Start {
			slots = append(slots, marks[0])
			marks = marks[1:]
		}
		if len(marks) == 0 || marks[0].Start >= term.End {
			slots = append(slots, slot{Span: term.Span, wanted: term.Target, anyCase: term.AnyCase})
		}
	}
	p.slots = append(slots, marks...)
}

// slotsIn returns the slots that start in a span of Text.
func (p *Passage) slotsIn(span token.Span) []slot {
	from := func(offset int) int {
		i, _ := slices.BinarySearchFunc(p.slots, offset, func(s slot, at int) int { return s.Start - at })
		return i
	}
	return p.slots[from(span.Start):from(span.End)]
}

// HasSlots reports whether the translation of a sentence of Text must hold a stand-in, a sign or a term.
func (p *Passage) HasSlots(sentence token.Span) bool { return len(p.slotsIn(sentence)) > 0 }

// HasLetters reports whether a sentence of Text has any that are no stand-in.
func (p *Passage) HasLetters(sentence token.Span) bool {
	hasTerm := slices.ContainsFunc(p.slotsIn(sentence), slot.isTerm)
	return hasTerm || strings.ContainsFunc(p.Prose(sentence), unicode.IsLetter)
}

// Prose returns a sentence of Text without its slots.
func (p *Passage) Prose(sentence token.Span) string {
	prose := ""
	at := sentence.Start
	for _, s := range p.slotsIn(sentence) {
		prose += p.Text[at:s.Start] + " "
		at = min(s.End, sentence.End)
	}
	return prose + p.Text[at:sentence.End]
}
