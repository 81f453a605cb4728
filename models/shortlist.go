package models

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Shortlist is a lexical shortlist: the target tokens that the search needs to score for a sentence. They are the
// ids below Common, which include the control tokens, and the candidates of each of its source tokens.
type Shortlist struct {
	Common int
	// The candidates of source token s are Targets[Offsets[s]:Offsets[s+1]]. They ascend, and none is below Common.
	Offsets, Targets []int32
}

// NewShortlist makes a shortlist from each source token's candidates, which may repeat and come in any order.
func NewShortlist(common int, candidates [][]int32) *Shortlist {
	s := &Shortlist{Common: common, Offsets: []int32{0}}
	for _, ids := range candidates {
		ids = slices.Compact(slices.Sorted(slices.Values(ids)))
		first, _ := slices.BinarySearch(ids, int32(common))
		s.Targets = append(s.Targets, ids[first:]...)
		s.Offsets = append(s.Offsets, int32(len(s.Targets)))
	}
	return s
}

// Candidates returns the target tokens that a source token adds. A token past the end of the table adds none.
func (s *Shortlist) Candidates(source int32) []int32 {
	if int(source) >= len(s.Offsets)-1 {
		return nil
	}
	return s.Targets[s.Offsets[source]:s.Offsets[source+1]:s.Offsets[source+1]]
}

// Bytes returns the stored form, in varints: Common, and then for each source token the number of its candidates
// and the distance of each from the one before it. The first is measured from Common-1.
func (s *Shortlist) Bytes() []byte {
	data := binary.AppendUvarint(nil, uint64(s.Common))
	for source := range int32(len(s.Offsets) - 1) {
		candidates := s.Candidates(source)
		data = binary.AppendUvarint(data, uint64(len(candidates)))
		previous := int32(s.Common - 1)
		for _, id := range candidates {
			data = binary.AppendUvarint(data, uint64(id-previous))
			previous = id
		}
	}
	return data
}

// ParseShortlist reads what Bytes wrote for a model whose vocabularies have the given sizes.
func ParseShortlist(data []byte, sourceTokens, targetTokens int) (*Shortlist, error) {
	damaged := false
	// next reads a number from least to most.
	next := func(least, most int) int {
		n, size := binary.Uvarint(data)
		if size <= 0 || most < least || n < uint64(least) || n > uint64(most) {
			damaged = true
			return 0
		}
		data = data[size:]
		return int(n)
	}
	s := &Shortlist{Common: next(1, targetTokens), Offsets: []int32{0}}
	for len(data) > 0 && !damaged {
		id := s.Common - 1
		for range next(0, len(data)) {
			id += next(1, targetTokens-1-id)
			s.Targets = append(s.Targets, int32(id))
		}
		s.Offsets = append(s.Offsets, int32(len(s.Targets)))
	}
	if damaged {
		return nil, errors.New("the shortlist is damaged")
	}
	if rows := len(s.Offsets) - 1; rows > sourceTokens {
		return nil, fmt.Errorf("the shortlist has %d source tokens, and the model %d", rows, sourceTokens)
	}
	return s, nil
}
