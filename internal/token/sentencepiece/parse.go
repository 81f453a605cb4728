package sentencepiece

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// MaxFileBytes is the size of the largest file that Parse accepts. T5's has 0.8 MB, for 32,000 pieces.
const MaxFileBytes = 32 << 20

const (
	maxPieces          = 1 << 20
	maxPieceBytes      = 2048     // bounds the work for each byte of a text
	maxVocabularyBytes = 12 << 20 // of all pieces together
)

// The fields of Google's sentencepiece_model.proto that affect encoding and decoding.
const (
	modelPiece        = 1<<3 | bytesType
	modelTrainer      = 2<<3 | bytesType
	modelNormalizer   = 3<<3 | bytesType
	modelDenormalizer = 5<<3 | bytesType

	pieceText  = 1<<3 | bytesType
	pieceScore = 2<<3 | fixed32Type
	pieceKind  = 3<<3 | varintType

	trainerModelType      = 3<<3 | varintType
	trainerSpaceAsSuffix  = 24<<3 | varintType
	trainerByteFallback   = 35<<3 | varintType
	trainerUnknownSurface = 44<<3 | bytesType

	normalizerCharMap           = 2<<3 | bytesType
	normalizerAddDummyPrefix    = 3<<3 | varintType
	normalizerRemoveExtraSpaces = 4<<3 | varintType
	normalizerEscapeSpaces      = 5<<3 | varintType
)

// unigram is the model type that this package implements, and otherModelTypes names the rest.
const unigram = 1

var otherModelTypes = map[uint64]string{2: "BPE", 3: "word", 4: "char"}

// unknownPenalty is how far an unknown character scores below the rarest piece.
const unknownPenalty = 10

// Parse reads a model file, and keeps no reference to data. For a sound file that asks for something
// that is not implemented, the error matches errors.ErrUnsupported.
func Parse(data []byte) (*Model, error) {
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("the SentencePiece model has %d bytes; the limit is %d MiB", len(data), MaxFileBytes>>20)
	}
	var file modelFile
	if err := eachField(data, file.readField); err != nil {
		return nil, err
	}
	// Google's trainer always writes both after the pieces. Without this check, a file that was cut
	// between two fields would pass for a smaller model with no normalization.
	if len(file.trainer) == 0 || len(file.normalizer) == 0 {
		return nil, damaged("it ends before its settings")
	}
	m := &Model{
		unknownID:         noPiece,
		unknownSurface:    " ⁇ ",
		addDummyPrefix:    true,
		removeExtraSpaces: true,
		escapeSpaces:      true,
	}
	err := cmp.Or(
		eachField(file.denormalizer, refuseDenormalizer),
		eachField(file.trainer, m.readTrainerField),
		eachField(file.normalizer, m.readNormalizerField),
	)
	if err != nil {
		return nil, err
	}
	if err := m.readPieces(data, file.pieces); err != nil {
		return nil, err
	}
	if err := m.indexPieces(); err != nil {
		return nil, err
	}
	m.scoreSpecialPieces()
	for b := byte('!'); b < utf8.RuneSelf; b++ {
		m.unchanged[b] = !m.startsSymbol[b] && !m.rules.hasASCIIRule(b)
	}
	return m, nil
}

func damaged(format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	return fmt.Errorf("not a SentencePiece model, or a damaged one: %w; get the file again", cause)
}

func unsupported(feature string) error {
	return fmt.Errorf("the SentencePiece model has %s: %w; use a unigram model such as T5's or MarianMT's",
		feature, errors.ErrUnsupported)
}

// modelFile is the outline of a file: the number of its pieces, and its messages of settings.
// A message that comes twice is the two joined, as protobuf prescribes.
type modelFile struct {
	pieces                            int
	trainer, normalizer, denormalizer []byte
}

func (file *modelFile) readField(f field) error {
	switch f.tag {
	case modelPiece:
		file.pieces++
		if file.pieces > maxPieces {
			return fmt.Errorf("the SentencePiece model has more than the limit of %d pieces", maxPieces)
		}
	case modelTrainer:
		file.trainer = append(file.trainer, f.bytes...)
	case modelNormalizer:
		file.normalizer = append(file.normalizer, f.bytes...)
	case modelDenormalizer:
		file.denormalizer = append(file.denormalizer, f.bytes...)
	}
	return nil
}

func refuseDenormalizer(f field) error {
	if f.tag == normalizerCharMap && len(f.bytes) > 0 {
		return unsupported("a denormalizer")
	}
	return nil
}

func (m *Model) readTrainerField(f field) error {
	switch f.tag {
	case trainerModelType:
		if name, known := otherModelTypes[f.number]; known {
			return unsupported("model_type " + name)
		}
		if f.number != unigram {
			return unsupported(fmt.Sprint("model_type ", f.number))
		}
	case trainerSpaceAsSuffix:
		if f.number != 0 {
			return unsupported("treat_whitespace_as_suffix")
		}
	case trainerByteFallback:
		m.byteFallback = f.number != 0
	case trainerUnknownSurface:
		if len(f.bytes) > maxPieceBytes || !utf8.Valid(f.bytes) {
			return damaged("unk_surface is not valid UTF-8, or longer than the limit of %d bytes", maxPieceBytes)
		}
		m.unknownSurface = string(f.bytes)
	}
	return nil
}

