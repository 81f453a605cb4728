package infer

import (
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/protect"
	"nmtx/internal/guard/review"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// task is a line on its way through the translator.
type task struct {
	// source holds the words of the line as it was given.
	source codec.Source
	// labels is [factors, words], and reference holds the words of Line.Reference if the tense needs them.
	labels    [][]string
	reference []string

	line     protect.Line
	passages []*passage
	// reviewed says that faults count against a hypothesis, and that gaps are mended.
	reviewed bool
	// flagsTense says that a forced tense that is missing is flagged.
	flagsTense bool
	// plain says that the line is one passage of prose, with nothing but the white space before and after around it.
	plain         bool
	before, after string
}

// passage is a part of a line that is translated on its own. That of plain prose is all of its line.
type passage struct {
	preparedLine
	task *task
	// masked is nil for a line that is not protected.
	masked *protect.Passage
	// variants holds the best translation and then the others that are asked for. It is nil if the line is plain,
	// and what the model wrote needs no correction.
	variants []variant
}

// variant is a translation of a passage, with a draft for each sentence.
type variant struct {
	drafts []codec.Draft
	flags  review.Flags
}

// plan cuts a line into passages that are ready for the search.
func (t *Translator) plan(k *task, in input) error {
	k.source = t.tokenize(in)
	var err error
	k.labels, err = t.givenLabels(in.Factors, len(k.source.Words))
	if err != nil {
		return err
	}
	if t.options.Tense == TenseOracle {
		k.reference = t.codec.TargetWords(in.Reference)
	}
	k.flagsTense = !in.unprotected
	k.reviewed = !t.options.NoProtect && !in.unprotected
	if !in.marked && (!k.reviewed || !token.HasToken(in.Text) || len(k.source.Words) == 0) {
		k.plain = true
		k.reviewed = false
		k.passages = []*passage{t.newPassage(k, nil)}
		return nil
	}
	k.line = t.protector.Split(markup.Text{String: in.Text, Marks: in.marks})
	k.before, k.after, k.plain = k.line.Plain()
	for _, masked := range k.line.Passages {
		k.passages = append(k.passages, t.newPassage(k, masked))
	}
	return nil
}

// newPassage numbers the tokens of a passage of a line, or with nil those of the line as it stands.
func (t *Translator) newPassage(k *task, masked *protect.Passage) *passage {
	source := k.source
	if masked != nil && masked.Text != source.Line {
		source = t.codec.Source(masked.Text)
	}
	parts := t.codec.Cut(source, !t.options.NoSplit)
	if k.reviewed && !t.options.NoSplit && t.info.Origin.Name != "" {
		parts = t.shortened(source, parts)
	}
	return t.passageOf(k, masked, source, parts)
}

// shortened cuts the sentences whose translation by a public model would most likely break off, and so spares
// them a first search in vain.
func (t *Translator) shortened(source codec.Source, sentences []codec.Sentence) (parts []codec.Sentence) {
	const tooLong = 80
	for _, s := range sentences {
		if len(s.Tokens) > tooLong {
			parts = append(parts, t.codec.Recut(source, s, tooLong)...)
		} else {
			parts = append(parts, s)
		}
	}
	return parts
}

// passageOf is newPassage for one that has been tokenized and cut.
func (t *Translator) passageOf(k *task, masked *protect.Passage, source codec.Source, parts []codec.Sentence) *passage {
	labels := k.labels
	if source.Line != k.source.Line {
		labels = k.labelsOf(source, masked)
	}
	p := &passage{preparedLine: t.prepare(labels, source, parts, k.reference), task: k, masked: masked}
	for _, s := range p.sentences {
		s.keepsBeam = masked != nil
		// A model would invent words for a sentence that is only a number or an address.
		if masked != nil && len(p.sentences) > 1 && !masked.HasLetters(s.Span) {
			s.Tokens, s.source = nil, nil
			k.plain = false
		}
	}
	return p
}

// labelsOf gives each word of a passage the labels of the line's word that it stands for.
func (k *task) labelsOf(source codec.Source, masked *protect.Passage) [][]string {
	all := make([][]string, len(k.labels))
	for i, labels := range k.labels {
		if labels == nil {
			continue
		}
		for _, word := range source.Spans {
			all[i] = append(all[i], labels[k.source.PlaceAt(masked.Origin(word.Start))])
		}
	}
	return all
}

// takeCandidates spares the search of each sentence that another passage has had translated already.
func (p *passage) takeCandidates(other *passage) {
	key := func(s *sentence) string { return fmt.Sprint(s.source, s.factors) }
	found := map[string][]candidate{}
	for _, s := range other.sentences {
		found[key(s)] = s.candidates
	}
	for _, s := range p.sentences {
		s.candidates = slices.Clone(found[key(s)])
	}
}

func (line preparedLine) mostCandidates() int {
	most := 0
	for _, s := range line.sentences {
		most = max(most, len(s.candidates))
	}
	return most
}

// candidate returns the n-th translation of a sentence, counting from 0, or else its last.
// A sentence without tokens has an empty one.
func (s *sentence) candidate(n int) candidate {
	if len(s.candidates) == 0 {
		return candidate{}
	}
	return s.candidates[min(n, len(s.candidates)-1)]
}

// hypotheses returns the n-th translation of each sentence.
func (line preparedLine) hypotheses(n int) []codec.Hypothesis {
	hypotheses := make([]codec.Hypothesis, len(line.sentences))
	for i, s := range line.sentences {
		c := s.candidate(n)
		hypotheses[i] = codec.Hypothesis{Sentence: s.Sentence, SourceIDs: s.source, IDs: c.target, Attended: c.attended}
	}
	return hypotheses
}

// draft makes the variants of a passage that has been searched, unless it needs none.
func (t *Translator) draft(p *passage) {
	if p.task.plain && (!p.task.reviewed || !t.mayLackCharacters(p)) {
		return
	}
	p.variants = make([]variant, max(p.mostCandidates(), 1))
	for n := range p.variants {
		v := &p.variants[n]
		v.drafts = t.codec.Drafts(p.source, p.hypotheses(n), t.info.Target, t.options.ReplaceUnknown)
		if p.task.reviewed {
			t.mend(v, p.source)
		}
	}
}

// mayLackCharacters reports whether the model met an unknown token that may be mended.
func (t *Translator) mayLackCharacters(p *passage) bool {
	hasGap := func(c candidate) bool { return countUnknown(c.target) > 0 }
	return slices.ContainsFunc(p.sentences, func(s *sentence) bool {
		if t.codec.HasSubwords() {
			return countUnknown(s.source) > 0 || slices.ContainsFunc(s.candidates, hasGap)
		}
		return slices.ContainsFunc(s.candidates, hasGap) && review.HasDigit(strings.Join(s.Tokens, ""))
	})
}
