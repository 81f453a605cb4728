package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"nmtx/internal/lines"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/token"
)

type predictedPhrase struct {
	phrase
	French      string  `json:"french"`
	Probability float64 `json:"probability"`
}

// Predict writes a JSON object for each line of English, as soon as it has read it. modelPath is Train's file.
func Predict(ctx context.Context, s Stream, modelPath, tokenizerKind string) error {
	tokenizer, err := token.NewTokenizer(tokenizerKind, "en")
	if err != nil {
		return err
	}
	model, err := loadFile(modelPath, predictor.MaxBytes, predictor.Load)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; make it with nmtx tense train, or pass --model", modelPath)
	}
	if err != nil {
		return err
	}
	next := func(input *lines.Reader) (func() verbs.Sentence, error) {
		line, err := input.Read()
		return func() verbs.Sentence { return model.Tag(tokenizer.Tokenize(line)) }, err
	}
	var history predictor.History
	return s.writeEach(ctx, next, func(sentence verbs.Sentence) any {
		phrases := []predictedPhrase{} // not nil, which JSON would write as null
		for i, prediction := range model.Predict(sentence, history) {
			phrases = append(phrases, predictedPhrase{
				phrase:      newPhrase(sentence, i),
				French:      prediction.Tense,
				Probability: math.Round(1000*prediction.Probability) / 1000,
			})
		}
		history = history.After(sentence, model.Context())
		return map[string]any{"phrases": phrases}
	})
}
