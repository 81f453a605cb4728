// Package modelfile is the contract between export and infer: the names of model.onnx's inputs and
// outputs, and its metadata. docs/formats.md describes it for other programs.
package modelfile

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"nmtx/models"
	"nmtx/models/vocab"
)

// Version is the latest version of the contract. A file has the lowest that describes it.
const Version = 2

// The inputs and outputs.
const (
	// Source is int64 [sentences, length], with vocab.Pad after each sentence.
	Source = "source"
	// Beam is int64 [1]: the width. A file with a Margin also takes [2], the width and the margin in MarginUnits.
	Beam = "beam"
	// BanUnknown is int64 [1]: 1 keeps <unk> out of the search.
	BanUnknown = "ban_unk"
	// Prefix is int64 [sentences, steps]: the tokens that each translation must start with, and then vocab.Pad.
	// A file with a shortlist does not have it.
	Prefix = "prefix"
	// Target is int64 [sentences, hypotheses, steps], best first, with vocab.Pad after each hypothesis.
	Target = "target"
	// Scores is float [sentences, hypotheses]: the log-probability of each.
	Scores = "scores"
	// Attended is shaped like Target: the position in the source that each token attended to most.
	Attended = "attended"
)

// FactorInput names the input of a factor's labels, which is shaped like Source.
func FactorInput(name string) string { return "factor_" + name }

// MarginUnits is what a margin of 1 is given as.
const MarginUnits = 100

// Unused is above the score of a slot that holds no hypothesis.
const Unused = -1e8

// The names of the graphs.
const (
	TranslatorGraph = "translator"
	EncoderGraph    = "encoder"
	StepGraph       = "decoder_step"
	// RoundGraph holds the loop of StepGraph in a Transformer's search.
	RoundGraph = "round"
)

// The values of Info.Precision.
const (
	Float32 = "fp32"
	Int8    = "int8"
)

// MaxBytes is the size limit of protocol buffers.
const MaxBytes = 1<<31 - 1

// Info is the metadata.
type Info struct {
	Source, Target *vocab.Vocab
	Text           models.Text
	Factors        []models.Factor
	// Tense is as in models.Translator.
	Tense []byte
	// Network describes the architecture and its sizes in words.
	Network string
	// Details is a Transformer's settings as JSON, as a checkpoint has them. Only nmtx train --init needs them.
	Details   string
	Weights   int
	Precision string
	// Shortlist is the number of commonest tokens that are scored besides each sentence's own. 0: all.
	Shortlist int
	// Margin is how far below the best log-probability the search drops a hypothesis. 0: the file names none.
	Margin float64
	// Sequence says that the network is a models.SequenceNetwork.
	Sequence bool
	// Origin is stored only in version 2, as is Text.MaxTokens.
	Origin models.Origin
}

// Version returns the lowest version of the contract that describes the model. A program that knows only
// version 1 would cut text wrongly for SentencePiece, and would not know the states of a sequence network.
func (i *Info) Version() int {
	if i.Sequence || i.Text.SourcePieces != nil || i.Text.TargetPieces != nil {
		return 2
	}
	return 1
}

const (
	prefix       = "nmtx."
	versionKey   = prefix + "version"
	lowercaseKey = prefix + "lowercase"
	mergesKey    = prefix + "merges"
	factorsKey   = prefix + "factors"
	tenseKey     = prefix + "tense_model"
	marginKey    = prefix + "margin"
	// These are in version 2 only.
	sequenceKey     = prefix + "sequence"
	detailsKey      = prefix + "details"
	sourcePiecesKey = prefix + "src_sentencepiece"
	targetPiecesKey = prefix + "tgt_sentencepiece"
)

