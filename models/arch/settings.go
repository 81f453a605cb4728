package arch

import "nmtx/models"

// MaxVocab is the upper end of the range of SourceVocab and TargetVocab.
const MaxVocab = 1_000_000

// MaxLayers is the upper end of the range of Layers.
const MaxLayers = 16

// Settings are the options that describe a model. Each is an int, a float64, a string or a bool.
//
// The tags of a field give it its flag, its default, its range check and its place in a checkpoint:
//
//	json     the name of the flag, and of the setting in a run folder
//	help     the flag's help; unless it is a bool, the first word in capitals stands for its value
//	default  the value that replaces zero
//	range    the least and the greatest value of a number
//
// Stored runs lack a new field, so its zero must mean what they did. Give it no default, a range that
// includes zero, and the JSON option omitzero.
type Settings struct {
	// Dim is even for the LSTM.
	Dim int `json:"dim" default:"512" range:"2 4096" help:"size N of the embeddings and the hidden vectors"`

	Layers int `json:"layers" default:"2" range:"1 16" help:"N layers in the encoder and in the decoder"`

	// SourceVocab and TargetVocab do not count the control tokens.
	SourceVocab int `json:"src-vocab" default:"20000" range:"1 1000000" help:"keep the N commonest source words"`
	TargetVocab int `json:"tgt-vocab" default:"10000" range:"1 1000000" help:"keep the N commonest target words"`

	Tokenizer string `json:"tokenizer" default:"moses" help:"KIND: moses, or space for text that is already tokenized"`

	SourceLang string `json:"src-lang" default:"en" help:"source language CODE, for the tokenizer"`
	TargetLang string `json:"tgt-lang" default:"fr" help:"target language CODE, for the tokenizer"`

	Lowercase bool `json:"lowercase" help:"put both languages in lower case"`

	// BPE is 0 for whole words.
	BPE int `json:"bpe" range:"0 1000000" help:"cut words into subwords, by N learned merges"`

	Tied bool `json:"tie-weights" help:"use the target embedding as the output layer"`

	Tense bool `json:"tense" help:"learn to predict each English verb's French tense, and tell the model"`

	Formality bool `json:"formality,omitzero" help:"learn to obey a choice of formal or informal address"`

	// Arch is "lstm" or empty for the LSTM.
	Arch string `json:"arch,omitzero" help:"KIND of network: lstm, transformer, or ssru for a faster decoder"`

	// Heads and FeedForward belong to the Transformer, and follow from Dim if they are 0.
	Heads       int `json:"heads,omitzero" range:"0 128" help:"N attention heads; 0 for one to each 64 of --dim"`
	FeedForward int `json:"ff-dim,omitzero" range:"0 32768" help:"width N of the feed-forward layers; 0 for 4 × --dim"`

	// Pieces is 0 if the tokens are cut from the tokenizer's words.
	Pieces int `json:"pieces,omitzero" range:"0 250000" help:"cut raw text of any script into N learned subwords"`
}

// Text says how a model with these settings turns lines into tokens.
func (s Settings) Text(maxLength int, merges []string) models.Text {
	return models.Text{
		Tokenizer:  s.Tokenizer,
		SourceLang: s.SourceLang,
		TargetLang: s.TargetLang,
		MaxLength:  maxLength,
		Lowercase:  s.Lowercase,
		Subwords:   s.BPE > 0,
		Merges:     merges,
	}
}
