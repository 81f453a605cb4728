package codec

import (
	"strings"

	"nmtx/internal/token/bpe"
	"nmtx/models/vocab"
)

// TargetWords tokenizes a target line, and returns its words as the model writes them.
func (c *Codec) TargetWords(line string) []string { return c.foldCase(c.target.Tokenize(line)) }

// TargetTokens returns the tokens of a target sentence of which only the words are known.
func (c *Codec) TargetTokens(words []string) []string {
	var tokens []string
	if c.targetPieces != nil {
		for _, piece := range c.targetPieces.Encode(c.Line(words)) {
			tokens = append(tokens, piece.Text)
		}
		return tokens
	}
	for _, word := range words {
		tokens = append(tokens, c.Pieces(word)...)
	}
	return tokens
}

// Spell returns the words of a translation. unknown gives the word for a vocab.Unknown at a
// position; if it is nil, or with SentencePiece, that is written as it is.
func (c *Codec) Spell(ids []int32, v *vocab.Vocab, unknown func(position int) string) []string {
	if c.targetPieces != nil {
		return c.spellFragments(c.decodePieces(ids, v)).Words
	}
	var tokens []string
	for i, id := range ids {
		if id == vocab.End {
			continue
		}
		token := v.Word(id)
		if id == vocab.Unknown && unknown != nil {
			token = unknown(i)
		}
		if id == vocab.Unknown && c.codes != nil {
			token = " " + token + " " // the spaces make it a word of its own among subwords
		}
		tokens = append(tokens, token)
	}
	if c.codes != nil {
		return bpe.Join(tokens)
	}
	return tokens
}

// starts returns, for each word that Spell gives without SentencePiece, the position of its first token.
func (c *Codec) starts(ids []int32, v *vocab.Vocab) []int {
	var starts []int
	inWord := false // whether the token before left its word unfinished
	for i, id := range ids {
		if id != vocab.End && (!inWord || id == vocab.Unknown) {
			starts = append(starts, i)
		}
		inWord = c.codes != nil && id != vocab.Unknown && !strings.HasSuffix(v.Word(id), " ")
	}
	return starts
}

// Text returns a translation as a line, with any <unk> as it is.
func (c *Codec) Text(ids []int32, v *vocab.Vocab) string {
	if c.targetPieces != nil {
		return c.spellFragments(c.decodePieces(ids, v)).Text
	}
	return c.Line(c.Spell(ids, v, nil))
}

// Line joins the words of the target language.
func (c *Codec) Line(words []string) string { return c.target.Detokenize(words) }
