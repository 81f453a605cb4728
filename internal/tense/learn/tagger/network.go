package tagger

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/lstm"
)

const (
	leastEpochs  = 30
	leastSteps   = 600 // a small treebank gets more epochs, to make about this many updates
	batchWords   = 400
	learningRate = 0.006 // at the start; it decays linearly to zero
	dropout      = 0.3
	leastCount   = 2 // a feature value that is seen fewer times gets no embedding
	// Word dropout: a value that was seen n times is read as unknown with probability hideAny + hideRare/(n+1).
	hideAny, hideRare = 0.08, 0.8
	// The LSTM's hidden size is the number of training sentences, clamped to these bounds.
	leastSize, mostSize = 8, 80
	auxiliaryWeight     = 0.5 // of the auxiliary task in the loss
)

// sequence is a training sentence of the network, of at least one word.
type sequence struct {
	values  []uint32 // [words, fields], as lstm.Model.Score takes them
	classes []uint8  // each word's label
	// relations holds each word's dependency relation. Predicting it is an auxiliary task, which improves the labels.
	relations []uint8
}

type networkTrainer struct {
	*lstm.Weights
	engine  *kernel.Engine
	tape    *graph.Tape
	random  *rand.Rand
	counts  []map[uint32]int // how often each value was seen, by field
	moments []moments        // by parameter
	classes int
	targets []target // of each position of the batch
	steps   int
}

// moments are Adam's running means of a parameter's gradient and of its square.
type moments struct{ first, second kernel.Matrix }

// target holds a word's right class in both tasks.
type target struct{ class, auxiliary uint8 }

// trainNetwork returns the encoded weights of the network that labels words.
func trainNetwork(ctx context.Context, sentences []sequence, classes, auxiliaryClasses int) ([]byte, error) {
	e, err := kernel.New(os.Getenv(kernel.PathVariable), 1)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	t := &networkTrainer{engine: e, tape: graph.NewTape(e, false), random: rand.New(rand.NewPCG(1, 2))}
	t.classes = classes
	size := min(max(len(sentences), leastSize), mostSize)
	t.Weights = lstm.NewWeights(t.count(sentences, len(verbs.FieldWidths)), verbs.FieldWidths,
		size, classes+auxiliaryClasses)
	for _, p := range t.Params.List {
		for i := range p.Data {
			p.Data[i] = 0.2*t.random.Float32() - 0.1
		}
		t.moments = append(t.moments, moments{kernel.NewMatrix(p.Rows, p.Cols), kernel.NewMatrix(p.Rows, p.Cols)})
	}
	words := 0
	for _, s := range sentences {
		words += len(s.classes)
	}
	epochs := max(leastEpochs, leastSteps/(words/batchWords+1))
	for epoch := range epochs {
		batches := t.batches(sentences)
		for i, batch := range batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.forward(batch)
			t.tape.Backward()
			progress := (float64(epoch) + float64(i)/float64(len(batches))) / float64(epochs)
			t.update(learningRate * (1 - progress))
		}
	}
	// The auxiliary task's outputs come last, and are not stored.
	weight, bias := t.Output.Weight, t.Output.Bias
	weight.Rows, weight.Data, bias.Data = classes, weight.Data[:classes*weight.Cols], bias.Data[:classes]
	return t.Encode(), nil
}

// count fills t.counts, and returns the values of each field that get an embedding.
func (t *networkTrainer) count(sentences []sequence, fields int) (known [][]uint32) {
	for field := range fields {
		counts := map[uint32]int{}
		for _, s := range sentences {
			for i := field; i < len(s.values); i += fields {
				counts[s.values[i]]++
			}
		}
		maps.DeleteFunc(counts, func(_ uint32, n int) bool { return n < leastCount })
		t.counts = append(t.counts, counts)
		known = append(known, slices.Sorted(maps.Keys(counts)))
	}
	return known
}

