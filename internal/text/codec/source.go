package codec

import "nmtx/internal/text"

// PiecesPerWord times the most words in a sentence is the most subwords in it.
const PiecesPerWord = 4

// Source is a tokenized source line.
type Source struct {
	// Written holds the words as the line has them.
	Written []string
	// Words holds the same words as the model reads them, which is in lower case if it was trained so.
	Words []string
}

// Source tokenizes a source line.
func (c *Codec) Source(line string) Source {
	written := c.source.Tokenize(line)
	return Source{Written: written, Words: c.foldCase(written)}
}

// Sentence is what the model reads at once.
type Sentence struct {
	Tokens []string
	// Words holds the word, as it was written, that each token is or is part of.
	Words []string
	// Places holds the number of that word in the line, from 0.
	Places []int
}

// WordRange returns the place of the sentence's first word, and that after its last. It must have a token.
func (s Sentence) WordRange() (first, end int) { return s.Places[0], s.Places[len(s.Places)-1] + 1 }

// PerToken gives each token the label of its word. perWord has a label for each word of the line.
func (s Sentence) PerToken(perWord []int32) []int32 {
	labels := make([]int32, len(s.Places))
	for i, place := range s.Places {
		labels[i] = perWord[place]
	}
	return labels
}

// Cut cuts a line into sentences that are no longer than those of training. Unless it is a paragraph,
// a line within that length stays whole. A line without words gives no sentence.
func (c *Codec) Cut(source Source, paragraph bool) []Sentence {
	var sentences []Sentence
	maxTokens := max(PiecesPerWord*c.settings.MaxLength, 1)
	first := 0
	for _, words := range text.Sentences(source.Written, c.settings.MaxLength, paragraph) {
		whole := c.sentence(source, first, first+len(words))
		first += len(words)
		// Few words may still make too many subwords. Such a sentence is cut anywhere, even inside a word.
		for from := 0; from < len(whole.Tokens); from += maxTokens {
			to := min(from+maxTokens, len(whole.Tokens))
			part := Sentence{Tokens: whole.Tokens[from:to], Words: whole.Words[from:to], Places: whole.Places[from:to]}
			sentences = append(sentences, part)
		}
	}
	return sentences
}

// Whole returns a line as one sentence, however long it is.
func (c *Codec) Whole(source Source) Sentence { return c.sentence(source, 0, len(source.Words)) }

// Sentences tokenizes a source line and cuts it, as Source and Cut do.
func (c *Codec) Sentences(line string, paragraph bool) []Sentence {
	return c.Cut(c.Source(line), paragraph)
}

// SentenceWords cuts a source line as Sentences does, but not into subwords.
func (c *Codec) SentenceWords(line string, paragraph bool) [][]string {
	sentences := text.Sentences(c.source.Tokenize(line), c.settings.MaxLength, paragraph)
	for i, words := range sentences {
		sentences[i] = c.foldCase(words)
	}
	return sentences
}

// sentence returns the tokens of the words from first up to end.
func (c *Codec) sentence(source Source, first, end int) Sentence {
	var s Sentence
	for place := first; place < end; place++ {
		for _, piece := range c.Pieces(source.Words[place]) {
			s.Tokens = append(s.Tokens, piece)
			s.Words = append(s.Words, source.Written[place])
			s.Places = append(s.Places, place)
		}
	}
	return s
}