func (m *Model) readNormalizerField(f field) error {
	switch f.tag {
	case normalizerCharMap:
		rules, err := parseCharMap(f.bytes)
		if err != nil {
			return damaged("the character map: %w", err)
		}
		m.rules = rules
	case normalizerAddDummyPrefix:
		m.addDummyPrefix = f.number != 0
	case normalizerRemoveExtraSpaces:
		m.removeExtraSpaces = f.number != 0
	case normalizerEscapeSpaces:
		m.escapeSpaces = f.number != 0
	}
	return nil
}

// readPieces reads the count pieces of a file.
func (m *Model) readPieces(data []byte, count int) error {
	m.pieces = make([]entry, 0, count)
	var texts strings.Builder // the pieces' texts share its memory, which saves an allocation for each
	texts.Grow(len(data) / 2)
	return eachField(data, func(f field) error {
		if f.tag != modelPiece {
			return nil
		}
		piece, err := readPiece(f.bytes, len(m.pieces), &texts)
		m.pieces = append(m.pieces, piece)
		return err
	})
}

// readPiece reads and checks the message of one piece, and stores its text at the end of texts.
func readPiece(message []byte, id int, texts *strings.Builder) (entry, error) {
	var text []byte
	var score float32
	kind := uint64(Normal)
	err := eachField(message, func(f field) error {
		switch f.tag {
		case pieceText:
			text = f.bytes
		case pieceScore:
			score = math.Float32frombits(uint32(f.number))
		case pieceKind:
			kind = f.number
		}
		return nil
	})
	switch {
	case err != nil:
		return entry{}, err
	case len(text) == 0 || !utf8.Valid(text):
		return entry{}, damaged("piece %d is empty, or not valid UTF-8", id)
	case len(text) > maxPieceBytes:
		return entry{}, damaged("piece %d is longer than the limit of %d bytes", id, maxPieceBytes)
	case math.IsNaN(float64(score)) || math.IsInf(float64(score), 0):
		return entry{}, damaged("piece %d has the score %v", id, score)
	case kind < uint64(Normal) || kind > uint64(Byte):
		return entry{}, unsupported(fmt.Sprint("a piece of type ", kind))
	}
	start := texts.Len()
	texts.Write(text)
	return entry{text: texts.String()[start:], score: score, kind: Kind(kind)}, nil
}

// indexPieces builds the trie, and notes the unknown piece, the user-defined symbols and the byte pieces.
func (m *Model) indexPieces() error {
	bytes := 0
	for _, piece := range m.pieces {
		bytes += len(piece.text)
	}
	if bytes > maxVocabularyBytes {
		return fmt.Errorf("the SentencePiece model's pieces exceed the limit of %d MiB", maxVocabularyBytes>>20)
	}
	m.trie = newTrie(bytes)
	bytePieces := 0
	for id, piece := range m.pieces {
		if !m.trie.add(piece.text, int32(id)) {
			return damaged("the piece %q comes twice", piece.text)
		}
		switch piece.kind {
		case Unknown:
			if m.unknownID != noPiece {
				return damaged("it has two unknown pieces")
			}
			m.unknownID = int32(id)
		case UserDefined:
			m.startsSymbol[piece.text[0]] = true
		case Byte:
			bytePieces++
		}
	}
	if m.unknownID == noPiece {
		return damaged("it has no unknown piece")
	}
	return m.findBytePieces(bytePieces)
}

// findBytePieces checks that a model with byte fallback has a piece for each byte, and that the count of byte
// pieces shows no others.
func (m *Model) findBytePieces(count int) error {
	expected := 0
	if m.byteFallback {
		expected = len(m.byteIDs)
	}
	for b := range expected {
		text := fmt.Sprintf("<0x%02X>", b)
		id, _ := m.ID(text)
		if m.Kind(id) != Byte {
			return damaged("it has byte_fallback, but no byte piece %s", text)
		}
		m.byteIDs[b] = id
	}
	if count != expected {
		return damaged("it has %d byte pieces, where byte_fallback=%t needs %d", count, m.byteFallback, expected)
	}
	return nil
}

// scoreSpecialPieces sets the scores that do not come from the file. A user-defined symbol beats any split
// into normal pieces, whose scores are negative, and a long symbol beats the shorter ones that it consists of.
func (m *Model) scoreSpecialPieces() {
	lowest := float32(math.MaxFloat32)
	for id, piece := range m.pieces {
		switch piece.kind {
		case Normal:
			lowest = min(lowest, piece.score)
		case UserDefined:
			m.pieces[id].score = float32(0.1 * float64(len(piece.text)-1))
		}
	}
	m.pieces[m.unknownID].score = lowest - unknownPenalty
}
