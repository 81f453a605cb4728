package codec

import (
	"strings"
	"unicode/utf8"

	"nmtx/internal/token"
	"nmtx/internal/token/sentencepiece"
	"nmtx/models/vocab"
)

// HasPieces reports whether the model cuts text with SentencePiece. An unknown token then stands for characters,
// and not for a word.
func (c *Codec) HasPieces() bool { return c.targetPieces != nil }

// Reads reports whether a model of subwords has a source token for a character. A model of words reads them all.
func (c *Codec) Reads(r rune, source *vocab.Vocab) bool {
	if !c.HasSubwords() || !token.HasToken(string(r)) {
		return true
	}
	if c.sourcePieces != nil {
		return spells(c.sourcePieces, string(r), source)
	}
	for _, word := range c.Source(string(r)).Words {
		if !IsToken(word, source) {
			return false
		}
	}
	return true
}

// IsToken reports whether a vocabulary has a text as a word or as one subword, within a word or at its end.
func IsToken(s string, v *vocab.Vocab) bool {
	return v.ID(s) != vocab.Unknown || v.ID(s+" ") != vocab.Unknown
}

// KnowsEntity reports whether a source vocabulary was learned from text in which an entity spells its character.
// It then has the entity as a token. The pieces that nmtx learns, among which are bytes, part at punctuation, and
// have only its name; of the names, only those of the quotation marks are no common part of a word.
func KnowsEntity(entity string, source *vocab.Vocab) bool {
	if (entity == "&apos;" || entity == "&quot;") && IsToken("<0x26>", source) {
		entity = strings.Trim(entity, "&;")
	}
	return IsToken(entity, source)
}

// Writes reports whether a model with SentencePiece has a target token for a character.
func (c *Codec) Writes(r rune, target *vocab.Vocab) bool {
	return spells(c.targetPieces, string(r), target)
}

func spells(model *sentencepiece.Model, s string, v *vocab.Vocab) bool {
	for _, piece := range model.Encode(s) {
		if v.ID(piece.Text) == vocab.Unknown && strings.Trim(piece.Text, "▁") != "" {
			return false
		}
	}
	return true
}

// Rarity tells how strange a spelling of a source word is to the model: it counts the word's tokens,
// and an unknown one as more than any word of that length has.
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
