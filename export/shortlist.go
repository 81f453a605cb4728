package export

import (
	"nmtx/graph"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/internal/store/modelfile"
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
// too, and the mask, which is added to the logits, rules those out.
func (o someWords) own(b *builder, lengths string) (words, mask string) {
	sources, rare := len(o.Words)/shortlist.Candidates, o.TargetWords-o.Common
	lookUp := func(hint string, table onnx.Tensor) string {
		return b.reshape(b.op("Gather", b.weights(hint, table), modelfile.Source), 0, -1)
	}
	candidates := lookUp("shortlist.words", onnx.NewTensor(o.Words, sources, shortlist.Candidates))
	votes := b.cast(lookUp("shortlist.votes", onnx.NewTensor(o.Votes, sources, shortlist.Candidates)), onnx.Float)
	none := b.op("Expand", b.float(0), b.concat(0, b.size(votes, 0), b.ints(rare)))
	places := b.op("Min", b.op("Mul", b.size(modelfile.Source, 1), b.int(o.PerWord)), b.int(rare))
	_, words = b.top(b.with("ScatterElements", attrs{"axis": 1, "reduction": "add"}, none, candidates, votes), places)
	return words, b.mask(places, b.op("Mul", lengths, b.int(o.PerWord)))
}

func (o someWords) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	b := s.once
	own, mask := o.own(b, s.lengths)
	listed := func(table onnx.Tensor) string { return b.op("Gather", b.weights(o.Weight.Name+".rare", table), own) }
	byColumn := func(table onnx.Tensor) string { return b.transpose(listed(table), 0, 2, 1) }
	rare := o.Weight.General
	rare.Rows, rare.Data = rare.Rows-o.Common, rare.Data[o.Common*rare.Cols:]

	var logits string
	if s.inIntegers(hidden) {
		q := quantizeWeight(rare, hidden.bounds, productLevels)
		logits = s.integerProduct(s.spread(s.quantize(hidden)), byColumn(onnx.NewTensor(q.data, q.rows, q.cols)), b.unsqueeze(listed(q.scaleTensor()), 1), "")
	} else {
		logits = s.op("MatMul", s.spread(s.floats(hidden)), byColumn(onnx.NewTensor(rare.Data, rare.Rows, rare.Cols)))
	}
	logits = s.op("Add", logits, b.op("Add", b.unsqueeze(listed(onnx.NewTensor(o.Bias.Data[o.Common:], rare.Rows)), 1), mask))
	logits = s.concat(1, s.logits(hidden, step, o.Dense, o.Common, o.Common), s.gather(logits))
	probabilities, places := s.top(s.op("Softmax", logits), s.width)

	common := b.op("Expand", b.count(b.ints(o.Common)), b.concat(0, b.size(own, 0), b.ints(1)))
	list, places := b.concat(1, common, b.op("Add", own, b.int(o.Common))), s.spread(places)
	return s.spread(probabilities), s.op("Reshape", s.pick(list, s.reshape(places, 0, -1)), s.op("Shape", places))
}
