package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/internal/shortlist"
	"nmtx/models/vocab"
)

// outputLayer chooses among the target words.
type outputLayer interface {
	// choices returns how many words it scores.
	choices() int
	// likeliest returns the log-probabilities of each slot's likeliest next words, and those
	// words, both [sentences, slots, width].
	likeliest(s *search, hidden *value, step string) (likelihoods, words string)
}

// biases returns the layer's bias at the first step and at later ones, as [2, words]. It rules
// out the tokens that must not be written: so a sentence never gets an empty translation.
func biases(b *builder, layer graph.Dense) string {
	later := slices.Clone(layer.Bias.Data)
	later[vocab.Pad], later[vocab.Start] = impossible, impossible
	both := slices.Concat(later, later)
	both[vocab.End] = impossible
	return b.weights(layer.Bias.Name, onnx.NewTensor(both, 2, len(later)))
}

func (s *search) atStep(biases, step string) string {
	return s.op("Gather", biases, s.op("Min", step, s.int(1)))
}

// logarithm is taken after the softmax and the top-k, which more providers have than LogSoftmax.
func (s *search) logarithm(probabilities string) string {
	least := s.float(tiny)
	return s.op("Where", s.op("Greater", probabilities, least), s.op("Log", s.op("Max", probabilities, least)), s.float(impossible))
}

// allWords scores the whole vocabulary.
type allWords struct{ graph.Dense }

func (o allWords) choices() int { return o.Weight.Rows }

func (o allWords) likeliest(s *search, hidden *value, step string) (likelihoods, words string) {
	logits := s.product(hidden, o.Weight, s.atStep(biases(s.builder, o.Dense), step))
	probabilities, words := s.top(s.op("Softmax", logits), s.width)
	return s.spread(s.logarithm(probabilities)), s.spread(words)
}

// someWords scores a shortlist. Each sentence has its own, of a fixed size, so that nothing
// depends on the other sentences.
type someWords struct {
	graph.Dense
	*shortlist.Table
}

func (o someWords) choices() int { return o.Size }

// list computes what Table.Select does, for each sentence: [sentences, size].
func (o someWords) list(b *builder) string {
	sources := len(o.Words) / shortlist.Candidates
	lookUp := func(hint string, table onnx.Tensor) string {
		return b.reshape(b.op("Gather", b.weights(hint, table), modelfile.Source), 0, -1)
	}
	candidates := lookUp("shortlist.words", onnx.NewTensor(o.Words, sources, shortlist.Candidates))
	votes := b.cast(lookUp("shortlist.votes", onnx.NewTensor(o.Votes, sources, shortlist.Candidates)), onnx.Float)
	base := b.op("Expand", b.weights("shortlist.base", onnx.NewTensor(o.Base, 1, len(o.Base))), b.concat(0, b.size(votes, 0), b.ints(1)))
	_, words := b.top(b.with("ScatterElements", attrs{"axis": 1, "reduction": "add"}, base, candidates, votes), b.ints(o.Size))
	return words
}

func (o someWords) likeliest(s *search, hidden *value, step string) (likelihoods, words string) {
	b, name := s.once, o.Weight.Name
	list := o.list(b)
	listed := func(table onnx.Tensor) string { return b.op("Gather", b.weights(name, table), list) }
	bias := s.atStep(b.unsqueeze(b.with("Gather", attrs{"axis": 1}, biases(b, o.Dense), list), 2), step)
	var logits string
	if s.int8 && hidden.bounds != nil {
		q := quantizeWeight(o.Weight.General, hidden.bounds, productLevels)
		weights := b.transpose(listed(onnx.NewTensor(q.data, q.rows, q.cols)), 0, 2, 1)
		logits = s.integerProduct(s.spread(s.quantize(hidden)), weights, b.unsqueeze(listed(q.scaleTensor()), 1), "")
	} else {
		weights := b.transpose(listed(onnx.NewTensor(o.Weight.Data, o.Weight.Rows, o.Weight.Cols)), 0, 2, 1)
		logits = s.op("MatMul", s.spread(s.floats(hidden)), weights)
	}
	probabilities, places := s.top(s.op("Softmax", s.op("Add", logits, bias)), s.width)
	return s.logarithm(probabilities), s.op("Reshape", s.pick(list, s.reshape(places, 0, -1)), s.op("Shape", places))
}
