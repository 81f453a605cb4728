package infer

import (
	"context"
	"strings"
	"unicode"

	"nmtx/internal/text/markup"
)

// translateMarked translates texts with marks, which must be valid. Each result has every mark of its text exactly
// once, and its pairs are well nested, whatever the model does. The Translation beside it has the same string, and
// holds what a job counts and flags.
func (t *Translator) translateMarked(ctx context.Context, texts []markup.Text) ([]markup.Text, []Translation, error) {
	var lines []string
	for _, text := range texts {
		for part := range text.Parts() {
			if part.Kind == markup.Plain {
				lines = append(lines, strings.TrimSpace(part.String))
			}
		}
	}
	parts, err := t.Translate(ctx, lines)
	if err != nil {
		return nil, nil, err
	}
	results := make([]markup.Text, len(texts))
	translations := make([]Translation, len(texts))
	for i, text := range texts {
		whole := &translations[i]
		results[i] = text.MapPlain(func(plain string) string {
			part := parts[0]
			parts = parts[1:]
			whole.IDs = append(whole.IDs, part.IDs...)
			whole.Score += part.Score
			whole.UnknownSource += part.UnknownSource
			start := len(plain) - len(strings.TrimLeftFunc(plain, unicode.IsSpace))
			return plain[:start] + part.Text + plain[start+len(strings.TrimSpace(plain)):]
		})
		whole.Text = results[i].String
	}
	return results, translations, nil
}
