package codec

import (
	"nmtx/internal/token"
)

// Side is the source or the target of a sentence pair, split into words and into the model's tokens.
type Side struct {
	Words  []string
	Tokens []string
	// Starts[i] is the index of the first token of word i.
	Starts []int
	// Places[i] is the index of the word that token i belongs to.
	Places []int
}

// Pair tokenizes a line and its translation, without splitting either into sentences. A side of more than maxTokens
// tokens gets only its Words.
func (c *Codec) Pair(sourceLine, targetLine string, maxTokens int) (source, target Side) {
	return c.side(c.source, c.sourcePieces, sourceLine, maxTokens), c.Target(targetLine, maxTokens)
}

// Target is Pair for the target alone.
func (c *Codec) Target(line string, maxTokens int) Side {
	return c.side(c.target, c.targetPieces, line, maxTokens)
}

// side tokenizes a line with a language's tokenizer and its SentencePiece model, which may be nil.
func (c *Codec) side(tokenizer *token.Tokenizer, pieces *pieceModel, line string, maxTokens int) Side {
	if pieces != nil {
		return pieceSide(pieces, c.tokenize(tokenizer, line), maxTokens)
	}
	side := Side{Words: c.foldCase(tokenizer.Tokenize(line))}
	for index, word := range side.Words {
		side.Starts = append(side.Starts, len(side.Tokens))
		for _, piece := range c.subwords(word) {
			side.Tokens = append(side.Tokens, piece)
			side.Places = append(side.Places, index)
		}
		if len(side.Tokens) > maxTokens {
			return Side{Words: side.Words}
		}
	}
	return side
}

func pieceSide(model *pieceModel, line Source, maxTokens int) Side {
	if len(line.Words) == 0 || len(line.Line) > maxSentenceBytes {
		return Side{Words: line.Words}
	}
	s := pieceSentence(model, line, 0, len(line.Words), line.extent(0, len(line.Words)))
	if len(s.Tokens) == 0 || len(s.Tokens) > maxTokens {
		return Side{Words: line.Words}
	}
	return Side{Words: line.Words, Tokens: s.Tokens, Starts: firstOverlaps(line.Spans, s.Spans), Places: s.Places}
}
