package codec

import (
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/token"
	"nmtx/models/vocab"
)

// Hypothesis is the model's output for one sentence. A sentence without tokens has a hypothesis without IDs.
type Hypothesis struct {
	Sentence Sentence
	// SourceIDs holds the vocabulary ids of the sentence's tokens.
	SourceIDs []int32
	IDs       []int32
	// Attended[i] is the index of the source token that target token i attended to most.
	Attended []int64
}

// Translation is a translated line.
type Translation struct {
	Text  string
	Words []string
	// Links[i] is the index of the source word that the first token of Words[i] attended to most.
	Links []int
}

// Assemble returns the translation of a line, given a hypothesis for each of its sentences.
// With replaceUnknown, each vocab.Unknown is replaced by the source text that it attended to.
func (c *Codec) Assemble(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) Translation {
	switch {
	case c.targetPieces == nil:
		return c.assembleWords(hypotheses, v, replaceUnknown)
	case len(hypotheses) == 0: // the line has no words, but it may have invisible characters
		return Translation{Text: strings.Join(strings.Fields(source.Line), " ")}
	}
	var text strings.Builder
	var links []int
	for _, d := range c.joinable(c.pieceDrafts(source, hypotheses, v, replaceUnknown), source, hypotheses) {
		for at := strings.IndexRune(d.Text, Gap); at >= 0; at = strings.IndexRune(d.Text, Gap) {
			d = d.Replace(token.Span{Start: at, End: at + len(string(Gap))}, unknownMark)
		}
		text.WriteString(d.Text)
		links = append(links, d.Links...)
	}
	return c.Describe(text.String(), links, source)
}

// assembleWords is Assemble for a model of words or byte-pair subwords, whose output has to be detokenized.
func (c *Codec) assembleWords(hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) Translation {
	var t Translation
	for _, h := range hypotheses {
		var unknown func(position int) string
		if replaceUnknown {
			unknown = func(position int) string { return h.Sentence.Words[h.Attended[position]] }
		}
		t.Words = append(t.Words, c.Spell(h.IDs, v, unknown)...)
		for _, position := range c.starts(h.IDs, v) {
			t.Links = append(t.Links, h.Sentence.Places[h.Attended[position]])
		}
	}
	t.Text = c.Line(t.Words)
	return t
}

// replaceUnknown replaces each Gap among the texts of the hypothesis's tokens. A gap that attended to an unknown
// source token gets that token's characters. For any other, the source word that it attended to replaces the whole
// target word.
func (h Hypothesis) replaceUnknown(texts []string, line string) {
	for i, attended := range h.Attended[:len(texts)] {
		characters := strings.TrimSpace(oneLine(h.Sentence.Spans[attended].In(line)))
		if texts[i] == string(Gap) && h.SourceIDs[attended] == vocab.Unknown && characters != "" {
			texts[i] = characters
		}
	}
	inWord := func(r rune) bool { return r == Gap || token.InSpacedWord(r) && !unicode.IsDigit(r) }
	for i := range texts {
		if texts[i] == string(Gap) {
			trimRight(texts[:i], inWord)
			trimLeft(texts[i+1:], inWord)
			texts[i] = h.Sentence.Words[h.Attended[i]]
		}
	}
}

// Describe tokenizes a translated line and links each word to a source word.
// origins[i] is the offset in source.Line that byte i of the line was copied from or attended to.
func (c *Codec) Describe(line string, origins []int, source Source) Translation {
	t := Translation{Text: line}
	if len(source.Words) == 0 {
		return t
	}
	var spans []token.Span
	t.Words, spans = c.outputWords(line)
	for _, span := range spans {
		t.Links = append(t.Links, source.PlaceAt(origins[min(span.Start, len(origins)-1)]))
	}
	return t
}

// outputWords tokenizes a translation, keeping each <unk> whole and inside its word.
func (c *Codec) outputWords(line string) (words []string, spans []token.Span) {
	masked := strings.ReplaceAll(line, unknownMark, unknownMask)
	words, spans = c.target.TokenizeSpans(masked)
	for i, span := range spans {
		if raw := span.In(line); raw != span.In(masked) {
			words[i] = raw
		}
	}
	return words, spans
}

// PlaceAt returns the index of the word at an offset of the line, or else of the next word, or else of the last.
// The line must have a word.
func (s Source) PlaceAt(offset int) int {
	index, _ := slices.BinarySearchFunc(s.Spans, offset, func(word token.Span, at int) int { return word.End - 1 - at })
	return min(index, len(s.Spans)-1)
}
