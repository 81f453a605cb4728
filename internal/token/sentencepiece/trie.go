package sentencepiece

import (
	"iter"
	"math/rand/v2"
)

// noPiece is the id where there is no piece.
const noPiece = -1

// root is the node of the empty prefix, in the trie and in the character map.
const root = 0

// trie finds the pieces that a text starts with. It is a hash table of edges with linear probing,
// which, unlike a double array, is built in one pass with no sorting.
// A node's number is the index of the edge that leads to it.
type trie struct {
	edges []edge
	seed  uint64 // random, so that no file can make all its edges collide
}

type edge struct {
	key uint32 // the parent node and the byte, as edgeKey packs them; 0 in a free slot
	id  int32  // the piece that ends here, or noPiece
}

// edgeKey is never 0. maxVocabularyBytes keeps a node's number within the 24 bits that it has here.
func edgeKey(parent uint32, b byte) uint32 { return (parent+1)<<8 | uint32(b) }

// newTrie returns a trie with room for pieces of so many bytes in all.
func newTrie(bytes int) trie {
	t := trie{edges: make([]edge, bytes+bytes/4+2), seed: rand.Uint64()}
	t.edges[root] = edge{key: 1, id: noPiece} // taken, by a key that no edge has
	return t
}

// extend returns the hash of a prefix that is one byte longer. The empty prefix has the hash t.seed.
// An edge is placed by its whole prefix, not by its key, so that the processor can fetch a walk's next
// edges before it has the present one.
func extend(hash uint64, b byte) uint64 {
	const golden = 0x9E3779B97F4A7C15 // 2^64 divided by the golden ratio, as in Fibonacci hashing
	return (hash ^ hash>>32 ^ uint64(b)) * golden
}

// slot returns the index of the edge with this hash and key, or of the free slot where it would go.
func (t *trie) slot(hash uint64, key uint32) uint32 {
	i := uint32(((hash >> 32) * uint64(len(t.edges))) >> 32) // scaled to the table, with no division
	for t.edges[i].key != key && t.edges[i].key != 0 {
		i++
		if int(i) == len(t.edges) {
			i = 0
		}
	}
	return i
}

// add stores a piece that is not empty, and reports whether it is new.
func (t *trie) add(piece string, id int32) bool {
	node := uint32(root)
	hash := t.seed
	for i := range len(piece) {
		key := edgeKey(node, piece[i])
		hash = extend(hash, piece[i])
		node = t.slot(hash, key)
		if t.edges[node].key == 0 {
			t.edges[node] = edge{key: key, id: noPiece}
		}
	}
	if t.edges[node].id != noPiece {
		return false
	}
	t.edges[node].id = id
	return true
}

// find returns the id of a piece, or noPiece.
func (t *trie) find(piece string) int32 {
	for length, id := range t.prefixes(piece) {
		if length == len(piece) {
			return id
		}
	}
	return noPiece
}

// prefixes yields the length and the id of each piece that text starts with, shortest first.
func (t *trie) prefixes(text string) iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		node := uint32(root)
		hash := t.seed
		for i := range len(text) {
			hash = extend(hash, text[i])
			node = t.slot(hash, edgeKey(node, text[i]))
			if t.edges[node].key == 0 {
				return
			}
			if id := t.edges[node].id; id != noPiece && !yield(i+1, id) {
				return
			}
		}
	}
}
