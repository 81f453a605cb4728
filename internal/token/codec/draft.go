package codec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/models/vocab"
)

// Gap stands in a [Draft] for a vocab.Unknown. It is a code point that Unicode keeps out of texts.
const Gap = '\uffff'

// ShowGaps writes each Gap as a translation shows it.
func ShowGaps(s string) string { return strings.ReplaceAll(s, string(Gap), unknownMark) }

// A Draft is the translation of one sentence, open to corrections.
type Draft struct {
	// Sentence is the bytes of the source line that it translates.
	Sentence token.Span
	// Text starts with the space, if any, that parts it from the sentence before.
	Text string
	// Links holds, for each byte of Text, the offset in the source line of the token that it attended to.
	Links []int
}

// Replace returns the draft with s in place of a span. s takes the link of the span, which must not be empty.
func (d Draft) Replace(span token.Span, s string) Draft {
	link := d.Links[span.Start : span.Start+1]
	d.Text = d.Text[:span.Start] + s + d.Text[span.End:]
	d.Links = slices.Concat(d.Links[:span.Start], slices.Repeat(link, len(s)), d.Links[span.End:])
	return d
}

// Drafts is Assemble for a translation that is to be corrected. Its drafts, one after the other, are the line.
// A sentence for which the model wrote nothing to read is copied.
// replaceUnknown holds only for models without SentencePiece, since the gaps of the others can be mended.
func (c *Codec) Drafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) []Draft {
	var drafts []Draft
	if c.targetPieces == nil {
		drafts = c.wordDrafts(source, hypotheses, v, replaceUnknown)
	} else {
		drafts = c.pieceDrafts(source, hypotheses, v)
	}
	afterCopy := false
	for i, h := range hypotheses {
		d := &drafts[i]
		d.Sentence = h.Sentence.Span
		isCopy := !token.HasToken(d.Text)
		if isCopy {
			d.Text, d.Links = "", nil
			for _, f := range h.Sentence.copied(source) {
				d.add(f.text, source.Spans[f.link].Start)
			}
		}
		// Words have been joined across sentences already, but for those beside a copy.
		isApart := c.targetPieces != nil || isCopy || afterCopy
		if i > 0 && isApart && c.target.SpacesSentences() && !strings.HasPrefix(d.Text, " ") {
			d.Text = " " + d.Text
			d.Links = slices.Insert(d.Links, 0, d.Sentence.Start)
		}
		afterCopy = isCopy
	}
	return drafts
}

func (d *Draft) add(s string, link int) {
	d.Text += s
	for range len(s) {
		d.Links = append(d.Links, link)
	}
}

func (c *Codec) pieceDrafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab) []Draft {
	drafts := make([]Draft, len(hypotheses))
	for i, h := range hypotheses {
		for position, f := range c.decodePieces(h.IDs, v) {
			if f.unknown {
				f.text = string(Gap)
			}
			drafts[i].add(f.text, h.offset(position, source.Line))
		}
	}
	return drafts
}

// offset returns where the source token starts that a target position attended to, without the space before it.
func (h Hypothesis) offset(position int, line string) int {
	start := h.Sentence.Spans[h.Attended[position]].Start
	rest := strings.TrimLeftFunc(line[start:h.Sentence.Span.End], unicode.IsSpace)
	if rest == "" {
		return start
	}
	return h.Sentence.Span.End - len(rest)
}

// wordDrafts joins the words of all sentences at once, since a quotation may run over several, and cuts the result.
func (c *Codec) wordDrafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) []Draft {
	whole := c.Assemble(source, hypotheses, v, replaceUnknown)
	drafts := make([]Draft, len(hypotheses))
	rest := whole.Text
	next := 0 // the first word that is in no draft yet
	for i, h := range hypotheses {
		for _, position := range c.starts(h.IDs, v) {
			if next == len(whole.Words) {
				break
			}
			word := whole.Words[next]
			next++
			spelled := rest[:wordEnd(rest, word)]
			rest = rest[len(spelled):]
			if word == unknownMark {
				spelled = strings.Replace(spelled, unknownMark, string(Gap), 1)
			}
			drafts[i].add(spelled, h.offset(position, source.Line))
		}
	}
	return drafts
}

// wordEnd returns the end of the word with which a detokenized text starts, after any spaces.
// Detokenizing may have changed a character of it, but not their number.
func wordEnd(line, word string) int {
	end := len(line) - len(strings.TrimLeft(line, " "))
	for range word {
		_, size := utf8.DecodeRuneInString(line[end:])
		end += size
	}
	return end
}

// Written returns the text of one hypothesis, with a Gap for each vocab.Unknown.
func (c *Codec) Written(ids []int32, v *vocab.Vocab) string {
	if c.targetPieces == nil {
		return strings.ReplaceAll(c.Line(c.Spell(ids, v, nil)), unknownMark, string(Gap))
	}
	var written strings.Builder
	for _, f := range c.decodePieces(ids, v) {
		if f.unknown {
			f.text = string(Gap)
		}
		written.WriteString(f.text)
	}
	return written.String()
}

// Describe gives a corrected line its words and links. origins holds an offset in source.Line for each of its bytes.
func (c *Codec) Describe(line string, origins []int, source Source) Translation {
	t := Translation{Text: line}
	if len(source.Words) == 0 {
		return t
	}
	masked := strings.ReplaceAll(line, unknownMark, unknownMask)
	words, spans := c.target.TokenizeSpans(masked)
	for i, span := range spans {
		if raw := span.In(line); raw != span.In(masked) {
			words[i] = raw
		}
		t.Links = append(t.Links, source.PlaceAt(origins[min(span.Start, len(origins)-1)]))
	}
	t.Words = words
	return t
}

// PlaceAt returns the place of the word at an offset of the line, or else of the next word, or of the last.
// There must be a word.
func (s Source) PlaceAt(offset int) int {
	place, _ := slices.BinarySearchFunc(s.Spans, offset, func(word token.Span, at int) int { return word.End - 1 - at })
	return min(place, len(s.Spans)-1)
}
