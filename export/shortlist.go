package export

import (
	"math"
	"slices"

	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// sentenceLists holds what shortlist.Table.Select returns for each sentence of a batch. The common tokens, which every
// sentence lists, are scored in one product for all rows. A sentence's further tokens, called its own, are scored
// in a product for that sentence.
type sentenceLists struct {
	*search
	// common is storedCommon in int64, padded with vocab.Pad to commonColumns.
	storedCommon, common string
	commonColumns        int
	// columnOfToken is [target tokens]: the index in common, or commonColumns for a token that is not there.
	columnOfToken string
	// own is [sentences, listed]: ascending ids, and then vocab.Pad. At least laneMultiple entries are padding.
	// That keeps the real tokens out of the scalar tail of a SIMD sum, whose length would depend on the batch.
	own string
}

// newSentenceLists writes the fused operation Shortlist.
func (s *search) newSentenceLists(list *Shortlist, targetTokens int) *sentenceLists {
	l := &sentenceLists{search: s, commonColumns: padToBlocks(len(list.Common))}
	l.storedCommon = s.Weights("shortlist.common", onnx.NewTensor(list.Common, len(list.Common)))
	common := s.Cast(l.storedCommon, onnx.Int64)
	l.common = s.Op("Pad", common, s.Ints(0, l.commonColumns-len(list.Common)))
	noColumns := s.Op("Expand", s.Int(l.commonColumns), s.Ints(targetTokens))
	l.columnOfToken = s.Op("ScatterElements", noColumns, common, s.Count(s.Ints(len(list.Common))))

	dims := []int{len(list.Candidates) / list.Width, list.Width}
	stored := onnx.NewTensor(list.Candidates, dims...)
	if slices.Max(list.Candidates) <= math.MaxUint16 {
		narrow := make([]uint16, len(list.Candidates))
		for i, id := range list.Candidates {
			narrow[i] = uint16(id)
		}
		stored = onnx.NewTensor(narrow, dims...)
	}
	candidates, votes := s.Weights("shortlist.candidates", stored), ""
	if list.Votes != nil {
		votes = s.Weights("shortlist.votes", onnx.NewTensor(list.Votes, dims...))
	}
	inputs := []string{modelfile.Source, s.prefix, l.storedCommon, candidates, votes}
	l.own = s.call("Shortlist", attrs{"per_token": list.PerToken, "tokens": targetTokens}, inputs, func() []string {
		wanted := l.ofSourceTokens(candidates)
		if votes != "" {
			wanted = l.mostVoted(wanted, l.ofSourceTokens(votes), list.PerToken, targetTokens)
		}
		return []string{l.sortedOwn(s.Join(1, wanted, s.prefix))}
	})[0]
	return l
}

// ofSourceTokens concatenates, for each sentence, the table's rows of its tokens:
// [sentences, length·width], in int64.
func (l *sentenceLists) ofSourceTokens(table string) string {
	return l.Reshape(l.Cast(l.Op("Gather", table, modelfile.Source), onnx.Int64), 0, -1)
}

// eachSentence repeats x, a scalar or a vector, as [sentences, size].
func (l *sentenceLists) eachSentence(x, size string) string {
	return l.Op("Expand", x, l.Join(0, l.Size(modelfile.Source, 0), size))
}

// mostVoted returns the perToken·length candidates of each sentence that have the most votes, and then vocab.Pad.
func (l *sentenceLists) mostVoted(candidates, votes string, perToken, targetTokens int) string {
	// A token's total is votes·size − id, so that of tokens with equal votes the lower id wins.
	size := l.Ints(targetTokens)
	totals := l.With("ScatterElements", attrs{"axis": 1, "reduction": "add"},
		l.eachSentence(l.Op("Neg", l.Count(size)), size), candidates, l.Op("Mul", votes, size))
	most := l.Op("Min", l.Op("Mul", l.Size(modelfile.Source, 1), l.Int(perToken)), size)
	totals, ids := l.Top(totals, most)
	inQuota := l.Op("Less", l.Count(most), l.Op("Mul", l.source.lengths, l.Int(perToken)))
	return l.Op("Where", l.Op("And", inQuota, l.Op("Greater", totals, l.Int(0))), ids, l.Int(0))
}

// sortedOwn turns each sentence's wanted tokens, which may repeat or be common, into sentenceLists.own.
func (l *sentenceLists) sortedOwn(wanted string) string {
	isCommon := l.Op("Less", l.Op("Gather", l.columnOfToken, wanted), l.Int(l.commonColumns))
	count := l.Size(wanted, 1)
	negated, _ := l.Top(l.Op("Where", isCommon, l.Int(0), l.Op("Neg", wanted)), count)
	ascending := l.Op("Neg", negated)
	previous := l.Op("Slice", l.Op("Pad", ascending, l.Ints(0, 1, 0, 0)), l.Ints(0), count, l.Ints(1))
	// Each token goes to the index of its rank among the distinct tokens, from 1. The zeros go to index 0.
	ranks := l.Op("CumSum", l.Cast(l.Op("Greater", ascending, previous), onnx.Int64), l.Int(1))
	size := l.Op("Add", l.With("ReduceMax", attrs{"keepdims": 0}, ranks), l.Ints(1+laneMultiple))
	distinct := l.With("ScatterElements", attrs{"axis": 1}, l.eachSentence(l.Int(0), size), ranks, ascending)
	return l.Op("Slice", distinct, l.Ints(1), size, l.Ints(1))
}

// withBias takes the products of the own tokens, [sentences, slots, listed]. It rules out the padding, adds the
// output layer's bias unless that is "", and returns [rows, listed].
func (l *sentenceLists) withBias(products, bias string) string {
	b := l.once
	mask := b.Op("Where", b.Op("Greater", l.own, b.Int(0)), b.Float(0), b.Float(impossible))
	if bias != "" {
		mask = b.Op("Add", mask, b.Op("Gather", bias, l.own))
	}
	return l.slots.gather(l.Builder, l.Op("Add", products, b.Unsqueeze(mask, 1)))
}

// columnOf returns the column of the logits that holds a listed token of each row: [rows, 1].
// ofRow is [rows, 1], and ofSentence holds the same tokens as [sentences, 1].
func (l *sentenceLists) columnOf(ofRow, ofSentence string) string {
	inOwn := l.ArgMax(l.Cast(l.Op("Equal", l.own, ofSentence), onnx.Float))
	column := l.Op("Gather", l.columnOfToken, ofRow)
	isCommon := l.Op("Less", column, l.Int(l.commonColumns))
	return l.Op("Where", isCommon, column, l.Op("Add", column, l.Op("Gather", inOwn, l.sentenceOfRow)))
}

// tokensAt returns the tokens in some columns of each row. columns and the result are [rows, width].
func (l *sentenceLists) tokensAt(columns string) string {
	b := l.once
	all := b.Join(1, b.Op("Expand", l.common, b.Join(0, b.Size(l.own, 0), b.Ints(1))), l.own)
	firstOfRow := l.Unsqueeze(l.Op("Mul", l.sentenceOfRow, b.Size(all, 1)), 1)
	return l.Op("Gather", b.Flat(all), l.Op("Add", columns, firstOfRow))
}
