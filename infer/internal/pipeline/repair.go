package pipeline

import (
	"context"
	"slices"
	"strings"

	"nmtx/internal/guard/review"
	"nmtx/internal/token"
)

// A repair looks for a better translation of each of some sentences, whose best candidates have faults.
// It passes over those whose faults it cannot help.
type repair func(pl *Pipeline, ctx context.Context, faulty []*sentence) error

// repairBeam is the least beam of a second search.
const repairBeam = 4

// lostContent holds the faults that show that the model lost track of its source.
const lostContent = review.Invented | review.Untranslated | review.Omission | review.Short | review.Long |
	review.Repetition | review.Unsure

// findBest gives each sentence one candidate: the best of its search or, if that has faults, of the repairs,
// which are tried in order until one leaves none.
func (pl *Pipeline) findBest(ctx context.Context, sentences []*sentence, repairs ...repair) error {
	if err := pl.search(ctx, sentences); err != nil {
		return err
	}
	for _, s := range sentences {
		pl.rank(s, 1)
	}
	if err := pl.findInventions(ctx, sentences, 1); err != nil {
		return err
	}
	var faulty []*sentence
	for _, s := range sentences {
		s.candidates = s.candidates[:1]
		if s.passage.line.checked {
			faulty = append(faulty, s)
		}
	}
	for _, repair := range repairs {
		faulty = slices.DeleteFunc(faulty, func(s *sentence) bool { return s.candidates[0].faults() == 0 })
		if err := repair(pl, ctx, faulty); err != nil {
			return err
		}
	}
	return nil
}

// offer replaces the sentence's best candidate by c if c has fewer faults. If both have as many, c wins by a higher
// score, but only against the result of another repair, since the first search read the source as it was written. A
// very unlikely c may have lost its faults by garbling the text, so it replaces only an invention or a still less
// likely candidate.
func (s *sentence) offer(c candidate) {
	const plausiblePerToken = -1
	best := s.candidates[0]
	order := byFaults(c, best)
	isLikelier := c.fit.PerToken() > best.fit.PerToken()
	isPlausible := best.isInvented() || !best.isShortCopy && c.fit.PerToken() > plausiblePerToken
	if order < 0 && (isLikelier || isPlausible) || order == 0 && isLikelier && best.isRepaired {
		c.isRepaired = true
		s.candidates[0] = c
	}
}

// retry searches each attempt, which is a copy of a faulty sentence with another beam or wording, and offers the
// attempt's best candidate to the original sentence.
func (pl *Pipeline) retry(ctx context.Context, attempts []*sentence) error {
	if err := pl.findBest(ctx, attempts); err != nil {
		return err
	}
	for _, attempt := range attempts {
		attempt.original.offer(attempt.candidates[0])
	}
	return nil
}

// attempt returns a copy of a sentence that has not been searched, for a wide beam.
func (pl *Pipeline) attempt(s *sentence) *sentence {
	attempt := *s
	attempt.original, attempt.candidates, attempt.beam = s, nil, max(pl.options.Beam, repairBeam)
	return &attempt
}

// isTooLong reports whether a translation is short because of the model's limit, which only dividing helps.
func (pl *Pipeline) isTooLong(s *sentence) bool {
	return pl.nearsLimit(s) && s.candidates[0].flags&review.Short != 0
}

// widen is the repair that searches again with a wider beam.
func (pl *Pipeline) widen(ctx context.Context, faulty []*sentence) error {
	var attempts []*sentence
	for _, s := range faulty {
		if pl.options.Beam < repairBeam && !pl.isTooLong(s) {
			attempts = append(attempts, pl.attempt(s))
		}
	}
	return pl.retry(ctx, attempts)
}

// reword is the repair that changes the source without changing its meaning. An invention or a copy is rarely stable:
// as a line of dialogue or as a quotation, the same sentence is mostly translated. Package mend removes the dash and
// the quotes again. A number that the model gets wrong in words, it copies in digits.
// Only a SentencePiece model has seen enough kinds of text for this.
func (pl *Pipeline) reword(ctx context.Context, faulty []*sentence) error {
	if !pl.codec.HasPieces() {
		return nil
	}
	var attempts []*sentence
	for _, s := range slices.DeleteFunc(slices.Clone(faulty), pl.isTooLong) {
		for _, edits := range pl.rewordings(s.Span.In(s.passage.source.Line), s.candidates[0].flags) {
			attempt := pl.reworded(s, edits)
			if len(attempt.source) > 0 && pl.codec.Fits(len(attempt.source)) &&
				CountUnknown(attempt.source) <= CountUnknown(s.source) {
				attempts = append(attempts, attempt)
			}
		}
	}
	return pl.retry(ctx, attempts)
}

