package shortlist

import (
	"cmp"
	"context"
	"math"
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

const (
	// DefaultSize and MinSize are values for Learn's size.
	DefaultSize, MinSize = 256, 8
	// A list gets one more place for each source word for every commonPerPlace common words.
	commonPerPlace = 32

	// SequenceSize is a Transformer's DefaultSize: beside its layers, thousands of common tokens cost little.
	// They spell the words that the corpus lacks, so a sentence needs few of its own.
	SequenceSize, sequencePerWord = 10240, 2

	// The lexicon learns from about this many tokens of a larger corpus.
	maxLexiconTokens = 8_000_000
)

// DefaultSizeFor returns the size that suits a model.
func DefaultSizeFor(t *models.Translator) int {
	if _, ok := t.Network.(models.SequenceNetwork); ok {
		return SequenceSize
	}
	return DefaultSize
}

// Learn makes a table from a corpus. size is its Common, and is less than the target vocabulary's.
func Learn(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Table, error) {
	table := &Table{
		Common: size, PerWord: max(size/commonPerPlace, 1), TargetWords: t.Target.Size(),
		Words: make([]int32, t.Source.Size()*Candidates), Votes: make([]uint8, t.Source.Size()*Candidates),
	}
	_, isSequence := t.Network.(models.SequenceNetwork)
	if isSequence {
		table.PerWord = sequencePerWord
		table.Order = byFrequency(pairs, t.Target.Size())
		pairs = thinned(pairs)
	}
	lexicon, err := learnLexicon(ctx, pairs, t.Source.Size(), t.Target.Size())
	if err != nil {
		return nil, err
	}
	lexicon[nullWord] = nil // it is the padding, which must not vote
	placeOf := make([]int32, t.Target.Size())
	for place, id := range table.Ranking() {
		placeOf[id] = int32(place)
	}
	for source, entries := range lexicon {
		if isSequence {
			entries = withCopy(entries, t.Target.ID(t.Source.Word(int32(source))))
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return int(placeOf[e.target]) < size })
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.probability, a.probability) })
		for i, e := range entries[:min(len(entries), Candidates)] {
			table.Words[source*Candidates+i] = placeOf[e.target] - int32(size)
			share := math.Sqrt(float64(min(e.probability, 1)))
			table.Votes[source*Candidates+i] = uint8(math.Ceil(math.MaxUint8 * share))
		}
	}
	return table, nil
}

// withCopy gives a source token's own spelling the strongest vote, so that names which no corpus has can be copied.
func withCopy(entries []entry, same int32) []entry {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.target == same })
	return append(entries, entry{target: same, probability: 1})
}

// byFrequency lists the control tokens, and then the other target ids, the commonest in pairs first.
func byFrequency(pairs []models.Pair, size int) []int32 {
	counts := make([]int, size)
	for _, pair := range pairs {
		for _, id := range pair.Target {
			counts[id]++
		}
	}
	order := (&Table{TargetWords: size}).Ranking()
	slices.SortStableFunc(order[vocab.Controls:], func(a, b int32) int { return counts[b] - counts[a] })
	return order
}

// thinned returns every n-th pair, so that about maxLexiconTokens are left.
func thinned(pairs []models.Pair) (kept []models.Pair) {
	tokens := 0
	for _, pair := range pairs {
		tokens += len(pair.Source) + len(pair.Target)
	}
	for i := 0; i < len(pairs); i += 1 + tokens/maxLexiconTokens {
		kept = append(kept, pairs[i])
	}
	return kept
}
