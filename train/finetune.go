package train

import (
	"context"
	"runtime/debug"

	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
)

// fineTune trains, and scores the model before and after. The starting weights are the first best checkpoint,
// which only a lower validation loss replaces.
func (t *trainer) fineTune(ctx context.Context) error {
	if len(t.schedule.Log) == 0 {
		before, err := t.evaluate(ctx, true)
		if err != nil {
			return err
		}
		if err := t.publish(before); err != nil {
			return err
		}
		debug.FreeOSMemory() // translating had buffers that training does not use
	}
	if err := t.train(ctx); err != nil {
		return err
	}
	return t.reportGain(ctx)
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
		t.notef("fine-tuning did not lower the validation loss, so %s keeps the weights of %s; "+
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
		t.notef("warning: the validation loss fell, but so did both scores; compare the model with %s on more pairs",
			t.Init)
	}
	return nil
}
