package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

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

// outputLayer chooses the next tokens, from the whole vocabulary or from each sentence's shortlist.
type outputLayer struct {
	*search
	table storedTable
	// bias and gain may be "". gain multiplies the layer's input.
	bias, gain string
	// tokens counts the common tokens, which every sentence scores. columns is tokens rounded up by padToBlocks.
	tokens, columns int
	list            *sentenceLists // nil without a shortlist
}

func (s *search) newOutputLayer(layer graph.Dense, list *Shortlist) *outputLayer {
	o := &outputLayer{search: s, tokens: layer.Weight.Rows}
	o.table, o.bias, o.gain = s.outputWeights(layer)
	if list != nil {
		o.tokens = len(list.Common)
		o.list = s.newSentenceLists(list, layer.Weight.Rows)
	}
	o.columns = padToBlocks(o.tokens)
	return o
}

// outputWeights stores the output layer. gain is "" unless its weight is equalized.
func (e *emitter) outputWeights(layer graph.Dense) (table storedTable, bias, gain string) {
	table = e.table(layer.Weight)
	if table.gain != nil {
		gain = e.floats(layer.Weight.Name+".gain", table.gain)
	}
	return table, e.vector(layer.Bias), gain
}

// withGain multiplies the output layer's input by the gain of its equalization, unless gain is "".
func (e *emitter) withGain(hidden, gain string) deferred {
	if gain != "" {
		hidden = e.Op("Mul", hidden, gain)
	}
	return deferred{raw: hidden}
}

// logits holds the scores of a step. Its columns are those of common, followed by those of own.
type logits struct {
	common deferred // [rows, outputLayer.columns]: the tokens that every sentence scores
	own    string   // [rows, listed]: the sentence's own tokens; "" without a shortlist
}

// nextTokens writes the fused operation NextTokens. It returns the likeliest next tokens of each row and their
// log-probabilities, both [rows, width]. A row whose prefix has a token for this step gets that one continuation.
func (o *outputLayer) nextTokens(hidden *value) (logProbs, tokens string) {
	var own, common string
	if o.list != nil {
		own, common = o.list.own, o.list.storedCommon
	}
	inputs := []string{
		o.tensor(hidden), o.sentenceOfRow, o.step, o.banUnk, o.width, o.prefix, own,
		o.table.data, o.table.scales, o.bias, o.gain, "", common,
	}
	out := o.callIfInt8("NextTokens", nil, inputs, func() []string { return o.choose(o.score(hidden)) })
	return out[0], out[1]
}

// choose turns the logits into the two results of nextTokens.
func (o *outputLayer) choose(l logits) []string {
	b := o.once
	byStep := b.Transpose(b.Join(1, o.prefix, b.Fill(b.Int(int(vocab.Pad)), o.sentences)), 1, 0)
	ofSentence := o.Unsqueeze(o.Op("Gather", byStep, o.Op("Min", o.step, b.Op("Squeeze", b.Size(o.prefix, 1)))), 1)
	forced := o.Op("Gather", ofSentence, o.sentenceOfRow) // [rows, 1]

	top, columns, logSum := o.topLogits(l)
	tokens, forcedColumn := o.Op("Min", columns, o.Int(o.tokens-1)), forced
	if o.list != nil {
		tokens, forcedColumn = o.list.tokensAt(columns), o.list.columnOf(forced, ofSentence)
	}
	isForced := o.Op("Greater", forced, o.Int(int(vocab.Pad)))
	const leastForced = -69 // a forced token stays possible even if it is banned
	ofForced := o.Op("Max", o.Op("Sub", o.logitAt(l, forcedColumn), logSum), o.Float(leastForced))
	ofFree := o.Op("Max", o.Op("Sub", top, logSum), o.Float(impossible))
	return []string{
		o.Op("Where", isForced, o.Op("Add", ofForced, o.onlyFirst()), ofFree),
		o.Op("Where", isForced, forced, tokens),
	}
}

