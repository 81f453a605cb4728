package pipeline

import (
	"context"
	"slices"
	"strings"

	"nmtx/internal/format/message"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/review"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/vocab"
)

// These were chosen on the validation pairs of a corpus of programs' messages.
const (
	// minSimilarity is the least memory.Near.Similarity of a near match, and nearMatches is how many a sentence tries.
	minSimilarity, nearMatches = 0.4, 2
	// contextSlack is the log-probability that changes may cost in a sentence beyond their cost in the near match.
	contextSlack = 3
	// partialSlack is how far a translation with some of a person's changes may fall below those with none and with
	// all.
	partialSlack = 2
)

// A lesson is a near match of a sentence, from which the sentence's translation may learn the memory's wording.
type lesson struct {
	sentence *sentence
	pair     memory.Pair
	// source is the match's source as the model reads it, which is searched. approved is its translation, likewise.
	source   *sentence
	approved string
	// approvedScored and the trials are scored once source has been searched.
	approvedScored *sentence
	trials         []trial
}

// A trial is a memory.Correction, with its Text as a translation of the sentence and its Base as one of the match.
type trial struct{ text, base *sentence }

// followNearMatches gives the searched sentences the wording of their near matches. The model translates the match's
// source too, and the changes that turn that into the approved translation are made to the sentence's, in the words
// that the two translations share.
//
// Such a change may not suit its new neighbours. So the model scores it in both sentences, and it is kept only if it
// costs about as little in the new one as in the one where a person made it.
func (pl *Pipeline) followNearMatches(ctx context.Context, sentences []*sentence) error {
	// A match has no labels of its own, but it can share the sentence's form of address.
	needsLabels := slices.ContainsFunc(pl.Model.Factors, func(f models.Factor) bool {
		return f.Name != models.FormalityFactor
	})
	if pl.options.NoNearMatches || !pl.codec.HasPieces() || !pl.Model.Scorable || needsLabels {
		return nil
	}
	var lessons []*lesson
	var sources []*sentence
	for _, s := range sentences {
		for _, l := range pl.lessonsFor(s) {
			lessons, sources = append(lessons, l), append(sources, l.source)
		}
	}
	if len(lessons) == 0 {
		return nil
	}
	if err := pl.search(ctx, sources); err != nil {
		return err
	}
	var scored []*sentence
	for _, l := range lessons {
		scored = append(scored, pl.planTrials(l)...)
	}
	if err := pl.search(ctx, scored); err != nil {
		return err
	}
	for _, l := range lessons {
		if l.sentence.candidates[0].near == nil {
			pl.takeFirstSound(l)
		}
	}
	return nil
}

func (pl *Pipeline) lessonsFor(s *sentence) (lessons []*lesson) {
	l, best := s.passage.line, s.candidates[0]
	if len(l.memories) == 0 || !l.checked || best.parts != nil || best.isInvented() {
		return nil
	}
	for _, near := range l.memories.Near(s.Span.In(s.passage.source.Line), l.category, minSimilarity, nearMatches) {
		label, accelerator := message.StripAccelerator(near.Source)
		text, approved := pl.protector.MaskPair(label, accelerator.Remove(near.Target))
		if parts := pl.codec.Sentences(text, false); len(parts) == 1 && len(parts[0].Tokens) > 0 {
			source := pl.sentenceOf(parts[0], nil)
			for _, labels := range s.factors {
				source.factors = append(source.factors, slices.Repeat(labels[:1], len(source.source)))
			}
			lessons = append(lessons, &lesson{sentence: s, pair: near.Pair, source: source, approved: approved})
		}
	}
	return lessons
}

// planTrials fills in the trials of a lesson whose source has been searched, and returns the sentences to score.
func (pl *Pipeline) planTrials(l *lesson) (scored []*sentence) {
	written := func(s *sentence) string { return pl.codec.Written(s.candidates[0].Target, pl.Model.Target) }
	if l.approvedScored = pl.forced(l.source, l.approved); l.approvedScored == nil {
		return nil
	}
	for _, c := range memory.Corrections(written(l.source), l.approved, written(l.sentence)) {
		t := trial{text: pl.forced(l.sentence, c.Text), base: pl.forced(l.source, c.Base)}
		if t.text != nil && t.base != nil && !strings.ContainsRune(c.Text, codec.Gap) &&
			!slices.Contains(t.text.prefix, vocab.Unknown) {
			l.trials, scored = append(l.trials, t), append(scored, t.text, t.base)
		}
	}
	if len(scored) == 0 {
		return nil
	}
	return append(scored, l.approvedScored)
}

// takeFirstSound replaces the best candidate of a lesson's sentence by the first trial that passes the tests.
func (pl *Pipeline) takeFirstSound(l *lesson) {
	score := func(s *sentence) float64 { return s.candidates[0].Score }
	best := &l.sentence.candidates[0]
	for _, t := range l.trials {
		c := t.text.candidates[0]
		c.obedience = pl.obedienceOf(l.sentence, c.Target, nil)
		c.verdict = pl.check(l.sentence, c)
		costHere, costThere := best.Score-c.Score, score(l.source)-score(t.base)
		// Some of a person's changes may make no sense without the others. The text is then less likely than both
		// that with none of them and that with all.
		isWhole := score(t.base) >= min(score(l.source), score(l.approvedScored))-partialSlack
		if costHere <= costThere+contextSlack && isWhole && byFaults(c, *best) <= 0 {
			// The model finds a person's words unlikely, which is no reason to have less confidence in them.
			c.fit, c.flags, c.isSuspect, c.near = best.fit, c.flags|best.flags&review.Unsure, false, &l.pair
			*best = c
			return
		}
	}
}
