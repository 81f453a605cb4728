package batch

import (
	"context"
	"errors"
	"math"
	"slices"

	"nmtx/internal/modelfile"
	"nmtx/models/vocab"
)

// Session runs the graph of a model.onnx. It is the only way from the pipeline to a runtime.
type Session interface {
	// Run returns all the outputs of the graph. It may be called from many goroutines, and stops when ctx ends.
	Run(ctx context.Context, inputs Tensors) (Tensors, error)
	Close() error
}

// Tensors holds the inputs or the outputs of a graph by name.
type Tensors map[string]Tensor

// Tensor is a dense tensor in row-major order. Its elements are in Ints or in Floats, as its type requires.
type Tensor struct {
	Dims   []int64
	Ints   []int64
	Floats []float32
}

// Model is what batches need to know of a model: its metadata, and none of its weights.
type Model struct {
	modelfile.Info
	// Name is what messages call the model.
	Name string
}

// Search holds the settings of a beam search. Only sentences with equal settings share a batch.
type Search struct {
	Beam int
	// Margin prunes a hypothesis whose log-probability is that far below the best. 0: none is pruned.
	// It must be 0 if the model's own Margin is.
	Margin     float64
	BanUnknown bool
}

// Sentence is a source sentence as ids, and the result of its search.
type Sentence struct {
	Source  []int32   // [tokens]; never empty
	Factors [][]int32 // [factors, tokens]
	// Prefix holds the tokens that every hypothesis must start with. A prefix that ends in </s> is only scored.
	Prefix []int32
	Search Search
	// Hypotheses is filled in by the search, with at least one, in the order of the model's output.
	Hypotheses []Hypothesis
}

// Hypothesis is a translation of a sentence.
type Hypothesis struct {
	// Target ends in </s>, unless the search reached its length limit.
	Target []int32
	// Attended holds, for each token of Target, the source position that got the most attention.
	Attended []int64
	// Score is the log-probability of Target.
	Score float64
}

// paddedLength returns the length that an LSTM's source is padded to. It depends on no other sentence, because
// padding changes the order of sums, and in int8 a changed last bit can change a word.
// It is 0 for a sequence network, whose sums do not depend on the padding, so that its batches may mix lengths.
func (m *Model) paddedLength(s *Sentence) int {
	const multiple = 8
	if m.Sequence {
		return 0
	}
	return divideUp(len(s.Source), multiple) * multiple
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// Inputs returns the graph's inputs for a batch.
func (m *Model) Inputs(batch []*Sentence) Tensors {
	search := batch[0].Search
	beam, banUnknown := []int64{int64(search.Beam)}, []int64{0}
	if search.Margin > 0 {
		beam = append(beam, int64(math.Round(search.Margin*modelfile.MarginUnits)))
	}
	if search.BanUnknown {
		banUnknown[0] = 1
	}
	length := m.paddedLength(batch[0])
	inputs := Tensors{
		modelfile.Beam:       {Dims: []int64{int64(len(beam))}, Ints: beam},
		modelfile.BanUnknown: {Dims: []int64{1}, Ints: banUnknown},
		modelfile.Source:     padRows(batch, length, func(s *Sentence) []int32 { return s.Source }),
	}
	for k, f := range m.Factors {
		labels := func(s *Sentence) []int32 { return s.Factors[k] }
		inputs[modelfile.FactorInput(f.Name)] = padRows(batch, length, labels)
	}
	if m.Scorable {
		inputs[modelfile.Prefix] = padRows(batch, 1, func(s *Sentence) []int32 { return s.Prefix })
	}
	return inputs
}

// padRows returns a row of each sentence as [sentences, at least minLength], padded with vocab.Pad, which is 0.
func padRows(batch []*Sentence, minLength int, row func(*Sentence) []int32) Tensor {
	length := minLength
	for _, s := range batch {
		length = max(length, len(row(s)))
	}
	padded := make([]int64, len(batch)*length)
	for i, s := range batch {
		for j, id := range row(s) {
			padded[i*length+j] = int64(id)
		}
	}
	return Tensor{Dims: []int64{int64(len(batch)), int64(length)}, Ints: padded}
}

var errOutputs = errors.New("its outputs do not fit its vocabulary; export it again")

// readOutputs fills in the hypotheses of a batch. It trusts nothing in the outputs, since the file may be damaged.
func (m *Model) readOutputs(batch []*Sentence, outputs Tensors) error {
	target := outputs[modelfile.Target].Ints     // [sentences, beam, steps]
	attended := outputs[modelfile.Attended].Ints // [sentences, beam, steps]
	scores := outputs[modelfile.Scores].Floats   // [sentences, beam]
	beam, steps := len(scores)/len(batch), len(target)/max(len(scores), 1)
	if len(attended) != len(target) || !allBelow(target, m.Target.Size()) {
		return errOutputs
	}
	for i, s := range batch {
		s.Hypotheses = nil
		for slot := i * beam; slot < (i+1)*beam; slot++ {
			if score := scores[slot]; !(score > modelfile.Unused && score < -modelfile.Unused) {
				continue // the slot is unused, or its score is not finite
			}
			h := Hypothesis{Score: float64(scores[slot])}
			for _, id := range target[slot*steps:][:steps] {
				if id == int64(vocab.Pad) {
					break
				}
				h.Target = append(h.Target, int32(id))
			}
			h.Attended = slices.Clone(attended[slot*steps:][:len(h.Target)])
			if len(h.Target) >= max(len(s.Prefix), 1) && allBelow(h.Attended, len(s.Source)) {
				s.Hypotheses = append(s.Hypotheses, h)
			}
		}
		if len(s.Hypotheses) == 0 {
			return errOutputs
		}
	}
	return nil
}

func allBelow(indices []int64, limit int) bool {
	return !slices.ContainsFunc(indices, func(i int64) bool { return i < 0 || i >= int64(limit) })
}
