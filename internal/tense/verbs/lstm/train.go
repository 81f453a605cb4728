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
	leastEpochs, leastSteps = 30, 600
	batchWords              = 400
	topRate                 = 0.006 // it falls to zero in a straight line
	dropout                 = 0.3
	leastCount              = 2 // a value that is rarer gets no vector
	// A value that was seen n times is hidden with chance hideAny + hideRare/(n+1), so that row 0 is learned.
	hideAny, hideRare = 0.08, 0.8
	// A state has as many numbers as there are sentences, within these bounds.
	leastSize, mostSize = 8, 80
	sideWeight          = 0.5
)

// Sentence is an example, of at least one word.
type Sentence struct {
	Values []uint32 // as Model.Score takes them
	// Classes has each word's right class. Sides has its class in a second task, which only helps the learning.
	Classes, Sides []uint8
}

type trainer struct {
	*weights
	engine         *kernel.Engine
	tape           *graph.Tape
	random         *rand.Rand
	counts         []map[uint32]int   // by field
	moments        [][2]kernel.Matrix // Adam's, by parameter
	classes, sides int
	right          [][2]uint8 // the class and side of each position of the batch
	steps          int
}

// Train returns a network for Decode. widths gives the length of each field's vectors.
func Train(ctx context.Context, sentences []Sentence, widths []int, classes, sides int) ([]byte, error) {
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	defer e.Close()
	t := &trainer{engine: e, tape: graph.NewTape(e, false), random: rand.New(rand.NewPCG(1, 2)), classes: classes, sides: sides}
	size := min(max(len(sentences), leastSize), mostSize)
	t.weights = newWeights(t.count(sentences, len(widths)), widths, size, classes+sides)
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
			t.update(topRate * (1 - (float64(epoch)+float64(i)/float64(len(batches)))/float64(epochs)))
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
		t.counts, known = append(t.counts, counts), append(known, slices.Sorted(maps.Keys(counts)))
	}
	return known
}

func (t *trainer) initialize() {
	for _, p := range t.params() {
		for i := range p.Data {
			p.Data[i] = 0.2*t.random.Float32() - 0.1
		}
		t.moments = append(t.moments, [2]kernel.Matrix{kernel.NewMatrix(p.Rows, p.Cols), kernel.NewMatrix(p.Rows, p.Cols)})
	}
}

// batches deals the sentences out at random. Each batch runs from its longest sentence to its shortest.
func (t *trainer) batches(sentences []Sentence) (batches [][]Sentence) {
	words := batchWords
	for _, i := range t.random.Perm(len(sentences)) {
		if words >= batchWords {
			batches, words = append(batches, nil), 0
		}
		batches[len(batches)-1], words = append(batches[len(batches)-1], sentences[i]), words+len(sentences[i].Classes)
	}
	for _, batch := range batches {
		slices.SortStableFunc(batch, func(a, b Sentence) int { return len(b.Classes) - len(a.Classes) })
	}
	return batches
}

// run takes a batch up to its loss. The tape lays a sequence out step by step, the longest sentence first.
func (t *trainer) run(batch []Sentence, pass graph.Pass, criterion graph.Criterion) {
	t.tape.Begin(pass)
	outline := make([][]int32, len(batch))
	for i, s := range batch {
		outline[i] = make([]int32, len(s.Classes))
	}
	_, lengths := t.tape.Source(outline)
	rows := make([][]int32, len(t.fields))
	t.right = t.right[:0]
	for step := range batch[0].Classes {
		for _, s := range batch {
			if step >= len(s.Classes) {
				break
			}
			t.right = append(t.right, [2]uint8{s.Classes[step], s.Sides[step]})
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
	t.tape.Loss([]graph.Value{t.encode(t.tape, fields, lengths)}, []int{len(t.right)}, t.output, criterion)
}

// Prepare implements graph.Criterion.
func (t *trainer) Prepare(_, _ int) {}

// Judge implements graph.Criterion, with a cross-entropy for each task.
func (t *trainer) Judge(position int, logits []float32) {
	t.crossEntropy(logits[:t.classes], t.right[position][0], 1)
	t.crossEntropy(logits[t.classes:], t.right[position][1], sideWeight)
}

func (t *trainer) crossEntropy(logits []float32, right uint8, weight float32) {
	t.engine.Scale(logits, weight/t.engine.ExpSum(logits, t.engine.Max(logits)))
	logits[right] -= weight
}

// update is a step of Adam, which leaves alone the vectors that the batch did not use.
func (t *trainer) update(rate float64) {
	t.steps++
	first, second := 1-math.Pow(kernel.Beta1, float64(t.steps)), math.Sqrt(1-math.Pow(kernel.Beta2, float64(t.steps)))
	step := kernel.AdamStep{Clip: 1, Rate: float32(rate * second / first), Epsilon: 1e-4}
	for i, p := range t.params() {
		gradient := t.tape.Gradient(p)
		for row := range p.Rows {
			if g := gradient.Row(row); g != nil {
				t.engine.Adam(kernel.Row(p.General, row), g, kernel.Row(t.moments[i][0], row), kernel.Row(t.moments[i][1], row), step)
			}
		}
	}
}
