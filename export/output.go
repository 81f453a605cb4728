package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// outputLayer chooses the next tokens, from the whole vocabulary or from each sentence's shortlist.
type outputLayer struct {
	graph.Dense
	list *Shortlist // nil: all tokens are scored
}

// TopK is slow for each element. So in a large vocabulary the output layer first picks the blocks of logits with
// the greatest maxima, which must hold the likeliest tokens, and then searches only those.
const (
	blockSize = 128
	minBlocks = 16
)

// padToBlocks rounds a large number of tokens up to whole blocks.
func padToBlocks(tokens int) int {
	if blocks := (tokens + blockSize - 1) / blockSize; blocks >= minBlocks {
		return blocks * blockSize
	}
	return tokens
}

// choices returns the number of tokens that every sentence scores.
func (o outputLayer) choices() int {
	if o.list != nil {
		return len(o.list.Common)
	}
	return o.Weight.Rows
}

// logits holds the scores of a step. Its columns are those of common, followed by those of own.
type logits struct {
	common *pending // [rows, commonColumns]: the tokens that every sentence scores
	own    string   // [rows, listed]: the sentence's own tokens; "" without a shortlist
	// commonColumns includes the padding to whole blocks.
	commonColumns int
}

// nextTokens returns the likeliest next tokens of each row and their log-probabilities, both [rows, width].
// A row whose sentence has a prefix token for this step gets that one continuation.
func (o outputLayer) nextTokens(s *search, hidden *value) (logProbs, tokens string) {
	b := s.once
	sentenceOfRow := s.Op("Div", s.now.slotOfRow, s.Size(s.now.scores, 1))
	byStep := b.Transpose(b.Join(1, s.prefix, b.Fill(b.Int(int(vocab.Pad)), s.lengths)), 1, 0)
	ofStep := s.Op("Gather", byStep, s.Op("Min", s.step, b.Op("Squeeze", b.Size(s.prefix, 1))))
	forced := s.Unsqueeze(s.Op("Gather", ofStep, sentenceOfRow), 1) // [rows, 1]

	l := logits{commonColumns: padToBlocks(o.choices())}
	table := s.table(o.Weight, o.Bias)
	var list *sentenceLists
	forcedColumn := forced
	if o.list != nil {
		list = s.newSentenceLists(o.list, o.Weight.Rows, l.commonColumns)
		l.own = list.ownLogits(hidden, table)
		table = table.rowsAt(b, list.common)
		forcedColumn = list.columnOf(forced, ofStep, sentenceOfRow)
	}
	l.common = s.commonLogits(hidden, table, o.choices(), l.commonColumns)

	top, columns, logSum := s.topLogits(l)
	tokens = s.Op("Min", columns, s.Int(o.Weight.Rows-1))
	if list != nil {
		tokens = list.tokensAt(columns, sentenceOfRow)
	}
	isForced := s.Op("Greater", forced, s.Int(int(vocab.Pad)))
	logProbs = s.Op("Max", s.Op("Sub", top, logSum), s.Float(impossible))
	// A forced token stays possible even if it is banned.
	const leastForced = -69
	ofForced := s.Op("Max", s.Op("Sub", s.logitAt(l, forcedColumn), logSum), s.Float(leastForced))
	logProbs = s.Op("Where", isForced, s.Op("Add", ofForced, s.onlyFirst()), logProbs)
	return logProbs, s.Op("Where", isForced, forced, tokens)
}

// unscaledImpossible still rules out a token once it has been multiplied by the scale of a row.
const unscaledImpossible = -1e24

// commonLogits scores the rows of table, of which the first are the control tokens and those from tokens on are
// padding. It rules out the padding, <pad>, <s>, on request <unk>, and at the first step </s>, so that no
// translation is empty.
func (s *search) commonLogits(hidden *value, table storedTable, tokens, columns int) *pending {
	never := float32(impossible)
	if s.int8 && table.bias == "" {
		never = unscaledImpossible // the bans go into the integer product, before the scales of the rows
	}
	b := s.once
	controls := b.Constant(onnx.NewTensor([]float32{
		never, 0, never, never, // the first step
		never, 0, never, 0, // later steps
		never, never, never, never, // the first step, with <unk> banned
		never, never, never, 0, // later steps, with <unk> banned
	}, 2, 2, int(vocab.Controls)))
	bias := b.Op("Pad", b.Op("Gather", controls, s.banUnk), b.Ints(0, 0, 0, tokens-int(vocab.Controls)))
	bias = b.Op("Pad", bias, b.Ints(0, 0, 0, columns-tokens), b.Float(never))
	if table.bias != "" {
		bias = b.Op("Add", bias, table.bias)
	}
	return s.tableProduct(hidden, table, s.Op("Gather", bias, s.Op("Min", s.step, s.Int(1))))
}

