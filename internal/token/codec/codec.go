// Package codec takes lines to a model's tokens and back, by the settings that the model stores.
//
// A word is what the tokenizer gives, and a token is what the model reads or writes: a word or a subword.
// A source line is tokenized once, into a [Source]. Labels belong to its words. [Codec.Cut] then makes
// sentences of tokens, each of which knows its word. [Codec.Assemble] goes the other way.
// Byte-pair subwords are cut from the words. SentencePiece's pieces are cut from the line itself, so words and
// pieces are two cuts of one text, which are matched by the bytes that they cover.
// Only this package knows how words are cut into tokens and spelled again.
package codec

import (
	"slices"
	"strings"

	"nmtx/internal/token"
	"nmtx/internal/token/bpe"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models"
)

// Codec is safe for concurrent use.
type Codec struct {
	settings       models.Text
	source, target *token.Tokenizer
	codes          *bpe.Codes // nil without byte-pair subwords
	// sourcePieces and targetPieces are nil without SentencePiece.
	sourcePieces, targetPieces *sentencepiece.Model
}

// New checks the settings.
func New(settings models.Text) (*Codec, error) {
	source, err := token.NewTokenizer(settings.Tokenizer, settings.SourceLang)
	if err != nil {
		return nil, err
	}
	target, err := token.NewTokenizer(settings.Tokenizer, settings.TargetLang)
	if err != nil {
		return nil, err
	}
	c := &Codec{settings: settings, source: source, target: target}
	if settings.Subwords {
		c.codes = bpe.New(settings.Merges)
	}
	if err := c.loadPieces(); err != nil {
		return nil, err
	}
	return c, nil
}

// HasSubwords reports whether a word may be cut into several tokens.
func (c *Codec) HasSubwords() bool { return c.codes != nil || c.sourcePieces != nil }

// Words returns the words of a pair of lines, not yet cut into subwords.
func (c *Codec) Words(sourceLine, targetLine string) (source, target []string) {
	return c.foldCase(c.source.Tokenize(sourceLine)), c.TargetWords(targetLine)
}

// Pieces returns the tokens of a target word on its own.
func (c *Codec) Pieces(word string) []string {
	if c.targetPieces != nil {
		return c.TargetTokens([]string{word})
	}
	if c.codes == nil {
		return []string{word}
	}
	return c.codes.Split(word)
}

// foldCase returns words in the case that the model reads, and leaves its argument as it is.
// It comes after tokenizing, whose rules need the case.
func (c *Codec) foldCase(words []string) []string {
	if !c.settings.Lowercase {
		return words
	}
	folded := slices.Clone(words)
	for i, word := range words {
		folded[i] = strings.ToLower(word)
	}
	return folded
}
