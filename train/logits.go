package train

import (
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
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
	return learner.Logits(engine, model, pairs), nil
}
