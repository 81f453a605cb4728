package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// maxScoredTokens is the longest side of a pair that is scored.
const maxScoredTokens = 1000

// Score returns each line's Reference as if the model had written it, with its log-probability and its links.
// A pair is read whole and as it stands, with nothing protected.
// One with a blank side, or with over 1,000 tokens on a side, gets no IDs and the Score -Inf.
// So does one whose source has more tokens than an imported model can read.
func (t *Translator) Score(ctx context.Context, lines []Line) ([]Translation, error) {
	return t.score(ctx, inputsOf(lines))
}

// scoredPair is a line of one sentence, whose prefix is the whole of its target.
type scoredPair struct {
	line   preparedLine
	target codec.Side
	result *Translation
}

func (t *Translator) score(ctx context.Context, inputs []input) ([]Translation, error) {
	if err := t.canScore(); err != nil {
		return nil, err
	}
	results := make([]Translation, len(inputs))
	maxSource := min(maxScoredTokens, cmp.Or(t.info.Text.MaxTokens, maxScoredTokens))
	var pairs []scoredPair
	var sentences []*sentence
	for i, in := range inputs {
		source := t.tokenize(in)
		whole := t.codec.Whole(source)
		target := t.codec.Target(in.Reference, maxScoredTokens)
		results[i] = Translation{Text: in.Reference, Words: target.Words, Score: math.Inf(-1)}
		if len(whole.Tokens) == 0 || len(whole.Tokens) > maxSource || len(target.Tokens) == 0 {
			continue
		}
		labels, err := t.givenLabels(in.Factors, len(source.Words))
		if err != nil {
			return nil, inLine(i, err)
		}
		line := t.prepare(labels, source, []codec.Sentence{whole}, target.Words)
		s := line.sentences[0]
		s.prefix = append(t.info.Target.IDs(target.Tokens), vocab.End)
		s.faults = nil // there is only one hypothesis, so nothing to rank
		sentences = append(sentences, s)
		pairs = append(pairs, scoredPair{line: line, target: target, result: &results[i]})
	}
	if err := t.searchAll(ctx, sentences); err != nil {
		return nil, err
	}
	for _, pair := range pairs {
		s := pair.line.sentences[0]
		forced := s.candidates[0]
		pair.result.IDs = forced.target
		pair.result.Score = forced.score
		pair.result.Links = s.links(forced, pair.target.Starts)
		pair.line.describeSource(pair.result)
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
