// Package models defines a translation model as the trainer and the exporter see it: a network with its
// vocabularies and text settings. The packages below it implement the networks, and the other learned models.
package models

import (
	"slices"

	"nmtx/graph"
	"nmtx/models/vocab"
)

// Source is a batch of sentences, as sequences of token ids.
type Source struct {
	Words, Lengths graph.Value
	// Factors holds each factor's label for every word.
	Factors []graph.Value
}

// Memory is the encoder's output, [source tokens, dim], which every step of the decoder attends to.
type Memory struct {
	Vectors, Lengths graph.Value
}

// Network is an encoder and a decoder. Only nmtx implements this interface.
type Network interface {
	// String names the architecture and its sizes.
	String() string
	// Params lists everything that is learned, always in the same order.
	Params() []*graph.Param
	// Encode reads the source. It appends the decoder's first state to state:
	// values with a row for each sentence, which the search reorders without knowing their meaning.
	Encode(g graph.Ops, source Source, state []graph.Value) (Memory, []graph.Value)
	// Step reads the previous word of each row, updates state in place, and returns the input
	// of the output layer.
	Step(g graph.Ops, words graph.Value, source Memory, state []graph.Value) graph.Value
	// Output is the layer whose softmax is the probability of the next word.
	Output() graph.Dense
}

// SequenceNetwork is a Network whose decoder reads the target as a sequence and passes no state to Step. In
// incremental decoding, the graph.Ops keep its KV caches. Only nmtx implements this interface.
type SequenceNetwork interface {
	Network
	// Frame returns the task prefix and the end token, which go around each source sentence. The caller adds them,
	// with vocab.Unknown as their label in every factor. They are no part of a sentence's length or links.
	Frame() (before, after []int32)
	// Decode reads the target sequence, in which each sentence starts with vocab.Start. It returns the input of
	// the output layer for the token that follows each.
	Decode(g graph.Ops, tokens graph.Value, source Memory) graph.Value
}

// Text holds the settings of tokenization and detokenization.
type Text struct {
	// Tokenizer is "moses" or "space".
	Tokenizer  string
	SourceLang string
	TargetLang string
	// MaxLength is the most words that a training sentence could have.
	MaxLength int
	// Lowercase puts both languages in lower case.
	Lowercase bool
	// Subwords turns on byte-pair encoding with the Merges, each of which is two pieces with a space between
	// them. The last piece of a word ends in a space.
	Subwords bool
	Merges   []string
	// SourcePieces and TargetPieces are SentencePiece model files, which then cut the text into tokens; the
	// tokenizer still gives its words. A model has both, which may be the same, or neither. Its vocabularies
	// spell the pieces as these files do, with "▁" for a space, and they alone give the ids.
	SourcePieces, TargetPieces []byte
	// MaxTokens is the most tokens in a source sentence, without those that the network adds itself.
	// 0: it follows from MaxLength.
	MaxTokens int
	// Typography is the typography.Style of the training targets: their no-break spaces and apostrophe. Empty: none.
	Typography string
	// CopiesUnknown says that the model writes <unk> for a word that is to be copied from the source, such as a name.
	CopiesUnknown bool
}

// A translation of n tokens has at most LengthFactor·n + LengthSlack.
const LengthFactor, LengthSlack = 2, 10

// SequenceLengthFactor takes the place of LengthFactor for a SequenceNetwork. The subwords of a public model
// may cut one language much finer than the other.
const SequenceLengthFactor = 3

// Translator is a network with the vocabularies and settings that are needed to translate text with it.
type Translator struct {
	Network        Network
	Source, Target *vocab.Vocab
	Text           Text
	Factors        []Factor
	// Tense is the tense model that labels the factor named TenseFactor, as package tense stores it.
	// nil: there is none.
	Tense []byte
	// Origin is empty for a model that was trained from nothing.
	Origin Origin
	// Search says how the model translates best.
	Search Search
	// Shortlist came with an imported model. nil: there is none.
	Shortlist *Shortlist
}

// Search holds the settings of decoding that suit a model. A zero leaves the choice to whoever runs it.
type Search struct {
	// Beam is the beam width; 1 is greedy search.
	Beam int `json:"beam,omitzero"`
	// SplitTokens is the source length, in tokens, above which the model's translations tend to stop early.
	// Longer sentences are best split before the search.
	SplitTokens int `json:"split_tokens,omitzero"`
}

// Origin names the public model that a model was imported from.
type Origin struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	License  string `json:"license"`
	// Prefix is the text that the model reads before each sentence, such as "translate English to French: ".
	// It only describes the network, which adds those tokens itself.
	Prefix string `json:"prefix"`
}

// Factor is a source factor: a kind of label, such as a tense, whose embedding is added to that of each source
// word. A word without a label has vocab.Unknown.
type Factor struct {
	Name   string
	Labels *vocab.Vocab
}

// These are the factors that nmtx labels itself. The name of a user's factor cannot start with "_".
const (
	// TenseFactor gives each English verb its French tense.
	TenseFactor = "tense"
	// FormalityFactor gives every word of a sentence the form of address of its translation, as in package address.
	FormalityFactor = "_formality"
)

// HasFactor reports whether one of factors has a name.
func HasFactor(factors []Factor, name string) bool {
	return slices.ContainsFunc(factors, func(f Factor) bool { return f.Name == name })
}

// IsBuiltIn reports whether nmtx labels the factor itself, so that the user need not.
func (f Factor) IsBuiltIn() bool { return f.Name == TenseFactor || f.Name == FormalityFactor }

// Pair is a sentence and its translation, as token ids, without vocab.End.
type Pair struct {
	Source, Target []int32
	// Factors holds each factor's label for every source token.
	Factors [][]int32
}
