package verbs

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"nmtx/internal/tense/verbs/lstm"
	"nmtx/internal/tense/verbs/parser"
	"nmtx/internal/tense/verbs/perceptron"
)

// A stored tagger is the magic, a byte for the version, and a gzip stream of four sections, each after its
// length as a varint: the header in JSON, and the weights of the network, the parser's moves and its names.
// The weights are tied to the features, so a change of features needs a new version.
const (
	magic    = "nmtx tagger\n"
	version  = 1
	sections = 4

	// MaxBytes is the size of the largest tagger that Load accepts, packed or unpacked.
	MaxBytes = 128 << 20
)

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
	packed, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(packed) == 0 {
		return nil, errors.New("not a tagger; nmtx tense train-tagger writes one")
	}
	if packed[0] != version {
		return nil, fmt.Errorf("the tagger has format version %d, and this nmtx reads version %d; update nmtx", packed[0], version)
	}
	t, err := unpack(packed[1:])
	if err != nil {
		return nil, fmt.Errorf("the tagger is damaged: %w; copy or train it again", err)
	}
	t.stored = bytes.Clone(data)
	return t, nil
}

func unpack(packed []byte) (*Tagger, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > MaxBytes {
		return nil, fmt.Errorf("it holds more than %d MiB", MaxBytes>>20)
	}
	return decode(body)
}

func decode(body []byte) (*Tagger, error) {
	var t Tagger
	var models [sections]*perceptron.Model
	for i := range sections {
		length, size := binary.Uvarint(body)
		if size <= 0 || length > uint64(len(body)-size) {
			return nil, io.ErrUnexpectedEOF
		}
		section := body[size:][:length]
		body = body[size+len(section):]
		var err error
		switch i {
		case 0:
			err = json.Unmarshal(section, &t.header)
		case 1:
			t.network, err = lstm.Decode(section)
		default:
			models[i], err = perceptron.Decode(section)
		}
		if err != nil {
			return nil, err
		}
	}
	t.parser = parser.Parser{Moves: models[2], Names: models[3], Relations: len(t.Relations)}
	for i, l := range t.Labels {
		t.Labels[i] = l.prepared()
	}
	if fields, classes := t.network.Shape(); fields != len(fieldWidths) || classes != len(t.Labels) {
		return nil, errors.New("its network does not fit its tags")
	}
	return &t, t.check()
}

func (h *header) check() error {
	if min(len(h.Labels), len(h.Relations)) == 0 || max(len(h.Labels), len(h.Relations)) > perceptron.MaxClasses {
		return fmt.Errorf("it has %d tags and %d relations, and each must be from 1 to %d", len(h.Labels), len(h.Relations), perceptron.MaxClasses)
	}
	for _, e := range h.Lexicon {
		ok := e != nil && int(e.Top) < len(h.Labels)
		for i := 0; ok && i < len(e.Lemmas); i++ {
			ok = int(e.Lemmas[i].Label) < len(h.Labels)
		}
		if !ok {
			return errors.New("a word has a tag that is not listed")
		}
	}
	return CheckLanguage(h.Lang)
}

func pack(h header, weights ...[]byte) ([]byte, error) {
	head, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	var body []byte
	for _, section := range append([][]byte{head}, weights...) {
		body = append(binary.AppendUvarint(body, uint64(len(section))), section...)
	}
	out := bytes.NewBuffer(append([]byte(magic), version))
	w := gzip.NewWriter(out)
	_, err = w.Write(body)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}
