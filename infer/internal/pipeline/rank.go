package pipeline

import (
	"cmp"
	"slices"

	"nmtx/internal/guard/review"
	"nmtx/models/vocab"
)

// rank flags the candidates of a sentence, puts those with fewer faults first, and drops those that are not asked for.
// It stops looking as soon as enough candidates have no fault, which is usually at the first.
func (pl *Pipeline) rank(p *passage, s *sentence) {
	wanted := max(pl.options.NBest, 1)
	sound := 0
	for i := range s.candidates {
		c := &s.candidates[i]
		pl.findFaults(p, s, c)
		if c.faults == 0 {
			sound++
		}
		if sound == wanted {
			s.candidates = s.candidates[:i+1]
			break
		}
	}
	slices.SortStableFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(a.missingTenses-b.missingTenses, a.faults-b.faults)
	})
	s.candidates = s.candidates[:min(wanted, len(s.candidates))]
}

// findFaults fills in the flags and the faults of a candidate.
func (pl *Pipeline) findFaults(p *passage, s *sentence, c *candidate) {
	c.flags, c.faults = 0, 0
	if p.masked != nil {
		hasSlots := p.masked.HasSlots(s.Span)
		prose := p.masked.Prose(s.Span)
		hasNumbers := p.line.checked && review.HasDigit(prose)
		written := ""
		if hasSlots || hasNumbers {
			written = pl.codec.Written(c.Target, pl.Model.Target)
		}
		if hasNumbers && review.LosesNumber(prose, written, pl.targetLang) {
			c.flags |= review.Number
		}
		if hasSlots {
			c.faults = p.masked.Faults(s.Span, written)
		}
	}
	if p.line.checked {
		c.flags |= pl.shapeFlags(s, c.Target)
	}
	c.faults += c.flags.Count()
	if c.missingTenses > 0 {
		c.flags |= review.Tense
	}
}

// shapeFlags tells whether a translation repeats itself, or is far too short or long.
func (pl *Pipeline) shapeFlags(s *sentence, target []int32) review.Flags {
	flags := review.Length(review.Width(s.Tokens...), pl.width(target))
	if !slices.Contains(target, vocab.End) {
		flags = review.Long // the search cut it short
	} else if pl.breaksOff(s, target) {
		flags = review.Short
	}
	if review.Repeats(s.source, target) {
		flags |= review.Repetition
	}
	return flags
}

// longSentence is the number of source tokens above which a model may stop before the end,
// as models do that were trained on short targets.
const longSentence = 56

// breaksOff reports whether the translation of a long sentence ends, with </s>, before its last words.
func (pl *Pipeline) breaksOff(s *sentence, target []int32) bool {
	last := len(target) - 2
	return len(s.Tokens) > longSentence && last >= 0 && target[last+1] == vocab.End &&
		review.BreaksOff(s.Tokens[len(s.Tokens)-1], pl.Model.Target.Word(target[last]))
}

// width returns the review.Width of a translation. An unknown word counts as one of a usual length.
func (pl *Pipeline) width(target []int32) int {
	const unknownWord = 6
	width := 0
	for _, id := range target {
		switch {
		case id >= vocab.Controls:
			width += review.Width(pl.Model.Target.Word(id))
		case id == vocab.Unknown && !pl.codec.HasSubwords():
			width += unknownWord
		}
	}
	return width
}
