// Package catalog finds a translation model by its two languages. It chooses among the installed models, and otherwise
// fetches the best model that Mozilla has released for Firefox, once. It neither converts nor runs a model: package
// pretrained adds both.
//
// The folder of installed models holds:
//
//	*.onnx                       the user's own models, under any name; their metadata gives their languages
//	mozilla/SOURCE_TARGET.onnx   the models that were fetched, which are found by their names alone
//	downloads/SOURCE_TARGET/     an unfinished download, which the next one resumes; its lock is beside it
//
// A model appears by a rename, so readers need no lock.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/modelfile"
	"nmtx/models"
)

// The environment variables that replace the defaults of Options.Dir and Options.URL.
const (
	DirVariable = "NMTX_MODELS"
	URLVariable = "NMTX_CATALOG"
)

// DefaultURL is the address of Mozilla's catalogue.
const DefaultURL = "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data/db/models.json"

// License is that of all the models in Mozilla's catalogue.
const License = "MPL-2.0"

const fetchedFolder, downloadsFolder = "mozilla", "downloads"

// Options says where models are kept and fetched from. The zero value is the default, without a converter.
type Options struct {
	// Dir is the folder of installed models. Empty: $NMTX_MODELS, or else nmtx/models in the user's cache.
	Dir string
	// URL is the address of the catalogue. Empty: $NMTX_CATALOG, or else DefaultURL.
	URL string
	// Offline forbids all use of the network.
	Offline bool
	// Convert is needed to fetch a model. Package pretrained supplies it.
	Convert Converter
	// Note is told what is fetched, and of installed files that cannot be read. It may be nil.
	Note func(message string)
	// Progress is called often during a download. total is -1 if it is not known. It may be nil.
	Progress func(file string, done, total int64)
}

// A Converter writes the ONNX file output from a folder that holds the unpacked files of an offer.
type Converter func(ctx context.Context, folder, output string, offer Offer) error

// Model is an installed model.
type Model struct {
	Pair
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Own says that the user added the model. The others were fetched.
	Own bool `json:"own"`
	// Formality says that the model can choose the form of address, which only the user's own can.
	Formality bool `json:"formality,omitzero"`
}

// Store is a folder of installed models. Several goroutines and processes may use one folder at once.
type Store struct{ options Options }

// Open returns the store that the options name. It touches neither the disk nor the network.
func Open(o Options) (*Store, error) {
	o.URL = cmp.Or(o.URL, os.Getenv(URLVariable), DefaultURL)
	if o.Dir = cmp.Or(o.Dir, os.Getenv(DirVariable)); o.Dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; set %s to a folder for models", err, DirVariable)
		}
		o.Dir = filepath.Join(cache, "nmtx", "models")
	}
	if o.Note == nil {
		o.Note = func(string) {}
	}
	return &Store{o}, nil
}

// Dir returns the folder of installed models.
func (s *Store) Dir() string { return s.options.Dir }

// Installed lists the user's own models and then the fetched ones, each in the order of their file names.
// It reads only the metadata of the user's own, and none of the others.
func (s *Store) Installed() ([]Model, error) {
	var installed []Model
	for _, folder := range []string{"", fetchedFolder} {
		entries, err := os.ReadDir(filepath.Join(s.Dir(), folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the folder of installed models: %w", err)
		}
		for _, entry := range entries {
			name := entry.Name()
			if filepath.Ext(name) != ".onnx" || strings.HasPrefix(name, ".") {
				continue
			}
			describe := Describe
			if folder == fetchedFolder {
				describe = describeFetched
			}
			m, err := describe(filepath.Join(s.Dir(), folder, name))
			if err != nil {
				s.options.Note("warning: an installed model is left out: " + err.Error())
				continue
			}
			installed = append(installed, m)
		}
	}
	return installed, nil
}

// Describe returns the languages and the size of a file that nmtx export wrote, as one of the user's own models.
func Describe(path string) (Model, error) {
	info, err := modelfile.ReadInfo(path)
	if err != nil {
		return Model{}, err
	}
	pair := Pair{info.Text.SourceLang, info.Text.TargetLang}.canonical()
	if pair.Source == "" || pair.Target == "" {
		return Model{}, fmt.Errorf("%s does not name its languages; give them when you train it", path)
	}
	formality := models.HasFactor(info.Factors, models.FormalityFactor)
	return withSize(Model{Pair: pair, Path: path, Own: true, Formality: formality})
}

func describeFetched(path string) (Model, error) {
	source, target, ok := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".onnx"), "_")
	if !ok {
		return Model{}, fmt.Errorf("%s was not fetched by nmtx; install it with nmtx models add", path)
	}
	return withSize(Model{Pair: Pair{source, target}, Path: path})
}

func withSize(m Model) (Model, error) {
	info, err := os.Stat(m.Path)
	if err != nil {
		return Model{}, err
	}
	m.Bytes = info.Size()
	return m, nil
}

// Add installs a copy of a file that nmtx export wrote. It replaces the user's earlier model for the same pair only
// if overwrite is set, since the installed copy may be the only one.
func (s *Store) Add(path string, overwrite bool) (Model, error) {
	m, err := Describe(path)
	if err != nil {
		return Model{}, err
	}
	if _, err := modelfile.Read(path); err != nil { // the weights too must be whole
		return Model{}, err
	}
	if !m.isFileName() {
		return Model{}, fmt.Errorf("%s: its languages, %.40q, are not language codes", path, m.Pair)
	}
	installed, err := s.Installed()
	if err != nil {
		return Model{}, err
	}
	m.Path = filepath.Join(s.Dir(), m.fileName()+".onnx")
	if i := slices.IndexFunc(installed, func(other Model) bool { return other.Own && other.Pair == m.Pair }); i >= 0 {
		m.Path = installed[i].Path
	}
	if _, err := os.Lstat(m.Path); err == nil && !overwrite {
		return Model{}, field.Errorf("%s is already your model for %s; pass %s to replace it",
			m.Path, m.Pair, field.Name("Overwrite"))
	}
	if err := os.MkdirAll(s.Dir(), 0o777); err != nil {
		return Model{}, err
	}
	return m, copyFile(m.Path, path)
}

// copyFile gives the copy the mode of the original: a model can quote the text that it was trained on.
func copyFile(to, from string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	copied, err := os.CreateTemp(filepath.Dir(to), ".adding-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(copied.Name()) }()
	_, err = io.Copy(copied, file)
	if err := errors.Join(err, copied.Chmod(info.Mode().Perm()), copied.Sync(), copied.Close()); err != nil {
		return err
	}
	return os.Rename(copied.Name(), to)
}

// Remove deletes the model that is used for exactly this pair, and returns it. If the user has added one over a fetched
// one, that is the user's own, and the fetched one is then used again.
func (s *Store) Remove(pair Pair) (Model, error) {
	installed, err := s.Installed()
	if err != nil {
		return Model{}, err
	}
	i := slices.IndexFunc(installed, func(m Model) bool { return m.Pair == pair.canonical() })
	if i < 0 {
		return Model{}, fmt.Errorf("no model for %s is installed in %s", pair, s.Dir())
	}
	return installed[i], os.Remove(installed[i].Path)
}
