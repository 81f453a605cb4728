package codec

import (
	"strings"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/models/vocab"
)

// HasPieces reports whether the model cuts text with SentencePiece. An unknown token then stands for characters,
// and not for a word.
func (c *Codec) HasPieces() bool { return c.targetPieces != nil }

// Reads reports whether the source vocabulary can spell a character. It is always true for a model of whole words.
func (c *Codec) Reads(r rune, source *vocab.Vocab) bool {
	if !c.HasSubwords() || !token.HasToken(string(r)) {
		return true
	}
	if c.sourcePieces != nil {
		return spells(c.sourcePieces, string(r), source)
	}
	for _, word := range c.Source(string(r)).Words {
		if !isToken(word, source) {
			return false
		}
	}
	return true
}

// isToken reports whether a vocabulary has s as one token, either inside a word or at its end.
func isToken(s string, v *vocab.Vocab) bool {
	return v.ID(s) != vocab.Unknown || v.ID(s+" ") != vocab.Unknown
}

// KnowsEntity reports whether a source vocabulary was learned from escaped text, in which an HTML entity such as &apos;
// spells a character. Such a vocabulary has the entity as a token. The vocabularies that nmtx learns, which have byte
// tokens, split at punctuation and so hold only the entity's name. That is evidence only for "apos" and "quot", since
// the other names are common parts of words.
func KnowsEntity(entity string, source *vocab.Vocab) bool {
	if (entity == "&apos;" || entity == "&quot;") && isToken("<0x26>", source) {
		entity = strings.Trim(entity, "&;")
	}
	return isToken(entity, source)
}

// Writes reports whether the target vocabulary of a SentencePiece model can spell a character.
func (c *Codec) Writes(r rune, target *vocab.Vocab) bool {
	return spells(c.targetPieces, string(r), target)
}

func spells(model *pieceModel, s string, v *vocab.Vocab) bool {
	for _, piece := range model.Encode(s) {
		if v.ID(piece.Text) == vocab.Unknown && strings.Trim(piece.Text, "▁") != "" {
			return false
		}
	}
	return true
}

// Rarity measures how unfamiliar a spelling of a source word is to the model, as the number of its tokens. An unknown
// token counts for more than any known spelling of that length.
func (c *Codec) Rarity(word string, source *vocab.Vocab) int {
	rarity := 0
	for _, token := range c.Whole(c.Source(word)).Tokens {
		rarity++
		if source.ID(token) == vocab.Unknown {
			rarity += utf8.RuneCountInString(word) + 1
		}
	}
	return rarity
}
