package modelfile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"nmtx/models"
	"nmtx/models/vocab"
)

// Info is the metadata of a file.
type Info struct {
	// Version is the format version that the file was written in. Metadata ignores it.
	Version        int
	Source, Target *vocab.Vocab
	// Text, Factors, Tense, Origin and Search are as in models.Translator.
	Text    models.Text
	Factors []models.Factor
	Tense   []byte
	Origin  models.Origin
	Search  models.Search
	// Network describes the architecture and its sizes for people, and Architecture does so for programs.
	Network      string
	Architecture Architecture
	// Sequence says that the network is a models.SequenceNetwork, whose results do not depend on padding.
	Sequence  bool
	Weights   int
	Precision string
	// Shortlist is the number of frequent tokens that are scored besides each sentence's own. 0: all are scored.
	Shortlist int
	// Margin is the recommended pruning margin: how far a hypothesis's log-probability may fall below
	// the best one's before the search drops it. 0: the file recommends no pruning.
	Margin float64
	// Memory is a translation memory as package memory encodes it. It is empty unless the export asked for one.
	Memory string
	// Scorable says that the graph has the input Prefix, and so can score a given translation.
	// ParseInfo and ReadInfo leave it false before version 3, where it takes the graph to tell.
	Scorable bool
}

// Architecture holds what package arch needs, besides the vocabularies, to build the network again.
type Architecture struct {
	Name    string          `json:"name"`
	Dim     int             `json:"dim"`
	Layers  int             `json:"layers"`
	Details json.RawMessage `json:"details,omitempty"`
}

// The keys of the metadata entries that requiredEntries does not list.
const (
	keyPrefix       = "nmtx."
	versionKey      = keyPrefix + "version"
	mergesKey       = keyPrefix + "merges"
	factorsKey      = keyPrefix + "factors"
	typographyKey   = keyPrefix + "typography"
	copiesKey       = keyPrefix + "copies_unk"
	marginKey       = keyPrefix + "margin"
	memoryKey       = keyPrefix + "memory"
	tenseKey        = keyPrefix + "tense_model"
	sourcePiecesKey = keyPrefix + "src_sentencepiece"
	targetPiecesKey = keyPrefix + "tgt_sentencepiece"
)

