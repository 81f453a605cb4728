package export

import (
	"nmtx/internal/modelfile"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// A file with a margin drops the hypotheses that have fallen far behind, which spares the decoder their rows.
// The margin is a log-probability. Its value comes with each run, and these are what the file recommends.
const (
	sequenceMargin  = 1.2
	recurrentMargin = 2
)

// readMargin splits the input that holds the beam's width and perhaps the margin.
// A program that gives only the width, as those written for files without a margin do, gets no pruning.
func (s *search) readMargin(given string) (width string) {
	const none = 2e9
	units := s.Op("Gather", s.Join(0, given, s.Ints(none)), s.Int(1))
	s.margin = s.Op("Div", s.Cast(units, onnx.Float), s.Float(modelfile.MarginUnits))
	return s.Op("Gather", given, s.Ints(0))
}

// prune makes the hypotheses impossible that lie more than the margin behind the best of their sentence. One that has
// ended competes with its log-probability per token, as it will in the final ranking.
// scores and words are [sentences, slots]. It also returns the new beam.ended.
func (s *search) prune(step, scores, words string) (pruned, ended string) {
	bestOf := func(chosen string) string {
		return s.With("ReduceMax", attrs{"axes": []int{1}}, s.Op("Where", chosen, scores, s.Float(impossible)))
	}
	tokens := s.Cast(s.Op("Add", step, s.Int(1)), onnx.Float)
	ended = s.Op("Max", s.now.ended, s.Op("Div", bestOf(s.Op("Equal", words, s.Int(int(vocab.End)))), tokens))
	goesOn := s.isWord(words)
	// Those that have ended can be pushed out of the beam. They must then drop no others, or none might be left.
	bestEnded := s.With("ReduceMax", attrs{"axes": []int{1}}, s.Op("Where", goesOn, s.Float(impossible), scores))
	ended = s.Op("Where", s.Op("Greater", bestEnded, s.Float(impossible/2)), ended, s.Float(impossible))
	best := s.Op("Max", bestOf(goesOn), s.Op("Mul", ended, tokens))
	hopeless := s.Op("And", goesOn, s.Op("Less", scores, s.Op("Sub", best, s.margin)))
	return s.Op("Where", hopeless, s.Float(impossible), scores), ended
}
