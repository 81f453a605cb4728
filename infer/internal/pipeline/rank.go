package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"nmtx/infer/internal/batch"
	"nmtx/internal/guard/review"
	"nmtx/models/vocab"
)

// verdict is what the checks found in a candidate translation. An unchecked candidate has the zero value.
type verdict struct {
	flags review.Flags
	// violations counts the stand-ins and terms that are lost or doubled, and the syntax that is added.
	violations int
	// isShortCopy says that the flag Untranslated is for a word or two, which may be right as they are.
	isShortCopy bool
	// isSuspect says that the candidate may be an invention, and that the model has not been asked yet.
	isSuspect bool
	fit       review.Fit
}

// faults weighs what is wrong with a candidate. An invention is worse than any real translation.
func (v verdict) faults() int {
	const invention = 1000
	if v.flags&review.Invented != 0 {
		return invention
	}
	return v.violations + (v.flags &^ (review.Tense | review.Formality)).Count()
}

// byFaults orders candidates by their faults, and then by the demands that they miss. A sound translation can
// often be rewritten to obey, and a faulty one cannot be made sound.
func byFaults(a, b candidate) int {
	return cmp.Or(a.faults()-b.faults(), a.misses-b.misses)
}

// rank checks the candidates of a sentence, which come in the order of their scores, and sorts those with fewer faults
// first. wanted is how many candidates the caller needs. Once that many have no fault and cannot be inventions, rank
// drops the unchecked rest; usually the first candidate is enough.
func (pl *Pipeline) rank(s *sentence, wanted int) {
	for i := range s.candidates {
		c := &s.candidates[i]
		c.verdict = pl.check(s, *c)
		// If the best hypothesis is a copied name, the later hypotheses are misspellings of that name, so they are
		// dropped too.
		if c.faults() == 0 && !c.isSuspect || i == 0 && c.isShortCopy {
			wanted--
		}
		if wanted == 0 {
			s.candidates = s.candidates[:i+1]
			break
		}
	}
	slices.SortStableFunc(s.candidates, byFaults)
}

// check finds the faults of a candidate that need no run of the model.
func (pl *Pipeline) check(s *sentence, c candidate) (v verdict) {
	v.fit = pl.fit(s, c.Hypothesis)
	v.flags = c.missed
	masked := s.passage.masked
	if masked == nil {
		return v
	}
	written := pl.codec.Written(c.Target, pl.Model.Target)
	v.violations = masked.Faults(s.Span, written)
	if !s.passage.line.checked {
		return v
	}
	prose := masked.Prose(s.Span)
	v.fit.Characters += masked.HiddenBytes(s.Span)
	v.fit.Copied = pl.languages.Copied(prose, written)
	if review.HasDigit(prose) && review.LosesNumber(prose, written, pl.languages.Target) ||
		pl.languages.ChangesValue(prose, written) {
		v.flags |= review.Number
	}
	if copied := pl.languages.Copies(prose, written, c.Score); copied != review.NoCopy {
		v.flags |= review.Untranslated
		v.isShortCopy = copied == review.ShortCopy
	}
	if review.Repeats(s.source, c.Target) {
		v.flags |= review.Repetition
	}
	v.flags |= pl.lengthFlag(s, c.Target, v.fit)
	v.isSuspect = pl.Model.Scorable && v.fit.MayBeInvented()
	return v
}

// lengthFlag tells whether a translation is cut off, far too short or long, or leaves out a part of its source.
func (pl *Pipeline) lengthFlag(s *sentence, target []int32, fit review.Fit) review.Flags {
	last := len(target) - 1
	switch {
	case target[last] != vocab.End:
		return review.Long // the search cut it short
	case pl.nearsLimit(s) && last > 0 &&
		review.BreaksOff(s.Tokens[len(s.Tokens)-1], pl.Model.Target.Word(target[last-1])):
		return review.Short
	}
	flag := review.Length(fit.SourceWidth, fit.TargetWidth)
	if flag == 0 && pl.languages.Omits(fit) {
		return review.Omission
	}
	return flag
}

// nearsLimit reports whether a sentence comes near the length at which the model's translations stop early.
func (pl *Pipeline) nearsLimit(s *sentence) bool {
	limit := pl.Model.Search.SplitTokens
	return limit > 0 && 3*len(s.Tokens) > 2*limit
}

// fit measures the lengths of a hypothesis and its source sentence, and how much of the source got no attention.
func (pl *Pipeline) fit(s *sentence, h batch.Hypothesis) review.Fit {
	fit := review.Fit{Score: h.Score, Tokens: len(h.Target)}
	first, end := s.WordRange()
	attended := make([]bool, end-first) // by word
	for _, position := range h.Attended {
		attended[s.Places[position]-first] = true
	}
	for i, piece := range s.Tokens {
		width := review.Width(piece)
		fit.SourceWidth += width
		fit.Pieces += min(width, 1)
		if !attended[s.Places[i]-first] {
			fit.Unattended += width
		}
	}
	for _, id := range h.Target {
		const unknownWord = 6 // the width of a usual word
		switch {
		case id >= vocab.Controls:
			piece := strings.Trim(pl.Model.Target.Word(id), "▁ ")
			fit.TargetWidth += review.Width(piece)
			fit.Characters += max(review.Width(piece), utf8.RuneCountInString(piece))
		case id == vocab.Unknown && !pl.codec.HasSubwords():
			fit.TargetWidth += unknownWord
			fit.Characters += unknownWord
		}
	}
	return fit
}

// findInventions decides which suspects, among the first wanted candidates of each sentence, are inventions, and moves
// the inventions to the end. It has the model score each suspect as the translation of a source that says nothing.
func (pl *Pipeline) findInventions(ctx context.Context, sentences []*sentence, wanted int) error {
	for {
		var asked []*sentence
		var suspects []*candidate
		var blanks []*sentence
		for _, s := range sentences {
			for i := range s.candidates[:min(wanted, len(s.candidates))] {
				if c := &s.candidates[i]; c.isSuspect {
					asked, suspects = append(asked, s), append(suspects, c)
					blanks = append(blanks, pl.blankSource(c.Target))
				}
			}
		}
		if len(asked) == 0 {
			return nil
		}
		if err := pl.search(ctx, blanks); err != nil {
			return err
		}
		for i, c := range suspects {
			c.isSuspect = false
			c.flags |= c.fit.Grounding(blanks[i].candidates[0].Score)
			if c.isInvented() && wanted == 1 {
				asked[i].condemnBelow(*c)
			}
		}
		sentences = slices.Compact(asked)
		for _, s := range sentences {
			slices.SortStableFunc(s.candidates, byFaults)
		}
	}
}

// condemnBelow flags as invented the suspects that the model found less likely than an invention.
// A search that has lost its source fills its beam with such texts, so asking about each would be wasted.
func (s *sentence) condemnBelow(invented candidate) {
	for i := range s.candidates {
		if c := &s.candidates[i]; c.isSuspect && c.fit.PerToken() <= invented.fit.PerToken() {
			c.flags |= review.Invented
			c.isSuspect = false
		}
	}
}

// blankSource returns a sentence that scores target as the translation of a lone period.
func (pl *Pipeline) blankSource(target []int32) *sentence {
	s := &sentence{source: pl.blank, prefix: target}
	if target[len(target)-1] != vocab.End {
		s.prefix = append(slices.Clip(target), vocab.End)
	}
	for range pl.Model.Factors {
		s.factors = append(s.factors, slices.Repeat([]int32{vocab.Unknown}, len(s.source)))
	}
	return s
}
