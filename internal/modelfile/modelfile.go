// Package modelfile is the contract between export and infer: the names of model.onnx's inputs and
// outputs, and its metadata. docs/model-file.md describes the file for other programs.
package modelfile

// Version is the format version that nmtx writes. It reads all earlier ones.
const Version = 3

// The inputs and outputs of the graph.
const (
	// Source is int64 [sentences, length]: token ids, with vocab.Pad after each sentence.
	Source = "source"
	// Beam is int64 [1], the beam width, or [2], the width and the pruning margin in MarginUnits.
	// A stored file whose Info.Margin is 0 may take only the first form.
	Beam = "beam"
	// BanUnknown is int64 [1]: 1 keeps <unk> out of the search.
	BanUnknown = "ban_unk"
	// Prefix is int64 [sentences, steps]: the tokens that each translation must start with, and then vocab.Pad.
	// A file of version 1 or 2 lacks this input if it has a shortlist.
	Prefix = "prefix"
	// Target is int64 [sentences, hypotheses, steps], best first, with vocab.Pad after each hypothesis.
	Target = "target"
	// Scores is float [sentences, hypotheses]: the log-probability of each hypothesis.
	Scores = "scores"
	// Attended is shaped like Target: the source position that each target token attended to most.
	Attended = "attended"
)

// FactorInput names the input of a factor's labels, which is shaped like Source.
func FactorInput(name string) string { return "factor_" + name }

// MarginUnits is the integer that stands for a margin of 1 in the Beam input.
const MarginUnits = 100

// Unused is a bound on Scores: a lower score marks a slot of the beam that holds no hypothesis.
const Unused = -1e8

// The names of the graphs.
const (
	TranslatorGraph = "translator"
	EncoderGraph    = "encoder"
	StepGraph       = "decoder_step"
	// RoundGraph is the body of an outer Loop around that of StepGraph.
	RoundGraph = "round"
)

// The values of Info.Precision.
const (
	Float32 = "fp32"
	Int8    = "int8"
)

// MaxBytes is the size limit of protocol buffers, and so of an ONNX file.
const MaxBytes = 1<<31 - 1
