package sentencepiece

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Decode joins pieces into text. Piece i covers text[ends[i-1]:ends[i]], and the first starts at 0.
//
// Each ▁ becomes a space, but for the one that Encode puts before the text. Control pieces vanish, and
// the unknown piece becomes " ⁇ " unless the model says otherwise. Byte pieces become characters, each
// covered by its last byte, or U+FFFD where they are not UTF-8.
//
// A piece that the model lacks is joined like a normal one. Google's decoder leaves its ▁ in the text,
// but MarianMT's vocabulary holds the pieces of both languages, and its decoder may write any of them.
func (m *Model) Decode(pieces []string) (text string, ends []int) {
	out := decodedText{ends: make([]int, 0, len(pieces))}
	dropSpace := m.addDummyPrefix || m.removeExtraSpaces // whether a ▁ is dropped while the text is empty
	for _, piece := range pieces {
		kind := Normal
		if id, found := m.ID(piece); found {
			kind = m.Kind(id)
		}
		if kind == Byte {
			out.pending = append(out.pending, byteValue(piece))
			continue
		}
		out.flushBytes()
		switch kind {
		case Control:
			out.add("")
		case Unknown:
			out.add(m.unknownSurface)
		default:
			if rest, hasSpace := strings.CutPrefix(piece, spaceMark); hasSpace && dropSpace && len(out.text) == 0 {
				piece = rest
				dropSpace = m.removeExtraSpaces
			}
			out.add(strings.ReplaceAll(piece, spaceMark, " "))
		}
	}
	out.flushBytes()
	return string(out.text), out.ends
}

// byteValue returns the byte that a byte piece stands for. Parse has checked its spelling.
func byteValue(piece string) byte {
	value, _ := strconv.ParseUint(piece[len("<0x"):len("<0xFF")], 16, 8)
	return byte(value)
}

// decodedText collects the result of Decode.
type decodedText struct {
	text    []byte
	ends    []int
	pending []byte // a run of byte pieces that is not yet in text
}

// add appends the text of one piece.
func (d *decodedText) add(text string) {
	d.text = append(d.text, text...)
	d.ends = append(d.ends, len(d.text))
}

// flushBytes appends the pending byte pieces as characters.
func (d *decodedText) flushBytes() {
	for rest := d.pending; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		for range size - 1 {
			d.add("")
		}
		d.add(string(r))
		rest = rest[size:]
	}
	d.pending = d.pending[:0]
}
