package codec

import "nmtx/internal/token"

// PiecesPerWord times the most words in a sentence is the most subwords in it, unless the model has MaxTokens.
const PiecesPerWord = 4

// maxSentenceBytes is the most text that is cut into SentencePiece's pieces at once, which takes 30 times as
// much memory. It is far more than a sentence of 1,000 tokens has.
const maxSentenceBytes = 64 << 10

// Sentences tokenizes a source line and cuts it, as Source and Cut do.
func (c *Codec) Sentences(line string, paragraph bool) []Sentence {
	return c.Cut(c.Source(line), paragraph)
}

// Cut cuts a line into sentences that are no longer than those of training. Unless it is a paragraph,
// a line within that length stays whole. A line without words gives no sentence.
func (c *Codec) Cut(source Source, paragraph bool) []Sentence {
	if len(source.Words) == 0 {
		return nil
	}
	k := cutter{codec: c, source: source, maxTokens: c.maxTokens()}
	first, end := 0, 0
	for _, words := range token.Sentences(source.Written, c.maxWords(), paragraph) {
		end += len(words)
		// SentencePiece reads the text as it stands, so a cut would put a space into "Yahoo!Mail".
		if c.sourcePieces != nil && end < len(source.Words) && source.glued(end) {
			continue
		}
		if c.cutsByTokens() {
			k.addFitted(first, end, nil)
		} else {
			// Few words may still make too many subwords. Such a sentence is cut anywhere, even inside a word.
			k.addChopped(c.sentence(source, first, end))
		}
		first = end
	}
	return k.sentences
}

// Recut cuts a sentence of a line at its best breaks, into parts of at most maxTokens.
// It leaves one alone that starts or ends inside a word.
func (c *Codec) Recut(source Source, s Sentence, maxTokens int) []Sentence {
	if s.end-s.first < 2 || len(c.sentence(source, s.first, s.end).Tokens) != len(s.Tokens) {
		return []Sentence{s}
	}
	k := cutter{codec: c, source: source, maxTokens: maxTokens}
	k.addFitted(s.first, s.end, nil)
	return k.sentences
}

// SentenceWords cuts a source line as Sentences does, but not into subwords. Each word is in one sentence.
func (c *Codec) SentenceWords(line string, paragraph bool) [][]string {
	if !c.cutsByTokens() {
		sentences := token.Sentences(c.source.Tokenize(line), c.maxWords(), paragraph)
		for i, words := range sentences {
			sentences[i] = c.foldCase(words)
		}
		return sentences
	}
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

// cutsByTokens reports whether a sentence of too many tokens is cut with care.
// The other models, whose files have version 1, keep the cuts that they have always had.
func (c *Codec) cutsByTokens() bool { return c.sourcePieces != nil || c.settings.MaxTokens > 0 }

// maxWords is the most words in a source sentence. 0: only its tokens count.
func (c *Codec) maxWords() int {
	if c.settings.MaxTokens > 0 {
		return 0
	}
	return c.settings.MaxLength
}

// maxTokens is the most tokens in a source sentence.
func (c *Codec) maxTokens() int {
	if c.settings.MaxTokens > 0 {
		return c.settings.MaxTokens
	}
	return max(PiecesPerWord*c.settings.MaxLength, 1)
}

// cutter collects the sentences of a line.
type cutter struct {
	codec     *Codec
	source    Source
	maxTokens int
	sentences []Sentence
}

// addFitted adds the words from first up to end as one sentence if they fit, and otherwise halves them at the
// best break until they do. breaks holds the break before each of those words, or is nil if none is known yet.
func (k *cutter) addFitted(first, end int, breaks []token.Break) {
	source := k.source
	if span := source.extent(first, end); span.Len() <= maxSentenceBytes {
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

// bestBreak returns the place, after the first, of the best break that is nearest to the middle.
func bestBreak(breaks []token.Break) int {
	offCentre := func(place int) int { return max(2*place-len(breaks), len(breaks)-2*place) }
	best := 1
	for place := 2; place < len(breaks); place++ {
		if breaks[place] > breaks[best] || breaks[place] == breaks[best] && offCentre(place) < offCentre(best) {
			best = place
		}
	}
	return best
}

// addHugeWord adds a word of over maxSentenceBytes.
func (k *cutter) addHugeWord(place int) {
	c, source := k.codec, k.source
	if c.sourcePieces == nil {
		k.addChopped(c.sentence(source, place, place+1))
		return
	}
	for rest := source.Spans[place]; rest.Len() > 0; {
		part := token.Span{Start: rest.Start, End: rest.Start + token.FitBytes(rest.In(source.Line), maxSentenceBytes)}
		k.addChopped(pieceSentence(c.sourcePieces, source, place, place+1, part))
		rest.Start = part.End
	}
}

// addChopped adds a sentence, in as many parts of maxTokens as it takes.
func (k *cutter) addChopped(s Sentence) {
	if len(s.Tokens) <= k.maxTokens {
		k.sentences = append(k.sentences, s)
		return
	}
	for from := 0; from < len(s.Tokens); from += k.maxTokens {
		k.sentences = append(k.sentences, s.slice(from, min(from+k.maxTokens, len(s.Tokens))))
	}
}
