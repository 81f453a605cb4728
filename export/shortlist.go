package export

import (
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
)

// sentenceLists holds what shortlist.Table.Select returns for each sentence of a batch. The common tokens are scored
// in one product for all rows, and each sentence's own tokens in a product for that sentence.
type sentenceLists struct {
	*search
	common        string // [commonColumns], padded with vocab.Pad
	commonColumns int
	// columnOfToken is [target tokens]: the index in common, or commonColumns for a token that is not there.
	columnOfToken string
	own           string // [sentences, listed], ascending, and then vocab.Pad
}

func (s *search) newSentenceLists(list *Shortlist, targetTokens, commonColumns int) *sentenceLists {
	b := s.once
	l := &sentenceLists{search: s, commonColumns: commonColumns}
	common := b.Cast(b.Weights("shortlist.common", onnx.NewTensor(list.Common, len(list.Common))), onnx.Int64)
	l.common = b.Op("Pad", common, b.Ints(0, commonColumns-len(list.Common)))
	// The spare tokens make sure that there are enough to pad any list.
	size := b.Ints(targetTokens + 2*laneMultiple)
	l.columnOfToken = b.Op("ScatterElements", b.Op("Expand", b.Int(commonColumns), size), common,
		b.Count(b.Ints(len(list.Common))))

	lookUp := func(hint string, table onnx.Tensor) string {
		return b.Cast(b.Reshape(b.Op("Gather", b.Weights(hint, table), modelfile.Source), 0, -1), onnx.Int64)
	}
	sources := len(list.Candidates) / list.Width
	candidates := lookUp("shortlist.candidates", onnx.NewTensor(list.Candidates, sources, list.Width))
	ids := b.Count(size)
	eachSentence := func(x string) string { return b.Op("Expand", x, b.Join(0, b.Size(candidates, 0), size)) }
	if list.Votes != nil {
		// A token's total is votes·size − id, so that of tokens with equal votes the lower id wins.
		votes := b.Op("Mul", lookUp("shortlist.votes", onnx.NewTensor(list.Votes, sources, list.Width)), size)
		totals := b.With("ScatterElements", attrs{"axis": 1, "reduction": "add"},
			eachSentence(b.Op("Neg", ids)), candidates, votes)
		most := b.Op("Min", b.Op("Mul", b.Size(modelfile.Source, 1), b.Int(list.PerToken)), size)
		totals, candidates = b.Top(totals, most)
		inQuota := b.Op("Less", b.Count(most), b.Op("Mul", s.lengths, b.Int(list.PerToken)))
		candidates = b.Op("Where", b.Op("And", inQuota, b.Op("Greater", totals, b.Int(0))), candidates, b.Int(0))
	}

	// Mark the tokens, which removes repeats, and move each marked id to the index of its rank. Others go to index 0.
	wanted := b.Join(1, candidates, s.prefix)
	isCommon := b.Op("Less", b.Op("Gather", l.columnOfToken, wanted), b.Int(commonColumns))
	wanted = b.Op("Where", isCommon, b.Int(0), wanted)
	marks := b.With("ScatterElements", attrs{"axis": 1}, eachSentence(b.Int(0)), wanted, b.Op("Min", wanted, b.Int(1)))
	ranks := b.Op("CumSum", marks, b.Int(1))
	longest := b.With("ReduceMax", attrs{"keepdims": 0}, b.With("Gather", attrs{"axis": 1}, ranks, b.Int(-1)))
	shape := b.Join(0, b.Size(wanted, 0), b.Op("Add", longest, b.Ints(1+laneMultiple)))
	empty := b.Op("Expand", b.Int(0), shape)
	sorted := b.With("ScatterElements", attrs{"axis": 1}, empty, b.Pick(ranks, wanted), wanted)
	l.own = b.Op("Slice", sorted, b.Ints(1), b.Size(sorted, 1), b.Ints(1))
	return l
}

// ownLogits scores each row's own tokens: [rows, listed].
func (l *sentenceLists) ownLogits(hidden *value, table storedTable) string {
	b := l.once
	listed := table.rowsAt(b, l.own)
	mask := b.Op("Where", b.Op("Greater", l.own, b.Int(0)), b.Float(0), b.Float(impossible))
	if listed.bias != "" {
		mask = b.Op("Add", mask, listed.bias)
	}
	byColumn := b.Transpose(listed.rows, 0, 2, 1)
	if !l.int8 {
		products := l.Op("MatMul", l.spread(l.floats(hidden)), byColumn)
		return l.gather(l.Op("Add", products, b.Unsqueeze(mask, 1)))
	}
	input := *l.outputBytes(hidden)
	input.bytes = l.spread(input.bytes)
	products := l.rawProduct(&input, byColumn, b.Unsqueeze(listed.scales, 1), "")
	if input.scales != "" {
		products = l.Op("Mul", products, l.spread(input.scales))
	}
	return l.gather(l.Op("Add", products, b.Unsqueeze(mask, 1)))
}

// columnOf returns the column of a listed token for each row: [rows, 1]. ofRow is [rows, 1], and ofSentence holds
// the same tokens as [sentences].
func (l *sentenceLists) columnOf(ofRow, ofSentence, sentenceOfRow string) string {
	inOwn := l.ArgMax(l.Cast(l.Op("Equal", l.own, l.Unsqueeze(ofSentence, 1)), onnx.Float))
	column := l.Op("Gather", l.columnOfToken, ofRow)
	isCommon := l.Op("Less", column, l.Int(l.commonColumns))
	return l.Op("Where", isCommon, column, l.Op("Add", column, l.Op("Gather", inOwn, sentenceOfRow)))
}

// tokensAt returns the tokens in some columns of each row. columns and the result are [rows, width].
func (l *sentenceLists) tokensAt(columns, sentenceOfRow string) string {
	b := l.once
	all := b.Join(1, b.Op("Expand", l.common, b.Join(0, b.Size(l.own, 0), b.Ints(1))), l.own)
	firstOfRow := l.Unsqueeze(l.Op("Mul", sentenceOfRow, b.Size(all, 1)), 1)
	return l.Op("Gather", b.Flat(all), l.Op("Add", columns, firstOfRow))
}
