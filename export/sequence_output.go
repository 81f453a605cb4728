package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/models/vocab"
)

// These are the output layers of a models.SequenceNetwork. They read the table that it may share with the embeddings.

// paddedWords rounds a large vocabulary up to whole blocks.
func paddedWords(words int) int {
	blocks := (words + blockWords - 1) / blockWords
	if blocks < leastBlocks {
		return words
	}
	return blocks * blockWords
}

// unscaledImpossible still rules out a word once it has been multiplied by the scale of a row.
const unscaledImpossible = -1e24

// tableLogits scores some rows of a table, the control tokens first, and rules out what search.logits does.
// bias has an element for each word, and rows past those are padding. nil stands for words of zeros.
func (s *search) tableLogits(hidden *value, step string, table storedTable, words, rows int, bias []float32) *pending {
	// With no bias of the layer's own, the bans can go into the integer product, before the scales of the rows.
	unscaled := s.int8 && bias == nil
	never := float32(impossible)
	if unscaled {
		never = unscaledImpossible
	}
	own := slices.Concat(make([]float32, words), slices.Repeat([]float32{never}, rows-words))
	copy(own, bias)
	own[vocab.Pad] = never
	own[vocab.Start] = never
	noEnd := make([]float32, rows)
	noEnd[vocab.End] = never
	noUnknown := make([]float32, rows)
	noUnknown[vocab.Unknown] = never
	b := s.once
	laterBias := b.Op("Mul", b.Weights("no_unk", onnx.NewTensor(noUnknown, rows)), b.Cast(s.ban, onnx.Float))
	laterBias = b.Op("Add", laterBias, b.Weights("output.bias", onnx.NewTensor(own, rows)))
	firstBias := b.Op("Add", laterBias, b.Weights("no_end", onnx.NewTensor(noEnd, rows)))
	both := b.Join(0, b.Unsqueeze(firstBias, 0), b.Unsqueeze(laterBias, 0))
	ofStep := s.Op("Gather", both, s.Op("Min", step, s.Int(1)))

	if !s.int8 {
		return &pending{raw: s.With("Gemm", attrs{"transB": 1}, s.floats(hidden), s.packable(table.rows), ofStep)}
	}
	input := s.outputBytes(hidden)
	integers := s.Transpose(table.rows, 1, 0) // which the runtime does as it loads the file, as for packable
	if unscaled {
		return &pending{raw: s.rawProduct(input, integers, table.scales, ofStep), rowScales: input.scales}
	}
	scaled := s.Op("Mul", s.rawProduct(input, integers, table.scales, ""), input.scales)
	return &pending{raw: s.Op("Add", scaled, ofStep)}
}

// wholeTable scores the whole vocabulary.
type wholeTable struct{ graph.Dense }

func (o wholeTable) choices() int { return o.Weight.Rows }

func (o wholeTable) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	size := o.Weight.Rows
	padded := paddedWords(size)
	var bias []float32
	if o.Bias != nil {
		bias = o.Bias.Data
	}
	logits := s.tableLogits(hidden, step, s.table(o.Weight), size, padded, bias)
	var probabilityOf func(words string) string
	switch blocks := padded / blockWords; {
	case blocks >= leastBlocks && s.int8:
		probabilities, words = s.topOfBestBlocks(logits, blocks, "")
		probabilityOf = func(wanted string) string { return s.probabilityBeside(logits, probabilities, words, wanted) }
	default:
		all := s.Op("Softmax", s.settle(logits))
		probabilityOf = func(words string) string { return s.Pick(all, words) }
		if blocks >= leastBlocks {
			probabilities, words = s.topByBlocks(all, blocks)
		} else {
			probabilities, words = s.Top(all, s.width)
		}
	}
	return s.force(step, probabilityOf, s.spread(probabilities), s.spread(s.Op("Min", words, s.Int(size-1))))
}

// exactBlocks is the least number of blocks that topOfBestBlocks sums in full.
const exactBlocks = 16

