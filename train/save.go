package train

import (
	"context"
	"fmt"
	"strings"
	"time"

	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
)

// maxKeptTokens is about the most tokens of training pairs that a run folder keeps for learning a shortlist.
const maxKeptTokens = 8_000_000

func (t *trainer) writePairs() error {
	return t.folder.WritePairs(t.corpus.TrainingPairs(t.model, maxKeptTokens), t.data)
}

// describeRun writes the files that do not wait for a checkpoint: the pairs, the log so far and the recipe.
func (t *trainer) describeRun() error {
	o := t.options
	if !t.inBlocks { // blocks are written with the pairs of their sample
		if err := t.writePairs(); err != nil {
			return err
		}
	}
	if err := t.folder.WriteLog(t.schedule.Log); err != nil {
		return err
	}
	config := runfolder.Config{
		Model:     t.header.Settings.Model,
		Recipe:    runfolder.Recipe(o.Recipe),
		Epochs:    o.Epochs,
		Steps:     o.Steps,
		Precision: o.Precision,
	}
	if t.fineTunes || o.Keep > 0 {
		config.Keep = &o.Keep
	}
	if t.fineTunes || o.Patience > 0 {
		config.Patience = &o.Patience
	}
	// The default weight is left out, so that it follows another --emb-form.
	if o.EmbWeight != defaultEmbWeights[o.EmbForm] {
		config.EmbWeight = o.EmbWeight
	}
	return t.folder.WriteConfig(config)
}

func (t *trainer) weights() []tensorfile.Tensor { return runfolder.Weights(t.model.Network.Params()) }

// resumable lists the weights and all else that an update changes.
func (t *trainer) resumable() []tensorfile.Tensor {
	firstMoments, secondMoments, average := t.learner.State()
	return runfolder.Resumable(t.model.Network.Params(), firstMoments, secondMoments, average)
}

// save writes a checkpoint, unless that would replace good weights by ones that have diverged.
func (t *trainer) save(name string, tensors []tensorfile.Tensor) error {
	if !t.learner.WeightsAreFinite() {
		return t.diverged()
	}
	t.lastSave = time.Now()
	t.header.Schedule = runfolder.Schedule(t.schedule)
	return t.folder.WriteCheckpoint(name, &t.header, tensors)
}

// saveLast writes the checkpoint that the run resumes from.
func (t *trainer) saveLast() error {
	if err := t.gatherState(); err != nil {
		return err
	}
	return t.save(runfolder.LastFile, t.resumable())
}

// saveIfDue saves when the time has come or ctx has ended, and then returns ctx's error.
func (t *trainer) saveIfDue(ctx context.Context) error {
	stop := ctx.Err()
	due := t.options.SaveEvery > 0 && time.Since(t.lastSave) >= t.options.SaveEvery
	if stop == nil && !due {
		return nil
	}
	if t.schedule.Since.Updates > 0 {
		if err := t.saveLast(); err != nil {
			return err
		}
	}
	if stop != nil && t.schedule.Step > 0 {
		t.options.notef("saved %s at step %d; the same command resumes it", t.folder, t.schedule.Step)
	}
	return stop
}

// resume takes up the run in the locked folder, if there is one.
func (t *trainer) resume() error {
	name := t.folder.First(runfolder.LastFile, runfolder.BestFile, runfolder.PretrainedFile)
	if name == "" {
		return t.folder.CheckUnused()
	}
	var refusal error
	err := t.folder.ReadCheckpoint(name, func(stored *runfolder.Header, file *tensorfile.File) error {
		refusal = t.checkResumable(name, stored)
		if refusal != nil || name != runfolder.LastFile {
			return nil
		}
		t.schedule = schedule(stored.Schedule)
		return file.Read(t.resumable()...)
	})
	if err != nil {
		return fmt.Errorf("%w; to go on from the best weights, give --init %s and another --run", err, t.folder)
	}
	return refusal
}

// storedHeader describes the run in the folder. It is zero if there is none. Any fault is left for resume to tell.
func (t *trainer) storedHeader() (header runfolder.Header) {
	_ = t.folder.ReadCheckpoint(runfolder.LastFile, func(stored *runfolder.Header, _ *tensorfile.File) error {
		header = *stored
		return nil
	})
	return header
}

// checkResumable refuses a checkpoint of another run, and one that is too little to go on from.
func (t *trainer) checkResumable(name string, stored *runfolder.Header) error {
	if stored.Settings.Data == "" {
		return fmt.Errorf("%s holds an imported model, which has no training to resume; choose another --run", t.folder)
	}
	if effective(stored.Settings) != effective(t.header.Settings) {
		found := strings.Join(runfolder.Differences(stored.Settings, t.header.Settings), ", ")
		return fmt.Errorf("%s holds a run made with %s; choose another --run, or remove that folder", t.folder, found)
	}
	// With at most one validation since its start, the run was killed between its first two saves, and starts again.
	log := stored.Schedule.Log
	if name != runfolder.LastFile && len(log) > 1 && log[len(log)-2].Step > 0 {
		return fmt.Errorf("%s cannot resume without %s; "+
			"to go on from its best weights, give --init %[1]s and another --run", t.folder, runfolder.LastFile)
	}
	return nil
}

// effective leaves out the settings that the loss does not use.
func effective(s runfolder.Settings) runfolder.Settings {
	if s.Loss == LossEntropy {
		s.EmbForm = ""
		s.EmbWeight = 0
	}
	return s
}
