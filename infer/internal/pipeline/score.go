package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"nmtx/internal/field"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// maxScoredTokens is the longest side of a pair that is scored.
const maxScoredTokens = 1000

// scoredPair is a line as one sentence, whose prefix is the whole of its target.
type scoredPair struct {
	text   encodedText
	target codec.Side
	result *Result
}

// Score returns each input's Reference as if the model had written it, as infer.Translator.Score describes.
func (pl *Pipeline) Score(ctx context.Context, inputs []Input) ([]Result, error) {
	if err := pl.CanScore(); err != nil {
		return nil, err
	}
	ctx = markIfBulk(ctx, inputs)
	results := make([]Result, len(inputs))
	maxSource := min(maxScoredTokens, cmp.Or(pl.Model.Text.MaxTokens, maxScoredTokens))
	var pairs []scoredPair
	var sentences []*sentence
	for i, in := range inputs {
		source := pl.codec.Source(in.Text)
		whole := pl.codec.Whole(source)
		target := pl.codec.Target(in.Reference, maxScoredTokens)
		results[i].Translation = Translation{Text: in.Reference, Words: target.Words, Score: math.Inf(-1)}
		if len(whole.Tokens) == 0 || len(whole.Tokens) > maxSource || len(target.Tokens) == 0 {
			continue
		}
		labels, err := pl.givenLabels(in.Factors, len(source.Words))
		if err != nil {
			return nil, inLine(i, err)
		}
		e := pl.encode(labels, source, []codec.Sentence{whole}, target.Words)
		s := e.sentences[0]
		s.prefix = append(pl.Model.Target.IDs(target.Tokens), vocab.End)
		s.demands = nil // there is only one hypothesis, so nothing to rank
		sentences = append(sentences, s)
		pairs = append(pairs, scoredPair{text: e, target: target, result: &results[i]})
	}
	if err := pl.search(ctx, sentences); err != nil {
		return nil, err
	}
	for _, pair := range pairs {
		s := pair.text.sentences[0]
		forced := s.candidates[0]
		pair.result.IDs = forced.Target
		pair.result.Score = forced.Score
		pair.result.Confidence = pl.fit(s, forced.Hypothesis).Confidence()
		pair.result.Links = s.links(forced, pair.target.Starts)
		pair.text.describeSource(pair.result)
	}
	return results, nil
}

// CanScore returns the reason why Score would fail, if there is one.
func (pl *Pipeline) CanScore() error {
	if pl.options.BanUnknown {
		return field.Errorf("%s would make every translation with an unknown word impossible; score without it",
			field.Name("BanUnknown"))
	}
	if !pl.Model.Scorable {
		return fmt.Errorf("%s cannot score given translations; export the model again", pl.Model.Name)
	}
	return nil
}
