// Package importcmd is the body of nmtx import: it makes a run folder of a model that was trained elsewhere.
package importcmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nmtx/cli/internal/progress"
	"nmtx/internal/hub"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/importer"
)

// Options says what to import, and where to.
type Options struct {
	importer.Options
	// Model is a folder, the weight file of a Marian model or, if there is no such path, a name on the hub.
	Model string
	// Run is the folder to make. It may exist if it is empty.
	Run string
	// Progress is as in hub.Options.
	Progress func(file string, done, total int64)
	Note     func(message string)
}

// Run writes the run folder, and returns the model that it holds. If it fails, it leaves only the hub's cache changed.
func Run(ctx context.Context, o Options) (*importer.Model, error) {
	if err := checkEmpty(o.Run); err != nil {
		return nil, err
	}
	files, origin, err := open(ctx, &o)
	if err != nil {
		return nil, err
	}
	model, err := importer.Import(ctx, files, o.Options)
	if err != nil {
		return nil, nameModel(o.Model, err)
	}
	for _, note := range model.Notes {
		o.Note(note)
	}
	model.Origin.Name = origin.Name
	model.Origin.Revision = origin.Revision
	description := runfolder.Description{
		Architecture: model.Architecture,
		Details:      model.Details,
		Settings:     model.Settings,
	}
	if err := runfolder.Folder(o.Run).Create(ctx, model.Translator, description); err != nil {
		return nil, err
	}
	return model, nil
}

// nameModel puts the model's name before an error, unless the error starts with the name, as the hub's errors do.
func nameModel(name string, err error) error {
	if strings.HasPrefix(err.Error(), name) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// checkEmpty refuses a folder with any file but those that an import leaves if it is killed.
func checkEmpty(run string) error {
	entries, err := os.ReadDir(run)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--run: %w", err)
	}
	for _, entry := range entries {
		info, err := entry.Info()
		isEmptyLog := err == nil && entry.Name() == runfolder.LogFile && info.Size() == 0
		if !isEmptyLog && !isLeftover(entry.Name()) {
			return fmt.Errorf("%s is not empty; choose another --run, or remove that folder", run)
		}
	}
	return nil
}

// open finds the model's files, and sets o.Weights if o.Model is a file. The origin has only the name and the revision.
func open(ctx context.Context, o *Options) (importer.Files, models.Origin, error) {
	info, err := os.Stat(o.Model)
	isPath := filepath.IsAbs(o.Model) || strings.HasPrefix(o.Model, ".")
	if errors.Is(err, fs.ErrNotExist) && !isPath {
		return openRepo(ctx, o)
	}
	if err != nil {
		return nil, models.Origin{}, err
	}
	folder := o.Model
	if !info.IsDir() {
		if !importer.IsMarianWeights(info.Name()) {
			return nil, models.Origin{}, fmt.Errorf("%s is a file; name the folder that has the model's files", o.Model)
		}
		folder, o.Weights = filepath.Dir(o.Model), info.Name()
	}
	// The model's name is stored in exported files, which users share, so it must not reveal the whole path.
	path, err := filepath.Abs(folder)
	return importer.Folder(folder), models.Origin{Name: filepath.Base(path)}, err
}

// openRepo is open for a model on the Hugging Face Hub.
func openRepo(ctx context.Context, o *Options) (importer.Files, models.Origin, error) {
	// If the name starts with a local folder, it is likely a mistyped path, which must not be sent to the hub.
	owner, _, _ := strings.Cut(o.Model, "/")
	if info, err := os.Stat(owner); err == nil && info.IsDir() && !strings.Contains(o.Model, "@") {
		return nil, models.Origin{}, fmt.Errorf(
			"there is no folder %s in %s; to fetch a model of that name from the hub, write %s@main",
			strings.TrimPrefix(o.Model, owner+"/"), owner, o.Model)
	}
	repo, err := hub.Open(ctx, o.Model, hub.Options{Progress: o.Progress})
	if err != nil {
		return nil, models.Origin{}, fmt.Errorf("there is no folder %s, and %w", o.Model, err)
	}
	if repo.Offline != nil {
		o.Note(fmt.Sprintf("using only the cache: %v", repo.Offline))
	}
	return repo, models.Origin{Name: repo.Name, Revision: repo.Commit}, nil
}

// isLeftover reports whether a file is the lock of a run folder, or the temporary form of one of its files.
func isLeftover(name string) bool {
	return name == ".lock" || strings.HasPrefix(name, "."+runfolder.BestFile) ||
		strings.HasPrefix(name, "."+runfolder.LogFile)
}

// announcedBytes is the size from which a download gets a line of its own.
const announcedBytes = 5_000_000

// ShowDownloads returns the Options.Progress that draws on a display.
func ShowDownloads(display *progress.Display) func(file string, done, total int64) {
	var (
		current   string
		started   time.Time
		firstByte int64 // more than 0 if the download was resumed
	)
	return func(file string, done, total int64) {
		if file != current || done < firstByte {
			current = file
			started = time.Now()
			firstByte = done
			if total >= announcedBytes {
				display.Printf("downloading %s, %.0f MB", file, float64(total)/1e6)
			}
		}
		if done == firstByte {
			return
		}
		left := time.Duration(float64(time.Since(started)) * float64(total-done) / float64(done-firstByte))
		display.Update(int(done/1000), int(total/1000), left, "%d of %d MB", done/1e6, total/1e6)
	}
}