// topOfBestBlocks returns the likeliest columns of each row. It reads the logits, [rows, blocks·blockWords], only
// once: the softmax is over the best blocks and the maximum of each other one. What that leaves out is less than
// int8's own error, and a whole softmax takes half as long as the product.
// Unless more is "", it holds further logits, whose columns count on from the blocks'.
func (s *search) topOfBestBlocks(logits *pending, blocks int, more string) (probabilities, columns string) {
	b := s.once
	count := b.Op("Min", b.Op("Max", s.width, b.Int(exactBlocks)), b.Int(blocks))
	byBlock, maxima := s.blockMaxima(logits.raw, blocks)
	best, candidates := s.bestBlocks(byBlock, maxima, blocks, count)
	others := s.With("ScatterElements", attrs{"axis": 1}, maxima, best, s.Fill(s.Float(unscaledImpossible), best))
	summed := s.settle(&pending{raw: s.Join(1, candidates, others), rowScales: logits.rowScales})
	between := func(x, from, to string) string { return s.Op("Slice", x, from, to, s.Ints(1)) }

	// The likeliest words lie in as many first blocks as the beam is wide.
	first := b.Op("Mul", b.Op("Min", s.width, count), b.Int(blockWords))
	if more == "" {
		probabilities, places := s.Top(between(s.Op("Softmax", summed), s.Ints(0), first), s.width)
		return probabilities, s.indexInBlocks(best, places)
	}
	all := s.Op("Softmax", s.Join(1, summed, more))
	ofMore := between(all, s.Size(summed, 1), s.Size(all, 1))
	probabilities, places := s.Top(s.Join(1, between(all, s.Ints(0), first), ofMore), s.width)
	inBlocks := s.indexInBlocks(best, s.Op("Min", places, b.Op("Sub", first, b.Int(1))))
	inMore := s.Op("Add", places, b.Op("Sub", b.Int(blocks*blockWords), first))
	return probabilities, s.Op("Where", s.Op("Less", places, first), inBlocks, inMore)
}

// probabilityBeside returns the probability of a wanted word in each row, from that of the likeliest word and
// the distance between their logits.
func (s *search) probabilityBeside(logits *pending, probabilities, words, wanted string) string {
	leading := func(x string) string { return s.Op("Slice", x, s.Ints(0), s.Ints(1), s.Ints(1)) }
	behind := s.Op("Sub", s.Pick(logits.raw, wanted), s.Pick(logits.raw, leading(words)))
	ratio := s.Op("Exp", s.settle(&pending{raw: behind, rowScales: logits.rowScales}))
	return s.Op("Mul", leading(probabilities), ratio)
}

// listedTable is someWords for a shortlist that may have an order of its own.
type listedTable struct {
	graph.Dense
	*shortlist.Table
}

func (o listedTable) choices() int { return o.Common }

func (o listedTable) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	b := s.once
	order := o.Ranking()
	ranks, mask := someWords(o).own(b, s.lengths, nodeMultiple)
	common := b.Cast(b.Weights("shortlist.common", onnx.NewTensor(order[:o.Common], o.Common)), onnx.Int64)
	rare := b.Weights("shortlist.rare", onnx.NewTensor(order[o.Common:], len(order)-o.Common))
	own := b.Cast(b.Op("Gather", rare, ranks), onnx.Int64) // [sentences, places]

	table := s.table(o.Weight)
	rowsOf := func(ids string) storedTable {
		part := storedTable{rows: b.Op("Gather", table.rows, ids)}
		if s.int8 {
			part.scales = b.Op("Gather", table.scales, ids)
		}
		return part
	}
	var commonBias []float32
	if o.Bias != nil {
		for _, id := range order[:o.Common] {
			commonBias = append(commonBias, o.Bias.Data[id])
		}
		mask = b.Op("Add", mask, b.Unsqueeze(b.Op("Gather", s.vector(o.Bias, 1), own), 1))
	}
	commonLogits := s.tableLogits(hidden, step, rowsOf(common), o.Common, o.Common, commonBias)

	listed := rowsOf(own)
	byColumn := b.Transpose(listed.rows, 0, 2, 1)
	var ownLogits string // [sentences, slots, places]
	if s.int8 {
		input := *s.outputBytes(hidden)
		input.bytes = s.spread(input.bytes)
		raw := s.rawProduct(&input, byColumn, b.Unsqueeze(listed.scales, 1), "")
		ownLogits = s.Op("Mul", raw, s.spread(input.scales))
	} else {
		ownLogits = s.Op("MatMul", s.spread(s.floats(hidden)), byColumn)
	}
	ownLogits = s.gather(s.Op("Add", ownLogits, mask))
	var places string
	if blocks := o.Common / blockWords; s.int8 && blocks >= leastBlocks && o.Common%blockWords == 0 {
		probabilities, places = s.topOfBestBlocks(commonLogits, blocks, ownLogits)
	} else {
		probabilities, places = s.Top(s.Op("Softmax", s.Join(1, s.settle(commonLogits), ownLogits)), s.width)
	}

	list := b.Join(1, b.Op("Expand", common, b.Join(0, b.Size(own, 0), b.Ints(1))), own)
	places = s.spread(places)
	return s.spread(probabilities), s.ReshapeLike(s.Pick(list, s.Reshape(places, 0, -1)), places)
}
