package corpus

import (
	"encoding/binary"
	"errors"
	"math"

	"nmtx/models"
	"nmtx/models/vocab"
)

// A packed pair is a run of unsigned varints: the lengths of the source and of the target, the ids of each,
// and then, for each factor, a label for each source token. Blocks on disk hold these, so the form is fixed.

// ErrPacked is the error of Unpack for bytes that AppendPacked did not write.
var ErrPacked = errors.New("the pairs are damaged")

// maxPackedLength is the longest sentence that sortByLength can take.
const maxPackedLength = math.MaxInt16

// Packing says what packed pairs hold.
type Packing struct {
	Factors int
	// TargetIDs is an exclusive upper bound on the target ids.
	TargetIDs int
}

// AppendPacked appends a pair to dst.
func AppendPacked(dst []byte, pair models.Pair) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(pair.Source)))
	dst = binary.AppendUvarint(dst, uint64(len(pair.Target)))
	dst = appendIDs(dst, pair.Source)
	dst = appendIDs(dst, pair.Target)
	for _, labels := range pair.Factors {
		dst = appendIDs(dst, labels)
	}
	return dst
}

// AppendPacked appends some of the corpus's pairs to dst. It needs AttachLabels.
func (c *Corpus) AppendPacked(dst []byte, pairs ...int32) []byte {
	for _, pair := range pairs {
		dst = AppendPacked(dst, models.Pair{Source: c.Source.Sentence(pair), Target: c.Target.Sentence(pair)})
		for _, labels := range c.Factors {
			dst = appendIDs(dst, labels.Sentence(pair))
		}
	}
	return dst
}

func appendIDs(dst []byte, ids []int32) []byte {
	for _, id := range ids {
		dst = binary.AppendUvarint(dst, uint64(id))
	}
	return dst
}

// Unpack replaces the content of c by packed pairs, and puts them all in Train. c must be the zero Corpus or the
// result of an earlier Unpack, whose memory it reuses.
func (c *Corpus) Unpack(data []byte, p Packing) error {
	c.empty(p.Factors)
	r := packedReader{data: data}
	for len(r.data) > 0 && !r.failed {
		sourceLength := r.number(1, maxPackedLength)
		targetLength := r.number(1, maxPackedLength)
		c.Train = append(c.Train, c.Source.Len())
		r.addSentence(c.Source, sourceLength, math.MaxInt32)
		r.addSentence(c.Target, targetLength, p.TargetIDs-1)
		for _, labels := range c.Factors {
			r.addSentence(labels, sourceLength, math.MaxInt32)
		}
	}
	if r.failed {
		return ErrPacked
	}
	return nil
}

func (c *Corpus) empty(factors int) {
	if c.Source == nil {
		c.Source = new(Side)
		c.Target = new(Side)
		for range factors {
			c.Factors = append(c.Factors, new(Side))
		}
	}
	c.Train = c.Train[:0]
	c.Source.empty()
	c.Target.empty()
	for _, labels := range c.Factors {
		labels.empty()
	}
}

func (s *Side) empty() {
	s.IDs = s.IDs[:0]
	s.ends = s.ends[:0]
}

// packedReader reads zeros once it has failed.
type packedReader struct {
	data   []byte
	failed bool
}

func (r *packedReader) number(least, most int) int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 || n < uint64(least) || n > uint64(most) {
		*r = packedReader{failed: true}
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *packedReader) addSentence(s *Side, length, highestID int) {
	for range length {
		s.IDs = append(s.IDs, int32(r.number(0, highestID)))
	}
	s.endSentence()
}

// Packing describes the packed pairs of this corpus. It needs AttachLabels.
func (c *Corpus) Packing() Packing {
	return Packing{Factors: len(c.Factors), TargetIDs: int(vocab.Controls) + len(c.Target.Types)}
}
