package pipeline

import (
	"context"
	"math"
	"slices"
	"strings"

	"nmtx/internal/guard/mend"
	"nmtx/internal/guard/review"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// draft turns the candidates of a searched passage into variants.
func (pl *Pipeline) draft(p *passage) {
	if p.masked == nil {
		return
	}
	p.variants = make([]variant, max(p.mostCandidates(), 1))
	for n := range p.variants {
		v := &p.variants[n]
		var hypotheses []codec.Hypothesis
		hypotheses, v.sentences = p.hypotheses(n)
		v.drafts = pl.codec.Drafts(p.source, hypotheses, pl.Model.Target, pl.options.ReplaceUnknown)
		if p.line.checked {
			pl.mend(v, p)
		}
	}
}

// mend corrects a variant's punctuation, and puts back the characters that the model could not read or write,
// where that needs no run of the model.
func (pl *Pipeline) mend(v *variant, p *passage) {
	source := p.source
	pl.mender.Punctuate(v.drafts, source.Line, p.masked.ContinuesSentence())
	for i, d := range v.drafts {
		if !pl.codec.HasSubwords() {
			v.drafts[i] = mend.CopyNumbers(d, source)
			continue
		}
		var lost bool
		v.drafts[i], lost = pl.mender.Mend(d, source.Line)
		if lost {
			v.flags |= review.Unknown
		}
	}
}

// hintTerms translates again each passage that lacks a term, with the term's translation written into its source.
// It keeps the result if that lacks fewer terms. Only a SentencePiece model copies words, and so can take such a hint.
func (pl *Pipeline) hintTerms(ctx context.Context, passages []*passage) error {
	if pl.options.Glossary == nil || !pl.codec.HasPieces() {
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
			again := pl.newPassage(p.line, p.masked.Hinted(p.variants[0].drafts))
			again.reuseCandidates(p)
			hinted = append(hinted, again)
		}
	}
	if err := pl.searchPassages(ctx, hinted); err != nil {
		return err
	}
	for i, p := range lacking {
		if missing(hinted[i]) < missing(p) {
			*p = *hinted[i]
		}
	}
	return nil
}

// gappedDraft is a draft with gaps, where the model wrote <unk> for a letter. trials holds the texts to score for
// each candidate letter, and scored their sentences; both are [gaps, letters].
type gappedDraft struct {
	variant *variant
	draft   *codec.Draft
	trials  [][]mend.Trial
	scored  [][]*sentence
}

// tryLetters fills each gap that mend has left. It scores the translation with each candidate letter, spelled in
// letters that the model knows, and takes the likeliest.
func (pl *Pipeline) tryLetters(ctx context.Context, passages []*passage) error {
	if !pl.codec.HasPieces() {
		return nil
	}
	var gapped []gappedDraft
	var sentences []*sentence
	for _, p := range passages {
		for n := range p.variants {
			v := &p.variants[n]
			for i, d := range v.drafts {
				if !p.line.checked || !pl.Model.Scorable || !strings.ContainsRune(d.Text, codec.Gap) {
					continue
				}
				g := gappedDraft{variant: v, draft: &v.drafts[i], trials: pl.mender.Trials(d)}
				for _, trials := range g.trials {
					g.scored = append(g.scored, pl.trialSentences(v.sentences[i], trials))
				}
				sentences = append(sentences, slices.Concat(g.scored...)...)
				gapped = append(gapped, g)
			}
		}
	}
	if err := pl.search(ctx, sentences); err != nil {
		return err
	}
	for _, g := range gapped {
		g.fill()
	}
	return nil
}

// trialSentences returns a sentence to score for each trial, or none if the translation is too long for that.
func (pl *Pipeline) trialSentences(s *sentence, trials []mend.Trial) []*sentence {
	var sentences []*sentence
	for _, trial := range trials {
		forced := pl.forced(s, trial.Text)
		if forced == nil {
			return nil
		}
		sentences = append(sentences, forced)
	}
	return sentences
}

// forced returns a sentence that scores a text as the translation of s, or nil if the text is too long for that.
func (pl *Pipeline) forced(s *sentence, text string) *sentence {
	tokens := pl.codec.Target(text, maxScoredTokens).Tokens
	if len(tokens) == 0 || len(s.source) == 0 {
		return nil
	}
	prefix := append(pl.Model.Target.IDs(tokens), vocab.End)
	return &sentence{Sentence: s.Sentence, source: s.source, factors: s.factors, prefix: prefix}
}

// fill writes the best letters. They are guesses, so it flags them.
func (g gappedDraft) fill() {
	letters := make([]rune, len(g.trials))
	for i, scored := range g.scored {
		best := math.Inf(-1)
		for j, s := range scored {
			if score := s.candidates[0].Score; score > best {
				best = score
				letters[i] = g.trials[i][j].Letter
				g.variant.flags |= review.Unknown
			}
		}
	}
	*g.draft = mend.Fill(*g.draft, letters)
}

// finish replaces the gaps that nothing has filled by the source words that they attended to, where the line asks for
// that, and applies the line's typography.
func (pl *Pipeline) finish(p *passage) {
	for n := range p.variants {
		v := &p.variants[n]
		for i, d := range v.drafts {
			if (pl.options.ReplaceUnknown || p.line.hidesUnknown) && strings.ContainsRune(d.Text, codec.Gap) {
				d = mend.CopyWords(d, p.source)
				if !pl.options.ReplaceUnknown {
					v.flags |= review.Unknown
				}
			}
			if p.line.checked {
				d = d.Apply(p.line.typography.Edits(d.Text))
			}
			v.drafts[i] = d
		}
	}
}
