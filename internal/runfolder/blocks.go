package runfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"nmtx/internal/atomicfile"
	"nmtx/internal/container"
	"nmtx/internal/corpus"
	"nmtx/internal/corpus/blocks"
)

var blockIndexFormat = container.Format{Magic: "nmtx-block-index", Version: 1, Sections: 1, MaxBytes: 1 << 30}

// BlockIndex describes BlocksFile, and holds all else that a run has taken from the text of its corpora.
type BlockIndex struct {
	// Header has the vocabularies, the subwords and the factors. Of its Settings, it has only those
	// that the blocks depend on.
	Header Header `json:"header"`
	// Stamp stands for the sizes and times of the text files, and for how they were read.
	Stamp string `json:"stamp"`
	// Pairs and Layouts have an entry for each corpus.
	Pairs      []int             `json:"pairs"`
	Layouts    []blocks.Layout   `json:"layouts"`
	Validation corpus.Validation `json:"validation"`
}

// WriteBlockIndex writes BlockIndexFile. It comes after all the files that were made from the same text.
func (f Folder) WriteBlockIndex(index *BlockIndex) error {
	text, err := json.Marshal(index)
	if err != nil {
		return err
	}
	return atomicfile.Write(f.Path(BlockIndexFile), func(w io.Writer) error {
		_, err := w.Write(blockIndexFormat.Pack(text))
		return err
	})
}

// RemoveBlockIndex comes before any of those files is replaced.
func (f Folder) RemoveBlockIndex() error {
	if err := os.Remove(f.Path(BlockIndexFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ReadBlockIndex reads BlockIndexFile.
func (f Folder) ReadBlockIndex() (*BlockIndex, error) {
	path := f.Path(BlockIndexFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	sections, err := blockIndexFormat.Unpack(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	index := new(BlockIndex)
	if err := json.Unmarshal(sections[0], index); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return index, nil
}
