package codec

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"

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
		return errors.New("a model with SentencePiece files reads text as it is; leave out --lowercase and --bpe")
	}
	var err error
	c.sourcePieces, err = sentencepiece.Parse(settings.SourcePieces)
	if err != nil {
		return fmt.Errorf("the source's SentencePiece model: %w", err)
	}
	if bytes.Equal(settings.SourcePieces, settings.TargetPieces) {
		c.targetPieces = c.sourcePieces
		return nil
	}
	c.targetPieces, err = sentencepiece.Parse(settings.TargetPieces)
	if err != nil {
		return fmt.Errorf("the target's SentencePiece model: %w", err)
	}
	return nil
}

// pieceSentence encodes a span of a line, which holds the words from first up to end.
func pieceSentence(model *sentencepiece.Model, source Source, first, end int, span token.Span) Sentence {
	pieces := model.Encode(span.In(source.Line))
	s := newSentence(first, end, span, len(pieces))
	place := first
	for _, piece := range pieces {
		covered := token.Span{Start: span.Start + piece.Start, End: span.Start + piece.End}
		for place < end-1 && source.Spans[place].End <= covered.Start {
			place++
		}
		s.add(piece.Text, covered, source, place)
	}
	return s
}

// firstOverlaps returns, for each word, the first token that overlaps it, or else the nearest after it, or the last.
// There must be a token.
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

// unknownMark is how a vocab.Unknown is written, and unknownMask is a word of the same length.
// The tokenizer is shown the mask, so that it leaves the mark whole and inside its word.
const unknownMark, unknownMask = "<unk>", "xxxxx"

// fragment is the text that one token of a translation stands for.
type fragment struct {
	text string
	// unknown says that the text is unknownMask, which stands for unknownMark.
	unknown bool
	// link is the place of the source word that the token attended to.
	link int
}

// decodePieces returns a fragment for each of ids. Together they are one line, with no space at its ends.
func (c *Codec) decodePieces(ids []int32, v *vocab.Vocab) []fragment {
	// SentencePiece's decoder would drop or rewrite the pieces that it takes for controls, so it gets the mask
	// in their place.
	pieces := make([]string, len(ids))
	literal := make([]bool, len(ids))
	for i, id := range ids {
		if id < vocab.Controls && id != vocab.Unknown {
			continue
		}
		pieces[i] = v.Word(id)
		if id == vocab.Unknown || c.spellsControl(pieces[i]) {
			pieces[i] = unknownMask
			literal[i] = id != vocab.Unknown
		}
	}
	decoded, ends := c.targetPieces.Decode(pieces)
	fragments := make([]fragment, len(ids))
	start := 0
	for i, id := range ids {
		written := decoded[start:ends[i]]
		if literal[i] {
			written = v.Word(id)
		}
		fragments[i] = fragment{text: oneLine(written), unknown: id == vocab.Unknown}
		start = ends[i]
	}
	trimLeft(fragments, unicode.IsSpace)
	trimRight(fragments, unicode.IsSpace)
	return fragments
}

// spellsControl reports whether a piece is a control, or the unknown piece, of the target's SentencePiece model.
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

// trimLeft removes the characters of a kind with which the fragments' text starts.
func trimLeft(fragments []fragment, kind func(rune) bool) {
	for i := range fragments {
		fragments[i].text = strings.TrimLeftFunc(fragments[i].text, kind)
		if fragments[i].text != "" {
			return
		}
		fragments[i].unknown = false
	}
}

// trimRight removes the characters of a kind with which the fragments' text ends.
func trimRight(fragments []fragment, kind func(rune) bool) {
	for i := len(fragments) - 1; i >= 0; i-- {
		fragments[i].text = strings.TrimRightFunc(fragments[i].text, kind)
		if fragments[i].text != "" {
			return
		}
		fragments[i].unknown = false
	}
}

// spellFragments joins fragments into a line, and cuts that into words. Each has the link of its first fragment.
func (c *Codec) spellFragments(fragments []fragment) Translation {
	var written, masked strings.Builder
	fragmentSpans := make([]token.Span, len(fragments))
	for i, f := range fragments {
		fragmentSpans[i] = token.Span{Start: masked.Len(), End: masked.Len() + len(f.text)}
		masked.WriteString(f.text)
		if f.unknown {
			written.WriteString(unknownMark)
		} else {
			written.WriteString(f.text)
		}
	}
	t := Translation{Text: written.String()}
	words, spans := c.target.TokenizeSpans(masked.String())
	for i, position := range firstOverlaps(spans, fragmentSpans) {
		word := words[i]
		if raw := spans[i].In(t.Text); raw != spans[i].In(masked.String()) {
			word = raw
		}
		t.Words = append(t.Words, word)
		t.Links = append(t.Links, fragments[position].link)
	}
	return t
}
