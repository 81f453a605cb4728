package codec

import (
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/token"
	"nmtx/models/vocab"
)

// Hypothesis is what the model wrote for a sentence. That of a sentence without tokens has no IDs.
type Hypothesis struct {
	Sentence Sentence
	// SourceIDs numbers the sentence's tokens.
	SourceIDs []int32
	IDs       []int32
	// Attended holds, for each of IDs, the position of the source token that it attended to most.
	Attended []int64
}

// Translation is a translated line.
type Translation struct {
	Text  string
	Words []string
	// Links holds, for each of Words, the place of the source word that its first token attended to most.
	Links []int
}

// Assemble writes out the translation of a line, given a hypothesis for each of its sentences.
// With replaceUnknown, what each vocab.Unknown attended to in the source takes its place.
func (c *Codec) Assemble(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) Translation {
	if c.targetPieces != nil {
		return c.assemblePieces(source, hypotheses, v, replaceUnknown)
	}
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

// assemblePieces is Assemble for SentencePiece, whose pieces carry their own spaces.
func (c *Codec) assemblePieces(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replace bool) Translation {
	if len(hypotheses) == 0 { // the line has no words, but it may have invisible characters
		return Translation{Text: strings.Join(strings.Fields(source.Line), " ")}
	}
	var line []fragment
	for i, h := range hypotheses {
		fragments := c.decodePieces(h.IDs, v)
		for position := range fragments {
			fragments[position].link = h.Sentence.Places[h.Attended[position]]
		}
		if replace {
			h.replaceUnknown(fragments, source.Line)
		}
		if !slices.ContainsFunc(fragments, func(f fragment) bool { return token.HasToken(f.text) }) {
			fragments = h.Sentence.copied(source)
		}
		if i > 0 && c.target.SpacesSentences() {
			line = append(line, fragment{text: " "})
		}
		line = append(line, fragments...)
	}
	return c.spellFragments(line)
}

// replaceUnknown fills the gaps in a translation. A gap that attended to characters that the model does not know
// gets those. For any other, the source's word takes the place of the word that has the gap.
func (h Hypothesis) replaceUnknown(fragments []fragment, line string) {
	for i, f := range fragments {
		attended := h.Attended[i]
		characters := strings.TrimSpace(oneLine(h.Sentence.Spans[attended].In(line)))
		if f.unknown && h.SourceIDs[attended] == vocab.Unknown && characters != "" {
			fragments[i] = fragment{text: characters, link: f.link}
		}
	}
	inWord := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsMark(r)) && !token.WithoutSpaces(r) }
	for i := range fragments {
		if fragments[i].unknown {
			trimRight(fragments[:i], inWord)
			trimLeft(fragments[i+1:], inWord)
			fragments[i] = fragment{text: h.Sentence.Words[h.Attended[i]], link: fragments[i].link}
		}
	}
}

// copied returns the sentence's own text, which stands in for a translation that has nothing to read.
func (s Sentence) copied(source Source) []fragment {
	var fragments []fragment
	start := max(s.Span.Start, source.Spans[s.first].Start)
	for place := s.first; place < s.end; place++ {
		end := max(start, min(source.Spans[place].End, s.Span.End))
		fragments = append(fragments, fragment{text: oneLine(source.Line[start:end]), link: place})
		start = end
	}
	return fragments
}
