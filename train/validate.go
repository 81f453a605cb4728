package train

import (
	"context"
	"strings"

	"nmtx/internal/learner"
	"nmtx/internal/score"
	"nmtx/internal/store/runfolder"
	"nmtx/internal/store/tensorfile"
	"nmtx/internal/text/codec"
	"nmtx/models/vocab"
)

// validate follows the last update of an epoch or of the run. It saves the best weights before
// the checkpoint that records them, so a kill between the two only repeats work.
func (t *trainer) validate() error {
	o := t.options
	validation, err := t.keepIfBest()
	if err != nil {
		return err
	}
	endsPretraining := t.schedule.Step == o.PretrainEpochs*t.stepsPerEpoch
	if endsPretraining {
		if err := t.startFromPretrained(); err != nil {
			return err
		}
	}
	if err := t.save(runfolder.LastFile, t.resumable()); err != nil {
		return err
	}
	o.Validated(validation)
	if endsPretraining {
		o.notef("pre-training is over: going on from its best weights with --loss %s", o.Loss)
	}
	return t.folder.WriteLog(t.schedule.Log)
}

// keepIfBest judges the weights, or their average, on the validation pairs, and saves them if they are the best.
func (t *trainer) keepIfBest() (Validation, error) {
	t.learner.SwapAverage()
	defer t.learner.SwapAverage()
	epoch := (t.schedule.Step - 1) / t.stepsPerEpoch
	v := Validation{Epoch: epoch + 1, Loss: t.lossOf(epoch)}
	t.useLoss(v.Loss)
	v.ValidLoss = t.validLoss()
	if !learner.IsFinite(v.ValidLoss) {
		return Validation{}, t.diverged()
	}
	if t.options.ValidBLEU {
		bleu, err := t.validBLEU()
		if err != nil {
			return Validation{}, err
		}
		v.ValidBLEU = &bleu
	}
	endsEpoch := t.schedule.Step%t.stepsPerEpoch == 0
	v = t.schedule.record(v, endsEpoch)
	switch {
	case !v.Best:
		return v, nil
	case epoch < t.options.PretrainEpochs:
		return v, t.save(runfolder.PretrainedFile, t.weights())
	default:
		return v, t.save(runfolder.BestFile, t.weights())
	}
}

func (t *trainer) validBatches() [][]int32 {
	return t.corpus.Batches(t.corpus.Valid, t.options.batchSize(), nil)
}

// validLoss returns the loss per target token.
func (t *trainer) validLoss() float64 {
	var totals runfolder.Totals
	for _, pairs := range t.validBatches() {
		loss, tokens := t.learner.Evaluate(t.corpus, pairs)
		totals.Loss += loss
		totals.Tokens += tokens
	}
	return totals.MeanLoss()
}

// validBLEU scores the greedy translations of the validation pairs, on the tokenizer's words.
func (t *trainer) validBLEU() (float64, error) {
	modelCodec, err := codec.New(t.model.Text)
	if err != nil {
		return 0, err
	}
	// This vocabulary also spells the references' tokens that the model's lacks.
	allTokens := vocab.New(t.corpus.Target.Types)
	spell := func(ids []int32) string { return strings.Join(modelCodec.Spell(ids, allTokens, nil), " ") }
	var references, translations []string
	for _, pairs := range t.validBatches() {
		for i, translation := range t.learner.Greedy(t.corpus, pairs) {
			translations = append(translations, spell(translation))
			references = append(references, spell(t.corpus.Target.Sentence(pairs[i])))
		}
	}
	return score.BLEU(context.Background(), references, translations, score.Options{Tokenizer: "none"})
}

// startFromPretrained begins a new phase with the best weights of pre-training.
func (t *trainer) startFromPretrained() error {
	t.learner.ResetOptimizer()
	t.schedule.startPhase(t.options.Rate)
	return t.folder.ReadCheckpoint(runfolder.PretrainedFile, func(_ *runfolder.Header, file *tensorfile.File) error {
		return file.Read(t.weights()...)
	})
}
