package predictor

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

const (
	magic   = "nmtx-tense\n"
	version = 1
)

// MaxBytes bounds a model, packed or unpacked. Training makes none of more than half of it.
const MaxBytes = 32 << 20

var errDamaged = errors.New("the tense model is damaged; copy or train it again")

// header is what a model stores as JSON.
type header struct {
	Context int              `json:"context"`
	Offsets []float64        `json:"offsets"`
	Lexicon []verbpair.Entry `json:"lexicon"`
}

// Bytes encodes the model: the magic line, a byte of version, and a gzip stream of the header, the
// classifier and the English tagger, each after its length as a varint.
func (m *Model) Bytes() []byte {
	head, _ := json.Marshal(m.header) // its numbers are finite, so this cannot fail
	return pack([3][]byte{head, m.classifier.weights.Bytes(), m.english.Bytes()})
}

func pack(sections [3][]byte) []byte {
	file := bytes.NewBuffer(append([]byte(magic), version))
	packer := gzip.NewWriter(file) // a write to memory cannot fail
	for _, section := range sections {
		_, _ = packer.Write(append(binary.AppendUvarint(nil, uint64(len(section))), section...))
	}
	_ = packer.Close()
	return file.Bytes()
}

// Load decodes what Bytes wrote.
func Load(data []byte) (*Model, error) {
	sections, err := unpack(data)
	if err != nil {
		return nil, err
	}
	var h header
	if json.Unmarshal(sections[0], &h) != nil || h.Context < 0 || h.Context > MaxContext || len(h.Offsets) != len(frenchTenses) {
		return nil, errDamaged
	}
	weights, err := maxent.Load(sections[1])
	if err != nil || weights.Classes() != len(frenchTenses) {
		return nil, errDamaged
	}
	english, err := verbs.Load(sections[2])
	if err != nil {
		return nil, fmt.Errorf("the tense model's tagger: %w", err)
	} else if english.Language() != "en" {
		return nil, errDamaged
	}
	return newModel(h, weights, english), nil
}

func newModel(h header, weights *maxent.Model, english *verbs.Tagger) *Model {
	m := &Model{header: h, classifier: classifier{weights, h.Offsets}, english: english}
	for _, entry := range h.Lexicon {
		m.lexicon.Add(entry)
	}
	return m
}

func unpack(data []byte) (sections [3][]byte, err error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok || len(data) == 0:
		return sections, errors.New("not a tense model; make one with nmtx tense train")
	case data[0] != version:
		return sections, fmt.Errorf("the tense model has format version %d, and this nmtx reads version %d; use a newer nmtx", data[0], version)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(data[1:]))
	if err != nil {
		return sections, errDamaged
	}
	if data, err = io.ReadAll(io.LimitReader(unpacker, MaxBytes)); err != nil {
		return sections, errDamaged
	}
	for i := range sections {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return sections, errDamaged
		}
		sections[i], data = data[n:][:size], data[n:][size:]
	}
	return sections, nil
}
