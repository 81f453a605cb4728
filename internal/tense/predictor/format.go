package predictor

import (
	"encoding/json"
	"errors"
	"fmt"

	"nmtx/internal/container"
	"nmtx/internal/tense/maxent"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
)

// The sections of a stored model.
const (
	headerSection = iota // in JSON
	classifierSection
	taggerSection // the English tagger
	sectionCount
)

// MaxBytes bounds a model, packed or unpacked. Training makes none of more than half of it.
const MaxBytes = 32 << 20

var format = container.Format{Magic: "nmtx-tense\n", Version: 1, Sections: sectionCount, MaxBytes: MaxBytes}

var errDamaged = errors.New("the tense model is damaged; copy or train it again")

// header is what a model stores as JSON.
type header struct {
	Context int              `json:"context"`
	Offsets []float64        `json:"offsets"`
	Lexicon []verbpair.Entry `json:"lexicon"`
}

// Bytes encodes the model, with its lexicon and its English tagger.
func (m *Model) Bytes() []byte {
	head, _ := json.Marshal(m.header) // its numbers are finite, so this cannot fail
	return format.Pack(head, m.classifier.weights.Bytes(), m.english.Bytes())
}

// Load decodes what Bytes wrote.
func Load(data []byte) (*Model, error) {
	sections, err := format.Unpack(data)
	var otherVersion *container.VersionError
	switch {
	case errors.Is(err, container.ErrWrongKind):
		return nil, errors.New("not a tense model; make one with nmtx tense train")
	case errors.As(err, &otherVersion):
		return nil, fmt.Errorf("the tense model has %w; use a newer nmtx", err)
	case err != nil:
		return nil, errDamaged
	}
	var h header
	if err := json.Unmarshal(sections[headerSection], &h); err != nil {
		return nil, errDamaged
	}
	if h.Context < 0 || h.Context > MaxContext || len(h.Offsets) != len(frenchTenses) {
		return nil, errDamaged
	}
	weights, err := maxent.Load(sections[classifierSection])
	if err != nil || weights.Classes() != len(frenchTenses) {
		return nil, errDamaged
	}
	english, err := verbs.Load(sections[taggerSection])
	if err != nil {
		return nil, fmt.Errorf("the tense model's tagger: %w", err)
	}
	if english.Language() != "en" {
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
