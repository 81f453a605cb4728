// Package modelfile is the contract between export and infer: the names of model.onnx's inputs and
// outputs, and its metadata. docs/formats.md describes it for other programs.
package modelfile

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"nmtx/models"
	"nmtx/models/vocab"
)

// Version is that of the contract.
const Version = 1

// The inputs and outputs.
const (
	// Source is int64 [sentences, length], with vocab.Pad after each sentence.
	Source = "source"
	// Beam is int64 [1].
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

// Unused is above the score of a slot that holds no hypothesis.
const Unused = -1e8

// The names of the graphs.
const (
	TranslatorGraph = "translator"
	EncoderGraph    = "encoder"
	StepGraph       = "decoder_step"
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
	Network   string
	Weights   int
	Precision string
	// Shortlist is the number of commonest tokens that are scored besides each sentence's own. 0: all.
	Shortlist int
}

const (
	prefix       = "nmtx."
	versionKey   = prefix + "version"
	lowercaseKey = prefix + "lowercase"
	mergesKey    = prefix + "merges"
	factorsKey   = prefix + "factors"
	tenseKey     = prefix + "tense_model"
)

// fields names the parts of an Info, by their type.
func (i *Info) fields() (texts map[string]*string, numbers map[string]*int, vocabs map[string]**vocab.Vocab) {
	texts = map[string]*string{
		"tokenizer": &i.Text.Tokenizer, "src_lang": &i.Text.SourceLang, "tgt_lang": &i.Text.TargetLang,
		"network": &i.Network, "precision": &i.Precision,
	}
	numbers = map[string]*int{"max_length": &i.Text.MaxLength, "weights": &i.Weights, "shortlist": &i.Shortlist}
	vocabs = map[string]**vocab.Vocab{"src_vocab": &i.Source, "tgt_vocab": &i.Target}
	for k := range i.Factors {
		vocabs["labels."+i.Factors[k].Name] = &i.Factors[k].Labels
	}
	return texts, numbers, vocabs
}

// Metadata returns the entries to store.
func (i *Info) Metadata() map[string]string {
	metadata := map[string]string{versionKey: strconv.Itoa(Version)}
	texts, numbers, vocabs := i.fields()
	for key, s := range texts {
		metadata[prefix+key] = *s
	}
	for key, n := range numbers {
		metadata[prefix+key] = strconv.Itoa(*n)
	}
	for key, v := range vocabs {
		metadata[prefix+key] = strings.Join((*v).Tokens(), "\n")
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
	return metadata
}

func parse(metadata map[string]string) (*Info, error) {
	version, err := strconv.Atoi(metadata[versionKey])
	if err != nil {
		return nil, errors.New("an ONNX file that nmtx export did not write: it has no " + versionKey)
	}
	if version > Version {
		return nil, fmt.Errorf("its format version is %d and this nmtx reads up to %d; upgrade nmtx", version, Version)
	}
	damaged := func(key string) error {
		return fmt.Errorf("its metadata %s%s is missing or damaged; export it again", prefix, key)
	}
	i := new(Info)
	for name := range strings.FieldsSeq(metadata[factorsKey]) {
		i.Factors = append(i.Factors, models.Factor{Name: name})
	}
	texts, numbers, vocabs := i.fields()
	for key, s := range texts {
		stored, ok := metadata[prefix+key]
		if !ok {
			return nil, damaged(key)
		}
		*s = stored
	}
	for key, n := range numbers {
		*n, err = strconv.Atoi(metadata[prefix+key])
		if err != nil || *n < 0 {
			return nil, damaged(key)
		}
	}
	for key, v := range vocabs {
		tokens := strings.Split(metadata[prefix+key], "\n")
		if len(tokens) <= int(vocab.Controls) {
			return nil, damaged(key)
		}
		*v = vocab.New(tokens[vocab.Controls:])
	}
	i.Text.Lowercase, err = strconv.ParseBool(metadata[lowercaseKey])
	if err != nil {
		return nil, damaged("lowercase")
	}
	if merges, ok := metadata[mergesKey]; ok {
		i.Text.Subwords = true
		i.Text.Merges = strings.Split(merges, "\n")
	}
	if stored, ok := metadata[tenseKey]; ok {
		i.Tense, err = base64.StdEncoding.DecodeString(stored)
		if err != nil {
			return nil, damaged("tense_model")
		}
	}
	return i, nil
}
