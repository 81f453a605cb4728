package export

import (
	"nmtx/internal/onnx"
	"nmtx/internal/store/modelfile"
	"nmtx/models/vocab"
)

// prefix holds the tokens that the translations must start with. One that ends in </s> is merely scored.
type prefix struct {
	tokens string // [steps + 1, sentences, 1, 1], the last all padding
	steps  string // a scalar
	first  string // [width]: 1, 0, 0, ...
}

// newPrefix adds the input, and raises the sentences' limits to the lengths of their prefixes.
func (s *search) newPrefix() *prefix {
	given, pad := s.input(modelfile.Prefix, onnx.Int64, "sentences", "prefix_steps"), s.int(int(vocab.Pad))
	s.limits = s.op("Max", s.limits, s.op("ReduceSum", s.cast(s.op("Greater", given, pad), onnx.Int64), s.ints(1)))
	return &prefix{
		tokens: s.reshape(s.transpose(s.concat(1, given, s.fill(pad, s.lengths)), 1, 0), 0, 0, 1, 1),
		steps:  s.op("Squeeze", s.size(given, 1)),
		first:  s.op("Where", s.op("Equal", s.count(s.width), s.int(0)), s.float(1), s.float(0)),
	}
}

// force leaves a sentence whose prefix reaches this step with that one continuation. all is [rows, words],
// and the rest is as outputLayer.likeliest returns it.
func (s *search) force(step, all, probabilities, words string) (string, string) {
	wanted := s.op("Gather", s.prefix.tokens, s.op("Min", step, s.prefix.steps))
	ofRow := s.op("Gather", s.reshape(wanted, -1, 1), s.op("Div", s.now.slotOfRow, s.size(s.now.scores, 1)))
	chance := s.op("Max", s.spread(s.pick(all, ofRow)), s.float(2*tiny)) // or the hypothesis would count as impossible
	forced := s.op("Greater", wanted, s.int(int(vocab.Pad)))
	return s.op("Where", forced, s.op("Mul", chance, s.prefix.first), probabilities), s.op("Where", forced, wanted, words)
}
