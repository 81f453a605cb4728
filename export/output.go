package export

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/onnx"
	"nmtx/models/vocab"
)

// outputLayer chooses among the target words.
type outputLayer interface {
	// choices returns how many words it scores at least.
	choices() int
	// likeliest returns the probabilities of each slot's likeliest next words, and those words,
	// both [sentences, slots, width].
	likeliest(s *search, hidden *value, step string) (probabilities, words string)
}

// logits scores the first words of a layer, and pads the result to the given number of columns.
// It rules out the padding and the tokens that must not be written. At the first step that
// includes </s>, so a sentence never gets an empty translation; and on request <unk>.
func (s *search) logits(hidden *value, step string, layer graph.Dense, words, padded int) string {
	bias := append(slices.Clone(layer.Bias.Data[:words]), slices.Repeat([]float32{impossible}, padded-words)...)
	bias[vocab.Pad], bias[vocab.Start] = impossible, impossible
	// The bias in use is the product of these three rows and three switches.
	rows := slices.Concat(bias, make([]float32, 2*padded))
	rows[padded+int(vocab.End)], rows[2*padded+int(vocab.Unknown)] = impossible, impossible
	choice := s.op("Add", s.op("Min", step, s.int(1)), s.op("Mul", s.ban, s.int(2)))
	switches := s.op("Gather", s.weights("switches", onnx.NewTensor([]float32{1, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1}, 4, 3)), choice)
	dim := layer.Weight.Cols
	if s.inIntegers(hidden) {
		weight := &graph.Param{Name: layer.Weight.Name, General: kernel.NewMatrix(padded, dim)}
		copy(weight.Data, layer.Weight.Data[:words*dim])
		return s.product(hidden, weight, s.op("MatMul", switches, s.weights(layer.Bias.Name, onnx.NewTensor(rows, 3, padded))))
	}
	// In float32 the rows become columns of the weight, and the switches inputs. That is a tenth
	// faster than Gemm's own bias, which takes another pass over the largest tensor there is.
	weight := &graph.Param{Name: layer.Weight.Name, General: kernel.NewMatrix(padded, dim+3)}
	for word := range padded {
		row := kernel.Row(weight.General, word)
		if row[dim], row[dim+1], row[dim+2] = rows[word], rows[padded+word], rows[2*padded+word]; word < words {
			copy(row, kernel.Row(layer.Weight.General, word))
		}
	}
	x := s.floats(hidden)
	switches = s.op("Expand", switches, s.concat(0, s.size(x, 0), s.ints(3)))
	return s.with("Gemm", attrs{"transB": 1}, s.concat(1, x, switches), s.param(weight))
}

// allWords scores the whole vocabulary.
type allWords struct{ graph.Dense }

// TopK is slow for each element. So in a large vocabulary it first picks the blocks with the
// greatest maxima, which must hold the likeliest words, and then searches only those.
const blockWords, leastBlocks = 128, 16

func (o allWords) choices() int { return o.Weight.Rows }

func (o allWords) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	size := o.Weight.Rows
	blocks := (size + blockWords - 1) / blockWords
	if blocks < leastBlocks {
		all := s.op("Softmax", s.logits(hidden, step, o.Dense, size, size))
		probabilities, words = s.top(all, s.width)
		return s.force(step, all, s.spread(probabilities), s.spread(words))
	}
	byRow := s.op("Softmax", s.logits(hidden, step, o.Dense, size, blocks*blockWords))
	all := s.reshape(byRow, -1, blockWords)
	maxima := s.reshape(s.with("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, all), -1, blocks)
	_, best := s.top(maxima, s.op("Min", s.width, s.ints(blocks)))
	firstOfRow := s.unsqueeze(s.op("Mul", s.count(s.size(best, 0)), s.int(blocks)), 1)
	probabilities, places := s.top(s.reshape(s.op("Gather", all, s.op("Add", best, firstOfRow)), 0, -1), s.width)
	nth := s.op("Div", places, s.int(blockWords))
	words = s.op("Add", places, s.op("Mul", s.op("Sub", s.pick(best, nth), nth), s.int(blockWords)))
	return s.force(step, byRow, s.spread(probabilities), s.spread(s.op("Min", words, s.int(size-1))))
}
