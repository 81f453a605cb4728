package train

import (
	"slices"

	"nmtx/graph"
	"nmtx/internal/kernel"
	"nmtx/models"
)

// Logits returns the trainer's logits at each position of each pair's target, and at its end:
// [pairs][tokens + 1][target words]. No source may be empty.
func Logits(model *models.Translator, pairs []models.Pair) ([][][]float32, error) {
	engine, err := kernel.New("", 1)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	r := runner{tape: graph.NewTape(engine, false), model: model}
	var all [][][]float32
	for _, pair := range pairs {
		alone := func(ids []int32) side { return side{tokens: ids, ends: []int{len(ids)}} }
		c := &corpus{source: alone(pair.Source), target: alone(pair.Target)}
		for _, labels := range pair.Factors {
			c.factors = append(c.factors, alone(labels))
		}
		r.load(c, []int32{0})
		logits := make(recorder, len(pair.Target)+1)
		r.forward(graph.Pass{}, logits)
		all = append(all, logits)
	}
	return all, nil
}

// recorder is the criterion that keeps the logits.
type recorder [][]float32

func (recorder) Prepare(_, _ int)                       {}
func (r recorder) Judge(position int, logits []float32) { r[position] = slices.Clone(logits) }