// topLogits returns each row's greatest logits and their columns, both [rows, width], and the logarithm of the
// softmax's denominator, [rows, 1].
//
// In int8 that denominator sums the minBlocks best blocks in full, and only the maximum of each other block. What it
// leaves out is less than the error of int8, and a whole softmax takes half as long as the product.
func (s *search) topLogits(l logits) (top, columns, logSum string) {
	withOwn := func(raw string) string {
		common := s.settle(&pending{raw: raw, rowScales: l.common.rowScales})
		return s.Join(1, slices.DeleteFunc([]string{common, l.own}, func(x string) bool { return x == "" })...)
	}
	leading := func(x, count string) string { return s.Op("Slice", x, s.Ints(0), count, s.Ints(1)) }
	logSumFrom := func(top, bestProbability string) string {
		// ONNX Runtime rounds Log differently in the last, partial vector of a tensor, so each row fills whole ones.
		logarithms := s.Op("Log", s.Op("Expand", bestProbability, s.Ints(laneMultiple)))
		return s.Op("Sub", leading(top, s.Ints(1)), leading(logarithms, s.Ints(1)))
	}
	b := s.once
	blocks := l.commonColumns / blockSize
	var bestProbability string
	if blocks < minBlocks {
		all := withOwn(l.common.raw)
		top, columns = s.Top(all, s.width)
		bestProbability = s.Pick(s.Op("Softmax", all), leading(columns, s.Ints(1)))
		return top, columns, logSumFrom(top, bestProbability)
	}

	searched := b.Op("Min", s.width, b.Int(blocks))
	count := searched
	if s.int8 {
		count = b.Op("Max", searched, b.Int(minBlocks))
	}
	byBlock := s.Reshape(l.common.raw, -1, blockSize)
	maxima := s.Reshape(s.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, byBlock), -1, blocks)
	_, best := s.Top(maxima, count)
	firstOfRow := s.Unsqueeze(s.Op("Mul", s.Count(s.Size(best, 0)), s.Int(blocks)), 1)
	inBest := s.Reshape(s.Op("Gather", byBlock, s.Op("Add", best, firstOfRow)), 0, -1)

	firstOwn := b.Op("Mul", searched, b.Int(blockSize))
	top, indices := s.Top(withOwn(leading(inBest, firstOwn)), s.width)
	nth := s.Op("Div", s.Op("Min", indices, b.Op("Sub", firstOwn, b.Int(1))), s.Int(blockSize))
	shift := s.Op("Mul", s.Op("Sub", s.Pick(best, nth), nth), s.Int(blockSize))
	if l.own != "" {
		shift = s.Op("Where", s.Op("Less", indices, firstOwn), shift, b.Op("Sub", b.Int(l.commonColumns), firstOwn))
	}
	columns = s.Op("Add", indices, shift)

	if s.int8 {
		others := s.With("ScatterElements", attrs{"axis": 1}, maxima, best, s.Fill(s.Float(unscaledImpossible), best))
		softmax := s.Op("Softmax", withOwn(s.Join(1, inBest, others)))
		bestProbability = s.With("ReduceMax", attrs{"axes": []int{1}}, softmax)
	} else {
		bestProbability = s.Pick(s.Op("Softmax", withOwn(l.common.raw)), leading(columns, s.Ints(1)))
	}
	return top, columns, logSumFrom(top, bestProbability)
}

// logitAt returns the logit in one column of each row. column and the result are [rows, 1].
func (s *search) logitAt(l logits, column string) string {
	inCommon := s.Pick(l.common.raw, s.Op("Min", column, s.Int(l.commonColumns-1)))
	inCommon = s.settle(&pending{raw: inCommon, rowScales: l.common.rowScales})
	if l.own == "" {
		return inCommon
	}
	index := s.Op("Sub", column, s.Int(l.commonColumns))
	return s.Op("Where", s.Op("Less", index, s.Int(0)), inCommon, s.Pick(l.own, s.Op("Max", index, s.Int(0))))
}
