package lstm

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
)

const (
	leastEpochs  = 30
	leastSteps   = 600 // a small treebank gets more epochs, to make about so many updates
	batchWords   = 400
	learningRate = 0.006 // at the start; it falls to zero in a straight line
	dropout      = 0.3
	leastCount   = 2 // a value that is rarer gets no vector
	// A value that was seen n times is hidden with chance hideAny + hideRare/(n+1), so that row 0 is learned.
	hideAny, hideRare = 0.08, 0.8
	// A state has as many numbers as there are sentences, within these bounds.
	leastSize, mostSize = 8, 80
	auxiliaryWeight     = 0.5 // of the auxiliary task in the loss
)

// Sentence is an example, of at least one word.
type Sentence struct {
	Values    []uint32 // as Model.Score takes them
	Classes   []uint8  // each word's right class
	Auxiliary []uint8  // its class in an auxiliary task, which only helps the learning
}

type trainer struct {
	*weights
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

// Train returns a network for Decode. widths gives the length of each field's vectors.
func Train(ctx context.Context, sentences []Sentence, widths []int, classes, auxiliaryClasses int) ([]byte, error) {
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	defer e.Close()
	t := &trainer{engine: e, tape: graph.NewTape(e, false), random: rand.New(rand.NewPCG(1, 2)), classes: classes}
	size := min(max(len(sentences), leastSize), mostSize)
	t.weights = newWeights(t.count(sentences, len(widths)), widths, size, classes+auxiliaryClasses)
	t.initialize()
	words := 0
	for _, s := range sentences {
		words += len(s.Classes)
	}
	epochs := max(leastEpochs, leastSteps/(words/batchWords+1))
	for epoch := range epochs {
		batches := t.batches(sentences)
		for i, batch := range batches {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.run(batch, graph.Pass{Learn: true, Dropout: dropout, Seed: t.random.Uint32()}, t)
			t.tape.Backward()
			progress := (float64(epoch) + float64(i)/float64(len(batches))) / float64(epochs)
			t.update(learningRate * (1 - progress))
		}
	}
	return t.store(classes), nil
}

// count fills t.counts, and returns the values of each field that get a vector.
func (t *trainer) count(sentences []Sentence, fields int) (known [][]uint32) {
	for field := range fields {
		counts := map[uint32]int{}
		for _, s := range sentences {
			for i := field; i < len(s.Values); i += fields {
				counts[s.Values[i]]++
			}
		}
		maps.DeleteFunc(counts, func(_ uint32, n int) bool { return n < leastCount })
		t.counts = append(t.counts, counts)
		known = append(known, slices.Sorted(maps.Keys(counts)))
	}
	return known
}

// initialize draws the weights from ±0.1, and starts their moments at zero.
func (t *trainer) initialize() {
	for _, p := range t.params() {
		for i := range p.Data {
			p.Data[i] = 0.2*t.random.Float32() - 0.1
		}
		t.moments = append(t.moments, moments{kernel.NewMatrix(p.Rows, p.Cols), kernel.NewMatrix(p.Rows, p.Cols)})
	}
}

// batches deals the sentences out at random. Each batch runs from its longest sentence to its shortest.
func (t *trainer) batches(sentences []Sentence) (batches [][]Sentence) {
	words := batchWords
	for _, i := range t.random.Perm(len(sentences)) {
		if words >= batchWords {
			batches = append(batches, nil)
			words = 0
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], sentences[i])
		words += len(sentences[i].Classes)
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch, func(a, b Sentence) int { return len(b.Classes) - len(a.Classes) })
	}
	return batches
}

// run takes a batch up to its loss. The tape lays a sequence out step by step, the longest sentence first.
func (t *trainer) run(batch []Sentence, pass graph.Pass, criterion graph.Criterion) {
	t.tape.Begin(pass)
	outline := make([][]int32, len(batch)) // tells the tape each sentence's length
	for i, s := range batch {
		outline[i] = make([]int32, len(s.Classes))
	}
	_, lengths := t.tape.Source(outline)
	rows := make([][]int32, len(t.fields))
	t.targets = t.targets[:0]
	for step := range batch[0].Classes {
		for _, s := range batch {
			if step >= len(s.Classes) {
				break
			}
			t.targets = append(t.targets, target{s.Classes[step], s.Auxiliary[step]})
			for i, value := range s.Values[step*len(rows):][:len(rows)] {
				row := t.fields[i].rows[value]
				if pass.Learn && t.random.Float64() < hideAny+hideRare/float64(t.counts[i][value]+1) {
					row = 0
				}
				rows[i] = append(rows[i], row)
			}
		}
	}
	fields := make([]graph.Value, len(rows))
	for i := range rows {
		fields[i] = t.tape.Words(rows[i])
	}
	t.tape.Loss([]graph.Value{t.encode(t.tape, fields, lengths)}, []int{len(t.targets)}, t.output, criterion)
}

// Prepare implements graph.Criterion.
func (t *trainer) Prepare(_, _ int) {}

// Judge implements graph.Criterion, with a cross-entropy for each task.
func (t *trainer) Judge(position int, logits []float32) {
	t.crossEntropy(logits[:t.classes], t.targets[position].class, 1)
	t.crossEntropy(logits[t.classes:], t.targets[position].auxiliary, auxiliaryWeight)
}

// crossEntropy replaces the logits with the gradient of the weighted loss: weight × (softmax − one-hot).
func (t *trainer) crossEntropy(logits []float32, right uint8, weight float32) {
	sum := t.engine.ExpSum(logits, t.engine.Max(logits))
	t.engine.Scale(logits, weight/sum)
	logits[right] -= weight
}

// update is a step of Adam, which leaves alone the vectors that the batch did not use.
func (t *trainer) update(rate float64) {
	t.steps++
	firstCorrection := 1 - math.Pow(kernel.Beta1, float64(t.steps))
	secondCorrection := math.Sqrt(1 - math.Pow(kernel.Beta2, float64(t.steps)))
	step := kernel.AdamStep{Clip: 1, Rate: float32(rate * secondCorrection / firstCorrection), Epsilon: 1e-4}
	for i, p := range t.params() {
		gradient := t.tape.Gradient(p)
		for row := range p.Rows {
			if g := gradient.Row(row); g != nil {
				first, second := kernel.Row(t.moments[i].first, row), kernel.Row(t.moments[i].second, row)
				t.engine.Adam(kernel.Row(p.General, row), g, first, second, step)
			}
		}
	}
}
