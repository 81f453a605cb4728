package importer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

const marianShortlistMagic = 0xF11A48D5013417F5

// marianShortlistHeader starts a binary shortlist, which is little-endian. It is followed by the offsets, as uint64,
// and the target rows, as uint32. The candidates of source row s lie between offsets s and s+1.
type marianShortlistHeader struct {
	Magic, Checksum uint64
	// Common is the number of first target rows that every sentence gets, and Best the most that a source row adds.
	Common, Best  uint64
	Offsets, Rows uint64
}

// parseMarianShortlist reads a lex.*.bin, and turns its rows into ids. Where both sides have one vocabulary, each
// source token is a candidate for itself, as in Bergamot.
func parseMarianShortlist(file []byte, source, target *vocabulary) (*models.Shortlist, error) {
	var h marianShortlistHeader
	headerSize, err := binary.Decode(file, binary.LittleEndian, &h)
	if err != nil || h.Magic != marianShortlistMagic {
		return nil, errors.New("it is not a shortlist in Marian's binary format")
	}
	body := file[headerSize:]
	size := uint64(len(body))
	if h.Offsets > size || h.Rows > size || 8*h.Offsets+4*h.Rows != size || marianChecksum(file[16:]) != h.Checksum {
		return nil, errors.New("the file is damaged: it does not match its size or its checksum; get it again")
	}
	errOtherModel := fmt.Errorf("it does not fit vocabularies of %d and %d tokens, so it belongs to another model",
		source.storedRows, target.storedRows)
	if h.Offsets == 0 || h.Offsets-1 > uint64(source.storedRows) || h.Common > uint64(target.storedRows) {
		return nil, errOtherModel
	}
	offset := func(row int) uint64 { return binary.LittleEndian.Uint64(body[8*min(uint64(row), h.Offsets-1):]) }
	rows := body[8*h.Offsets:]

	idOfRow := make([]int32, target.storedRows) // vocab.Pad for a row that was dropped
	common := int(vocab.Controls)
	for id, row := range target.rows {
		if row == zeroRow {
			continue
		}
		idOfRow[row] = int32(id)
		if uint64(row) < h.Common {
			common = max(common, id+1)
		}
	}
	for row := range source.storedRows {
		if offset(row) > offset(row+1) || offset(row+1) > h.Rows {
			return nil, errors.New("the file is damaged: its offsets are out of order; get it again")
		}
	}
	shared := slices.Equal(source.Words(), target.Words())
	candidates := make([][]int32, source.Size())
	for id, row := range source.rows {
		if row == zeroRow {
			continue
		}
		for entry := range slices.Chunk(rows[4*offset(row):4*offset(row+1)], 4) {
			targetRow := binary.LittleEndian.Uint32(entry)
			if uint64(targetRow) >= uint64(len(idOfRow)) {
				return nil, errOtherModel
			}
			candidates[id] = append(candidates[id], idOfRow[targetRow])
		}
		if shared {
			candidates[id] = append(candidates[id], int32(id))
		}
	}
	return models.NewShortlist(common, candidates), nil
}

// marianChecksum combines the whole uint64s of data as Boost's hash_combine does.
func marianChecksum(data []byte) (sum uint64) {
	for ; len(data) >= 8; data = data[8:] {
		sum ^= binary.LittleEndian.Uint64(data) + 0x9e3779b9 + sum<<6 + sum>>2
	}
	return sum
}
