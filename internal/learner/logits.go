package learner

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// Logits returns the logits at each position of each pair's target, and at its end:
// [pairs][tokens + 1][target vocabulary]. No source may be empty.
func Logits(engine *kernel.Engine, model *models.Translator, pairs []models.Pair) [][][]float32 {
	r := runner{tape: graph.NewTape(engine, false), model: model}
	var all [][][]float32
	for _, pair := range pairs {
		r.load(corpus.Of(pair), []int32{0})
		logits := make(recorder, len(pair.Target)+1)
		r.forward(graph.Pass{}, logits)
		all = append(all, logits)
	}
	return all
}

// recorder is the graph.Criterion that keeps the logits of each position.
type recorder [][]float32

func (recorder) Prepare(_, _ int) {}

func (r recorder) Judge(position int, logits []float32) { r[position] = slices.Clone(logits) }
