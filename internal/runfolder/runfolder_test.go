package runfolder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/models"
	"nmtx/models/arch"
)

func smallModel() (*models.Translator, Description) {
	model := testenv.Model(1, 6, 2, 9)
	model.Search = models.Search{Beam: 1}
	model.Shortlist = models.NewShortlist(5, [][]int32{{6, 7}, {8}})
	model.Text.SourceLang = "de"
	model.Text.TargetLang = "it"
	settings := arch.Settings{Dim: 6, Layers: 2, Tokenizer: "space", SourceLang: "de", TargetLang: "it"}
	return model, Description{Architecture: arch.LSTM, Settings: settings}
}

func TestCreatedRunLoadsAsTheSameModelAtStepZero(t *testing.T) {
	model, description := smallModel()
	folder := Folder(filepath.Join(t.TempDir(), "new", "run"))
	if err := folder.Create(t.Context(), model, description); err != nil {
		t.Fatal(err)
	}
	loaded := testenv.Must(folder.Load())
	if !reflect.DeepEqual(loaded.Model, model) || loaded.Header.Schedule.Step != 0 {
		t.Errorf("got %v at step %d", loaded.Model, loaded.Header.Schedule.Step)
	}
	if log, err := folder.Log(); log != nil || err != nil {
		t.Errorf("the log is %v, %v", log, err)
	}
	if _, err := loaded.Pairs(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("asking for the pairs gives %v", err)
	}
	testenv.ExpectError(t, folder.Create(t.Context(), model, description), "already holds a run")
}

func TestCreateRefusesADescriptionOfAnotherModel(t *testing.T) {
	for want, change := range map[string]func(*Description){
		"the settings describe": func(d *Description) { d.Settings.Dim = 8 },
		"how they cut text":     func(d *Description) { d.Settings.Lowercase = true },
		"a tense model":         func(d *Description) { d.Settings.Tense = true },
		"no architecture":       func(d *Description) { d.Architecture = "other" },
	} {
		model, description := smallModel()
		change(&description)
		folder := Folder(t.TempDir())
		testenv.ExpectError(t, folder.Create(t.Context(), model, description), want)
		if folder.First(writtenFiles...) != "" {
			t.Errorf("%s: a file was written", want)
		}
	}
}

func TestNewerFormatAsksForAnUpgrade(t *testing.T) {
	folder := Folder(t.TempDir())
	newer := format{checkpointFormat.name, Version + 1}
	if err := newer.write(folder.Path(BestFile), nil); err != nil {
		t.Fatal(err)
	}
	_, err := folder.Load()
	testenv.ExpectError(t, err, fmt.Sprint("version is ", newer.version), "upgrade")
}

func TestHeaderOfALargerModelThanTheFileIsRefused(t *testing.T) {
	model, description := smallModel()
	description.Settings.Dim = 4096
	folder := Folder(t.TempDir())
	err := folder.WriteCheckpoint(BestFile, describe(model, description), Weights(model.Network.Params()))
	if err != nil {
		t.Fatal(err)
	}
	_, err = folder.Load()
	testenv.ExpectError(t, err, "does not hold the model that it describes")
}

func TestInterruptedCreateRemovesJustWhatItMade(t *testing.T) {
	model, description := smallModel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	parent := t.TempDir()
	for _, path := range []string{parent, filepath.Join(parent, "new", "run")} {
		if err := Folder(path).Create(ctx, model, description); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if left, err := os.ReadDir(parent); len(left) > 0 || err != nil {
			t.Errorf("%s: left %v, %v", path, left, err)
		}
	}
}

func TestDamagedSentencePieceFileIsRefused(t *testing.T) {
	model, description := smallModel()
	model.Text.SourcePieces = []byte("no model")
	model.Text.TargetPieces = model.Text.SourcePieces
	folder := Folder(t.TempDir())
	err := folder.WriteCheckpoint(BestFile, describe(model, description), Weights(model.Network.Params()))
	if err != nil {
		t.Fatal(err)
	}
	_, err = folder.Load()
	testenv.ExpectError(t, err, BestFile, "damaged", "SentencePiece")
}
