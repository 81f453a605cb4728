package train

import (
	"context"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/score"
	"nmtx/internal/token/codec"
	"nmtx/models/vocab"
)

// decodingBatch has more sentences than an update, since each step reads all of the decoder's weights.
var decodingBatch = corpus.BatchSize{Tokens: 1500}

// scoreTranslations fills in the scores of the greedy translations of the validation pairs.
func (t *trainer) scoreTranslations(ctx context.Context, v *Validation) error {
	c := t.corpus
	modelCodec, err := codec.New(t.model.Text)
	if err != nil {
		return err
	}
	var pairs []int32
	var translations [][]int32
	// An engine keeps its last operands alive, so the run's own would hold on to the decoder's buffers.
	engine, err := kernel.New(t.engine.Path(), t.engine.Threads())
	if err != nil {
		return err
	}
	defer engine.Close()
	decoder := learner.NewDecoder(engine, t.model, t.bf16)
	for _, batch := range c.Batches(c.Valid, decodingBatch, nil) {
		if err := ctx.Err(); err != nil {
			return err
		}
		pairs = append(pairs, batch...)
		translations = append(translations, decoder.Greedy(c, batch)...)
	}
	if c.TargetLines == nil {
		return t.scoreWords(ctx, v, modelCodec, pairs, translations)
	}
	return t.scoreLines(ctx, v, modelCodec, pairs, translations)
}

// scoreWords fills in the BLEU of the tokenizer's words.
func (t *trainer) scoreWords(ctx context.Context, v *Validation, c *codec.Codec, pairs []int32, ids [][]int32) error {
	// This vocabulary also spells the references' tokens that the model's lacks.
	allTokens := vocab.New(t.corpus.Target.Types)
	spell := func(ids []int32) string { return strings.Join(c.Spell(ids, allTokens, nil), " ") }
	var references, translations []string
	for i, pair := range pairs {
		translations = append(translations, spell(ids[i]))
		references = append(references, spell(t.corpus.Target.Sentence(pair)))
	}
	bleu, err := score.BLEU(ctx, references, translations, score.Options{Tokenizer: "none"})
	v.ValidBLEU = &bleu
	return err
}

// scoreLines fills in BLEU and chrF as nmtx score computes them.
func (t *trainer) scoreLines(ctx context.Context, v *Validation, c *codec.Codec, pairs []int32, ids [][]int32) error {
	var references, translations score.Text
	for i, pair := range pairs {
		reference := t.corpus.TargetLines[pair]
		if t.options.Lowercase {
			reference = strings.ToLower(reference)
		}
		references.Lines = append(references.Lines, reference)
		translations.Lines = append(translations.Lines, c.Text(ids[i], t.model.Target))
	}
	report, err := score.Lines(ctx, references, []score.Text{translations}, score.Options{})
	if err != nil {
		return err
	}
	v.ValidBLEU = &report.Metrics[0].Scores[0].Value
	v.ValidChrF = &report.Metrics[1].Scores[0].Value
	return nil
}
