package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"

	"nmtx/internal/tense/predictor"
	"nmtx/internal/token"
)

// PredictOptions says which English text to predict French tenses for.
type PredictOptions struct {
	// Model is the file that Train wrote.
	Model string
	// Input is the file to read. Empty or "-": Stdin.
	Input               string
	Tokenizer, Encoding string

	Stdin  io.Reader
	Stdout io.Writer
}

// predictedLine is a line of the output of Predict.
type predictedLine struct {
	Phrases []predictedPhrase `json:"phrases"`
}

type predictedPhrase struct {
	phrase
	French      string  `json:"french"`
	Probability float64 `json:"probability"`
}

// Predict writes a JSON object for each line, as soon as it has read it.
func Predict(ctx context.Context, o PredictOptions) error {
	tokenizer, err := token.NewTokenizer(o.Tokenizer, "en")
	if err != nil {
		return err
	}
	model, err := loadFile(o.Model, predictor.MaxBytes, predictor.Load)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; make it with nmtx tense train, or pass --model", o.Model)
	}
	if err != nil {
		return err
	}
	lines, err := openInput(o.Input, o.Stdin, o.Encoding)
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()

	var history predictor.History
	return writeEach(ctx, o.Stdout, func() (any, error) {
		line, err := lines.Read()
		sentence := model.Tag(tokenizer.Tokenize(line))
		phrases := []predictedPhrase{} // not nil, which JSON would write as null
		for i, prediction := range model.Predict(sentence, history) {
			phrases = append(phrases, predictedPhrase{
				phrase:      newPhrase(sentence, i),
				French:      prediction.Tense,
				Probability: math.Round(1000*prediction.Probability) / 1000,
			})
		}
		history = history.After(sentence, model.Context())
		return predictedLine{phrases}, err
	})
}
