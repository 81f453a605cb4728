package verbs

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"nmtx/internal/container"
	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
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

// format is that of a stored tagger. Its weights are tied to the features, so new features need a new version.
var format = container.Format{Magic: "nmtx tagger\n", Version: 1, Sections: sectionCount, MaxBytes: MaxBytes}

// header is all of a tagger but its weights.
type header struct {
	Lang      string
	Credit    string // the treebanks' authors and terms, which go wherever the tagger is copied
	Labels    []label
	Relations []string
	Lexicon   lexicon
}

var (
	//go:embed taggers/en.tagger
	storedEnglish []byte
	//go:embed taggers/fr.tagger
	storedFrench []byte

	builtin = map[string]func() (*Tagger, error){
		"en": sync.OnceValues(func() (*Tagger, error) { return Load(storedEnglish) }),
		"fr": sync.OnceValues(func() (*Tagger, error) { return Load(storedFrench) }),
	}
)

// Builtin returns the embedded tagger of "en" or "fr".
func Builtin(lang string) (*Tagger, error) {
	if err := CheckLanguage(lang); err != nil {
		return nil, err
	}
	return builtin[lang]()
}

// Bytes returns the tagger's stored form.
func (t *Tagger) Bytes() []byte { return bytes.Clone(t.stored) }

// Load opens what Bytes returned.
func Load(data []byte) (*Tagger, error) {
	sections, err := format.Unpack(data)
	var otherVersion *container.VersionError
	switch {
	case errors.Is(err, container.ErrWrongKind):
		return nil, errors.New("not a tagger; nmtx tense train-tagger writes one")
	case errors.As(err, &otherVersion):
		return nil, fmt.Errorf("the tagger has %w; update nmtx", err)
	case err != nil:
		return nil, damaged(err)
	}
	t, err := decode(sections)
	if err != nil {
		return nil, damaged(err)
	}
	t.stored = bytes.Clone(data)
	return t, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the tagger is damaged: %w; copy or train it again", cause)
}

func decode(sections [][]byte) (*Tagger, error) {
	var t Tagger
	err := json.Unmarshal(sections[headerSection], &t.header)
	if err != nil {
		return nil, err
	}
	t.network, err = lstm.Decode(sections[networkSection])
	if err != nil {
		return nil, err
	}
	moves, err := perceptron.Decode(sections[movesSection])
	if err != nil {
		return nil, err
	}
	relations, err := perceptron.Decode(sections[relationsSection])
	if err != nil {
		return nil, err
	}
	t.parser = parser.Parser{Moves: moves, Names: relations, Relations: len(t.Relations)}
	for i, l := range t.Labels {
		t.Labels[i] = l.prepared()
	}
	if fields, classes := t.network.Shape(); fields != len(fieldWidths) || classes != len(t.Labels) {
		return nil, errors.New("its network does not fit its tags")
	}
	return &t, t.check()
}

// check refuses a header that would make the tagger index past the end of its lists.
func (h *header) check() error {
	tags, relations := len(h.Labels), len(h.Relations)
	if min(tags, relations) == 0 || max(tags, relations) > perceptron.MaxClasses {
		return fmt.Errorf("it has %d tags and %d relations, and each must be from 1 to %d",
			tags, relations, perceptron.MaxClasses)
	}
	unlisted := func(l lemma) bool { return int(l.Label) >= tags }
	for _, e := range h.Lexicon {
		if e == nil || int(e.Top) >= tags || slices.ContainsFunc(e.Lemmas, unlisted) {
			return errors.New("a word has a tag that is not listed")
		}
	}
	return CheckLanguage(h.Lang)
}
