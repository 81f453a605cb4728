package codec

import (
	"cmp"
	"strings"
	"unicode"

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
		tokens = append(tokens, c.subwords(word)...)
	}
	return tokens
}

// unreadable is a character that no vocabulary has, and that so becomes vocab.Unknown.
const unreadable = "\U0010fffd"

// Rewrite returns the tokens of a hypothesis after some of the words that Spell gives for it have been changed.
// Unlike TargetTokens, it keeps the hypothesis's own spaces and quotation marks.
func (c *Codec) Rewrite(ids []int32, v *vocab.Vocab, words []string) []string {
	if c.targetPieces == nil {
		return c.TargetTokens(words)
	}
	text := c.Text(ids, v)
	old, spans := c.outputWords(text)
	spellings := map[string]string{}
	gaps := map[[2]string]string{} // by the words on both sides; "" stands for any word beside a punctuation mark
	for i, word := range old {
		spellings[word] = spans[i].In(text)
		if i > 0 {
			gap := text[spans[i-1].End:max(spans[i-1].End, spans[i].Start)]
			gaps[[2]string{old[i-1], word}], gaps[[2]string{markOf(old[i-1]), markOf(word)}] = gap, gap
		}
	}
	delete(gaps, [2]string{})
	var line strings.Builder
	for i, word := range words {
		if i > 0 {
			gap, isKnown := gaps[[2]string{words[i-1], word}]
			if !isKnown {
				gap, isKnown = gaps[[2]string{markOf(words[i-1]), markOf(word)}]
			}
			if !isKnown && !strings.HasSuffix(words[i-1], "'") {
				gap = " "
			}
			line.WriteString(gap)
		}
		line.WriteString(cmp.Or(spellings[word], word))
	}
	var tokens []string
	for _, piece := range c.targetPieces.Encode(strings.ReplaceAll(line.String(), unknownMark, unreadable)) {
		tokens = append(tokens, piece.Text)
	}
	return tokens
}

// markOf returns a word that has no letter, and "" for any other.
func markOf(word string) string {
	if strings.ContainsFunc(word, unicode.IsLetter) {
		return ""
	}
	return word
}

// Spell returns the words of a hypothesis. unknown supplies the word for the vocab.Unknown at a position. If it is nil,
// or if the model uses SentencePiece, such a token is written as <unk>.
func (c *Codec) Spell(ids []int32, v *vocab.Vocab, unknown func(position int) string) []string {
	if c.targetPieces != nil {
		words, _ := c.outputWords(c.Text(ids, v))
		return words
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

// starts returns the index of the first token of each word that Spell gives, for a model without SentencePiece.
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

// Text returns the text of one hypothesis, with <unk> for each vocab.Unknown.
func (c *Codec) Text(ids []int32, v *vocab.Vocab) string { return ShowGaps(c.Written(ids, v)) }

// Line detokenizes words of the target language.
func (c *Codec) Line(words []string) string { return c.target.Detokenize(words) }
