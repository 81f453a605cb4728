package train

import (
	"time"

	"nmtx/internal/field"
	"nmtx/internal/learner"
	"nmtx/internal/runfolder"
	"nmtx/internal/tensorfile"
	"nmtx/models"
	"nmtx/train/internal/ranks"
)

// checkpoints saves a run's state to its locked folder, and reads it back.
type checkpoints struct {
	folder   runfolder.Folder
	header   *runfolder.Header
	model    *models.Translator
	learner  *learner.Learner
	team     *ranks.Team
	schedule *schedule
	lastSave time.Time
}

// latestCheckpoint names the file that describes the run in a folder, or is "" if there is none.
func latestCheckpoint(folder runfolder.Folder) string {
	return folder.First(runfolder.LastFile, runfolder.BestFile, runfolder.PretrainedFile)
}

// readStoredHeader returns the header of the run in a folder, or nil if there is none. It refuses a run that cannot
// be resumed.
func readStoredHeader(folder runfolder.Folder) (stored *runfolder.Header, err error) {
	file := latestCheckpoint(folder)
	if file == "" {
		return nil, nil
	}
	err = folder.ReadCheckpoint(file, func(h *runfolder.Header, _ *tensorfile.File) error {
		stored = h
		return nil
	})
	if err != nil {
		return nil, cannotResume(folder, err)
	}
	if stored.Settings.Data == "" {
		return nil, field.Errorf("%s holds an imported model, which has no training to resume; choose another %s",
			folder, name("Run"))
	}
	// With at most one validation after step 0, the run was killed between its first two saves, and starts again.
	if log := stored.Schedule.Log; file != runfolder.LastFile && len(log) > 1 && log[len(log)-2].Step > 0 {
		return nil, cannotResume(folder, field.Errorf("%s cannot resume without %s", folder, runfolder.LastFile))
	}
	return stored, nil
}

func cannotResume(folder runfolder.Folder, cause error) error {
	return field.Errorf("%w; to go on from the best weights, give %s %s and another %s",
		cause, name("Init"), folder, name("Run"))
}

// resume reads the state of the stored run, if there is one.
func (c *checkpoints) resume() error {
	file := latestCheckpoint(c.folder)
	if file == "" {
		return c.folder.CheckUnused()
	}
	isAnotherRun := false
	err := c.folder.ReadCheckpoint(file, func(stored *runfolder.Header, tensors *tensorfile.File) error {
		// Another process may have made a run here since readStoredHeader, which did not hold the lock.
		own := c.header.Settings
		var pinned Options
		pinned.Pin(own.Config)
		_, conflict := resolveResumed(pinned, stored.Settings.Config)
		own.Config = stored.Settings.Config
		isAnotherRun = conflict != nil || own != stored.Settings
		if isAnotherRun || file != runfolder.LastFile {
			return nil
		}
		c.schedule.Schedule = stored.Schedule
		return tensors.Read(c.resumable()...)
	})
	if err != nil {
		return cannotResume(c.folder, err)
	}
	if isAnotherRun {
		return c.folder.Refuse("holds another run")
	}
	return nil
}

func (c *checkpoints) weights() []tensorfile.Tensor {
	return runfolder.Weights(c.model.Network.Params())
}

// resumable lists the weights and all else that an update changes.
func (c *checkpoints) resumable() []tensorfile.Tensor {
	firstMoments, secondMoments, average := c.learner.State()
	return runfolder.Resumable(c.model.Network.Params(), firstMoments, secondMoments, average)
}

// save writes a checkpoint, unless that would replace good weights by ones that have diverged.
func (c *checkpoints) save(file string, tensors []tensorfile.Tensor) error {
	if !c.learner.WeightsAreFinite() {
		return ErrDiverged
	}
	c.lastSave = time.Now()
	c.header.Schedule = c.schedule.Schedule
	return c.folder.WriteCheckpoint(file, c.header, tensors)
}

// saveLast writes the checkpoint that the run resumes from.
func (c *checkpoints) saveLast() error {
	if err := c.team.GatherState(); err != nil {
		return err
	}
	return c.save(runfolder.LastFile, c.resumable())
}

// readWeights gives the model the weights of one of the run's checkpoints.
func (c *checkpoints) readWeights(file string) error {
	return c.folder.ReadCheckpoint(file, func(_ *runfolder.Header, tensors *tensorfile.File) error {
		return tensors.Read(c.weights()...)
	})
}