// unscaledImpossible is a logit so low that it stays below impossible after multiplication by a row's small scale.
const unscaledImpossible = -1e24

// score multiplies the input, [rows, cols], by the weights of the common tokens and of each sentence's own.
func (o *outputLayer) score(input *value) (l logits) {
	b, hidden := o.once, input.name
	// common selects the common tokens along the first axis of a tensor. Without a shortlist that is all tokens,
	// and pads, as for ONNX's Pad, extends them to whole blocks.
	common := func(byToken string, pads ...int) string {
		if o.list != nil {
			return b.Op("Gather", byToken, o.list.common)
		}
		return b.Op("Pad", byToken, b.Ints(pads...))
	}
	padding := o.columns - o.tokens
	never := float32(impossible)
	if o.int8 && o.bias == "" {
		never = unscaledImpossible // the bans go into the integer product, before the scales of the rows
	}
	bias := o.bans(never)
	if o.bias != "" {
		bias = b.Op("Add", bias, common(o.bias, 0, padding))
	}
	bias = o.Op("Gather", bias, o.Op("Min", o.step, o.Int(1)))

	if !o.int8 {
		weights := o.table.byToken // which is stored with its padding
		if o.list != nil {
			weights = common(weights)
			byColumn := b.Transpose(b.Op("Gather", o.table.byToken, o.list.own), 0, 2, 1)
			l.own = o.list.withBias(o.Op("MatMul", o.slots.spread(o.Builder, hidden), byColumn), o.bias)
		}
		l.common = deferred{raw: o.With("Gemm", attrs{"transB": 1}, hidden, weights, bias)}
		return l
	}
	var x quantizedRows
	if input.op == any(activateOp{tanh}) {
		x = o.quantizeWithinOne(hidden) // a fixed scale spares two passes over the logits
	} else {
		x = o.quantizeRows(o.withGain(hidden, o.gain))
	}
	// ONNX Runtime transposes and packs the weights once, as it loads the file.
	weights, scales := o.Transpose(common(o.table.byToken, 0, 0, padding, 0), 1, 0), common(o.table.scales, 0, padding)
	if o.bias == "" || x.scales == "" {
		l.common = deferred{raw: o.integerProduct(x, weights, scales, bias), rowScales: x.scales}
	} else {
		l.common = deferred{raw: o.Op("Add", o.Op("Mul", o.integerProduct(x, weights, scales, ""), x.scales), bias)}
	}
	if o.list != nil {
		x.bytes = o.slots.spread(o.Builder, x.bytes)
		weights = b.Transpose(b.Op("Gather", o.table.byToken, o.list.own), 0, 2, 1)
		products := o.integerProduct(x, weights, b.Unsqueeze(b.Op("Gather", o.table.scales, o.list.own), 1), "")
		if x.scales != "" {
			products = o.Op("Mul", products, o.slots.spread(o.Builder, x.scales))
		}
		l.own = o.list.withBias(products, o.bias)
	}
	return l
}

// bans returns what is added to the common logits at the first step and at later ones: [2, columns]. It rules out
// the padding, <pad>, <s>, on request <unk>, and at the first step </s>, so that no translation is empty.
func (o *outputLayer) bans(never float32) string {
	b := o.once
	ofControls := b.Constant(onnx.NewTensor([]float32{
		never, 0, never, never, // the first step
		never, 0, never, 0, // later steps
		never, never, never, never, // the first step, with <unk> banned
		never, never, never, 0, // later steps, with <unk> banned
	}, 2, 2, int(vocab.Controls)))
	ofTokens := b.Op("Pad", b.Op("Gather", ofControls, o.banUnk), b.Ints(0, 0, 0, o.tokens-int(vocab.Controls)))
	return b.Op("Pad", ofTokens, b.Ints(0, 0, 0, o.columns-o.tokens), b.Float(never))
}

