package train

import (
	"context"
	"strings"

	"nmtx/internal/corpus"
	"nmtx/internal/kernel"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/internal/score"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/vocab"
	"nmtx/train/internal/dataset"
)

// decodingBatch has more sentences than an update, since each step of decoding reads all of the decoder's weights.
var decodingBatch = corpus.BatchSize{Tokens: 1500}

// validator measures a model's present weights on the validation pairs.
type validator struct {
	data   *dataset.Dataset
	model  *models.Translator
	engine *kernel.Engine
	bf16   bool
}

// measure returns a validation that has the learner's loss per target token, and its count of misses.
func (v validator) measure(l *learner.Learner, size corpus.BatchSize) (result Validation) {
	var totals runfolder.Totals
	for _, pairs := range v.data.Batches(v.data.Valid, size, nil) {
		loss, tokens := l.Evaluate(v.data.Corpus, pairs)
		totals.Loss += loss
		totals.Tokens += tokens
		result.ValidMisses += l.Misses()
	}
	result.ValidLoss = totals.MeanLoss()
	return result
}

// translate returns the validation pairs in the order of decoding, and the greedy translation of each.
func (v validator) translate(ctx context.Context) (pairs []int32, translations [][]int32, err error) {
	// An engine keeps its last operands alive, so the run's own engine would hold on to the decoder's buffers.
	engine, err := kernel.New(v.engine.Path(), v.engine.Threads())
	if err != nil {
		return nil, nil, err
	}
	defer engine.Close()
	decoder := learner.NewDecoder(engine, v.model, v.bf16)
	for _, batch := range v.data.Batches(v.data.Valid, decodingBatch, nil) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		pairs = append(pairs, batch...)
		translations = append(translations, decoder.Greedy(v.data.Corpus, batch)...)
	}
	return pairs, translations, nil
}

// score fills in the scores of the greedy translations. If the corpus has kept its lines, those are BLEU and chrF as
// package score computes them on raw text. Otherwise it is the BLEU of the tokenizer's words.
func (v validator) score(ctx context.Context, dst *Validation) error {
	pairs, ids, err := v.translate(ctx)
	if err != nil {
		return err
	}
	coder, err := codec.New(v.model.Text)
	if err != nil {
		return err
	}
	var references, translations score.Text
	if v.data.TargetLines == nil {
		allTokens := vocab.New(v.data.Target.Types) // with the references' tokens that the model lacks
		spell := func(ids []int32) string { return strings.Join(coder.Spell(ids, allTokens, nil), " ") }
		for i, pair := range pairs {
			references.Lines = append(references.Lines, spell(v.data.Target.Sentence(pair)))
			translations.Lines = append(translations.Lines, spell(ids[i]))
		}
		bleu, err := score.BLEU(ctx, references.Lines, translations.Lines, score.Options{Tokenizer: "none"})
		dst.ValidBLEU = &bleu
		return err
	}
	for i, pair := range pairs {
		reference := v.data.TargetLines[pair]
		if v.model.Text.Lowercase {
			reference = strings.ToLower(reference)
		}
		references.Lines = append(references.Lines, reference)
		translations.Lines = append(translations.Lines, coder.Text(ids[i], v.model.Target))
	}
	report, err := score.Lines(ctx, references, []score.Text{translations}, score.Options{})
	if err != nil {
		return err
	}
	dst.ValidBLEU, dst.ValidChrF = &report.Metrics[0].Scores[0].Value, &report.Metrics[1].Scores[0].Value
	return nil
}