// encode is the network up to its output layer. Each of rows is one field's [words], and the result is [words, 2*Size].
func (t *networkTrainer) encode(rows [][]int32, lengths graph.Value) graph.Value {
	g := t.tape
	x := g.Embed(t.Fields[0].Table, g.Words(rows[0]))
	for i := 1; i < len(rows); i++ {
		x = g.Concat(x, g.Embed(t.Fields[i].Table, g.Words(rows[i])))
	}
	for _, pair := range t.Cells {
		x, _ = g.BiLSTM(g.Dropout(x), lengths, pair[0], pair[1])
	}
	return g.Dropout(x)
}

// batches shuffles the sentences into batches. Each batch runs from its longest sentence to its shortest.
func (t *networkTrainer) batches(sentences []sequence) (batches [][]sequence) {
	words := batchWords
	for _, i := range t.random.Perm(len(sentences)) {
		if words >= batchWords {
			batches = append(batches, nil)
			words = 0
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], sentences[i])
		words += len(sentences[i].classes)
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch, func(a, b sequence) int { return len(b.classes) - len(a.classes) })
	}
	return batches
}

// forward computes the loss of a batch. The tape lays tokens out in time-major order, the longest sentence first.
func (t *networkTrainer) forward(batch []sequence) {
	t.tape.Begin(graph.Pass{Learn: true, Dropout: dropout, Seed: t.random.Uint32()})
	outline := make([][]int32, len(batch)) // tells the tape each sentence's length
	for i, s := range batch {
		outline[i] = make([]int32, len(s.classes))
	}
	_, lengths := t.tape.Source(outline)
	rows := make([][]int32, len(t.Fields))
	t.targets = t.targets[:0]
	for step := range batch[0].classes {
		for _, s := range batch {
			if step >= len(s.classes) {
				break
			}
			t.targets = append(t.targets, target{s.classes[step], s.relations[step]})
			for i, value := range s.values[step*len(rows):][:len(rows)] {
				row := t.Fields[i].Rows[value]
				if t.random.Float64() < hideAny+hideRare/float64(t.counts[i][value]+1) {
					row = 0
				}
				rows[i] = append(rows[i], row)
			}
		}
	}
	t.tape.Loss([]graph.Value{t.encode(rows, lengths)}, []int{len(t.targets)}, t.Output, t)
}

// Prepare implements graph.Criterion.
func (t *networkTrainer) Prepare(_, _ int) {}

// Judge implements graph.Criterion, with a cross-entropy for each task.
func (t *networkTrainer) Judge(position int, logits []float32) {
	t.crossEntropy(logits[:t.classes], t.targets[position].class, 1)
	t.crossEntropy(logits[t.classes:], t.targets[position].auxiliary, auxiliaryWeight)
}

// crossEntropy replaces the logits with the gradient of the weighted loss: weight × (softmax − one-hot).
func (t *networkTrainer) crossEntropy(logits []float32, right uint8, weight float32) {
	sum := t.engine.ExpSum(logits, t.engine.Max(logits))
	t.engine.Scale(logits, weight/sum)
	logits[right] -= weight
}

// update is a step of Adam, which skips the embeddings that the batch did not use.
func (t *networkTrainer) update(rate float64) {
	t.steps++
	firstCorrection := 1 - math.Pow(kernel.Beta1, float64(t.steps))
	secondCorrection := math.Sqrt(1 - math.Pow(kernel.Beta2, float64(t.steps)))
	step := kernel.AdamStep{Clip: 1, Rate: float32(rate * secondCorrection / firstCorrection), Epsilon: 1e-4}
	for i, p := range t.Params.List {
		gradient := t.tape.Gradient(p)
		for row := range p.Rows {
			if g := gradient.Row(row); g != nil {
				first, second := kernel.Row(t.moments[i].first, row), kernel.Row(t.moments[i].second, row)
				t.engine.Adam(kernel.Row(p.General, row), g, first, second, step)
			}
		}
	}
}