// topLogits returns each row's greatest logits and their columns, both [rows, width], and the logarithm of the
// softmax's denominator, [rows, 1].
//
// In int8 that denominator sums the minBlocks best blocks in full, and only the maximum of each other block.
// In a trained model the omitted terms are less than int8's own error, and a full softmax takes half as long as
// the product.
func (o *outputLayer) topLogits(l logits) (top, columns, logSum string) {
	withOwn := func(raw string) string {
		common := o.settle(deferred{raw: raw, rowScales: l.common.rowScales})
		return o.Join(1, slices.DeleteFunc([]string{common, l.own}, func(x string) bool { return x == "" })...)
	}
	leading := func(x, count string) string { return o.Op("Slice", x, o.Ints(0), count, o.Ints(1)) }
	logSumFrom := func(top, bestProbability string) string {
		// ONNX Runtime rounds Log differently in the elements that do not fill a SIMD register. Repeating each row's
		// value to fill whole registers keeps the result independent of the batch.
		logarithms := o.Op("Log", o.Op("Expand", bestProbability, o.Ints(laneMultiple)))
		return o.Op("Sub", leading(top, o.Ints(1)), leading(logarithms, o.Ints(1)))
	}
	b := o.once
	blocks := o.columns / blockSize
	var bestProbability string
	if blocks < minBlocks {
		all := withOwn(l.common.raw)
		top, columns = o.Top(all, o.width)
		bestProbability = o.Pick(o.Op("Softmax", all), leading(columns, o.Ints(1)))
		return top, columns, logSumFrom(top, bestProbability)
	}

	searched := b.Op("Min", o.width, b.Int(blocks))
	count := searched
	if o.int8 {
		count = b.Op("Max", searched, b.Int(minBlocks))
	}
	byBlock := o.Reshape(l.common.raw, -1, blockSize)
	maxima := o.Reshape(o.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, byBlock), -1, blocks)
	_, best := o.Top(maxima, count)
	firstOfRow := o.Unsqueeze(o.Op("Mul", o.Count(o.Size(best, 0)), o.Int(blocks)), 1)
	inBest := o.Reshape(o.Op("Gather", byBlock, o.Op("Add", best, firstOfRow)), 0, -1)

	firstOwn := b.Op("Mul", searched, b.Int(blockSize))
	top, indices := o.Top(withOwn(leading(inBest, firstOwn)), o.width)
	nth := o.Op("Div", o.Op("Min", indices, b.Op("Sub", firstOwn, b.Int(1))), o.Int(blockSize))
	shift := o.Op("Mul", o.Op("Sub", o.Pick(best, nth), nth), o.Int(blockSize))
	if l.own != "" {
		shift = o.Op("Where", o.Op("Less", indices, firstOwn), shift, b.Op("Sub", b.Int(o.columns), firstOwn))
	}
	columns = o.Op("Add", indices, shift)

	if o.int8 {
		others := o.With("ScatterElements", attrs{"axis": 1}, maxima, best, o.Fill(o.Float(unscaledImpossible), best))
		softmax := o.Op("Softmax", withOwn(o.Join(1, inBest, others)))
		bestProbability = o.With("ReduceMax", attrs{"axes": []int{1}}, softmax)
	} else {
		bestProbability = o.Pick(o.Op("Softmax", withOwn(l.common.raw)), leading(columns, o.Ints(1)))
	}
	return top, columns, logSumFrom(top, bestProbability)
}

// logitAt returns the logit in one column of each row. column and the result are [rows, 1].
func (o *outputLayer) logitAt(l logits, column string) string {
	inCommon := o.Pick(l.common.raw, o.Op("Min", column, o.Int(o.columns-1)))
	inCommon = o.settle(deferred{raw: inCommon, rowScales: l.common.rowScales})
	if l.own == "" {
		return inCommon
	}
	index := o.Op("Sub", column, o.Int(o.columns))
	return o.Op("Where", o.Op("Less", index, o.Int(0)), inCommon, o.Pick(l.own, o.Op("Max", index, o.Int(0))))
}
