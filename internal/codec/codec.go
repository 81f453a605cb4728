// Package codec takes lines to a model's tokens and back, by the settings that the model stores.
package codec

import (
	"slices"
	"strings"

	"nmtx/internal/bpe"
	"nmtx/internal/text"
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

// Sentence is what the model reads at once.
type Sentence struct {
	Tokens []string
	// Words holds the word, as it was written, that each token is or is part of.
	Words []string
	// Places holds the number of that word in the line, from 0.
	Places []int
}

// Sentences cuts a source line into sentences that are no longer than those of training.
func (c *Codec) Sentences(line string) (all []Sentence) {
	place := 0
	for _, words := range text.Sentences(c.source.Tokenize(line), c.settings.MaxLength) {
		var whole Sentence
		for _, word := range words {
			pieces := []string{c.folded(word)}
			if c.codes != nil {
				pieces = c.codes.Split(pieces[0])
			}
			whole.Tokens, whole.Words = append(whole.Tokens, pieces...), append(whole.Words, slices.Repeat([]string{word}, len(pieces))...)
			whole.Places, place = append(whole.Places, slices.Repeat([]int{place}, len(pieces))...), place+1
		}
		for from, most := 0, max(PiecesPerWord*c.settings.MaxLength, 1); from < len(whole.Tokens); from += most {
			to := min(from+most, len(whole.Tokens))
			all = append(all, Sentence{whole.Tokens[from:to], whole.Words[from:to], whole.Places[from:to]})
		}
	}
	return all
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

// Line joins the words of the target language.
func (c *Codec) Line(words []string) string { return c.target.Detokenize(words) }
