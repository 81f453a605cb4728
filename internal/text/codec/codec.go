// Package codec takes lines to a model's tokens and back, by the settings that the model stores.
package codec

import (
	"strings"

	"nmtx/internal/text"
	"nmtx/internal/text/subword/bpe"
	"nmtx/models"
	"nmtx/models/vocab"
)

// PiecesPerWord times the most words in a sentence is the most subwords in it.
const PiecesPerWord = 4

// Codec is safe for concurrent use.
type Codec struct {
	settings       models.Text
	source, target *text.Tokenizer
	codes          *bpe.Codes // nil without subwords
}

// New checks the settings.
func New(settings models.Text) (*Codec, error) {
	c := &Codec{settings: settings}
	if settings.Subwords {
		c.codes = bpe.New(settings.Merges)
	}
	var err error
	if c.source, err = text.NewTokenizer(settings.Tokenizer, settings.SourceLang); err == nil {
		c.target, err = text.NewTokenizer(settings.Tokenizer, settings.TargetLang)
	}
	return c, err
}

// folded comes after tokenizing and cutting, whose rules need the case.
func (c *Codec) folded(word string) string {
	if c.settings.Lowercase {
		return strings.ToLower(word)
	}
	return word
}

// Words returns the words of a pair of lines, not yet cut into subwords.
func (c *Codec) Words(sourceLine, targetLine string) (source, target []string) {
	source, target = c.source.Tokenize(sourceLine), c.target.Tokenize(targetLine)
	for _, words := range [][]string{source, target} {
		for i, word := range words {
			words[i] = c.folded(word)
		}
	}
	return source, target
}

// Pieces returns the tokens of a word.
func (c *Codec) Pieces(word string) []string {
	if c.codes == nil {
		return []string{word}
	}
	return c.codes.Split(word)
}

// Sentence is what the model reads at once.
type Sentence struct {
	Tokens []string
	// Words holds the word, as it was written, that each token is or is part of.
	Words []string
	// Places holds the number of that word in the line, from 0.
	Places []int
}

// Sentences cuts a source line into sentences that are no longer than those of training. Unless it is
// a paragraph, a line within that length stays whole.
func (c *Codec) Sentences(line string, paragraph bool) (all []Sentence) {
	place := 0
	for _, words := range text.Sentences(c.source.Tokenize(line), c.settings.MaxLength, paragraph) {
		whole := c.sentence(words, place)
		place += len(words)
		for from, most := 0, max(PiecesPerWord*c.settings.MaxLength, 1); from < len(whole.Tokens); from += most {
			to := min(from+most, len(whole.Tokens))
			all = append(all, Sentence{whole.Tokens[from:to], whole.Words[from:to], whole.Places[from:to]})
		}
	}
	return all
}

// SentenceWords cuts a source line as Sentences does, but not into subwords.
func (c *Codec) SentenceWords(line string, paragraph bool) [][]string {
	sentences := text.Sentences(c.source.Tokenize(line), c.settings.MaxLength, paragraph)
	for _, words := range sentences {
		for i, word := range words {
			words[i] = c.folded(word)
		}
	}
	return sentences
}

// Whole returns a source line as one sentence, however long it is.
func (c *Codec) Whole(line string) Sentence { return c.sentence(c.source.Tokenize(line), 0) }

func (c *Codec) sentence(words []string, firstPlace int) (s Sentence) {
	for i, word := range words {
		for _, piece := range c.Pieces(c.folded(word)) {
			s.Tokens, s.Words, s.Places = append(s.Tokens, piece), append(s.Words, word), append(s.Places, firstPlace+i)
		}
	}
	return s
}

// Spell returns the words of a translation. unknown gives the word for a vocab.Unknown at a
// position; if it is nil, that is written as it is.
func (c *Codec) Spell(ids []int32, v *vocab.Vocab, unknown func(position int) string) (words []string) {
	for i, id := range ids {
		word := v.Word(id)
		if id == vocab.Unknown && unknown != nil {
			word = unknown(i)
		}
		if id == vocab.Unknown && c.codes != nil {
			word = " " + word + " "
		}
		if id != vocab.End {
			words = append(words, word)
		}
	}
	if c.codes != nil {
		return bpe.Join(words)
	}
	return words
}

// Starts returns, for each word that Spell gives, the position of its first token.
func (c *Codec) Starts(ids []int32, v *vocab.Vocab) (starts []int) {
	inWord := false
	for i, id := range ids {
		if id != vocab.End && (!inWord || id == vocab.Unknown) {
			starts = append(starts, i)
		}
		inWord = c.codes != nil && id != vocab.Unknown && !strings.HasSuffix(v.Word(id), " ")
	}
	return starts
}

// Line joins the words of the target language.
func (c *Codec) Line(words []string) string { return c.target.Detokenize(words) }
