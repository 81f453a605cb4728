package codec

import (
	"strings"

	"nmtx/internal/text/subword/bpe"
	"nmtx/models/vocab"
)

// TargetWords tokenizes a target line, and returns its words as the model writes them.
func (c *Codec) TargetWords(line string) []string { return c.foldCase(c.target.Tokenize(line)) }

// Target is a given translation, as the model would have written it.
type Target struct {
	Words  []string
	Tokens []string
	// Starts holds, for each word, the position of its first token.
	Starts []int
}

// Target takes a target line to its tokens. A line of more than maxTokens tokens gets only its Words.
func (c *Codec) Target(line string, maxTokens int) Target {
	target := Target{Words: c.TargetWords(line)}
	for _, word := range target.Words {
		target.Starts = append(target.Starts, len(target.Tokens))
		target.Tokens = append(target.Tokens, c.Pieces(word)...)
		if len(target.Tokens) > maxTokens {
			return Target{Words: target.Words}
		}
	}
	return target
}

// Spell returns the words of a translation. unknown gives the word for a vocab.Unknown at a
// position; if it is nil, that is written as it is.
func (c *Codec) Spell(ids []int32, v *vocab.Vocab, unknown func(position int) string) []string {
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

// Starts returns, for each word that Spell gives, the position of its first token.
func (c *Codec) Starts(ids []int32, v *vocab.Vocab) []int {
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

// Line joins the words of the target language.
func (c *Codec) Line(words []string) string { return c.target.Detokenize(words) }
