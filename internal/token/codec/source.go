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
	// Written holds the words in their original case.
	Written []string
	// Words holds the same words as the model reads them: in lower case, if it was trained on lower case.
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

// glued reports whether the word at an index touches the one before it, in a script that spaces its words.
func (s Source) glued(index int) bool { return token.Glued(s.Line, s.Spans[index-1], s.Spans[index]) }

// extent returns the span of the words [first, end). The line's first and last words take the white space around the
// line with them, so that SentencePiece sees a line of one sentence exactly as it was given.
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

// Sentence is the unit that the model translates: a line, or a part of one.
type Sentence struct {
	// Tokens is empty if SentencePiece drops all of the sentence's characters. It is then copied, not translated.
	Tokens []string
	// Words[i] is the word, in its original case, that token i belongs to. A piece that overlaps several words belongs
	// to the first, and a piece that is only a space belongs to the next word.
	Words []string
	// Places[i] is the index of that word in the line. Some words may have no token.
	Places []int
	// Spans[i] is the span of the line that token i covers. The span of a piece includes the space before it.
	Spans []token.Span
	// Span is the bytes of the line that the sentence covers.
	Span token.Span

	first, end int
}

// WordRange returns the indexes [first, end) of the sentence's words in the line.
func (s Sentence) WordRange() (first, end int) { return s.first, s.end }

// PerToken gives each token the label of its word. perWord has a label for each word of the line.
func (s Sentence) PerToken(perWord []int32) []int32 {
	labels := make([]int32, len(s.Places))
	for i, index := range s.Places {
		labels[i] = perWord[index]
	}
	return labels
}

// newSentence returns an empty sentence for the words [first, end), with capacity for the given number of tokens.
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

// add appends a token that belongs to the source word at an index.
func (s *Sentence) add(token string, span token.Span, source Source, index int) {
	s.Tokens = append(s.Tokens, token)
	s.Words = append(s.Words, source.Written[index])
	s.Places = append(s.Places, index)
	s.Spans = append(s.Spans, span)
}

// slice returns the part of the sentence that has the tokens [from, to).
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

// sentence returns the tokens of the words [first, end), which must not be empty.
func (c *Codec) sentence(source Source, first, end int) Sentence {
	span := source.extent(first, end)
	if c.sourcePieces != nil {
		return pieceSentence(c.sourcePieces, source, first, end, span)
	}
	s := newSentence(first, end, span, end-first)
	for index := first; index < end; index++ {
		s.addSubwords(c.subwords(source.Words[index]), source, index)
	}
	return s
}

// addSubwords appends the subwords of the source word at an index, each with the span of its own characters. If
// normalization has changed the number of the word's characters, each subword gets the span of the whole word.
func (s *Sentence) addSubwords(subwords []string, source Source, index int) {
	word := source.Spans[index]
	divisible := utf8.RuneCountInString(word.In(source.Line)) == utf8.RuneCountInString(source.Words[index])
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
		s.add(subword, span, source, index)
	}
}