// A SentencePiece token may hold any character. So a stored vocabulary escapes the line feed, which separates
// its tokens, and NUL, at which ONNX Runtime would end the entry.
var (
	escapeToken   = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\x00", `\0`)
	unescapeToken = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\0`, "\x00")
)

// requiredEntries maps each key that every file has, without keyPrefix, to a pointer to its field.
// Strings are stored as they are, vocabularies as a token a line, and everything else as JSON.
func (i *Info) requiredEntries() map[string]any {
	entries := map[string]any{
		"src_vocab": &i.Source, "tgt_vocab": &i.Target,
		"src_lang": &i.Text.SourceLang, "tgt_lang": &i.Text.TargetLang,
		"tokenizer": &i.Text.Tokenizer, "lowercase": &i.Text.Lowercase,
		"max_length": &i.Text.MaxLength, "max_tokens": &i.Text.MaxTokens,
		"beam": &i.Search.Beam, "split_tokens": &i.Search.SplitTokens, "shortlist": &i.Shortlist,
		"network": &i.Network, "architecture": &i.Architecture, "sequence": &i.Sequence,
		"weights": &i.Weights, "precision": &i.Precision,
		"origin.name": &i.Origin.Name, "origin.revision": &i.Origin.Revision,
		"origin.license": &i.Origin.License, "origin.prefix": &i.Origin.Prefix,
	}
	for k := range i.Factors {
		entries["labels."+i.Factors[k].Name] = &i.Factors[k].Labels
	}
	return entries
}

// binaryEntries maps the keys of the optional entries in base64 to their fields.
func (i *Info) binaryEntries() map[string]*[]byte {
	return map[string]*[]byte{
		tenseKey: &i.Tense, sourcePiecesKey: &i.Text.SourcePieces, targetPiecesKey: &i.Text.TargetPieces,
	}
}

// Metadata returns the entries to store, in the current Version.
func (i *Info) Metadata() map[string]string {
	metadata := map[string]string{versionKey: strconv.Itoa(Version)}
	for key, field := range i.requiredEntries() {
		switch field := field.(type) {
		case *string:
			metadata[keyPrefix+key] = *field
		case **vocab.Vocab:
			metadata[keyPrefix+key] = formatVocab(*field)
		default:
			metadata[keyPrefix+key] = formatJSON(field)
		}
	}
	for key, data := range i.binaryEntries() {
		if *data != nil {
			metadata[key] = base64.StdEncoding.EncodeToString(*data)
		}
	}
	if bytes.Equal(i.Text.TargetPieces, i.Text.SourcePieces) {
		delete(metadata, targetPiecesKey)
	}
	if i.Text.Subwords {
		metadata[mergesKey] = strings.Join(i.Text.Merges, "\n")
	}
	for _, f := range i.Factors {
		metadata[factorsKey] = strings.TrimSpace(metadata[factorsKey] + "\n" + f.Name)
	}
	if i.Text.Typography != "" {
		metadata[typographyKey] = i.Text.Typography
	}
	if i.Text.CopiesUnknown {
		metadata[copiesKey] = "true"
	}
	if i.Memory != "" {
		metadata[memoryKey] = i.Memory
	}
	if i.Margin != 0 {
		metadata[marginKey] = formatJSON(i.Margin)
	}
	return metadata
}

// formatJSON returns "" for a value that has no JSON, which ParseInfo then refuses.
func formatJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func formatVocab(v *vocab.Vocab) string {
	tokens := v.Tokens()
	for id, token := range tokens {
		tokens[id] = escapeToken.Replace(token)
	}
	return strings.Join(tokens, "\n")
}

// parseVocab returns nil for a vocabulary that has only control tokens.
func parseVocab(stored string) *vocab.Vocab {
	tokens := strings.Split(stored, "\n")
	if len(tokens) <= int(vocab.Controls) {
		return nil
	}
	for id, token := range tokens {
		if strings.Contains(token, `\`) {
			tokens[id] = unescapeToken.Replace(token)
		}
	}
	return vocab.New(tokens[vocab.Controls:])
}

func errDamagedEntry(key string) error {
	return fmt.Errorf("its metadata %s is missing or damaged; export it again", key)
}

// ParseInfo reads the metadata entries of a file of any version.
func ParseInfo(metadata map[string]string) (*Info, error) {
	version, err := strconv.Atoi(metadata[versionKey])
	if err != nil {
		return nil, errors.New("an ONNX file that nmtx export did not write: it has no " + versionKey)
	}
	if version > Version {
		return nil, fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx", version, Version)
	}
	metadata = maps.Clone(metadata)
	upgrade(metadata, version)
	i := &Info{Version: version, Scorable: version >= 3}
	for name := range strings.FieldsSeq(metadata[factorsKey]) {
		i.Factors = append(i.Factors, models.Factor{Name: name})
	}
	if err := i.parseRequired(metadata); err != nil {
		return nil, err
	}
	if err := i.parseOptional(metadata); err != nil {
		return nil, err
	}
	return i, nil
}

func (i *Info) parseRequired(metadata map[string]string) error {
	vocabs := map[string]*vocab.Vocab{} // by stored text, since both languages often share one vocabulary
	for key, field := range i.requiredEntries() {
		stored, valid := metadata[keyPrefix+key]
		switch field := field.(type) {
		case *string:
			*field = stored
		case **vocab.Vocab:
			if vocabs[stored] == nil {
				vocabs[stored] = parseVocab(stored)
			}
			*field = vocabs[stored]
			valid = *field != nil
		case *int:
			valid = json.Unmarshal([]byte(stored), field) == nil && *field >= 0
		default:
			valid = json.Unmarshal([]byte(stored), field) == nil
		}
		if !valid {
			return errDamagedEntry(keyPrefix + key)
		}
	}
	return nil
}

func (i *Info) parseOptional(metadata map[string]string) (err error) {
	for key, data := range i.binaryEntries() {
		if stored, ok := metadata[key]; ok {
			if *data, err = base64.StdEncoding.DecodeString(stored); err != nil || stored == "" {
				return errDamagedEntry(key)
			}
		}
	}
	if i.Text.TargetPieces == nil {
		i.Text.TargetPieces = i.Text.SourcePieces
	} else if i.Text.SourcePieces == nil {
		return errDamagedEntry(sourcePiecesKey)
	}
	i.Text.Typography, i.Memory = metadata[typographyKey], metadata[memoryKey]
	i.Text.CopiesUnknown = metadata[copiesKey] == "true"
	if merges, ok := metadata[mergesKey]; ok {
		i.Text.Subwords = true
		i.Text.Merges = strings.Split(merges, "\n")
	}
	if stored, ok := metadata[marginKey]; ok && (json.Unmarshal([]byte(stored), &i.Margin) != nil || i.Margin < 0) {
		return errDamagedEntry(marginKey)
	}
	return nil
}
