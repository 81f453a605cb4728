// Package sentencepiece cuts text into subwords with a SentencePiece model file, such as T5's
// spiece.model or MarianMT's source.spm, and joins subwords back into text.
//
// It implements the unigram model (Kudo 2018) with the file's own normalization rules, user-defined
// symbols and byte fallback. Parse refuses by name what else a file may ask for.
//
// The pieces are those of Google's library in version 0.2.3, ties and rounding included. Version 0.2.1
// rounds differently, and so may choose another of two segmentations that score alike.
package sentencepiece

// spaceMark stands for a space in pieces. It is U+2581, not an underscore.
const spaceMark = "▁"

// Kind says what a piece is for. The values are those of the file format.
type Kind uint8

const (
	Normal      Kind = 1 // a subword that training found
	Unknown     Kind = 2 // stands for characters that have no piece
	Control     Kind = 3 // a mark such as </s>, which no text is ever cut into
	UserDefined Kind = 4 // a symbol that normalization leaves alone, and that the search favours
	Unused      Kind = 5 // a subword that has been switched off
	Byte        Kind = 6 // one byte of a character that has no piece, spelled like <0xE2>
)

// Model is a parsed model file. It never changes, so it is safe for concurrent use.
type Model struct {
	pieces []entry // by id
	trie   trie    // of all pieces, whatever their kind

	unknownID      int32
	unknownSurface string // what Decode writes for the unknown piece

	byteFallback bool       // an unknown character becomes its bytes
	byteIDs      [256]int32 // the piece of each byte, with byteFallback

	rules             charMap
	startsSymbol      [256]bool // whether some user-defined symbol starts with this byte
	unchanged         [256]bool // whether normalization keeps this ASCII byte as it is, unless a non-ASCII byte follows
	addDummyPrefix    bool      // a space goes before the text, so that its first word is cut like the others
	removeExtraSpaces bool      // spaces at the ends go, and a run of spaces becomes one
	escapeSpaces      bool      // a space becomes spaceMark
}

// entry is a piece of the vocabulary.
type entry struct {
	text  string
	score float32 // what the piece adds to a segmentation's score: for a normal piece, its log-probability
	kind  Kind
}

// Size returns the number of pieces. Their ids run from 0 to Size()-1.
func (m *Model) Size() int { return len(m.pieces) }

// Piece returns the text of the piece with the given id, which must be below Size.
func (m *Model) Piece(id int32) string { return m.pieces[id].text }

// Kind returns the kind of the piece with the given id, which must be below Size.
func (m *Model) Kind(id int32) Kind { return m.pieces[id].kind }

// Score returns the log-probability of the normal piece with the given id.
func (m *Model) Score(id int32) float32 { return m.pieces[id].score }

// UnknownID returns the id of the piece that stands for unknown characters.
func (m *Model) UnknownID() int32 { return m.unknownID }

// ID returns the id of a piece of any kind. If the model has no such piece, it returns UnknownID and false.
func (m *Model) ID(piece string) (id int32, found bool) {
	id = m.trie.find(piece)
	if id == noPiece {
		return m.unknownID, false
	}
	return id, true
}
