package train

import (
	"context"
	"runtime/debug"

	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
)

// fineTune trains, and scores the model before and after. The starting weights are the first best checkpoint,
// which only a better validation replaces. If the run adds a subject, any validation does: the starting model may
// translate as well, but cannot obey.
func (t *trainer) fineTune(ctx context.Context) error {
	if len(t.schedule.Log) == 0 {
		before, err := t.evaluate(ctx, true)
		if err != nil {
			return err
		}
		if err := t.publish(before); err != nil {
			return err
		}
		if t.addsSubject {
			t.schedule.Best = nil
		}
		debug.FreeOSMemory() // translating had buffers that training does not use
	}
	if err := t.train(ctx); err != nil {
		return err
	}
	return t.reportGain(ctx)
}

// cautiousKeep is the share of the starting weights in a model that has learned nothing that validation can show.
const cautiousKeep = 0.7

// keepForValidation returns the share of the starting weights in the next checkpoint. Under BestByAccuracy that is
// Keep only if the result clearly beats the starting model. Otherwise the corpus has little to teach, and the
// trained weights would mostly add noise.
func (t *trainer) keepForValidation() float64 {
	if !t.fineTunes() || t.addsSubject || t.BestBy != BestByAccuracy || t.Keep == 0 || t.Keep >= cautiousKeep {
		return t.Keep
	}
	defer t.learner.Blend(t.Keep)()
	before := t.schedule.Log[0].ValidMisses
	if gain := before - t.validator.measure(t.learner, t.batchSize()).ValidMisses; float64(gain) > 2*missNoise(before) {
		return t.Keep
	}
	return cautiousKeep
}

// reportGain scores the best checkpoint, and tells how it compares with the start. No update can follow.
func (t *trainer) reportGain(ctx context.Context) error {
	before := t.schedule.Log[0]
	best := before
	for _, v := range t.schedule.Log {
		if v.Best {
			best = v
		}
	}
	if best.Step == 0 {
		t.notef("fine-tuning did not improve on the validation pairs, so %s keeps the weights of %s; "+
			"try more pairs, or a lower %s in another %s", t.Run, t.Init, name("Rate"), name("Run"))
		return nil
	}
	file := t.checkpoints.folder.First(runfolder.BestFile, runfolder.PretrainedFile)
	if err := t.checkpoints.readWeights(file); err != nil {
		return err
	}
	// Decoding needs memory of its own, so that of the optimizer is freed first.
	*t.learner = learner.Learner{}
	debug.FreeOSMemory()
	var after Validation
	if err := t.validator.score(ctx, &after); err != nil {
		return err
	}
	t.notef("greedy translations of %d validation pairs, before and after: BLEU %.2f to %.2f, chrF %.2f to %.2f",
		len(t.data.Valid), *before.ValidBLEU, *after.ValidBLEU, *before.ValidChrF, *after.ValidChrF)
	if *after.ValidBLEU < *before.ValidBLEU && *after.ValidChrF < *before.ValidChrF {
		t.notef("warning: both scores fell; compare the model with %s on more pairs",
			t.Init)
	}
	return nil
}
