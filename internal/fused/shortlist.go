package fused

import (
	"cmp"
	"math/bits"
	"slices"

	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// Shortlist(source [S, length], prefix [S, steps]; common, candidates, votes?; per_token, tokens) → own [S, places].
// It lists each sentence's own tokens as shortlist.Table.Select does, in ascending order and padded with 0.
// tokens is the size of the target vocabulary.
var shortlistKind = kind{inputs: 2, outputs: []onnx.Type{onnx.Int64}, build: newShortlist}

// listPadding is the least padding after a sentence's tokens, which the standard operators that read them rely on.
const listPadding = 16

type shortlist struct {
	sources, targets, width, perToken int
	// The candidates are [sources, width], in one of the two types.
	narrow []uint16
	wide   []int32
	votes  []uint8  // like the candidates, or nil
	common []uint64 // a bit for each target token
}

func newShortlist(n *node) operator {
	const common, candidates, votes = 0, 1, 2
	l := &shortlist{targets: elements(attribute[int](n, "tokens")), perToken: attribute[int](n, "per_token")}
	if n.has(candidates) && n.tensors[candidates].Type == onnx.Uint16 {
		l.narrow = read[uint16](n.tensors, candidates, onnx.Uint16, []int{anySize, anySize})
	} else {
		l.wide = read[int32](n.tensors, candidates, onnx.Int32, []int{anySize, anySize})
	}
	l.sources, l.width = n.tensors[candidates].Dims[0], n.tensors[candidates].Dims[1]
	if n.has(votes) {
		l.votes = read[uint8](n.tensors, votes, onnx.Uint8, []int{l.sources, l.width})
		elements(l.perToken)
	}
	l.common = make([]uint64, (l.targets+63)/64)
	for _, id := range read[int32](n.tensors, common, onnx.Int32, nil) {
		l.mark(l.common, int64(id))
	}
	return l
}

func (l *shortlist) mark(set []uint64, id int64) {
	if id < 0 || id >= int64(l.targets) {
		refuse("the token %d is not among the %d of the target", id, l.targets)
	}
	set[id/64] |= 1 << (id % 64)
}

// vote is a candidate with its number of votes.
type vote struct {
	id    int64
	count int
}

// shortlistScratch is the memory that the runs reuse.
type shortlistScratch struct {
	wanted []uint64
	votes  []vote
	lists  []int64 // of all sentences, each ending at its element of ends
	ends   []int
}

func (l *shortlist) compute(c *call) {
	source := c.ints(0, anySize, anySize)
	sentences := c.tensors[0].Dims[0]
	prefix := c.ints(1, sentences, anySize)
	length, steps := len(source)/sentences, len(prefix)/sentences
	s := state[shortlistScratch](c)
	s.lists, s.ends = s.lists[:0], append(s.ends[:0], 0)
	longest := 0
	for i := range sentences {
		s.wanted = append(s.wanted[:0], l.common...)
		for _, v := range l.candidates(s, source[i*length:][:length]) {
			l.mark(s.wanted, v.id)
		}
		for _, id := range prefix[i*steps:][:steps] {
			l.mark(s.wanted, id)
		}
		for word, wanted := range s.wanted {
			for own := wanted &^ l.common[word]; own != 0; own &= own - 1 {
				s.lists = append(s.lists, int64(64*word+bits.TrailingZeros64(own)))
			}
		}
		s.ends = append(s.ends, len(s.lists))
		longest = max(longest, s.ends[i+1]-s.ends[i])
	}
	own := output[int64](c, 0, sentences, longest+listPadding)
	clear(own)
	for i := range sentences {
		copy(own[i*(longest+listPadding):], s.lists[s.ends[i]:s.ends[i+1]])
	}
}

// candidates returns the target tokens that a source sentence selects. Without votes those are the candidates of all
// its tokens, perhaps repeated. With votes they are the perToken for each token that have the most votes in all.
func (l *shortlist) candidates(s *shortlistScratch, sentence []int64) []vote {
	s.votes = s.votes[:0]
	tokens := 0
	for _, token := range sentence {
		if token < 0 || token >= int64(l.sources) {
			refuse("the token %d is not among the %d of the source", token, l.sources)
		}
		if token == int64(vocab.Pad) {
			continue
		}
		tokens++
		for i := int(token) * l.width; i < int(token+1)*l.width; i++ {
			var v vote
			if l.narrow != nil {
				v.id = int64(l.narrow[i])
			} else {
				v.id = int64(l.wide[i])
			}
			if v.id == int64(vocab.Pad) {
				break
			}
			if l.votes != nil {
				v.count = int(l.votes[i])
			}
			s.votes = append(s.votes, v)
		}
	}
	if l.votes == nil {
		return s.votes
	}
	slices.SortFunc(s.votes, func(a, b vote) int { return cmp.Compare(a.id, b.id) })
	totals := s.votes[:0]
	for _, v := range s.votes {
		if last := len(totals) - 1; last >= 0 && totals[last].id == v.id {
			totals[last].count += v.count
		} else {
			totals = append(totals, v)
		}
	}
	slices.SortFunc(totals, func(a, b vote) int { return cmp.Or(b.count-a.count, cmp.Compare(a.id, b.id)) })
	return totals[:min(len(totals), l.perToken*tokens)]
}
