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
	// A sentence keeps one candidate per source token for every commonPerCandidate common tokens.
	commonPerCandidate = 32

	// SequenceSize is a Transformer's DefaultSize: beside its layers, thousands of common tokens cost little.
	// They can spell the words that the corpus lacks, so a sentence needs few candidates.
	SequenceSize, sequencePerToken = 10240, 2

	// learnedWidth is the number of target tokens that each source token votes for.
	learnedWidth = 24
	// maxLexiconTokens is roughly how many tokens of a larger corpus the lexicon learns from.
	maxLexiconTokens = 8_000_000
)

// DefaultSizeFor returns the number of common tokens that suits a model.
func DefaultSizeFor(t *models.Translator) int {
	if _, ok := t.Network.(models.SequenceNetwork); ok {
		return SequenceSize
	}
	return DefaultSize
}

// Learn makes a table from a corpus. size is the number of common tokens, and is less than the target vocabulary's.
func Learn(ctx context.Context, t *models.Translator, pairs []models.Pair, size int) (*Table, error) {
	table := &Table{
		Common: byFrequency(pairs, t.Target.Size())[:size],
		Width:  learnedWidth, PerToken: max(size/commonPerCandidate, 1),
		Candidates: make([]int32, t.Source.Size()*learnedWidth), Votes: make([]uint8, t.Source.Size()*learnedWidth),
	}
	_, isSequence := t.Network.(models.SequenceNetwork)
	if isSequence {
		table.PerToken = sequencePerToken
	}
	lexicon, err := learnLexicon(ctx, subsample(pairs), t.Source.Size(), t.Target.Size())
	if err != nil {
		return nil, err
	}
	lexicon[nullWord] = nil // its id is that of the padding, which must not vote
	isCommon := make([]bool, t.Target.Size())
	for _, id := range table.Common {
		isCommon[id] = true
	}
	for source, entries := range lexicon {
		if isSequence {
			entries = withCopy(entries, t.Target.ID(t.Source.Word(int32(source))))
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return isCommon[e.target] })
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.probability, a.probability) })
		for i, e := range entries[:min(len(entries), learnedWidth)] {
			table.Candidates[source*learnedWidth+i] = e.target
			share := math.Sqrt(float64(min(e.probability, 1)))
			table.Votes[source*learnedWidth+i] = uint8(math.Ceil(math.MaxUint8 * share))
		}
	}
	return table, nil
}

// withCopy gives the strongest vote to the target token that is spelled like the source token,
// so that a name which the corpus lacks can be copied.
func withCopy(entries []entry, same int32) []entry {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.target == same })
	return append(entries, entry{target: same, probability: 1})
}

// byFrequency lists the control tokens, and then the other target ids, the most frequent in pairs first.
func byFrequency(pairs []models.Pair, size int) []int32 {
	counts := make([]int, size)
	for _, pair := range pairs {
		for _, id := range pair.Target {
			counts[id]++
		}
	}
	order := firstIDs(size)
	slices.SortStableFunc(order[vocab.Controls:], func(a, b int32) int { return counts[b] - counts[a] })
	return order
}

// firstIDs returns 0, 1, ..., count-1.
func firstIDs(count int) []int32 {
	ids := make([]int32, count)
	for i := range ids {
		ids[i] = int32(i)
	}
	return ids
}

// subsample returns every n-th pair, so that about maxLexiconTokens are left.
func subsample(pairs []models.Pair) (kept []models.Pair) {
	tokens := 0
	for _, pair := range pairs {
		tokens += len(pair.Source) + len(pair.Target)
	}
	for i := 0; i < len(pairs); i += 1 + tokens/maxLexiconTokens {
		kept = append(kept, pairs[i])
	}
	return kept
}
