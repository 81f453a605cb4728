package export

import (
	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
)

// someWords scores a shortlist: the commonest words in one product for all rows, and each
// sentence's own words in a product for that sentence. So nothing depends on the other sentences.
type someWords struct {
	graph.Dense
	*shortlist.Table
}

func (o someWords) choices() int { return o.Common }

// own computes the rest of what Table.Select returns, for each sentence: [sentences, places].
// The words are numbered from the first that is not common. There are places for the padding
// too, and the mask, which is added to the logits, rules those out. A vector's worth of spare places keeps the real
// ones out of the last, partial vector of a sum, where the padding would decide their order.
func (o someWords) own(b *onnx.Builder, lengths string, spare int) (words, mask string) {
	sources := len(o.Words) / shortlist.Candidates
	rare := o.TargetWords - o.Common
	lookUp := func(hint string, table onnx.Tensor) string {
		return b.Reshape(b.Op("Gather", b.Weights(hint, table), modelfile.Source), 0, -1)
	}
	candidates := lookUp("shortlist.words", onnx.NewTensor(o.Words, sources, shortlist.Candidates))
	votes := b.Cast(lookUp("shortlist.votes", onnx.NewTensor(o.Votes, sources, shortlist.Candidates)), onnx.Int64)
	// A word's total is votes·rare − its number. No two are equal, and of words with equal votes the commoner wins.
	votes = b.Op("Mul", votes, b.Int(rare))
	none := b.Op("Expand", b.Op("Range", b.Int(0), b.Int(-rare), b.Int(-1)), b.Join(0, b.Size(votes, 0), b.Ints(rare)))
	wanted := b.Op("Add", b.Op("Mul", b.Size(modelfile.Source, 1), b.Int(o.PerWord)), b.Int(spare))
	places := b.Op("Min", wanted, b.Int(rare))
	totals := b.With("ScatterElements", attrs{"axis": 1, "reduction": "add"}, none, candidates, votes)
	_, words = b.Top(totals, places)
	return words, paddingMask(b, places, b.Op("Mul", lengths, b.Int(o.PerWord)))
}

// ownLogits scores each sentence's own words: [sentences, slots, places].
func (o someWords) ownLogits(s *search, hidden *value, own, mask string) string {
	b := s.once
	listed := func(table onnx.Tensor) string { return b.Op("Gather", b.Weights(o.Weight.Name+".rare", table), own) }
	byColumn := func(table onnx.Tensor) string { return b.Transpose(listed(table), 0, 2, 1) }
	rare := kernel.View(o.Weight.General, o.Common, o.Weight.Rows-o.Common, 0, o.Weight.Cols)

	var logits string
	if s.hasFixedScale(hidden) {
		q := quantizeWeight(rare, hidden.bounds, productLevels)
		bytes := s.spread(s.quantize(hidden))
		integers := byColumn(onnx.NewTensor(q.data, q.rows, q.cols))
		logits = s.integerProduct(bytes, integers, b.Unsqueeze(listed(q.scaleTensor()), 1), "")
	} else {
		logits = s.Op("MatMul", s.spread(s.floats(hidden)), byColumn(onnx.NewTensor(rare.Data, rare.Rows, rare.Cols)))
	}
	bias := b.Unsqueeze(listed(onnx.NewTensor(o.Bias.Data[o.Common:], rare.Rows)), 1)
	return s.Op("Add", logits, b.Op("Add", bias, mask))
}

func (o someWords) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	b := s.once
	own, mask := o.own(b, s.lengths, 0)
	ownLogits := o.ownLogits(s, hidden, own, mask)
	logits := s.Join(1, s.logits(hidden, step, o.Dense, o.Common, o.Common), s.gather(ownLogits))
	probabilities, places := s.Top(s.Op("Softmax", logits), s.width)

	common := b.Op("Expand", b.Count(b.Ints(o.Common)), b.Join(0, b.Size(own, 0), b.Ints(1)))
	list := b.Join(1, common, b.Op("Add", own, b.Int(o.Common)))
	places = s.spread(places)
	return s.spread(probabilities), s.ReshapeLike(s.Pick(list, s.Reshape(places, 0, -1)), places)
}
