package protect

import (
	"slices"
	"strings"

	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// MissingTerms counts the terms that the drafts of a passage's sentences lack.
func (p *Passage) MissingTerms(drafts []codec.Draft) int { return len(p.missingTerms(drafts)) }

// missingTerms returns the offsets of those terms in Text.
func (p *Passage) missingTerms(drafts []codec.Draft) map[int]bool {
	missing := map[int]bool{}
	for _, d := range drafts {
		slots := p.slotsIn(d.Sentence)
		sites, _ := locate(slots, d.Text, d.Links)
		for i, s := range slots {
			if s.isTerm() && sites[i].Len() == 0 {
				missing[s.Start] = true
			}
		}
	}
	return missing
}

// Hinted returns the passage with the translations of the terms that its drafts lack written into Text.
// A model that copies then builds its sentence around them, with the right articles and endings.
func (p *Passage) Hinted(drafts []codec.Draft) *Passage {
	missing := p.missingTerms(drafts)
	hinted := *p
	hinted.origins = nil
	hinted.slots = slices.Clone(p.slots)
	hinted.nodes = slices.Clone(p.nodes)
	var written strings.Builder
	moved := make([]int, 0, len(p.Text)+1) // the new offset of each old one
	copyUpTo := func(end int) {
		for at := len(moved); at < end; at++ {
			moved = append(moved, written.Len())
			written.WriteByte(p.Text[at])
			hinted.origins = append(hinted.origins, p.Origin(at))
		}
	}
	for _, s := range p.slots {
		if !missing[s.Start] {
			continue
		}
		copyUpTo(s.Start)
		hint := s.wanted
		if startsWithCapital(s.In(p.Text)) {
			hint = token.Capitalize(hint)
		}
		moved = append(moved, slices.Repeat([]int{written.Len()}, s.Len())...)
		written.WriteString(hint)
		hinted.origins = append(hinted.origins, slices.Repeat([]int{p.Origin(s.Start)}, len(hint))...)
	}
	copyUpTo(len(p.Text))
	moved = append(moved, written.Len())
	hinted.Text = written.String()
	for i, s := range p.slots {
		hinted.slots[i].Span = token.Span{Start: moved[s.Start], End: moved[s.End]}
	}
	for i, n := range p.nodes {
		hinted.nodes[i].Span = token.Span{Start: moved[n.Start], End: moved[n.End]}
	}
	return &hinted
}
