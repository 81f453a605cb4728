package runfolder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"nmtx/models"
	"nmtx/models/arch"
)

// Description holds what a checkpoint needs to rebuild a network, which a models.Translator does not have.
type Description struct {
	// Architecture and Details are as in Header.
	Architecture string
	Details      json.RawMessage
	// Settings must agree with the model. Its zero fields take their defaults.
	Settings arch.Settings
}

// Create makes the folder a run at step 0, with the model as its best checkpoint and an empty log.
// It can be loaded, exported and started from. No corpus and no recipe led to it, so it has neither
// PairsFile nor ConfigFile. A folder that already holds a run is refused.
//
// If it fails or ctx ends, it removes the files and the folders that it has made.
func (f Folder) Create(ctx context.Context, model *models.Translator, description Description) error {
	h := describe(model, description)
	if err := h.checkDescribes(model); err != nil {
		return fmt.Errorf("%s: %w", f, err)
	}
	newFolders := missingFolders(string(f))
	err := f.lockAndFill(ctx, model, h)
	if err != nil {
		for _, path := range newFolders {
			_ = os.Remove(path) // which leaves a folder that another process has written to
		}
	}
	return err
}

// Unsaved returns the checkpoint that Create and then Load would give, without writing anything.
func Unsaved(model *models.Translator, description Description) *Checkpoint {
	return &Checkpoint{Model: model, Header: describe(model, description)}
}

// missingFolders returns path and the folders above it, from the innermost, as far as they do not exist.
func missingFolders(path string) []string {
	var missing []string
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, path)
	}
	return missing
}

func (f Folder) lockAndFill(ctx context.Context, model *models.Translator, h *Header) error {
	newFiles := slices.DeleteFunc([]string{BestFile, LogFile, TenseModelFile, lockFile}, f.Has)
	unlock, err := f.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if f.First(LastFile, BestFile, PretrainedFile) != "" {
		return f.Refuse("already holds a run")
	}
	if err := f.CheckUnused(); err != nil {
		return err
	}
	err = f.fill(model, h)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		for _, name := range newFiles {
			_ = os.Remove(f.Path(name)) // it may not have been written yet
		}
	}
	return err
}

func (f Folder) fill(model *models.Translator, h *Header) error {
	if model.Tense != nil {
		if err := f.WriteTenseModel(model.Tense); err != nil {
			return err
		}
	}
	if err := f.WriteLog(nil); err != nil {
		return err
	}
	// The checkpoint comes last, so that a folder that has one is complete.
	return f.WriteCheckpoint(BestFile, h, Weights(model.Network.Params()))
}

func describe(model *models.Translator, description Description) *Header {
	h := &Header{
		Architecture: description.Architecture,
		Details:      description.Details,
		Tokens: Tokens{
			SourceWords:  model.Source.Words(),
			TargetWords:  model.Target.Words(),
			Merges:       model.Text.Merges,
			SourcePieces: model.Text.SourcePieces,
			TargetPieces: model.Text.TargetPieces,
			Typography:   model.Text.Typography,
		},
		MaxTokens: model.Text.MaxTokens,
		Origin:    model.Origin,
		Search:    model.Search,
	}
	h.Settings.Model = description.Settings.Or(arch.Defaults())
	h.Settings.MaxLength = model.Text.MaxLength
	h.nameArchitecture()
	if model.Shortlist != nil {
		h.Shortlist = model.Shortlist.Bytes()
	}
	for _, factor := range model.Factors {
		h.Factors = append(h.Factors, Factor{Name: factor.Name, Labels: factor.Labels.Words()})
	}
	return h
}

// checkDescribes refuses a header from which Load would build another model.
func (h *Header) checkDescribes(model *models.Translator) error {
	architecture, err := arch.Find(h.Architecture, h.Shape())
	if err != nil {
		return err
	}
	var weights int64
	for _, p := range model.Network.Params() {
		weights += int64(len(p.Data))
	}
	if described := architecture.Weights(h.Shape()); described != weights {
		return fmt.Errorf("the settings describe %d weights, and the model has %d", described, weights)
	}
	if !reflect.DeepEqual(h.Text(), model.Text) {
		return errors.New("the settings and the model differ in how they cut text")
	}
	if h.Settings.Tense != (model.Tense != nil) {
		return errors.New("the settings and the model differ in whether there is a tense model")
	}
	return nil
}
