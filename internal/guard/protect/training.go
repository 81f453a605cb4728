package protect

import (
	"slices"
	"strings"

	"nmtx/internal/format/markup"
)

// MaskPair returns a training pair as the model meets it in translation: without tags, and with the same stand-in
// for a placeholder on both sides. It returns the pair unchanged unless each side is a single passage, not in
// capitals, and both have the same placeholders.
func (p *Protector) MaskPair(source, target string) (maskedSource, maskedTarget string) {
	from := p.Split(markup.Text{String: source}).Passages
	if len(from) != 1 || from[0].capitals || from[0].origins == nil {
		return source, target
	}
	to := p.Split(markup.Text{String: target}).Passages
	if len(to) != 1 || to[0].capitals {
		return source, target
	}
	unmatched := slices.DeleteFunc(slices.Clone(from[0].constraints), func(c constraint) bool { return !c.isStandIn() })
	var masked strings.Builder
	copied := 0
	for _, c := range to[0].constraints {
		if !c.isStandIn() {
			continue
		}
		i := slices.IndexFunc(unmatched, func(s constraint) bool { return s.mark.In(source) == c.mark.In(target) })
		if i < 0 {
			return source, target
		}
		masked.WriteString(to[0].Text[copied:c.Start] + unmatched[i].wanted)
		copied = c.End
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	if len(unmatched) > 0 {
		return source, target
	}
	return from[0].Text, masked.String() + to[0].Text[copied:]
}
