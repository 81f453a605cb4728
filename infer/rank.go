package infer

import (
	"cmp"
	"slices"

	"nmtx/internal/guard/review"
	"nmtx/models/vocab"
)

// rank flags the candidates of a sentence, puts those with fewer faults first, and drops those that are not asked for.
// Where the model's best has no fault, as most have, no other is looked at.
func (t *Translator) rank(p *passage, s *sentence) {
	wanted := max(t.options.NBest, 1)
	sound := 0
	for i := range s.candidates {
		c := &s.candidates[i]
		t.findFaults(p, s, c)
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

// findFaults fills in what is wrong with a candidate.
func (t *Translator) findFaults(p *passage, s *sentence, c *candidate) {
	*c = candidate{target: c.target, attended: c.attended, score: c.score}
	if s.faults != nil && p.task.flagsTense {
		c.missingTenses = s.faults(c.target)
	}
	if p.masked != nil {
		hasSlots := p.masked.HasSlots(s.Span)
		prose := p.masked.Prose(s.Span)
		hasNumbers := p.task.reviewed && review.HasDigit(prose)
		written := ""
		if hasSlots || hasNumbers {
			written = t.codec.Written(c.target, t.info.Target)
		}
		if hasNumbers && review.LosesNumber(prose, written, t.targetLang) {
			c.flags |= review.Number
		}
		if hasSlots {
			c.faults = p.masked.Faults(s.Span, written)
		}
	}
	if p.task.reviewed {
		c.flags |= t.shapeFlags(s, c.target)
	}
	c.faults += c.flags.Count()
	if c.missingTenses > 0 {
		c.flags |= review.Tense
	}
}

// shapeFlags tells whether a translation repeats itself, or is far too short or long.
func (t *Translator) shapeFlags(s *sentence, target []int32) review.Flags {
	flags := review.Length(review.Width(s.Tokens...), t.width(target))
	if !slices.Contains(target, vocab.End) {
		flags = review.Long // the search cut it short
	} else if t.breaksOff(s, target) {
		flags = review.Short
	}
	if review.Repeats(s.source, target) {
		flags |= review.Repetition
	}
	return flags
}

// longSentence is the number of source tokens above which a model may stop before the end. t5-small writes
// at most 114 tokens.
const longSentence = 56

// breaksOff reports whether the translation of a long sentence ends, with </s>, before its last words.
func (t *Translator) breaksOff(s *sentence, target []int32) bool {
	last := len(target) - 2
	return len(s.Tokens) > longSentence && last >= 0 && target[last+1] == vocab.End &&
		review.BreaksOff(s.Tokens[len(s.Tokens)-1], t.info.Target.Word(target[last]))
}

// width returns the review.Width of a translation. An unknown word counts as one of a usual length.
func (t *Translator) width(target []int32) int {
	const unknownWord = 6
	width := 0
	for _, id := range target {
		switch {
		case id >= vocab.Controls:
			width += review.Width(t.info.Target.Word(id))
		case id == vocab.Unknown && !t.codec.HasSubwords():
			width += unknownWord
		}
	}
	return width
}
