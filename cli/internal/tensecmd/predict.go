package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"nmtx/internal/tense/predictor"
	"nmtx/internal/text"
)

// Predict is the job of nmtx tense predict.
type Predict struct {
	Model               string // the file that Train wrote
	Input               string // the file to read; "" or "-" for the reader that Run is given
	Tokenizer, Encoding string
}

type prediction struct {
	phrase
	French      string  `json:"french"`
	Probability float64 `json:"probability"`
}

// Run writes a JSON object for each line, as soon as it has read it.
func (j Predict) Run(ctx context.Context, w io.Writer, stdin io.Reader) error {
	tokenizer, err := text.NewTokenizer(j.Tokenizer, "en")
	if err != nil {
		return err
	}
	model, err := open(j.Model)
	if err != nil {
		return err
	}
	var lines *text.Reader
	if j.Input == "" || j.Input == "-" {
		lines, err = text.NewReader(stdin, "standard input", j.Encoding)
	} else {
		lines, err = text.Open(j.Input, j.Encoding)
	}
	if err != nil {
		return err
	}
	defer func() { _ = lines.Close() }()
	encoder := newEncoder(w)
	var history predictor.History
	for ctx.Err() == nil {
		line, err := lines.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		s, phrases := model.Tag(tokenizer.Tokenize(line)), []prediction{}
		for i, p := range model.Predict(s, history) {
			phrases = append(phrases, prediction{newPhrase(s, i), p.Tense, math.Round(1000*p.Probability) / 1000})
		}
		if err := encoder.Encode(map[string]any{"phrases": phrases}); err != nil {
			return err
		}
		history = history.After(s, model.Context())
	}
	return ctx.Err()
}

func open(path string) (*predictor.Model, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; make it with nmtx tense train, or pass --model", path)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, predictor.MaxBytes))
	if err != nil {
		return nil, err
	}
	model, err := predictor.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}
