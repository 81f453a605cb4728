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

// biasSwitches says which of three biases apply: the layer's own, the ban of </s>, and the ban of <unk>.
var biasSwitches = []float32{
	1, 1, 0, // the first step
	1, 0, 0, // later steps
	1, 1, 1, // the first step, with <unk> banned
	1, 0, 1, // later steps, with <unk> banned
}

// logits scores the first words of a layer, and pads the result to the given number of columns.
// It rules out the padding and the tokens that must not be written. At the first step that
// includes </s>, so a sentence never gets an empty translation; and on request <unk>.
func (s *search) logits(hidden *value, step string, layer graph.Dense, words, padded int) string {
	own := slices.Repeat([]float32{impossible}, padded)
	copy(own, layer.Bias.Data[:words])
	own[vocab.Pad] = impossible
	own[vocab.Start] = impossible
	noEnd := make([]float32, padded)
	noEnd[vocab.End] = impossible
	noUnknown := make([]float32, padded)
	noUnknown[vocab.Unknown] = impossible

	choice := s.Op("Add", s.Op("Min", step, s.Int(1)), s.Op("Mul", s.ban, s.Int(2)))
	switches := s.Op("Gather", s.Weights("switches", onnx.NewTensor(biasSwitches, 4, 3)), choice)
	dim := layer.Weight.Cols
	if s.hasFixedScale(hidden) {
		weight := &graph.Param{Name: layer.Weight.Name, General: kernel.NewMatrix(padded, dim)}
		copy(weight.Data, layer.Weight.Data[:words*dim])
		biases := s.Weights(layer.Bias.Name, onnx.NewTensor(slices.Concat(own, noEnd, noUnknown), 3, padded))
		return s.product(hidden, weight, s.Op("MatMul", switches, biases))
	}
	// In float32 the biases become columns of the weight, and the switches inputs. That is a tenth
	// faster than Gemm's own bias, which takes another pass over the largest tensor there is.
	weight := &graph.Param{Name: layer.Weight.Name, General: kernel.NewMatrix(padded, dim+3)}
	for word := range padded {
		row := kernel.Row(weight.General, word)
		if word < words {
			copy(row, kernel.Row(layer.Weight.General, word))
		}
		copy(row[dim:], []float32{own[word], noEnd[word], noUnknown[word]})
	}
	x := s.floats(hidden)
	switches = s.Op("Expand", switches, s.Join(0, s.Size(x, 0), s.Ints(3)))
	return s.With("Gemm", attrs{"transB": 1}, s.Join(1, x, switches), s.param(weight))
}

// allWords scores the whole vocabulary.
type allWords struct{ graph.Dense }

// TopK is slow for each element. So in a large vocabulary it first picks the blocks with the
// greatest maxima, which must hold the likeliest words, and then searches only those.
const (
	blockWords  = 128
	leastBlocks = 16
)

func (o allWords) choices() int { return o.Weight.Rows }

func (o allWords) likeliest(s *search, hidden *value, step string) (probabilities, words string) {
	size := o.Weight.Rows
	blocks := (size + blockWords - 1) / blockWords
	var all string // [rows, words]
	probabilityOf := func(words string) string { return s.Pick(all, words) }
	if blocks < leastBlocks {
		all = s.Op("Softmax", s.logits(hidden, step, o.Dense, size, size))
		probabilities, words = s.Top(all, s.width)
		return s.force(step, probabilityOf, s.spread(probabilities), s.spread(words))
	}
	all = s.Op("Softmax", s.logits(hidden, step, o.Dense, size, blocks*blockWords))
	probabilities, words = s.topByBlocks(all, blocks)
	return s.force(step, probabilityOf, s.spread(probabilities), s.spread(s.Op("Min", words, s.Int(size-1))))
}

// topByBlocks is Top for x of shape [rows, blocks·blockWords].
func (s *search) topByBlocks(x string, blocks int) (values, indices string) {
	byBlock, maxima := s.blockMaxima(x, blocks)
	best, candidates := s.bestBlocks(byBlock, maxima, blocks, s.Op("Min", s.width, s.Ints(blocks)))
	values, places := s.Top(candidates, s.width)
	return values, s.indexInBlocks(best, places)
}

// blockMaxima returns x as [rows·blocks, blockWords], and the maximum of each block as [rows, blocks].
func (s *search) blockMaxima(x string, blocks int) (byBlock, maxima string) {
	byBlock = s.Reshape(x, -1, blockWords)
	return byBlock, s.Reshape(s.With("ReduceMax", attrs{"axes": []int{1}, "keepdims": 0}, byBlock), -1, blocks)
}

// bestBlocks returns the count best blocks of each row, and their elements as [rows, count·blockWords].
func (s *search) bestBlocks(byBlock, maxima string, blocks int, count string) (best, candidates string) {
	_, best = s.Top(maxima, count)
	firstOfRow := s.Unsqueeze(s.Op("Mul", s.Count(s.Size(best, 0)), s.Int(blocks)), 1)
	return best, s.Reshape(s.Op("Gather", byBlock, s.Op("Add", best, firstOfRow)), 0, -1)
}

// indexInBlocks turns places among the elements of the best blocks into indices in the whole row.
func (s *search) indexInBlocks(best, places string) string {
	nth := s.Op("Div", places, s.Int(blockWords))
	shift := s.Op("Mul", s.Op("Sub", s.Pick(best, nth), nth), s.Int(blockWords))
	return s.Op("Add", places, shift)
}
