package codec

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"nmtx/internal/field"
	"nmtx/internal/token"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models/vocab"
)

// loadPieces parses the SentencePiece files of the settings, if there are any.
func (c *Codec) loadPieces() error {
	settings := c.settings
	if settings.SourcePieces == nil && settings.TargetPieces == nil {
		return nil
	}
	if settings.Lowercase || settings.Subwords {
		return field.Errorf("a model with SentencePiece files reads text as it is; leave out %s and %s",
			field.Name("Lowercase"), field.Name("BPE"))
	}
	var err error
	c.sourcePieces, err = parsePieceModel(settings.SourcePieces)
	if err != nil {
		return fmt.Errorf("the source's SentencePiece model: %w", err)
	}
	if bytes.Equal(settings.SourcePieces, settings.TargetPieces) {
		c.targetPieces = c.sourcePieces
		return nil
	}
	c.targetPieces, err = parsePieceModel(settings.TargetPieces)
	if err != nil {
		return fmt.Errorf("the target's SentencePiece model: %w", err)
	}
	return nil
}

// pieceSentence encodes a span of the source line, which holds the words [first, end).
func pieceSentence(model *pieceModel, source Source, first, end int, span token.Span) Sentence {
	pieces := model.Encode(span.In(source.Line))
	s := newSentence(first, end, span, len(pieces))
	index := first
	for _, piece := range pieces {
		covered := token.Span{Start: span.Start + piece.Start, End: span.Start + piece.End}
		for index < end-1 && source.Spans[index].End <= covered.Start {
			index++
		}
		s.add(piece.Text, covered, source, index)
	}
	return s
}

// firstOverlaps returns, for each word, the index of the first token that overlaps it. A word with no such token gets
// the next token, or else the last. tokens must not be empty.
func firstOverlaps(words, tokens []token.Span) []int {
	positions := make([]int, len(words))
	position := 0
	for i, word := range words {
		for position < len(tokens)-1 && tokens[position].End <= word.Start {
			position++
		}
		positions[i] = position
	}
	return positions
}

// unknownMark is how a translation shows a vocab.Unknown. unknownMask is an ordinary word of the same length, which
// takes its place where a tokenizer or SentencePiece would split or rewrite the mark.
const unknownMark, unknownMask = "<unk>", "xxxxx"

// decodePieces returns the text of each of ids, with a Gap for a vocab.Unknown. Concatenated, the texts are one line
// with no space at its ends.
func (c *Codec) decodePieces(ids []int32, v *vocab.Vocab) []string {
	pieces := make([]string, len(ids))
	texts := make([]string, len(ids)) // filled at first only for the masked pieces
	for i, id := range ids {
		switch {
		case id == vocab.Unknown:
			pieces[i], texts[i] = unknownMask, string(Gap)
		case id < vocab.Controls:
		case c.spellsControl(v.Word(id)): // SentencePiece's decoder would drop or rewrite it
			pieces[i], texts[i] = unknownMask, v.Word(id)
		default:
			pieces[i] = v.Word(id)
		}
	}
	decoded, ends := c.targetPieces.Decode(pieces)
	start := 0
	for i, end := range ends {
		texts[i] = oneLine(cmp.Or(texts[i], decoded[start:end]))
		start = end
	}
	trimLeft(texts, unicode.IsSpace)
	trimRight(texts, unicode.IsSpace)
	return texts
}

// spellsControl reports whether the target's SentencePiece model treats a piece as a control or as unknown.
func (c *Codec) spellsControl(piece string) bool {
	id, found := c.targetPieces.ID(piece)
	kind := c.targetPieces.Kind(id)
	return found && (kind == sentencepiece.Control || kind == sentencepiece.Unknown)
}

// oneLine turns line breaks and other control characters, which byte pieces can spell, into spaces.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, s)
}

// trimLeft is strings.TrimLeftFunc for the concatenation of texts, in place.
func trimLeft(texts []string, trimmed func(rune) bool) {
	for i := range texts {
		if texts[i] = strings.TrimLeftFunc(texts[i], trimmed); texts[i] != "" {
			return
		}
	}
}

// trimRight is strings.TrimRightFunc for the concatenation of texts, in place.
func trimRight(texts []string, trimmed func(rune) bool) {
	for i := len(texts) - 1; i >= 0; i-- {
		if texts[i] = strings.TrimRightFunc(texts[i], trimmed); texts[i] != "" {
			return
		}
	}
}
