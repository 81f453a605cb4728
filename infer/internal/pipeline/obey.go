package pipeline

import (
	"context"
	"slices"

	"nmtx/internal/address"
	"nmtx/internal/field"
	"nmtx/internal/guard/review"
	"nmtx/internal/modelfile"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/vocab"
)

// A demand is something that the user has chosen for the translation of a sentence: forced tenses, or a form of
// address. The model is told by the labels of a source factor, and these functions check what it writes. They take the
// words of a translation.
type demand struct {
	// flag marks a translation that does not obey.
	flag review.Flags
	// misses counts the places where a translation does not obey.
	misses func(words []string) int
	// recast rewrites a translation to obey, or returns nil.
	recast func(words []string) []string
	// applies reports whether a translation has anything that the demand is about. If it is nil, all have.
	applies func(words []string) bool
}

func (d demand) isTense() bool { return d.flag == review.Tense }

// tenseDemand returns the demand for the forced tenses of a sentence.
func tenseDemand(tenses label.Choice, sentence label.Span) demand {
	return demand{
		flag:   review.Tense,
		misses: func(words []string) int { return tenses.Disobeyed(sentence, words) },
		recast: func(words []string) []string { return tenses.Recast(sentence, words) },
	}
}

// formality is the form of address that the options choose. The zero value is no choice.
type formality struct {
	language *address.Language
	form     address.Form
}

const formalityField = field.Name("Formality")

// newFormality returns the form that choice names, for the model with the given name and description.
func newFormality(choice, name string, model *modelfile.Info) (f formality, err error) {
	if f.form, err = address.Parse(choice); err != nil {
		return f, field.Errorf("%s: %w", formalityField, err)
	}
	if f.form == address.None {
		return f, nil
	}
	if f.language, err = address.Find(model.Text.SourceLang, model.Text.TargetLang); err != nil {
		return f, field.Errorf("%s: %s: %w", formalityField, name, err)
	}
	if !models.HasFactor(model.Factors, models.FormalityFactor) {
		return f, field.Errorf("%s: %s has not learned the forms of address; "+
			"teach it with nmtx train --init MODEL --corpus FILE --formality", formalityField, name)
	}
	return f, nil
}

// CheckFormality returns the error that Options.Formality would give for a model, which need not be loaded.
func CheckFormality(choice, name string, model *modelfile.Info) error {
	_, err := newFormality(choice, name, model)
	return err
}

// labelIDs returns the id of each word's label in the formality factor. A sentence for several people is never
// labelled informal, since the model would then address only one of them.
func (f formality) labelIDs(labels *vocab.Vocab, words []string, sentences []codec.Sentence) []int32 {
	ids := slices.Repeat([]int32{vocab.Unknown}, len(words))
	for _, s := range sentences {
		first, end := s.WordRange()
		if f.form == address.None || f.form == address.Informal && f.language.IsForGroup(words[first:end]) {
			continue
		}
		for i := first; i < end; i++ {
			ids[i] = labels.ID(f.form.String())
		}
	}
	return ids
}

// demand returns the demand for a sentence with the given source words.
func (f formality) demand(source []string) demand {
	return demand{
		flag: review.Formality,
		misses: func(words []string) (misses int) {
			if f.isMissedBy(source, words) {
				misses++
			}
			if f.language.LosesPossessive(source, words) {
				misses++
			}
			return misses
		},
		recast:  func(words []string) []string { return f.language.Recast(source, words, f.form) },
		applies: func(words []string) bool { return f.language.FormOf(source, words) != address.None },
	}
}

// isMissedBy reports whether a translation has the other form of address anywhere.
func (f formality) isMissedBy(source, words []string) bool {
	return f.form != address.None && f.language.FormOf(source, words)&f.form.Other() != 0
}

// obedience is how far a candidate is from the demands of its sentence.
type obedience struct {
	// misses counts the places that do not obey, and missed holds the flags of their demands.
	misses int
	missed review.Flags
}