// A SentencePiece piece may hold any character. So version 2 escapes the line feed, which separates the tokens
// of a vocabulary, and NUL, at which ONNX Runtime would end the entry.
var (
	escapeToken   = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\x00", `\0`)
	unescapeToken = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\0`, "\x00")
)

// fields names the parts of an Info that a version stores, by their type.
func (i *Info) fields(version int) (
	texts map[string]*string, numbers map[string]*int, vocabs map[string]**vocab.Vocab,
) {
	texts = map[string]*string{
		"tokenizer": &i.Text.Tokenizer, "src_lang": &i.Text.SourceLang, "tgt_lang": &i.Text.TargetLang,
		"network": &i.Network, "precision": &i.Precision,
	}
	numbers = map[string]*int{"max_length": &i.Text.MaxLength, "weights": &i.Weights, "shortlist": &i.Shortlist}
	vocabs = map[string]**vocab.Vocab{"src_vocab": &i.Source, "tgt_vocab": &i.Target}
	for k := range i.Factors {
		vocabs["labels."+i.Factors[k].Name] = &i.Factors[k].Labels
	}
	if version >= 2 {
		texts["origin.name"] = &i.Origin.Name
		texts["origin.revision"] = &i.Origin.Revision
		texts["origin.license"] = &i.Origin.License
		texts["origin.prefix"] = &i.Origin.Prefix
		numbers["max_tokens"] = &i.Text.MaxTokens
	}
	return texts, numbers, vocabs
}

// Metadata returns the entries to store.
func (i *Info) Metadata() map[string]string {
	version := i.Version()
	metadata := map[string]string{versionKey: strconv.Itoa(version)}
	texts, numbers, vocabs := i.fields(version)
	for key, s := range texts {
		metadata[prefix+key] = *s
	}
	for key, n := range numbers {
		metadata[prefix+key] = strconv.Itoa(*n)
	}
	for key, v := range vocabs {
		metadata[prefix+key] = formatVocab(*v, version)
	}
	metadata[lowercaseKey] = strconv.FormatBool(i.Text.Lowercase)
	if i.Text.Subwords {
		metadata[mergesKey] = strings.Join(i.Text.Merges, "\n")
	}
	for _, f := range i.Factors {
		metadata[factorsKey] = strings.TrimSpace(metadata[factorsKey] + "\n" + f.Name)
	}
	if i.Tense != nil {
		metadata[tenseKey] = base64.StdEncoding.EncodeToString(i.Tense)
	}
	if i.Margin != 0 {
		metadata[marginKey] = strconv.FormatFloat(i.Margin, 'g', -1, 64)
	}
	if version >= 2 {
		i.addVersion2(metadata)
	}
	return metadata
}

// addVersion2 adds the entries of version 2 that fields does not name.
func (i *Info) addVersion2(metadata map[string]string) {
	metadata[sequenceKey] = strconv.FormatBool(i.Sequence)
	if i.Details != "" {
		metadata[detailsKey] = i.Details
	}
	if i.Text.SourcePieces != nil {
		metadata[sourcePiecesKey] = base64.StdEncoding.EncodeToString(i.Text.SourcePieces)
	}
	if !bytes.Equal(i.Text.TargetPieces, i.Text.SourcePieces) {
		metadata[targetPiecesKey] = base64.StdEncoding.EncodeToString(i.Text.TargetPieces)
	}
}

func formatVocab(v *vocab.Vocab, version int) string {
	tokens := v.Tokens()
	if version >= 2 {
		for id, token := range tokens {
			tokens[id] = escapeToken.Replace(token)
		}
	}
	return strings.Join(tokens, "\n")
}

// parseVocab returns nil for a vocabulary without words.
func parseVocab(stored string, version int) *vocab.Vocab {
	tokens := strings.Split(stored, "\n")
	if len(tokens) <= int(vocab.Controls) {
		return nil
	}
	for id, token := range tokens {
		if version >= 2 && strings.Contains(token, `\`) {
			tokens[id] = unescapeToken.Replace(token)
		}
	}
	return vocab.New(tokens[vocab.Controls:])
}

// damaged is the error for an entry of the metadata.
func damaged(key string) error {
	return fmt.Errorf("its metadata %s is missing or damaged; export it again", key)
}

func parse(metadata map[string]string) (*Info, error) {
	version, err := strconv.Atoi(metadata[versionKey])
	if err != nil {
		return nil, errors.New("an ONNX file that nmtx export did not write: it has no " + versionKey)
	}
	if version > Version {
		return nil, fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx", version, Version)
	}
	i := new(Info)
	for name := range strings.FieldsSeq(metadata[factorsKey]) {
		i.Factors = append(i.Factors, models.Factor{Name: name})
	}
	texts, numbers, vocabs := i.fields(version)
	for key, s := range texts {
		stored, ok := metadata[prefix+key]
		if !ok {
			return nil, damaged(prefix + key)
		}
		*s = stored
	}
	for key, n := range numbers {
		*n, err = strconv.Atoi(metadata[prefix+key])
		if err != nil || *n < 0 {
			return nil, damaged(prefix + key)
		}
	}
	parsed := map[string]*vocab.Vocab{} // by its text, since both languages often share one
	for key, v := range vocabs {
		stored := metadata[prefix+key]
		if parsed[stored] == nil {
			parsed[stored] = parseVocab(stored, version)
		}
		*v = parsed[stored]
		if *v == nil {
			return nil, damaged(prefix + key)
		}
	}
	i.Text.Lowercase, err = strconv.ParseBool(metadata[lowercaseKey])
	if err != nil {
		return nil, damaged(lowercaseKey)
	}
	if merges, ok := metadata[mergesKey]; ok {
		i.Text.Subwords = true
		i.Text.Merges = strings.Split(merges, "\n")
	}
	if stored, ok := metadata[tenseKey]; ok {
		i.Tense, err = base64.StdEncoding.DecodeString(stored)
		if err != nil {
			return nil, damaged(tenseKey)
		}
	}
	if stored, ok := metadata[marginKey]; ok {
		i.Margin, err = strconv.ParseFloat(stored, 64)
		if err != nil || i.Margin < 0 || math.IsNaN(i.Margin) {
			return nil, damaged(marginKey)
		}
	}
	if version >= 2 {
		if err := i.parseVersion2(metadata); err != nil {
			return nil, err
		}
	}
	return i, nil
}

// parseVersion2 reads what addVersion2 wrote.
func (i *Info) parseVersion2(metadata map[string]string) error {
	var err error
	i.Sequence, err = strconv.ParseBool(metadata[sequenceKey])
	if err != nil {
		return damaged(sequenceKey)
	}
	i.Details = metadata[detailsKey]
	source, hasSource := metadata[sourcePiecesKey]
	target, hasTarget := metadata[targetPiecesKey]
	if i.Sequence && !hasSource && !hasTarget {
		return nil
	}
	i.Text.SourcePieces, err = base64.StdEncoding.DecodeString(source)
	if err != nil || source == "" {
		return damaged(sourcePiecesKey)
	}
	i.Text.TargetPieces = i.Text.SourcePieces
	if hasTarget {
		i.Text.TargetPieces, err = base64.StdEncoding.DecodeString(target)
		if err != nil || target == "" {
			return damaged(targetPiecesKey)
		}
	}
	return nil
}
