package sentencepiece

import (
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// AddPieces returns a model file with more pieces, which rank with its rarest. It skips those that the file has.
func AddPieces(file []byte, pieces []string) ([]byte, error) {
	m, err := Parse(file)
	if err != nil {
		return nil, err
	}
	lowest := m.pieces[m.unknownID].score + unknownPenalty
	file = slices.Clone(file)
	for _, piece := range pieces {
		if _, found := m.ID(piece); !found {
			file = appendPiece(file, entry{text: piece, score: lowest, kind: Normal})
		}
	}
	return file, nil
}

// rawModel returns the file of a model with byte fallback, which changes no character and no space.
func rawModel(pieces []entry) []byte {
	file := appendPiece(nil, entry{text: "<unk>", kind: Unknown})
	for b := range byteValues {
		file = appendPiece(file, entry{text: fmt.Sprintf("<0x%02X>", b), kind: Byte})
	}
	for _, piece := range pieces {
		file = appendPiece(file, piece)
	}
	trainer := appendNumber(nil, trainerModelType, unigram)
	trainer = appendNumber(trainer, trainerByteFallback, 1)
	file = appendBytes(file, modelTrainer, trainer)
	return appendBytes(file, modelNormalizer, appendNumber(nil, normalizerRemoveExtraSpaces, 0))
}

func appendPiece(file []byte, piece entry) []byte {
	message := appendBytes(nil, pieceText, []byte(piece.text))
	message = protowire.AppendVarint(message, uint64(pieceScore))
	message = protowire.AppendFixed32(message, math.Float32bits(piece.score))
	message = appendNumber(message, pieceKind, uint64(piece.kind))
	return appendBytes(file, modelPiece, message)
}

func appendNumber(message []byte, t tag, number uint64) []byte {
	return protowire.AppendVarint(protowire.AppendVarint(message, uint64(t)), number)
}

func appendBytes(message []byte, t tag, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendVarint(message, uint64(t)), content)
}