// rewordings returns the lists of edits that are worth trying on a sentence whose translation has some faults.
func (pl *Pipeline) rewordings(text string, flags review.Flags) [][]token.Edit {
	var all [][]token.Edit
	if flags&review.Number != 0 {
		if edits := pl.languages.PlainNumbers(text); edits != nil {
			all = append(all, edits)
		}
	}
	if flags&lostContent == 0 {
		return all
	}
	start, end := len(text)-len(strings.TrimLeft(text, " ")), len(strings.TrimRight(text, " "))
	if token.InSpacedWord(token.RuneAt(text, start)) || token.WithoutSpaces(token.RuneAt(text, start)) {
		all = append(all, []token.Edit{token.NewEdit(start, start, "- ")})
	}
	if start < end && !strings.ContainsAny(text, `"“”„«»‘`) {
		all = append(all, []token.Edit{token.NewEdit(start, start, `"`), token.NewEdit(end, end, `"`)})
	}
	return all
}

// reworded returns an attempt whose source tokens are those of the sentence's text after edits.
func (pl *Pipeline) reworded(s *sentence, edits []token.Edit) *sentence {
	attempt := pl.attempt(s)
	var tokens []string
	tokens, attempt.origins = pl.codec.Reword(s.passage.source, s.Sentence, edits)
	attempt.source = pl.Model.Source.IDs(tokens)
	attempt.factors = make([][]int32, len(s.factors))
	for k, labels := range s.factors {
		for _, origin := range attempt.origins {
			attempt.factors[k] = append(attempt.factors[k], labels[origin])
		}
	}
	return attempt
}

// divide is the repair that translates a sentence in parts, cut at its punctuation.
func (pl *Pipeline) divide(ctx context.Context, faulty []*sentence) error {
	var divided []*sentence
	var parts [][]*sentence
	for _, s := range faulty {
		best := s.candidates[0]
		if pl.options.NoSplit || best.flags&lostContent == 0 || best.isShortCopy {
			continue
		}
		if own := pl.partsOf(s); own != nil {
			divided, parts = append(divided, s), append(parts, own)
		}
	}
	err := pl.findBest(ctx, slices.Concat(parts...), (*Pipeline).widen, (*Pipeline).reword)
	if err != nil {
		return err
	}
	if err := pl.obey(ctx, slices.Concat(parts...)); err != nil {
		return err
	}
	for i, s := range divided {
		s.offer(pl.joined(s, parts[i]))
	}
	return nil
}

// partsOf returns the parts of a sentence, or nil if it has no good place to cut.
func (pl *Pipeline) partsOf(s *sentence) []*sentence {
	var parts []*sentence
	for _, cut := range pl.codec.Divide(s.passage.source, s.Sentence) {
		if len(cut.Tokens) == 0 || !s.passage.masked.HasLetters(cut.Span) {
			return nil
		}
		part := pl.sentenceOf(cut, s.passage.labelIDs)
		part.passage = s.passage
		// Forced tenses are checked only in the whole sentence, whose verbs they are paired with.
		part.demands = slices.DeleteFunc(slices.Clone(s.demands), demand.isTense)
		parts = append(parts, part)
	}
	return parts
}

// joined returns the candidate for a sentence that is made of the best translations of its parts.
func (pl *Pipeline) joined(s *sentence, parts []*sentence) candidate {
	c := candidate{parts: parts}
	for _, part := range parts {
		best := part.candidates[0]
		c.Target = append(c.Target, best.Target...)
		c.Score += best.Score
		c.fit = c.fit.Add(best.fit)
		c.flags |= best.flags
		c.violations += best.violations
	}
	c.obedience = pl.obedienceOf(s, c.Target, nil)
	c.flags |= c.missed
	return c
}

// addAlternatives adds the other n-best candidates after the best of each sentence. They come from a search of their
// own, which is wider and prunes nothing, so that asking for them does not change the best.
func (pl *Pipeline) addAlternatives(ctx context.Context, sentences []*sentence) error {
	wanted := pl.options.NBest
	if wanted <= 1 {
		return nil
	}
	lists := make([]*sentence, len(sentences))
	for i, s := range sentences {
		lists[i] = pl.attempt(s)
		lists[i].beam, lists[i].listsAll = max(pl.options.Beam, wanted), true
	}
	if err := pl.search(ctx, lists); err != nil {
		return err
	}
	for _, list := range lists {
		best := list.original.candidates[0]
		isBest := func(c candidate) bool { return slices.Equal(c.Target, best.Target) }
		list.candidates = slices.DeleteFunc(list.candidates, isBest)
		pl.rank(list, wanted-1)
	}
	if err := pl.findInventions(ctx, lists, wanted-1); err != nil {
		return err
	}
	for _, list := range lists {
		others := slices.DeleteFunc(list.candidates, candidate.isInvented)
		list.original.candidates = append(list.original.candidates, others[:min(len(others), wanted-1)]...)
	}
	return nil
}
