package codec

import (
	"strings"
	"unicode/utf8"

	"nmtx/internal/token"
)

// Source is a tokenized source line.
type Source struct {
	// Line is the line as it was given.
	Line string
	// Written holds the words as the line has them.
	Written []string
	// Words holds the same words as the model reads them, which is in lower case if it was trained so.
	Words []string
	// Spans holds the bytes of Line that each word covers.
	Spans []token.Span
}

// Source tokenizes a source line.
func (c *Codec) Source(line string) Source { return c.tokenize(c.source, line) }

func (c *Codec) tokenize(tokenizer *token.Tokenizer, line string) Source {
	written, spans := tokenizer.TokenizeSpans(line)
	return Source{Line: line, Written: written, Words: c.foldCase(written), Spans: spans}
}

// glued reports whether a word touches the one before it, where the script would have a space.
func (s Source) glued(place int) bool { return token.Glued(s.Line, s.Spans[place-1], s.Spans[place]) }

// extent returns the bytes of the words from first up to end. What lies before the line's first word and after
// its last belongs to them, so that SentencePiece sees a line of one sentence as it was given.
func (s Source) extent(first, end int) token.Span {
	span := token.Span{Start: s.Spans[first].Start, End: s.Spans[end-1].End}
	if len(s.Line) > maxSentenceBytes {
		return span
	}
	if first == 0 {
		span.Start = 0
	}
	if end == len(s.Spans) {
		span.End = len(s.Line)
	}
	return span
}

// Sentence is what the model reads at once.
type Sentence struct {
	// Tokens is empty if SentencePiece drops all of the sentence's characters. It is then copied, not translated.
	Tokens []string
	// Words holds the word, as it was written, that each token is or is part of.
	// A piece that overlaps several words has the first, and one that is only a space has the next.
	Words []string
	// Places holds the number of that word in the line, from 0. A word may thus be without a token.
	Places []int
	// Spans holds the bytes of the line that each token covers. That of a piece includes the space before it.
	Spans []token.Span
	// Span is the bytes of the line that the sentence covers.
	Span token.Span

	first, end int
}

// WordRange returns the place of the sentence's first word, and that after its last.
func (s Sentence) WordRange() (first, end int) { return s.first, s.end }

// PerToken gives each token the label of its word. perWord has a label for each word of the line.
func (s Sentence) PerToken(perWord []int32) []int32 {
	labels := make([]int32, len(s.Places))
	for i, place := range s.Places {
		labels[i] = perWord[place]
	}
	return labels
}

// newSentence returns a sentence of the words from first up to end, with room for so many tokens.
func newSentence(first, end int, span token.Span, tokens int) Sentence {
	return Sentence{
		Tokens: make([]string, 0, tokens),
		Words:  make([]string, 0, tokens),
		Places: make([]int, 0, tokens),
		Spans:  make([]token.Span, 0, tokens),
		Span:   span,
		first:  first,
		end:    end,
	}
}

// add appends a token that belongs to the word at a place of source.
func (s *Sentence) add(token string, span token.Span, source Source, place int) {
	s.Tokens = append(s.Tokens, token)
	s.Words = append(s.Words, source.Written[place])
	s.Places = append(s.Places, place)
	s.Spans = append(s.Spans, span)
}

// slice returns the sentence of the tokens from one position up to a later one.
func (s Sentence) slice(from, to int) Sentence {
	return Sentence{
		Tokens: s.Tokens[from:to],
		Words:  s.Words[from:to],
		Places: s.Places[from:to],
		Spans:  s.Spans[from:to],
		Span:   token.Span{Start: s.Spans[from].Start, End: s.Spans[to-1].End},
		first:  s.Places[from],
		end:    s.Places[to-1] + 1,
	}
}

// Whole returns a line as one sentence, however long it is.
// With SentencePiece, a line of over 64 KiB gets no tokens, since no model could read it.
func (c *Codec) Whole(source Source) Sentence {
	if len(source.Words) == 0 || c.sourcePieces != nil && len(source.Line) > maxSentenceBytes {
		return Sentence{}
	}
	return c.sentence(source, 0, len(source.Words))
}

// sentence returns the tokens of the words from first up to end, of which there must be one.
func (c *Codec) sentence(source Source, first, end int) Sentence {
	span := source.extent(first, end)
	if c.sourcePieces != nil {
		return pieceSentence(c.sourcePieces, source, first, end, span)
	}
	s := newSentence(first, end, span, end-first)
	for place := first; place < end; place++ {
		if c.codes == nil {
			s.add(source.Words[place], source.Spans[place], source, place)
		} else {
			s.addSubwords(c.codes.Split(source.Words[place]), source, place)
		}
	}
	return s
}

// addSubwords appends the byte-pair subwords of the word at a place. They share out its bytes, character by
// character. If normalization has changed the number of characters, each subword covers the whole word.
func (s *Sentence) addSubwords(subwords []string, source Source, place int) {
	word := source.Spans[place]
	divisible := utf8.RuneCountInString(word.In(source.Line)) == utf8.RuneCountInString(source.Words[place])
	end := word.Start
	for _, subword := range subwords {
		span := word
		if divisible {
			span.Start = end
			for range strings.TrimSuffix(subword, " ") {
				_, size := utf8.DecodeRuneInString(source.Line[end:word.End])
				end += size
			}
			span.End = end
		}
		s.add(subword, span, source, place)
	}
}
