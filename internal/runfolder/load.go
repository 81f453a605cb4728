package runfolder

import (
	"fmt"
	"os"

	"nmtx/internal/tensorfile"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/tense"
)

// Checkpoint is a model read from a run folder.
type Checkpoint struct {
	Model  *models.Translator
	Header *Header
	// Folder is the run, and Path the file in it that the model came from.
	Folder Folder
	Path   string
	// Checksum identifies the content of that file's tensors.
	Checksum string
}

// Load reads the best checkpoint of the run's last phase, or the latest if it has not been validated yet.
func (f Folder) Load() (*Checkpoint, error) {
	name := f.First(BestFile, PretrainedFile, LastFile)
	if name == "" {
		return nil, fmt.Errorf("%s holds no checkpoint; run nmtx train first, or name the folder that it made", f)
	}
	c := &Checkpoint{Folder: f, Path: f.Path(name)}
	err := f.ReadCheckpoint(name, func(h *Header, file *tensorfile.File) error {
		architecture, err := arch.Find(h.Architecture, h.Shape())
		if err != nil {
			return err
		}
		c.Header = h
		c.Model = h.Translator(architecture.New(h.Shape()))
		c.Checksum = file.TensorsChecksum()
		return file.Read(Weights(c.Model.Network.Params())...)
	})
	if err != nil {
		return nil, err
	}
	if c.Header.Settings.Tense {
		c.Model.Tense, err = f.ReadTenseModel()
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// ReadTenseModel returns the content of TenseModelFile, which it has checked.
func (f Folder) ReadTenseModel() ([]byte, error) {
	path := f.Path(TenseModelFile)
	model, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; the run's nmtx train command writes that file again", err)
	}
	if _, err := tense.Load(model); err != nil {
		return nil, fmt.Errorf("%s: %w; remove it, and the run's nmtx train command writes it again", path, err)
	}
	return model, nil
}
