// Package perceptron is a linear classifier over hashed features, trained as an averaged perceptron.
// All its arithmetic is in integers, so every machine learns the same weights.
package perceptron

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// MaxClasses is the most classes that a model can tell apart.
const MaxClasses = 255

// Scores has a score for each class. Its length lets any byte index it without a check.
type Scores [256]int32

// Hash turns a string into a value for Features.Add. Stored models depend on it.
func Hash(s string) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211 // of FNV-1a
	h := uint64(offset)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * prime
	}
	return h
}

// Join mixes two hashes into one. Their order matters.
func Join(a, b uint64) uint64 { return (bits.RotateLeft64(a, 29) ^ b) * 0x9e3779b97f4a7c15 }

// Features holds the hashed features of one decision. A feature's position is part of its hash, so add them in a fixed
// order.
type Features []uint32

// Add appends the conjunction of the values.
func (f *Features) Add(values ...uint64) {
	h := uint64(len(*f)+1) * 0xd6e8feb86659fd93
	for _, v := range values {
		h = Join(h, v)
	}
	*f = append(*f, uint32(h>>32))
}

// Model holds the weights that are not zero. It is safe for concurrent use.
type Model struct {
	slots   []slot // open addressing, at most half full
	weights []byte // pairs of a class and a signed weight
}

// slot says where the weights of one feature are.
type slot struct {
	key  uint32
	span uint32 // the offset in weights <<8 | the number of pairs; 0 in an empty slot
}

func (s slot) offset() uint32 { return s.span >> 8 }
func (s slot) pairs() uint32  { return s.span & 255 }

// Score adds the weights of the features to scores.
func (m *Model) Score(f Features, scores *Scores) {
	mask := uint32(len(m.slots) - 1)
	var first [32]slot
	for len(f) > 0 {
		batch := f[:min(len(f), len(first))]
		f = f[len(batch):]
		for i, key := range batch { // with no branch between them, the cache misses overlap
			first[i] = m.slots[key&mask]
		}
		for i, key := range batch {
			s := first[i]
			for at := key + 1; s.key != key && s.span != 0; at++ {
				s = m.slots[at&mask]
			}
			row := m.weights[s.offset():][:2*s.pairs()]
			for j := 1; j < len(row); j += 2 {
				scores[row[j-1]] += int32(int8(row[j]))
			}
		}
	}
}

// Best returns the first of the highest of n scores.
func (s *Scores) Best(n int) (best int) {
	for class, score := range s[:n] {
		if score > s[best] {
			best = class
		}
	}
	return best
}

// Decode decodes stored weights, and keeps a reference to data. For each feature in ascending order, data has
// the key's distance from the last as a varint, the number of weights, and a class and a weight for each.
func Decode(data []byte) (*Model, error) {
	const longestRun = 1000 // of full slots; only forged keys crowd so, and they would make lookups slow
	damaged := errors.New("its weights are damaged")
	if len(data) >= 1<<24 {
		return nil, errors.New("a classifier has more than 16 MiB of weights")
	}
	var rows []slot
	for at, key := 0, uint32(0); at < len(data); {
		step, size := binary.Uvarint(data[at:])
		at += size
		if size <= 0 || at >= len(data) {
			return nil, damaged
		}
		pairs := int(data[at])
		at++
		if pairs == 0 || at+2*pairs > len(data) {
			return nil, damaged
		}
		key += uint32(step)
		rows = append(rows, slot{key: key, span: uint32(at)<<8 | uint32(pairs)})
		at += 2 * pairs
	}
	m := &Model{slots: make([]slot, 1<<bits.Len(uint(2*len(rows)))), weights: data}
	mask := uint32(len(m.slots) - 1)
	for _, row := range rows {
		at := row.key
		for ; m.slots[at&mask].span != 0; at++ {
			if at-row.key > longestRun {
				return nil, damaged
			}
		}
		m.slots[at&mask] = row
	}
	return m, nil
}
