package protect

import (
	"slices"
	"strings"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// MissingTerms counts the terms that the drafts of a passage's sentences lack.
func (p *Passage) MissingTerms(drafts []codec.Draft) int { return len(p.missingTerms(drafts)) }

// missingTerms returns the offsets in Text of the terms that the drafts lack.
func (p *Passage) missingTerms(drafts []codec.Draft) map[int]bool {
	missing := map[int]bool{}
	for _, d := range drafts {
		constraints := p.constraintsIn(d.Sentence)
		sites, _ := locate(constraints, d.Text, d.Links)
		for i, c := range constraints {
			if c.isTerm() && sites[i].Len() == 0 {
				missing[c.Start] = true
			}
		}
	}
	return missing
}

// Hinted returns a copy of the passage in whose Text each term that the drafts lack is replaced by its translation. A
// model that copies then builds its sentence around that translation, with the right articles and endings.
func (p *Passage) Hinted(drafts []codec.Draft) *Passage {
	missing := p.missingTerms(drafts)
	hinted := *p
	hinted.origins = nil
	hinted.constraints = slices.Clone(p.constraints)
	hinted.tags = slices.Clone(p.tags)
	var written strings.Builder
	moved := make([]int, 0, len(p.Text)+1) // moved[i] is the new offset of byte i of the old Text
	copyUpTo := func(end int) {
		for at := len(moved); at < end; at++ {
			moved = append(moved, written.Len())
			written.WriteByte(p.Text[at])
			hinted.origins = append(hinted.origins, p.Origin(at))
		}
	}
	for _, c := range p.constraints {
		if !missing[c.Start] {
			continue
		}
		copyUpTo(c.Start)
		hint := c.wanted
		if startsWithCapital(c.In(p.Text)) {
			hint = token.Capitalize(hint)
		}
		moved = append(moved, slices.Repeat([]int{written.Len()}, c.Len())...)
		written.WriteString(hint)
		hinted.origins = append(hinted.origins, slices.Repeat([]int{p.Origin(c.Start)}, len(hint))...)
	}
	copyUpTo(len(p.Text))
	moved = append(moved, written.Len())
	hinted.Text = written.String()
	for i, c := range p.constraints {
		hinted.constraints[i].Span = token.Span{Start: moved[c.Start], End: moved[c.End]}
	}
	for i, n := range p.tags {
		hinted.tags[i].Span = token.Span{Start: moved[n.Start], End: moved[n.End]}
	}
	return &hinted
}

// spelling returns the text for a constraint that the model has written. That is the wanted text, but a term keeps the
// model's inflection, and its capitals too if the glossary does not care about them.
func (c constraint) spelling(written string) string {
	isWanted := c.matchedBytes(written) == len(written)
	switch {
	case c.term.AnyCase && (!isWanted || strings.EqualFold(written, c.wanted)):
		return written
	case isWanted || !c.isTerm():
		return c.wanted
	}
	// The part that the two share gets the glossary's capitals.
	wanted, inflected := []rune(c.wanted), []rune(written)
	for i := 0; i < min(len(wanted), len(inflected)) && alike(wanted[i], inflected[i]); i++ {
		inflected[i] = wanted[i]
	}
	return string(inflected)
}
