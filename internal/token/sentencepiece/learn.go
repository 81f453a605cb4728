package sentencepiece

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const byteValues = 256

// MinLearnedPieces is the least size that Learn takes: the bytes, and some characters.
const MinLearnedPieces = 300

const (
	// seedsPerPiece times the wanted size is how many substrings learning starts from.
	seedsPerPiece = 20
	// keptShare is the share of the pieces that each round of pruning keeps.
	keptShare = 0.75
	// leastCount is the expected count below which a piece is dropped, even if there is room for it.
	leastCount = 1.5
)

// Learn returns the file of a unigram model (Kudo 2018) with up to size pieces, the 256 bytes included.
// The model decodes every line as it was given, unless that has a ▁ of its own, which becomes a space.
// The lines must be valid UTF-8. The same lines give the same file.
func Learn(ctx context.Context, lines iter.Seq[string], size int) ([]byte, error) {
	if size < MinLearnedPieces {
		return nil, fmt.Errorf("%d pieces are too few; there must be at least %d", size, MinLearnedPieces)
	}
	size -= byteValues
	l := newLearner(commonestChunks(lines), size)
	for ctx.Err() == nil {
		l.estimate()
		l.estimate()
		if len(l.pieces) <= size {
			return rawModel(l.entries()), nil
		}
		l.prune(max(int(keptShare*float64(len(l.pieces))), size))
	}
	return nil, ctx.Err()
}

// learner holds a vocabulary that shrinks from round to round.
type learner struct {
	chunks []counted
	// pieces[:characters] are single characters, which are never pruned.
	pieces     []candidate
	characters int
	trie       trie
}

type candidate struct {
	text               string
	count, probability float64
}

// newLearner keeps the commonest characters, in up to three quarters of size. The others use byte fallback.
func newLearner(chunks []counted, size int) *learner {
	characters, longer := repeatedSubstrings(chunks)
	l := &learner{chunks: chunks}
	kept := map[rune]bool{}
	for _, c := range sortedByCount(characters) {
		r, _ := utf8.DecodeRuneInString(c.text)
		if len(l.pieces) < size*3/4 && !unicode.IsControl(r) {
			kept[r] = true
			l.pieces = append(l.pieces, candidate{text: c.text, count: float64(c.count)})
		}
	}
	l.characters = len(l.pieces)
	for text := range longer {
		if strings.ContainsFunc(text, func(r rune) bool { return !kept[r] }) {
			delete(longer, text)
		} else {
			longer[text] *= utf8.RuneCountInString(text) // the characters that it covers
		}
	}
	bytes := 0
	for _, seed := range sortedByCount(longer) {
		bytes += len(seed.text)
		if len(l.pieces) == seedsPerPiece*size || bytes > maxVocabularyBytes/2 {
			break
		}
		l.pieces = append(l.pieces, candidate{text: seed.text, count: float64(seed.count)})
	}
	l.index()
	return l
}

// index builds the trie, and turns the counts into probabilities.
func (l *learner) index() {
	bytes, total := 0, 0.0
	for _, piece := range l.pieces {
		bytes += len(piece.text)
		total += piece.count
	}
	l.trie = newTrie(bytes)
	for id, piece := range l.pieces {
		l.trie.add(piece.text, int32(id))
		l.pieces[id].probability = piece.count / total
	}
}

// arc is an edge of a chunk's lattice: a piece at its offsets or, with the id noPiece, a character that has none.
type arc struct {
	start, end  int
	id          int32
	probability float64
}

// lattice appends the arcs of a text to dst, in the order of their starts.
func (l *learner) lattice(dst []arc, text string) []arc {
	for start, r := range text {
		before := len(dst)
		for length, id := range l.trie.prefixes(text[start:]) {
			dst = append(dst, arc{start, start + length, id, l.pieces[id].probability})
		}
		if len(dst) == before { // no piece holds this character, so every path has this arc
			dst = append(dst, arc{start, start + utf8.RuneLen(r), noPiece, 1})
		}
	}
	return dst
}

// estimate is a step of expectation maximization, by the forward-backward algorithm. It drops the pieces that are
// hardly used.
func (l *learner) estimate() {
	counts := make([]float64, len(l.pieces))
	var arcs []arc
	var forward, backward [maxChunkRunes*utf8.UTFMax + 1]float64 // by offset in the chunk
	for _, chunk := range l.chunks {
		arcs = l.lattice(arcs[:0], chunk.text)
		end := len(chunk.text)
		clear(forward[:end+1])
		clear(backward[:end+1])
		forward[0], backward[end] = 1, 1
		for _, a := range arcs {
			forward[a.end] += forward[a.start] * a.probability
		}
		if forward[end] == 0 {
			continue
		}
		for _, a := range slices.Backward(arcs) {
			rest := a.probability * backward[a.end]
			backward[a.start] += rest
			if a.id != noPiece {
				counts[a.id] += float64(chunk.count) * (forward[a.start] * rest / forward[end])
			}
		}
	}
	kept := l.pieces[:0]
	for id, piece := range l.pieces {
		piece.count = max(counts[id], 1)
		if id < l.characters || counts[id] >= leastCount {
			kept = append(kept, piece)
		}
	}
	l.pieces = kept
	l.index()
}

// prune keeps the size pieces without which the text would lose most likelihood.
func (l *learner) prune(size int) {
	longer := l.pieces[l.characters:]
	losses := make(map[string]float64, len(longer))
	var arcs []arc
	for _, piece := range longer {
		arcs = l.lattice(arcs[:0], piece.text)
		var best [maxPieceRunes*utf8.UTFMax + 1]float64 // by offset: the probability of the best other path
		best[0] = 1
		for _, a := range arcs {
			if a.end-a.start < len(piece.text) {
				best[a.end] = max(best[a.end], best[a.start]*a.probability)
			}
		}
		losses[piece.text] = piece.count * math.Log(piece.probability/best[len(piece.text)])
	}
	slices.SortStableFunc(longer, func(a, b candidate) int { return cmp.Compare(losses[b.text], losses[a.text]) })
	l.pieces = l.pieces[:size]
	l.index()
}

// entries returns the pieces, the likeliest first.
func (l *learner) entries() []entry {
	var entries []entry
	for _, piece := range l.pieces {
		entries = append(entries, entry{text: piece.text, score: float32(math.Log(piece.probability)), kind: Normal})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
	return entries
}
