package infer

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/mend"
	"nmtx/internal/guard/protect"
	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// startProtection reads the glossary, and fits the protection to the model.
func (t *Translator) startProtection() error {
	o, languages := &t.options, t.info.Text
	t.targetLang = token.PrimaryLanguage(languages.TargetLang)
	protection := protect.Options{
		SourceLang: languages.SourceLang,
		TargetLang: languages.TargetLang,
		Reads:      func(r rune) bool { return t.codec.Reads(r, t.info.Source) },
		Rarity:     func(word string) int { return t.codec.Rarity(word, t.info.Source) },
		IsToken:    func(entity string) bool { return codec.KnowsEntity(entity, t.info.Source) },
		Copies:     t.codec.HasPieces(),
		OnlyGiven:  o.NoProtect,
	}
	for _, expression := range o.Protect {
		pattern, err := regexp.Compile(expression)
		if err != nil {
			return fmt.Errorf("--protect %s: %w", expression, err)
		}
		protection.Patterns = append(protection.Patterns, pattern)
	}
	if o.Glossary != "" {
		var err error
		protection.Glossary, t.glossaryChecksum, err = glossary.Read(o.Glossary, glossary.Options{
			SourceLang: languages.SourceLang,
			TargetLang: languages.TargetLang,
			Encoding:   o.GlossaryEncoding,
			Warn:       o.Warn,
		})
		if err != nil {
			return err
		}
	}
	t.protection = protection
	t.protector = protect.New(protection)
	var writes func(rune) bool
	if t.codec.HasPieces() {
		writes = func(r rune) bool { return t.codec.Writes(r, t.info.Target) }
	}
	t.mender = mend.New(languages.TargetLang, t.protector.Reads, writes)
	return nil
}

// mend puts back the characters that the model could not read or write, where that needs no run of the model.
func (t *Translator) mend(v *variant, source codec.Source) {
	t.mender.JoinClauses(v.drafts, source.Line)
	for i, d := range v.drafts {
		if !t.codec.HasSubwords() {
			v.drafts[i] = mend.CopyNumbers(d, source)
			continue
		}
		var lost bool
		v.drafts[i], lost = t.mender.Mend(d, source.Line)
		if lost {
			v.flags |= review.Unknown
		}
	}
}

// hintTerms translates again each passage that lacks a term, with the term's translation written into its source.
// It keeps the result if that lacks fewer. Only a model that copies can take such a hint.
func (t *Translator) hintTerms(ctx context.Context, passages []*passage) error {
	if t.options.Glossary == "" || !t.codec.HasPieces() {
		return nil
	}
	missing := func(p *passage) int {
		if p.variants == nil {
			return 0
		}
		return p.masked.MissingTerms(p.variants[0].drafts)
	}
	var lacking, hinted []*passage
	for _, p := range passages {
		if missing(p) > 0 {
			lacking = append(lacking, p)
			again := t.newPassage(p.task, p.masked.Hinted(p.variants[0].drafts))
			again.takeCandidates(p)
			hinted = append(hinted, again)
		}
	}
	if err := t.searchPassages(ctx, hinted); err != nil {
		return err
	}
	for i, p := range lacking {
		if missing(hinted[i]) < missing(p) {
			*p = *hinted[i]
		}
	}
	return nil
}

// recut cuts each sentence of a passage whose translation breaks off into shorter ones, which wait for the search.
// It reports whether there was any.
func (t *Translator) recut(p *passage) bool {
	breaksOff := func(s *sentence) bool { return t.breaksOff(s, s.candidate(0).target) }
	if !p.task.reviewed || t.options.NoSplit || !slices.ContainsFunc(p.sentences, breaksOff) {
		return false
	}
	var parts []codec.Sentence
	for _, s := range p.sentences {
		if breaksOff(s) {
			parts = append(parts, t.codec.Recut(p.source, s.Sentence, longSentence)...)
		} else {
			parts = append(parts, s.Sentence)
		}
	}
	shorter := t.passageOf(p.task, p.masked, p.source, parts)
	shorter.takeCandidates(p)
	*p = *shorter
	p.task.plain = false
	return true
}

// gappedDraft is a draft whose gaps are put to the model. Both lists are [gaps, letters].
type gappedDraft struct {
	variant *variant
	draft   *codec.Draft
	trials  [][]mend.Trial
	scored  [][]*sentence
}

// tryLetters fills each gap that is left with the letter whose plain spelling the model finds likeliest there.
func (t *Translator) tryLetters(ctx context.Context, passages []*passage) error {
	if !t.codec.HasPieces() {
		return nil
	}
	var gapped []gappedDraft
	var sentences []*sentence
	for _, p := range passages {
		for n := range p.variants {
			v := &p.variants[n]
			for i, d := range v.drafts {
				if !p.task.reviewed || !t.takesPrefix || !strings.ContainsRune(d.Text, codec.Gap) {
					continue
				}
				g := gappedDraft{variant: v, draft: &v.drafts[i], trials: t.mender.Trials(d)}
				for _, trials := range g.trials {
					g.scored = append(g.scored, t.trialSentences(p.sentences[i], trials))
				}
				sentences = append(sentences, slices.Concat(g.scored...)...)
				gapped = append(gapped, g)
			}
		}
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return err
	}
	for _, g := range gapped {
		g.fill()
	}
	if t.options.ReplaceUnknown {
		copyWords(passages)
	}
	return nil
}

// trialSentences returns a sentence to score for each trial, or none if the translation is too long for that.
func (t *Translator) trialSentences(s *sentence, trials []mend.Trial) []*sentence {
	var sentences []*sentence
	for _, trial := range trials {
		tokens := t.codec.Target(trial.Text, maxScoredTokens).Tokens
		if len(tokens) == 0 || len(s.source) == 0 {
			return nil
		}
		prefix := append(t.info.Target.IDs(tokens), vocab.End)
		forced := &sentence{Sentence: s.Sentence, source: s.source, factors: s.factors, prefix: prefix}
		sentences = append(sentences, forced)
	}
	return sentences
}

// fill writes the best letters. They are guesses, so it flags them.
func (g gappedDraft) fill() {
	letters := make([]rune, len(g.trials))
	for i, scored := range g.scored {
		best := math.Inf(-1)
		for j, s := range scored {
			if score := s.candidates[0].score; score > best {
				best = score
				letters[i] = g.trials[i][j].Letter
				g.variant.flags |= review.Unknown
			}
		}
	}
	*g.draft = mend.Fill(*g.draft, letters)
}

// copyWords does what Options.ReplaceUnknown asks for the gaps that nothing has filled.
func copyWords(passages []*passage) {
	for _, p := range passages {
		for _, v := range p.variants {
			for i, d := range v.drafts {
				v.drafts[i] = mend.CopyWords(d, p.source)
			}
		}
	}
}
