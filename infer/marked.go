package infer

import (
	"context"

	"nmtx/internal/format/markup"
)

// translateMarked translates texts with marks, which must be valid. Each result has every mark of its text exactly
// once, and its pairs are well nested, whatever the model does. The Translation beside it has the same string, and
// holds what a job counts and flags.
func (t *Translator) translateMarked(ctx context.Context, texts []markup.Text) ([]markup.Text, []Translation, error) {
	inputs := make([]input, len(texts))
	for i, text := range texts {
		inputs[i] = input{Line: Line{Text: text.String}, marked: true, marks: text.Marks}
	}
	translations, err := t.translate(ctx, inputs)
	if err != nil {
		return nil, nil, err
	}
	results := make([]markup.Text, len(texts))
	for i, translation := range translations {
		results[i] = markup.Text{String: translation.Text, Marks: translation.marks}
	}
	return results, translations, nil
}
