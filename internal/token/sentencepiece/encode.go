package sentencepiece

import (
	"slices"
	"sync"
	"unicode/utf8"
)

// Piece is a subword of an encoded text.
type Piece struct {
	ID   int32
	Text string // as the vocabulary spells it; for an unknown piece, the normalized characters

	// Start and End are the bytes of the given text that the piece covers, with the spaces that its ▁
	// stands for. Each piece starts where the one before it ends. Where one character becomes several
	// pieces, the last covers it and the others cover nothing.
	Start, End int
}

// Encode normalizes text and cuts it into the most probable pieces, in linear time. It adds no </s>,
// and text that spells a control piece is cut like any other. A run of characters that have no piece
// becomes one unknown piece, or its bytes if the model has byte fallback.
func (m *Model) Encode(text string) []Piece {
	s := scratchPool.Get().(*scratch)
	defer scratchPool.Put(s)
	normalized, origins := m.normalize(text, s.origins)
	if normalized == "" {
		return nil
	}
	paths := m.viterbi(normalized, s.paths)
	*s = scratch{origins, paths, m.backtrack(s.pieces[:0], normalized, origins, paths)}
	slices.Reverse(s.pieces)
	return slices.Clone(s.pieces)
}

// scratch holds the buffers of one call of Encode.
type scratch struct {
	origins []int
	paths   []path
	pieces  []Piece
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// path is the best segmentation found so far of the text up to some byte.
type path struct {
	score float32
	last  int32 // the id of its last piece, or noPiece if no segmentation ends here
}

// relax keeps the better segmentation. In a tie the first stays, which is the one whose last piece is longer.
func (p *path) relax(score float32, last int32) {
	if p.last == noPiece || score > p.score {
		*p = path{score: score, last: last}
	}
}

// recenterAt is the magnitude past which the running score starts again from 0, so that float32 can still
// rank segmentations late in a long text. It affects rounding, so it must be the same as Google's.
const recenterAt = 100_000

// viterbi returns, for each offset in a normalized text, the best segmentation that ends there. It reuses the
// memory of buffer.
func (m *Model) viterbi(text string, buffer []path) []path {
	paths := slices.Grow(buffer[:0], len(text)+1)[:len(text)+1]
	for i := range paths {
		paths[i] = path{last: noPiece}
	}
	reached := 0 // the furthest that a piece of the vocabulary has reached
	for start, r := range text {
		if offset := paths[start].score; offset < -recenterAt || offset > recenterAt {
			for i := start; i <= max(start, reached); i++ {
				paths[i].score -= offset
			}
		}
		score := paths[start].score
		charBytes := utf8.RuneLen(r)
		charHasPiece := false
		for length, id := range m.trie.prefixes(text[start:]) {
			piece := &m.pieces[id]
			if piece.kind != Normal && piece.kind != UserDefined {
				continue
			}
			paths[start+length].relax(score+piece.score, id)
			reached = max(reached, start+length)
			charHasPiece = charHasPiece || length == charBytes
		}
		if !charHasPiece {
			paths[start+charBytes].relax(score+m.pieces[m.unknownID].score, m.unknownID)
		}
	}
	return paths
}

// backtrack appends to dst the pieces of the best segmentation of a normalized text, from last to first.
func (m *Model) backtrack(dst []Piece, text string, origins []int, paths []path) []Piece {
	for end := len(text); end > 0; {
		start := end // of the run of unknown characters that ends here
		for paths[start].last == m.unknownID {
			_, size := utf8.DecodeLastRuneInString(text[:start])
			start -= size
		}
		switch id := paths[end].last; {
		case id != m.unknownID:
			start -= len(m.Piece(id))
			dst = append(dst, Piece{id, m.Piece(id), origins[start], origins[end]})
		case m.byteFallback:
			for i := end - 1; i >= start; i-- {
				id := m.byteIDs[text[i]]
				dst = append(dst, Piece{id, m.Piece(id), origins[i], origins[i+1]})
			}
		default:
			dst = append(dst, Piece{id, text[start:end], origins[start], origins[end]})
		}
		end = start
	}
	return dst
}
