package predictor

import (
	"cmp"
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

var format = container.Format{
	Name: "tense model", Maker: "nmtx tense train",
	Magic: "nmtx-tense\n", Version: 1, Sections: sectionCount, MaxBytes: MaxBytes,
}

// header is what a model stores as JSON.
type header struct {
	Context int              `json:"context"`
	Offsets []float64        `json:"offsets"`
	Lexicon []verbpair.Entry `json:"lexicon"`
}

// Bytes encodes the model, with its lexicon and its English tagger.
func (m *Model) Bytes() []byte {
	head, _ := json.Marshal(m.header) // its numbers are finite, so this cannot fail
	return format.Pack(head, m.Classifier.Weights.Bytes(), m.english.Bytes())
}

// Load decodes what Bytes wrote.
func Load(data []byte) (*Model, error) {
	sections, err := format.Unpack(data)
	if err != nil {
		return nil, err
	}
	var h header
	weights, err := maxent.Load(sections[classifierSection])
	if err := cmp.Or(json.Unmarshal(sections[headerSection], &h), err); err != nil {
		return nil, format.Damaged(err)
	}
	english, err := verbs.Load(sections[taggerSection])
	if err != nil {
		return nil, fmt.Errorf("the tense model's tagger: %w", err)
	}
	hasAllTenses := len(h.Offsets) == len(frenchTenses) && weights.Classes == len(frenchTenses)
	if !hasAllTenses || h.Context < 0 || h.Context > MaxContext || english.Lang != "en" {
		return nil, format.Damaged(errors.New("its parts do not fit together"))
	}
	return New(Classifier{weights, h.Offsets}, h.Context, h.Lexicon, english), nil
}

// New returns a model whose classifier was trained on the analyses of the given English tagger, with the features of
// context preceding sentences.
func New(c Classifier, context int, lexicon []verbpair.Entry, english *verbs.Tagger) *Model {
	m := &Model{Classifier: c, header: header{context, c.Offsets, lexicon}, english: english}
	for _, entry := range lexicon {
		m.lexicon.Add(entry)
	}
	return m
}
