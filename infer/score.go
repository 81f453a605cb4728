package infer

import (
	"context"
	"errors"
	"fmt"
	"math"

	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
)

// maxScoredTokens is the longest side of a pair that is scored.
const maxScoredTokens = 1000

// Score returns each line's Reference as if the model had written it, with its log-probability and its links.
// A pair is read whole. One with a blank side, or with over 1,000 tokens on a side, gets no IDs and the Score -Inf.
func (t *Translator) Score(ctx context.Context, lines []Line) ([]Translation, error) {
	if err := t.canScore(); err != nil {
		return nil, err
	}
	results := make([]Translation, len(lines))
	var sentences []*sentence
	for i, line := range lines {
		_, words := t.codec.Words("", line.Reference)
		results[i] = Translation{Text: line.Reference, Words: words, Score: math.Inf(-1)}
		var target []int32
		for _, word := range words[:min(len(words), maxScoredTokens+1)] {
			target = append(target, t.info.Target.IDs(t.codec.Pieces(word))...)
		}
		source := t.codec.Whole(line.Text)
		if min(len(source.Tokens), len(target)) == 0 || max(len(source.Tokens), len(target)) > maxScoredTokens {
			continue
		}
		parts, err := t.prepare(i, line, []codec.Sentence{source})
		if err != nil {
			return nil, err
		}
		parts[0].prefix, parts[0].faults = append(target, vocab.End), nil
		sentences = append(sentences, parts[0])
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return nil, err
	}
	for _, s := range sentences {
		result, found, position := &results[s.line], s.found[0], 0
		result.IDs, result.Score = found.target, found.score
		s.describeSource(result)
		for _, word := range result.Words {
			result.Links, position = append(result.Links, s.Places[found.attended[position]]), position+len(t.codec.Pieces(word))
		}
	}
	return results, nil
}

func (t *Translator) canScore() error {
	if t.options.BanUnknown {
		return errors.New("--ban-unk would make every translation with an unknown word impossible; score without it")
	}
	if !t.takesPrefix {
		return fmt.Errorf("%s cannot score given translations; export the model again, without --shortlist", t.path)
	}
	return nil
}
