package train

import (
	"context"
	"runtime/debug"

	"nmtx/internal/runfolder"
)

// fineTune is train between two judgements of the model. The first makes the starting weights the best checkpoint,
// which only a lower validation loss replaces.
func (t *trainer) fineTune(ctx context.Context) error {
	if len(t.schedule.Log) == 0 {
		before, err := t.keepIfBest(ctx, true)
		if err != nil {
			return err
		}
		t.options.Validated(before)
		if err := t.folder.WriteLog(t.schedule.Log); err != nil {
			return err
		}
		debug.FreeOSMemory() // translating had buffers that training does not use
	}
	if err := t.train(ctx); err != nil {
		return err
	}
	return t.reportGain(ctx)
}

// reportGain scores the best checkpoint, and tells how it compares with the start. It ends the learner's life.
func (t *trainer) reportGain(ctx context.Context) error {
	o := t.options
	before := t.schedule.Log[0]
	if before.Step > 0 || before.ValidChrF == nil {
		return nil // the run was begun with flags in place of the preset, and so has no such line
	}
	best := before
	for _, v := range t.schedule.Log {
		if v.Best {
			best = v
		}
	}
	if best.Step == 0 {
		o.notef("fine-tuning did not lower the validation loss, so %s keeps the weights of %s; "+
			"try more pairs, or a lower --lr in another --run", t.folder, o.Init)
		return nil
	}
	t.learner = nil
	debug.FreeOSMemory()
	if err := t.readWeights(t.folder.First(runfolder.BestFile, runfolder.PretrainedFile)); err != nil {
		return err
	}
	var after Validation
	if err := t.scoreTranslations(ctx, &after); err != nil {
		return err
	}
	o.notef("greedy translations of %d validation pairs, before and after: BLEU %.2f to %.2f, chrF %.2f to %.2f",
		len(t.corpus.Valid), *before.ValidBLEU, *after.ValidBLEU, *before.ValidChrF, *after.ValidChrF)
	if *after.ValidBLEU < *before.ValidBLEU && *after.ValidChrF < *before.ValidChrF {
		o.notef("warning: the validation loss fell, but so did both scores; compare the model with %s on more pairs",
			o.Init)
	}
	return nil
}
