// Package codec converts between lines of text and a model's tokens, following the settings that the model stores.
//
// A word is what the tokenizer gives. A token is what the model reads or writes: a word or a subword.
//
// On the way in, a line is tokenized once, into a [Source], and [Codec.Cut] splits that into sentences of tokens. Each
// token records its word, because factor labels and alignments belong to words. Byte-pair subwords are cut from the
// words. SentencePiece cuts its pieces from the raw line, so pieces are matched to words by their byte ranges.
//
// On the way out, [Codec.Drafts] detokenizes the model's output into text that can still be corrected, and
// [Codec.Assemble] into a finished line.
package codec

import (
	"slices"
	"strings"

	"nmtx/internal/token"
	"nmtx/internal/token/bpe"
	"nmtx/models"
)

// Codec is safe for concurrent use.
type Codec struct {
	settings       models.Text
	source, target *token.Tokenizer
	codes          *bpe.Codes // nil without byte-pair subwords
	// sourcePieces and targetPieces are nil without SentencePiece.
	sourcePieces, targetPieces *pieceModel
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

// subwords splits a word by the byte-pair codes, if the model has any.
func (c *Codec) subwords(word string) []string {
	if c.codes == nil {
		return []string{word}
	}
	return c.codes.Split(word)
}

// foldCase returns words in the case that the model reads, without changing its argument. It runs after tokenizing,
// because the tokenizer's rules depend on case.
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
