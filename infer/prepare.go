package infer

import (
	"nmtx/internal/format/markup"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
	"nmtx/models"
)

// Line is a line of text, with what else a model may need to know of it.
type Line struct {
	Text string
	// Factors holds, by the factor's name, a label for each token of Text, with white space between
	// them and "-" for none. The tense may be left out; where it has a label, that one is forced.
	Factors map[string]string
	// Reference is a translation of Text, for Score and for the tense TenseOracle.
	Reference string
}

// input is a line that waits to be translated or scored.
type input struct {
	Line
	// tokenized is set if a job has had to tokenize Text already, to check the labels.
	tokenized *codec.Source
	// marked says that Text is a segment of a document, and marks are then the document's own.
	marked bool
	marks  []markup.Mark
	// unprotected translates the line as the first release did, for a job that was begun so.
	unprotected bool
}

func inputsOf(lines []Line) []input {
	inputs := make([]input, len(lines))
	for i, line := range lines {
		inputs[i].Line = line
	}
	return inputs
}

// tokenize returns the words of a line.
func (t *Translator) tokenize(in input) codec.Source {
	if in.tokenized != nil {
		return *in.tokenized
	}
	return t.codec.Source(in.Text)
}

// preparedLine is a line whose sentences are ready for the search.
type preparedLine struct {
	source    codec.Source
	sentences []*sentence
	// verbs holds the keys of Options.VerbTenses, in lower case, that name one of its verbs.
	verbs []string
}

// sentence is a line, or a part of one, as the model reads it.
type sentence struct {
	codec.Sentence
	source  []int32   // [tokens]
	factors [][]int32 // [factors, tokens]
	// prefix is what its translation must start with.
	prefix []int32
	// faults counts the forced tenses that a translation lacks. It is nil if none is forced.
	faults func(target []int32) int
	// keepsBeam asks the search for all its hypotheses, which are ranked again.
	keepsBeam bool
	// candidates holds the best translations, at least one, once the sentence has been searched.
	// One without tokens is never searched.
	candidates []candidate
}

// prepare numbers the tokens and the labels of a line, which has been cut into parts.
// labels is [factors, words], and reference holds the words of its Line.Reference.
func (t *Translator) prepare(
	labels [][]string, source codec.Source, parts []codec.Sentence, reference []string,
) preparedLine {
	labelIDs := make([][]int32, len(labels)) // [factors, words]
	var tenses label.Choice
	for i, f := range t.info.Factors {
		if f.Name != models.TenseFactor {
			labelIDs[i] = f.Labels.IDs(labels[i])
			continue
		}
		english := label.Line{Words: source.Words, Forced: labels[i], Reference: reference}
		for _, part := range parts {
			english.Sentences = append(english.Sentences, spanOf(part))
		}
		tenses = t.tenses.Choose(english)
		labelIDs[i] = tenses.IDs
	}

	line := preparedLine{source: source, verbs: tenses.Verbs}
	for _, part := range parts {
		s := &sentence{Sentence: part, source: t.info.Source.IDs(part.Tokens)}
		for _, perWord := range labelIDs {
			s.factors = append(s.factors, part.PerToken(perWord))
		}
		if span := spanOf(part); t.tenses != nil && tenses.Forces(span) {
			s.faults = func(target []int32) int {
				return tenses.Disobeyed(span, t.codec.Spell(target, t.info.Target, nil))
			}
		}
		line.sentences = append(line.sentences, s)
	}
	return line
}

func spanOf(s codec.Sentence) label.Span {
	first, end := s.WordRange()
	return label.Span{First: first, End: end}
}
