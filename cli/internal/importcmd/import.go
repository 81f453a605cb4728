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

	"nmtx/internal/hub"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/importer"
)

// Options says what to import, and where to.
type Options struct {
	importer.Options
	// Model is a folder or, if there is no such folder, a name on the Hugging Face Hub.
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
	files, origin, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	model, err := importer.Import(ctx, files, o.Options)
	if err != nil {
		return nil, nameModel(o.Model, err)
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

// nameModel puts the model's name before an error, unless that starts with it, as those of the hub do.
func nameModel(name string, err error) error {
	if strings.HasPrefix(err.Error(), name) {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func checkEmpty(run string) error {
	entries, err := os.ReadDir(run)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--run: %w", err)
	}
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; choose another --run, or remove that folder", run)
	}
	return nil
}

// open finds the model's files. The origin has only the name and the revision.
func open(ctx context.Context, o Options) (importer.Files, models.Origin, error) {
	info, err := os.Stat(o.Model)
	isPath := filepath.IsAbs(o.Model) || strings.HasPrefix(o.Model, ".")
	if errors.Is(err, fs.ErrNotExist) && !isPath {
		return openRepo(ctx, o)
	}
	if err != nil {
		return nil, models.Origin{}, err
	}
	if !info.IsDir() {
		return nil, models.Origin{}, fmt.Errorf(
			"%s is a file; name the folder that has the model's config.json", o.Model)
	}
	// The name goes into files that are handed on, so it leaves out the folders above.
	path, err := filepath.Abs(o.Model)
	return importer.Folder(o.Model), models.Origin{Name: filepath.Base(path)}, err
}

func openRepo(ctx context.Context, o Options) (importer.Files, models.Origin, error) {
	repo, err := hub.Open(ctx, o.Model, hub.Options{Progress: o.Progress})
	if err != nil {
		return nil, models.Origin{}, fmt.Errorf("there is no folder %s, and %w", o.Model, err)
	}
	if repo.Offline != nil {
		o.Note(fmt.Sprintf("using only the cache: %v", repo.Offline))
	}
	return repo, models.Origin{Name: repo.Name, Revision: repo.Commit}, nil
}
