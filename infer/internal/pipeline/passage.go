package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"nmtx/internal/format/markup"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/protect"
	"nmtx/internal/guard/review"
	"nmtx/internal/guard/typography"
	"nmtx/internal/tense/label"
	"nmtx/internal/token"
	"nmtx/internal/token/codec"
)

// line is the state of one input on its way through the pipeline.
type line struct {
	// source holds the words of the line as it was given.
	source codec.Source
	// labels is [factors, words]. reference holds the words of Line.Reference, for the tense mode "oracle".
	labels    [][]string
	reference []string

	// split is the line with its protected text hidden, and passages has an entry for each of its Passages.
	split    protect.Line
	passages []*passage
	// checked says that faults count against a hypothesis, and that unknown tokens are mended.
	checked bool
	// hidesUnknown says that the source's word takes the place of an <unk> that nothing else fills.
	hidesUnknown bool
	typography   typography.Style
	// memories and category are those of the Input.
	memories memory.Stack
	category string
}

// passage is a stretch of a line that is translated on its own. Plain prose has one passage for the whole line.
type passage struct {
	encodedText
	line *line
	// masked is the passage's text with stand-ins for what is protected. It is nil if the line is not protected.
	masked *protect.Passage
	// variants holds the best translation and then the other n-best translations. It stays nil for a line that is not
	// protected.
	variants []variant
}

// variant is a translation of a passage, with a draft for each sentence.
type variant struct {
	drafts []codec.Draft
	// sentences holds the sentence, or the part of one, that each draft translates.
	sentences []*sentence
	flags     review.Flags
}

// plan cuts an input into passages that are ready for the search.
func (pl *Pipeline) plan(l *line, in Input) error {
	l.source, l.memories, l.category = pl.codec.Source(in.Text), in.memories, in.Category
	var err error
	l.labels, err = pl.givenLabels(in.Factors, len(l.source.Words))
	if err != nil {
		return err
	}
	if pl.options.Tense == label.ModeOracle {
		l.reference = pl.codec.TargetWords(in.Reference)
	}
	l.checked = !pl.options.NoProtect
	if !in.Marked && (!l.checked || !token.HasToken(in.Text) || len(l.source.Words) == 0) {
		l.checked = false
		l.passages = []*passage{pl.newPassage(l, nil)}
		return nil
	}
	l.split = pl.protector.Split(markup.Text{String: in.Text, Marks: in.Marks})
	// A model of whole words shows its <unk> in plain lines, where researchers count them.
	l.hidesUnknown = l.checked && (pl.codec.HasPieces() || pl.Model.Text.CopiesUnknown || in.Marked)
	l.typography = cmp.Or(in.Typography, typography.Style(pl.Model.Text.Typography))
	for _, masked := range l.split.Passages {
		l.passages = append(l.passages, pl.newPassage(l, masked))
	}
	return nil
}

// newPassage cuts a masked passage into sentences of ids. If masked is nil, it takes the whole line as it stands.
func (pl *Pipeline) newPassage(l *line, masked *protect.Passage) *passage {
	source := l.source
	if masked != nil && masked.Text != source.Line {
		source = pl.codec.Source(masked.Text)
	}
	parts := pl.codec.Cut(source, !pl.options.NoSplit)
	if limit := pl.Model.Search.SplitTokens; limit > 0 && l.checked && !pl.options.NoSplit {
		parts = pl.splitLong(source, parts, limit)
	}
	labels := l.labels
	if source.Line != l.source.Line {
		labels = l.labelsOf(source, masked)
	}
	p := &passage{encodedText: pl.encode(labels, source, parts, l.reference), line: l, masked: masked}
	for _, s := range p.sentences {
		s.passage = p
		// A model would invent words for a sentence that is only a number or an address.
		if masked != nil && len(p.sentences) > 1 && !masked.HasLetters(s.Span) {
			s.Tokens, s.source = nil, nil
		}
	}
	return p
}

// splitLong cuts the sentences that have more tokens than limit. The model's translation of such a sentence would
// most likely break off, and so this saves a wasted search.
func (pl *Pipeline) splitLong(source codec.Source, sentences []codec.Sentence, limit int) (parts []codec.Sentence) {
	for _, s := range sentences {
		if len(s.Tokens) > limit {
			parts = append(parts, pl.codec.Recut(source, s, limit)...)
		} else {
			parts = append(parts, s)
		}
	}
	return parts
}

// labelsOf gives each word of a passage the labels of the line's word that it stands for.
func (l *line) labelsOf(source codec.Source, masked *protect.Passage) [][]string {
	all := make([][]string, len(l.labels))
	for i, labels := range l.labels {
		if labels == nil {
			continue
		}
		for _, word := range source.Spans {
			all[i] = append(all[i], labels[l.source.PlaceAt(masked.Origin(word.Start))])
		}
	}
	return all
}

// reuseCandidates copies the candidates of the sentences that another passage has too, so that they are not searched
// again.
func (p *passage) reuseCandidates(other *passage) {
	key := func(s *sentence) string { return fmt.Sprint(s.source, s.factors) }
	found := map[string][]candidate{}
	for _, s := range other.sentences {
		found[key(s)] = s.candidates
	}
	for _, s := range p.sentences {
		s.candidates = slices.Clone(found[key(s)])
	}
}

func (e encodedText) mostCandidates() int {
	most := 0
	for _, s := range e.sentences {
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

// hypotheses returns the n-th translation of each sentence, or of each part of one that was divided, and those
// sentences and parts. An invented translation is left empty, so that the codec copies its source.
func (e encodedText) hypotheses(n int) (hypotheses []codec.Hypothesis, sentences []*sentence) {
	add := func(s *sentence, c candidate) {
		h := codec.Hypothesis{Sentence: s.Sentence, SourceIDs: s.source}
		if !c.isInvented() {
			h.IDs, h.Attended = c.Target, c.Attended
		}
		hypotheses, sentences = append(hypotheses, h), append(sentences, s)
	}
	for _, s := range e.sentences {
		c := s.candidate(n)
		for _, part := range c.parts {
			add(part, part.candidate(0))
		}
		if c.parts == nil {
			add(s, c)
		}
	}
	return hypotheses, sentences
}
