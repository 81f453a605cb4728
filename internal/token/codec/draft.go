package codec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/models/vocab"
)

// Gap is the character that stands for a vocab.Unknown in a [Draft]. It is a Unicode noncharacter, so no text has it.
const Gap = '\uffff'

// ShowGaps replaces each Gap with <unk>.
func ShowGaps(s string) string { return strings.ReplaceAll(s, string(Gap), unknownMark) }

// A Draft is the detokenized translation of one sentence, with its alignment, before any correction.
type Draft struct {
	// Sentence is the span of the source line that it translates.
	Sentence token.Span
	// Text starts with the space, if any, that separates it from the sentence before.
	Text string
	// Links[i] is the offset in the source line of the token that byte i of Text attended to.
	Links []int
}

// Apply returns the draft after edits, which must be in order. New text takes the link of the byte at which it starts.
func (d Draft) Apply(edits []token.Edit) Draft {
	if len(edits) == 0 {
		return d
	}
	text, origins := token.Apply(d.Text, edits)
	links := origins[:len(text)]
	for i, origin := range links {
		links[i] = d.Sentence.Start
		if len(d.Links) > 0 {
			links[i] = d.Links[min(origin, len(d.Links)-1)]
		}
	}
	return Draft{Sentence: d.Sentence, Text: text, Links: links}
}

// Replace returns the draft with s in place of a span.
func (d Draft) Replace(span token.Span, s string) Draft {
	return d.Apply([]token.Edit{{Span: span, Text: s}})
}

// Drafts is Assemble for a translation that is still to be corrected. It returns a draft for each hypothesis, and
// their concatenation is the line. replaceUnknown applies only to models without SentencePiece, because package mend
// fills the gaps of the others better.
func (c *Codec) Drafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) []Draft {
	if c.targetPieces == nil {
		return c.joinable(c.wordDrafts(source, hypotheses, v, replaceUnknown), source, hypotheses)
	}
	return c.joinable(c.pieceDrafts(source, hypotheses, v, false), source, hypotheses)
}

// joinable completes drafts so that they can be concatenated: it replaces a blank one by a copy of its source
// sentence, and puts a space between sentences where the target language has one.
func (c *Codec) joinable(drafts []Draft, source Source, hypotheses []Hypothesis) []Draft {
	afterCopy := false
	for i, h := range hypotheses {
		d := &drafts[i]
		isCopy := !token.HasToken(d.Text)
		if isCopy {
			*d = h.Sentence.copied(source)
		}
		d.Sentence = h.Sentence.Span
		// wordDrafts has already spaced its sentences, except beside a copy.
		needsSpace := c.targetPieces != nil || isCopy || afterCopy
		if i > 0 && needsSpace && c.target.SpacesSentences() && !strings.HasPrefix(d.Text, " ") {
			d.Text = " " + d.Text
			d.Links = slices.Insert(d.Links, 0, d.Sentence.Start)
		}
		afterCopy = isCopy
	}
	return drafts
}

// newDraft concatenates texts. link(i) is the source offset for all the bytes of texts[i].
func newDraft(texts []string, link func(i int) int) Draft {
	d := Draft{Text: strings.Join(texts, "")}
	d.Links = make([]int, 0, len(d.Text)+1)
	for i, text := range texts {
		offset := link(i)
		for range len(text) {
			d.Links = append(d.Links, offset)
		}
	}
	return d
}

// copied returns the sentence's own text as a draft, with each word linked to itself.
func (s Sentence) copied(source Source) Draft {
	var texts []string
	start := max(s.Span.Start, source.Spans[s.first].Start)
	for _, word := range source.Spans[s.first:s.end] {
		end := max(start, min(word.End, s.Span.End))
		texts = append(texts, oneLine(source.Line[start:end]))
		start = end
	}
	return newDraft(texts, func(i int) int { return source.Spans[s.first+i].Start })
}

func (c *Codec) pieceDrafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) []Draft {
	drafts := make([]Draft, len(hypotheses))
	for i, h := range hypotheses {
		texts := c.decodePieces(h.IDs, v)
		if replaceUnknown {
			h.replaceUnknown(texts, source.Line)
		}
		drafts[i] = newDraft(texts, func(position int) int { return h.offset(position, source.Line) })
	}
	return drafts
}

// offset returns the offset in line of the source token that a target token attended to, after any leading space.
func (h Hypothesis) offset(position int, line string) int {
	start := h.Sentence.Spans[h.Attended[position]].Start
	rest := strings.TrimLeftFunc(line[start:h.Sentence.Span.End], unicode.IsSpace)
	if rest == "" {
		return start
	}
	return h.Sentence.Span.End - len(rest)
}

// wordDrafts detokenizes all the sentences at once, since a quotation may run over several, and splits the result.
func (c *Codec) wordDrafts(source Source, hypotheses []Hypothesis, v *vocab.Vocab, replaceUnknown bool) []Draft {
	whole := c.assembleWords(hypotheses, v, replaceUnknown)
	drafts := make([]Draft, len(hypotheses))
	rest, words := whole.Text, whole.Words // what is in no draft yet
	for i, h := range hypotheses {
		starts := c.starts(h.IDs, v)
		texts := make([]string, min(len(starts), len(words)))
		for j, word := range words[:len(texts)] {
			end := wordEnd(rest, word)
			texts[j], rest = rest[:end], rest[end:]
			if word == unknownMark {
				texts[j] = strings.Replace(texts[j], unknownMark, string(Gap), 1)
			}
		}
		words = words[len(texts):]
		drafts[i] = newDraft(texts, func(j int) int { return h.offset(starts[j], source.Line) })
	}
	return drafts
}

// wordEnd returns the end of the first word of a detokenized line. The detokenizer may have changed a character of that
// word, but not the number of its characters.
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
	return strings.Join(c.decodePieces(ids, v), "")
}
