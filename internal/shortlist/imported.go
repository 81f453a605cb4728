package shortlist

import (
	"slices"

	"nmtx/models"
	"nmtx/models/vocab"
)

// An imported model reads vocab.End after every sentence. So the candidates of that token are common ones too,
// and a models.Shortlist keeps there the common tokens that are not among the first ids.

// FromModel returns the table of the shortlist that came with a model, or nil if none did.
func FromModel(t *models.Translator) *Table {
	s := t.Shortlist
	if s == nil {
		return nil
	}
	// The first ids of a SentencePiece vocabulary are its most frequent tokens, which most sentences list anyway.
	// They cost less as common tokens, whose product all the rows of a batch share.
	const commonShare = 32
	first := max(s.Common, t.Target.Size()/commonShare, int(vocab.Controls))
	table := &Table{Common: slices.Concat(firstIDs(first), s.Candidates(vocab.End)), Width: 1}
	slices.Sort(table.Common)
	table.Common = slices.Compact(table.Common)
	isCommon := func(id int32) bool {
		_, found := slices.BinarySearch(table.Common, id)
		return found
	}
	lists := make([][]int32, t.Source.Size())
	for source := vocab.Pad + 1; int(source) < len(lists); source++ {
		lists[source] = slices.DeleteFunc(slices.Clone(s.Candidates(source)), isCommon)
		table.Width = max(table.Width, len(lists[source]))
	}
	table.Candidates = make([]int32, len(lists)*table.Width)
	for source, list := range lists {
		copy(table.Candidates[source*table.Width:], list)
	}
	return table
}

// ToModel undoes FromModel.
func (t *Table) ToModel() *models.Shortlist {
	lists := slices.Collect(slices.Chunk(t.Candidates, t.Width))
	lists[vocab.End] = t.Common
	return models.NewShortlist(int(vocab.Controls), lists)
}

// Extend returns the shortlist of a model that is fine-tuned on pairs: one that lets every sentence use any target
// token of those. It returns nil if s is nil, or if that would be most of the targetTokens and so save little.
func Extend(s *models.Shortlist, pairs []models.Pair, targetTokens int) *models.Shortlist {
	if s == nil {
		return nil
	}
	lists := make([][]int32, max(len(s.Offsets)-1, int(vocab.Controls)))
	for source := range lists {
		lists[source] = s.Candidates(int32(source))
	}
	for _, pair := range pairs {
		lists[vocab.End] = append(lists[vocab.End], pair.Target...)
	}
	extended := models.NewShortlist(s.Common, lists)
	if s.Common+len(extended.Candidates(vocab.End)) > targetTokens/2 {
		return nil
	}
	return extended
}