// obedienceOf checks a translation of a sentence. rival is the translation that it would replace, or nil.
// A translation does not obey by leaving out what its rival gets wrong, as "J'aime." does for "Je vous aime."
func (pl *Pipeline) obedienceOf(s *sentence, target, rival []int32) (o obedience) {
	if len(s.demands) == 0 {
		return o
	}
	words := pl.spell(target)
	for _, d := range s.demands {
		misses := d.misses(words)
		if misses > 0 {
			o.missed |= d.flag
		} else if rival != nil && d.applies != nil && !d.applies(words) {
			misses = d.misses(pl.spell(rival))
		}
		o.misses += misses
	}
	return o
}

// spell returns the words of a translation, which may have been joined from those of several parts.
func (pl *Pipeline) spell(target []int32) []string {
	isEnd := func(id int32) bool { return id == vocab.End }
	return pl.codec.Spell(slices.DeleteFunc(slices.Clone(target), isEnd), pl.Model.Target, nil)
}

// insistBeam is the least beam of a second search for a translation that obeys.
const insistBeam = 8

// obey repairs the sentences whose best candidates miss a demand. Rewriting keeps the model's own wording, and so comes
// before a wider search. It also mends the spelling of a candidate that obeys.
func (pl *Pipeline) obey(ctx context.Context, sentences []*sentence) error {
	sentences = slices.DeleteFunc(slices.Clone(sentences), func(s *sentence) bool {
		return len(s.demands) == 0 || !s.passage.line.checked
	})
	if err := pl.recast(ctx, sentences); err != nil {
		return err
	}
	sentences = slices.DeleteFunc(sentences, func(s *sentence) bool { return s.candidates[0].misses == 0 })
	var attempts []*sentence
	for _, s := range sentences {
		if s.candidates[0].parts == nil {
			attempt := pl.attempt(s)
			attempt.beam, attempt.listsAll = max(pl.options.Beam, insistBeam), true
			attempts = append(attempts, attempt)
		}
	}
	if err := pl.retry(ctx, attempts); err != nil {
		return err
	}
	return pl.recast(ctx, sentences)
}

// recast rewrites the best candidate of each sentence by the rules of its demands. The model then scores the new
// tokens, which gives them the attention that places tags and links words.
func (pl *Pipeline) recast(ctx context.Context, sentences []*sentence) error {
	var scored []*sentence
	for _, s := range sentences {
		if prefix := pl.recastTokens(s); prefix != nil {
			attempt := pl.attempt(s)
			attempt.prefix = prefix
			scored = append(scored, attempt)
		}
	}
	if err := pl.search(ctx, scored); err != nil {
		return err
	}
	for _, attempt := range scored {
		s, c := attempt.original, attempt.candidates[0]
		best := s.candidates[0]
		if c.verdict = pl.check(s, c); c.misses < max(best.misses, 1) && c.violations <= best.violations {
			// The model finds the chosen form unlikely, which is no reason to have less confidence in the rest.
			c.fit, c.flags, c.isSuspect = best.fit, best.flags&^best.missed|c.missed, false
			c.isRepaired = true
			s.candidates[0] = c
		}
	}
	return nil
}

// recastTokens returns the ids of a sentence's best candidate after rewriting, with </s>, or nil if there are none.
func (pl *Pipeline) recastTokens(s *sentence) []int32 {
	best := s.candidates[0]
	if !pl.Model.Scorable || best.parts != nil || best.isInvented() || !slices.Contains(best.Target, vocab.End) {
		return nil
	}
	words, isChanged := pl.spell(best.Target), false
	for _, d := range s.demands {
		if recast := d.recast(words); recast != nil {
			words, isChanged = recast, true
		}
	}
	if !isChanged {
		return nil
	}
	ids := pl.Model.Target.IDs(pl.codec.Rewrite(best.Target, pl.Model.Target, words))
	if len(ids) == 0 || len(ids) > maxScoredTokens || CountUnknown(ids) > CountUnknown(best.Target) {
		return nil
	}
	return append(ids, vocab.End)
}
