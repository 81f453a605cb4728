package export

import (
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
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
	given := s.Input(modelfile.Prefix, onnx.Int64, "sentences", "prefix_steps")
	pad := s.Int(int(vocab.Pad))
	lengths := s.Op("ReduceSum", s.Cast(s.Op("Greater", given, pad), onnx.Int64), s.Ints(1))
	s.limits = s.Op("Max", s.limits, lengths)
	byStep := s.Transpose(s.Join(1, given, s.Fill(pad, s.lengths)), 1, 0)
	return &prefix{
		tokens: s.Reshape(byStep, 0, 0, 1, 1),
		steps:  s.Op("Squeeze", s.Size(given, 1)),
		first:  s.Op("Where", s.Op("Equal", s.Count(s.width), s.Int(0)), s.Float(1), s.Float(0)),
	}
}

// force leaves a sentence whose prefix reaches this step with that one continuation. probabilityOf takes a word
// for each row, [rows, 1], and the rest is as outputLayer.likeliest returns it.
func (s *search) force(step string, probabilityOf func(string) string, probabilities, words string) (string, string) {
	wanted := s.Op("Gather", s.prefix.tokens, s.Op("Min", step, s.prefix.steps))
	ofSentence := s.Reshape(wanted, -1, 1)
	ofRow := s.Op("Gather", ofSentence, s.Op("Div", s.now.slotOfRow, s.Size(s.now.scores, 1)))
	// With a smaller probability the hypothesis would count as impossible.
	probability := s.Op("Max", s.spread(probabilityOf(ofRow)), s.Float(2*tiny))
	forced := s.Op("Greater", wanted, s.Int(int(vocab.Pad)))
	probabilities = s.Op("Where", forced, s.Op("Mul", probability, s.prefix.first), probabilities)
	return probabilities, s.Op("Where", forced, wanted, words)
}
