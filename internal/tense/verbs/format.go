package verbs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"nmtx/internal/container"
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/perceptron"
)

// MaxBytes is the size of the largest tagger that Load accepts, packed or unpacked.
const MaxBytes = 128 << 20

// The sections of a stored tagger.
const (
	headerSection    = iota // in JSON
	networkSection          // the weights of the network that labels words
	movesSection            // the weights that choose the parser's moves
	relationsSection        // the weights that choose the relation of each arc
	sectionCount
)

// format is that of a stored tagger. Features are stored as hashes, so any change to them needs a new version.
var format = container.Format{
	Name: "tagger", Maker: "nmtx tense train-tagger",
	Magic: "nmtx tagger\n", Version: 1, Sections: sectionCount, MaxBytes: MaxBytes,
}

// Header is all of a tagger but its weights.
type Header struct {
	Lang      string
	Credit    string // the treebanks' authors and terms, which go wherever the tagger is copied
	Labels    []Label
	Relations []string
	Lexicon   Lexicon
}

// Bytes returns the tagger's stored form.
func (t *Tagger) Bytes() []byte { return bytes.Clone(t.stored) }

// New returns the tagger that has a header and the encoded weights of its network and of its parser's two classifiers.
func New(h Header, network, moves, relations []byte) (*Tagger, error) {
	head, _ := json.Marshal(h) // it holds only strings and integers
	return Load(format.Pack(head, network, moves, relations))
}

// Load decodes what Bytes returned.
func Load(data []byte) (*Tagger, error) {
	sections, err := format.Unpack(data)
	if err != nil {
		return nil, err
	}
	t, err := decode(sections)
	if err != nil {
		return nil, format.Damaged(err)
	}
	t.stored = bytes.Clone(data)
	return t, nil
}

func decode(sections [][]byte) (*Tagger, error) {
	var t Tagger
	var networkErr, movesErr, relationsErr error
	headerErr := json.Unmarshal(sections[headerSection], &t.Header)
	t.network, networkErr = lstm.Decode(sections[networkSection])
	t.parser.Moves, movesErr = perceptron.Decode(sections[movesSection])
	t.parser.Relations, relationsErr = perceptron.Decode(sections[relationsSection])
	t.parser.RelationCount = len(t.Relations)
	if err := cmp.Or(headerErr, networkErr, movesErr, relationsErr); err != nil {
		return nil, err
	}
	if fields, classes := t.network.Shape(); fields != len(FieldWidths) || classes != len(t.Labels) {
		return nil, errors.New("its network does not fit its tags")
	}
	return &t, t.Prepare()
}

// Prepare computes the hashes of the labels, and refuses a header whose indices lie outside its lists.
func (h *Header) Prepare() error {
	for i, l := range h.Labels {
		h.Labels[i] = l.prepared()
	}
	tags, relations := len(h.Labels), len(h.Relations)
	if min(tags, relations) == 0 || max(tags, relations) > perceptron.MaxClasses {
		return fmt.Errorf("it has %d tags and %d relations, and each must be from 1 to %d",
			tags, relations, perceptron.MaxClasses)
	}
	unlisted := func(l LabelLemma) bool { return int(l.Label) >= tags }
	for _, e := range h.Lexicon {
		if e == nil || int(e.Top) >= tags || slices.ContainsFunc(e.Lemmas, unlisted) {
			return errors.New("a word has a tag that is not listed")
		}
	}
	return CheckLanguage(h.Lang)
}
