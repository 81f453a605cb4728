package codec

import (
	"cmp"
	"math"

	"nmtx/internal/token"
)

// PiecesPerWord converts a model's limit on a sentence's words into one on its tokens, if it has no MaxTokens.
const PiecesPerWord = 4

// maxSentenceBytes is the most text that SentencePiece encodes at once, since encoding takes 30 times the text's size
// in memory. A sentence of 1,000 tokens is far shorter.
const maxSentenceBytes = 64 << 10

// Sentences tokenizes a source line and cuts it, as Source and Cut do.
func (c *Codec) Sentences(line string, paragraph bool) []Sentence {
	return c.Cut(c.Source(line), paragraph)
}

// Cut splits a line into sentences that are no longer than those the model was trained on. Unless paragraph is set,
// a line within that length stays whole. A line without words gives no sentence.
func (c *Codec) Cut(source Source, paragraph bool) []Sentence {
	if len(source.Words) == 0 {
		return nil
	}
	k := cutter{codec: c, source: source, maxTokens: c.maxTokens()}
	ends := []int{len(source.Words)}
	if paragraph {
		ends = token.SentenceEnds(source.Written)
	}
	first := 0
	for _, end := range ends {
		// SentencePiece reads the raw text, so a cut between glued words would put a space into "Yahoo!Mail".
		if c.sourcePieces == nil || end == len(source.Words) || !source.glued(end) {
			k.addFitted(first, end, nil)
			first = end
		}
	}
	return k.sentences
}

// Recut splits a sentence at its best breaks into parts of at most maxTokens. It returns a sentence unchanged if that
// starts or ends inside a word.
func (c *Codec) Recut(source Source, s Sentence, maxTokens int) []Sentence {
	if s.end-s.first < 2 || len(c.sentence(source, s.first, s.end).Tokens) != len(s.Tokens) {
		return []Sentence{s}
	}
	k := cutter{codec: c, source: source, maxTokens: maxTokens}
	k.addFitted(s.first, s.end, nil)
	return k.sentences
}

// Divide cuts a sentence into parts that can be translated separately: a short one in two at its punctuation, and
// a long one at its best breaks until no part has over two thirds of it. It returns nil if there is no such cut.
func (c *Codec) Divide(source Source, s Sentence) []Sentence {
	const longWords = 16
	maxTokens := 2 * len(s.Tokens) / 3
	if s.end-s.first < longWords {
		maxTokens = len(s.Tokens) - 1
		breaks := token.Breaks(source.Line, source.Written[s.first:s.end], source.Spans[s.first:s.end])
		if len(breaks) < 2 || breaks[bestBreak(breaks)] < token.CommaBreak {
			return nil
		}
	}
	if parts := c.Recut(source, s, max(maxTokens, 1)); len(parts) > 1 {
		return parts
	}
	return nil
}

// Fits reports whether the model can read a sentence of so many tokens.
func (c *Codec) Fits(tokens int) bool { return tokens <= c.maxTokens() }

// SentenceWords splits a line as Cut does, and returns the words of each sentence. Each word is in one sentence.
func (c *Codec) SentenceWords(line string, paragraph bool) [][]string {
	source := c.Source(line)
	var sentences [][]string
	done := 0
	for _, s := range c.Cut(source, paragraph) {
		if s.end > done {
			sentences = append(sentences, source.Words[done:s.end:s.end])
			done = s.end
		}
	}
	return sentences
}

// tooManyWords reports whether a sentence of count words is over the model's limit. A model with MaxTokens has none.
func (c *Codec) tooManyWords(count int) bool {
	return c.settings.MaxTokens == 0 && c.settings.MaxLength > 0 && count > c.settings.MaxLength
}

// maxTokens is the most tokens in a source sentence.
func (c *Codec) maxTokens() int {
	return cmp.Or(c.settings.MaxTokens, PiecesPerWord*c.settings.MaxLength, math.MaxInt)
}

// cutter collects the sentences of a line.
type cutter struct {
	codec     *Codec
	source    Source
	maxTokens int
	sentences []Sentence
}

// addFitted adds the words [first, end) as one sentence if they fit the limits, and otherwise splits them in two at the
// best break, recursively. breaks holds the break before each of those words, or is nil if not yet computed.
func (k *cutter) addFitted(first, end int, breaks []token.Break) {
	source := k.source
	if span := source.extent(first, end); span.Len() <= maxSentenceBytes && !k.codec.tooManyWords(end-first) {
		s := k.codec.sentence(source, first, end)
		if len(s.Tokens) <= k.maxTokens || end-first == 1 {
			k.addChopped(s)
			return
		}
	}
	if end-first == 1 {
		k.addHugeWord(first)
		return
	}
	if breaks == nil {
		breaks = token.Breaks(source.Line, source.Written[first:end], source.Spans[first:end])
	}
	cut := bestBreak(breaks)
	k.addFitted(first, first+cut, breaks[:cut])
	k.addFitted(first+cut, end, breaks[cut:])
}

// bestBreak returns the index, above 0, of the best break. Among equals it takes the one nearest to the middle.
func bestBreak(breaks []token.Break) int {
	offCentre := func(index int) int { return max(2*index-len(breaks), len(breaks)-2*index) }
	best := 1
	for index := 2; index < len(breaks); index++ {
		if breaks[index] > breaks[best] || breaks[index] == breaks[best] && offCentre(index) < offCentre(best) {
			best = index
		}
	}
	return best
}

// addHugeWord adds a word of over maxSentenceBytes.
func (k *cutter) addHugeWord(index int) {
	c, source := k.codec, k.source
	if c.sourcePieces == nil {
		k.addChopped(c.sentence(source, index, index+1))
		return
	}
	for rest := source.Spans[index]; rest.Len() > 0; {
		part := token.Span{Start: rest.Start, End: rest.Start + token.FitBytes(rest.In(source.Line), maxSentenceBytes)}
		k.addChopped(pieceSentence(c.sourcePieces, source, index, index+1, part))
		rest.Start = part.End
	}
}

// addChopped adds a sentence, cut after every maxTokens tokens, even inside a word.
func (k *cutter) addChopped(s Sentence) {
	if len(s.Tokens) <= k.maxTokens {
		k.sentences = append(k.sentences, s)
		return
	}
	for from := 0; from < len(s.Tokens); from += k.maxTokens {
		k.sentences = append(k.sentences, s.slice(from, min(from+k.maxTokens, len(s.Tokens))))
	}
}
