package infer

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"nmtx/infer/internal/batch"
	"nmtx/infer/internal/ort"
	"nmtx/infer/internal/pipeline"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/guard/memory"
	"nmtx/internal/tense/label"
)

// Options says how to translate. The zero value is the search that suits the model, on all cores of the CPU.
type Options struct {
	// Beam is the number of hypotheses kept; 1 is greedy search.
	// 0: the beam that the model's file advises, or else 5.
	Beam int
	// Margin drops a hypothesis whose log-probability falls that far behind the best, where the model's file can.
	// 0: the file's own margin, or none with another LengthPenalty or a forced tense.
	Margin float64
	// NBest is the most translations of a line that Translation.NBest lists. 0: none.
	// Asking for them does not change the best one.
	NBest int
	// NoSplit translates a line of several sentences whole, unless it is longer than those of training.
	NoSplit bool
	// LengthPenalty is the power of the length by which a log-probability is divided to choose the
	// winner: 0 favours short translations. nil: 1.
	LengthPenalty *float64
	// BanUnknown keeps <unk> out of the search.
	BanUnknown bool
	// ReplaceUnknown writes, in place of <unk>, the source word that the model attended to most.
	ReplaceUnknown bool
	// NoProtect gives the model each line as it stands, and returns what the model wrote. Without it, placeholders,
	// addresses, tags and emoji are kept, lost letters are mended, faults count against a hypothesis,
	// and any memory in the model's file is used.
	NoProtect bool
	// Protect holds regular expressions, in Go's syntax, for more text that is kept as it is.
	Protect []string
	// Glossary is the path of a TSV, CSV or TBX file of source terms and their translations.
	// GlossaryEncoding is that of the file. Empty: UTF-8.
	Glossary, GlossaryEncoding string
	// Memory holds the paths of corpora, which are files or folders as for training, whose translations are approved.
	// A text that they have gets their translation and not the model's. So does one that differs only in placeholders,
	// numbers, an accelerator or its last punctuation, if those can safely be fitted. See Translation.Origin.
	Memory []string
	// NoNearMatches keeps the model's own wording for a text that only resembles one in a memory, which is faster.
	NoNearMatches bool
	// MemoryEncoding is that of those files. Empty: the one that each declares, or UTF-8.
	MemoryEncoding string
	// MemoryNamesLanguages passes over those files that do not name both languages, such as a table without a header.
	// Set it when models of several language pairs get the same Memory.
	MemoryNamesLanguages bool
	// Tense labels the verb phrases, for a model trained with them: TensePredicted, TenseNone,
	// TenseOracle, or a French tense to force on all. Empty: the first.
	Tense string
	// VerbTenses forces a French tense on single verbs, each named by its form or its lemma.
	VerbTenses map[string]string
	// Formality chooses the form of address, for a model trained with it: Formal or Informal. A memory's translation
	// in the other form is not used. Empty: the model chooses.
	Formality string
	// Batch is the most sentences in one run. It changes the speed and not the result.
	// 0: what suits the provider, the model and the beam.
	Batch int
	// Threads is the number of batches that run at once on the CPU. 0: one for each core.
	Threads int
	// Provider is where the model runs. Empty: CPU.
	Provider string
	// Device numbers the GPU for CUDA, TensorRT and DirectML, from 0.
	Device int
	// TF32 lets CUDA and TensorRT round the factors of a product to 10 bits, which is faster and may change words.
	TF32 bool
	// Runtime is the path for LoadRuntime.
	Runtime string
	// Warn is told what the user should know, from any goroutine. It may be nil.
	Warn func(message string)

	// memories holds the pairs of CallOptions.Memory, and then those of Memory, once ReadMemory has read them.
	memories memory.Stack
}

// The values of Options.Tense, besides the names of the French tenses.
const (
	// TensePredicted is what the model's own classifier says.
	TensePredicted = label.ModePredicted
	// TenseNone leaves the verbs without labels.
	TenseNone = label.ModeNone
	// TenseOracle is the tense in each line's reference or, for a verb that is not found there, the predicted one.
	TenseOracle = label.ModeOracle
)

// The values of Options.Formality.
const (
	// Formal is "vous" in French, and "Sie" in German.
	Formal = "formal"
	// Informal is "tu" in French, and "du" in German.
	Informal = "informal"
)

// CallOptions are the options that may differ between calls of one loaded model.
// A field that is left at its zero value stays as the translator has it.
type CallOptions struct {
	// Beam, NBest, Tense, VerbTenses and Formality are as in Options.
	Beam, NBest int
	Tense       string
	VerbTenses  map[string]string
	Formality   string
	// NoSplit, if it is set, is as in Options.
	NoSplit bool
	// Terms holds source terms and their translations. It takes the place of Options.Glossary.
	Terms map[string]string
	// Memory holds more approved translations, which come before those of Options.Memory.
	Memory []Pair
}

// Pair is a Source and its approved Target, with any Context that tells it from others. See [memory.Pair].
type Pair = memory.Pair

// complete fills in the defaults that do not depend on the model, and checks the options.
// They then share no memory with the caller's.
func (o *Options) complete() error {
	o.Provider = cmp.Or(o.Provider, CPU)
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	o.LengthPenalty = new(*cmp.Or(o.LengthPenalty, new(1.0)))
	o.VerbTenses = maps.Clone(o.VerbTenses)
	o.Protect, o.Memory = slices.Clone(o.Protect), slices.Clone(o.Memory)
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	translation := o.translation(nil)
	return cmp.Or(o.runtime().Check(), o.batching().Check(), translation.Check())
}

// override applies all the options of a call but its Terms and its Memory.
func (o *Options) override(c CallOptions) {
	o.NBest = cmp.Or(c.NBest, o.NBest)
	o.Beam = cmp.Or(c.Beam, o.Beam)
	o.Tense = cmp.Or(c.Tense, o.Tense)
	o.Formality = cmp.Or(c.Formality, o.Formality)
	o.NoSplit = o.NoSplit || c.NoSplit
	if len(c.VerbTenses) > 0 {
		o.VerbTenses = maps.Clone(c.VerbTenses)
	}
}

func (o *Options) runtime() ort.Options {
	return ort.Options{Runtime: o.Runtime, Provider: o.Provider, Device: o.Device, TF32: o.TF32, Threads: o.Threads}
}

func (o *Options) batching() batch.Options {
	if o.Provider != CPU {
		return batch.Options{Batch: o.Batch, Threads: 1, GPU: true, Warn: o.Warn}
	}
	return batch.Options{Batch: o.Batch, Threads: o.Threads, Warn: o.Warn}
}

func (o *Options) translation(terms *glossary.Glossary) pipeline.Options {
	return pipeline.Options{
		Beam: o.Beam, NBest: o.NBest, Margin: o.Margin, LengthPenalty: *o.LengthPenalty,
		NoSplit: o.NoSplit, BanUnknown: o.BanUnknown, ReplaceUnknown: o.ReplaceUnknown,
		NoProtect: o.NoProtect, Protect: o.Protect, Glossary: terms,
		Memory: o.memories, NoNearMatches: o.NoNearMatches,
		Tense: o.Tense, VerbTenses: o.VerbTenses, Formality: o.Formality,
	}
}
