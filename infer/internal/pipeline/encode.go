package pipeline

import (
	"nmtx/internal/format/markup"
	"nmtx/internal/guard/memory"
	"nmtx/internal/guard/typography"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
	"nmtx/models"
)

// Line is a line of text, with the labels and the reference that a model may need.
type Line struct {
	Text string
	// Factors holds, by the factor's name, a label for each token of Text, with white space between
	// them and "-" for none. The tense may be left out; where it has a label, that one is forced.
	Factors map[string]string
	// Reference is a translation of Text, for Score and for the tense mode "oracle".
	Reference string
	// Context decides between a memory's translations of Text: a message's key, or gettext's msgctxt. It may be empty.
	Context string
}

// Input is a Line that may be a segment of a document.
type Input struct {
	Line
	// Marked says that Text is a segment, whose valid Marks are the tags and codes of its document.
	// The translation has each of them exactly once, with its pairs well nested, whatever the model writes.
	Marked bool
	Marks  []markup.Mark
	// Message says that Text is a whole string of a program which a memory has. Its translation may have any lines.
	Message bool
	// Typography is that of the document's other translations. Empty: that of the model's training text.
	Typography typography.Style
	// Category is the plural category in CLDR of the form that is wanted, or is empty.
	Category string
	// Memory holds the document's other translations, which come before those of Options.Memory. It may be nil.
	Memory *memory.Memory

	// memories holds all that the model may take near matches from. Recall sets it.
	memories memory.Stack
}

// encodedText is a text whose sentences are ready for the search.
type encodedText struct {
	source    codec.Source
	sentences []*sentence
	labelIDs  [][]int32 // [factors, words]
	// verbs holds the keys of Options.VerbTenses, in lower case, that name one of its verbs.
	verbs []string
}

// sentence is a sentence, or a part of a long one, as the model reads it.
type sentence struct {
	codec.Sentence
	passage *passage  // nil for a sentence that is only scored
	source  []int32   // [tokens]
	factors [][]int32 // [factors, tokens]
	// prefix holds a whole translation with its </s>, if the sentence is to be scored and not translated.
	prefix []int32
	// demands holds what the user has chosen for its translation.
	demands []demand
	// candidates holds the translations, the best first and at least one, once the sentence has been searched.
	// A sentence without tokens is never searched.
	candidates []candidate

	// The remaining fields are set only in an attempt, which is a copy of a sentence for a second search. original is
	// the sentence that was copied, and beam is the width of that search.
	original *sentence
	beam     int
	// listsAll turns off the pruning that is safe only for the best hypothesis.
	listsAll bool
	// origins is set if the attempt's source has been reworded. origins[i] is the index in Tokens of the original token
	// that source[i] stands for.
	origins []int
}

// encode maps the tokens and the labels of a text to ids. parts are the text's sentences,
// labels is [factors, words], and reference holds the words of its Line.Reference.
func (pl *Pipeline) encode(
	labels [][]string, source codec.Source, parts []codec.Sentence, reference []string,
) encodedText {
	labelIDs := make([][]int32, len(labels)) // [factors, words]
	var tenses label.Choice
	for i, f := range pl.Model.Factors {
		switch f.Name {
		case models.TenseFactor:
			english := label.Line{Words: source.Words, Forced: labels[i], Reference: reference}
			for _, part := range parts {
				english.Sentences = append(english.Sentences, spanOf(part))
			}
			tenses = pl.tenses.Choose(english)
			labelIDs[i] = tenses.IDs
		case models.FormalityFactor:
			labelIDs[i] = pl.formality.labelIDs(f.Labels, source.Words, parts)
		default:
			labelIDs[i] = f.Labels.IDs(labels[i])
		}
	}

	e := encodedText{source: source, labelIDs: labelIDs, verbs: tenses.Verbs}
	for _, part := range parts {
		s := pl.sentenceOf(part, labelIDs)
		span := spanOf(part)
		if pl.tenses != nil && tenses.Forces(span) {
			s.demands = append(s.demands, tenseDemand(tenses, span))
		}
		if pl.formality.language != nil {
			s.demands = append(s.demands, pl.formality.demand(source.Words[span.First:span.End]))
		}
		e.sentences = append(e.sentences, s)
	}
	return e
}

// sentenceOf maps the tokens of a sentence to ids, and gives each the labels of its word.
func (pl *Pipeline) sentenceOf(part codec.Sentence, labelIDs [][]int32) *sentence {
	s := &sentence{Sentence: part, source: pl.Model.Source.IDs(part.Tokens)}
	for _, perWord := range labelIDs {
		s.factors = append(s.factors, part.PerToken(perWord))
	}
	return s
}

func spanOf(s codec.Sentence) label.Span {
	first, end := s.WordRange()
	return label.Span{First: first, End: end}
}
