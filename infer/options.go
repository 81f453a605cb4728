package infer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"nmtx/infer/internal/ort"
)

// Options says how to translate. The zero value is beam 5 on all cores of the CPU.
// Errors name a field by its flag in nmtx infer.
type Options struct {
	// Beam is the number of hypotheses kept; 1 is greedy search. 0: 5, or NBest if that is more.
	Beam int
	// Margin drops a hypothesis whose log-probability falls that far behind the best, where the model's file can.
	// 0: the file's own margin, or none with NBest, another LengthPenalty or a forced tense.
	Margin float64
	// NBest is the most translations of a line that Translation.NBest lists. 0: none.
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
	// addresses, tags and emoji are kept, lost letters are mended, and faults count against a hypothesis.
	NoProtect bool
	// Protect holds regular expressions, in Go's syntax, for more text that is kept as it is.
	Protect []string
	// Glossary is the path of a TSV or CSV file of source terms and their translations.
	// GlossaryEncoding is that of the file. Empty: UTF-8.
	Glossary, GlossaryEncoding string
	// Tense labels the verb phrases, for a model trained with them: TensePredicted, TenseNone,
	// TenseOracle, or a French tense to force on all. Empty: the first.
	Tense string
	// VerbTenses forces a French tense on single verbs, each named by its form or its lemma.
	VerbTenses map[string]string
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
}

const (
	defaultBeam      = 5
	maxLengthPenalty = 10
	maxMargin        = 1_000_000
	maxBeam          = 1000
	maxBatch         = 10000
	maxThreads       = 1024
	// The default batch gives the decoder about this many rows: on a CPU enough to reuse each
	// weight and few enough for the cache, and on a GPU enough to fill it.
	cpuRows, gpuRows = 320, 1280
	// It gives a Transformer's greedy search about this many tokens, each of which takes some kilobytes of memory.
	cpuTokens, gpuTokens = 4400, 40000
	// No batch has more rows than this, whatever is asked for.
	maxRows = 20000
)

// complete fills in the defaults and checks the options. They then share no memory with the caller's.
func (o *Options) complete() error {
	o.Beam = cmp.Or(o.Beam, max(o.NBest, defaultBeam))
	o.Provider = cmp.Or(o.Provider, CPU)
	penalty := 1.0
	if o.LengthPenalty != nil {
		penalty = *o.LengthPenalty
	}
	o.LengthPenalty = &penalty
	o.VerbTenses = maps.Clone(o.VerbTenses)
	o.Protect = slices.Clone(o.Protect)
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if err := o.check(); err != nil {
		return err
	}

	rows := cpuRows
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Provider != CPU {
		rows = gpuRows
		o.Threads = 1
	}
	defaultBatch := max(rows/o.Beam, 1)
	o.Batch = min(cmp.Or(o.Batch, defaultBatch), maxRows/o.Beam)
	return nil
}

// defaultTokens bounds the default batch of a Transformer. The hypotheses of a sentence share much of its memory,
// so each further one takes about half of what the first does.
func (o *Options) defaultTokens() int {
	tokens := cpuTokens
	if o.Provider != CPU {
		tokens = gpuTokens
	}
	return tokens * 2 / (o.Beam + 1)
}

func (o *Options) check() error {
	limits := []struct {
		flag        string
		value, most int
	}{
		{"n-best", o.NBest, min(max(o.Beam, 1), maxBeam)},
		{"beam", o.Beam, maxBeam},
		{"batch", o.Batch, maxBatch},
		{"threads", o.Threads, maxThreads},
	}
	for _, limit := range limits {
		if limit.value < 0 || limit.value > limit.most {
			return fmt.Errorf("--%s is %d; it must be from 1 to %d", limit.flag, limit.value, limit.most)
		}
	}
	penalty := *o.LengthPenalty
	switch {
	case math.IsNaN(penalty) || penalty < 0 || penalty > maxLengthPenalty:
		return fmt.Errorf("--length-penalty is %v; it must be from 0 to %d", penalty, maxLengthPenalty)
	case !(o.Margin >= 0 && o.Margin <= maxMargin):
		return fmt.Errorf("--beam-margin is %v; it must be more than 0 and at most %d", o.Margin, maxMargin)
	case o.BanUnknown && o.ReplaceUnknown:
		return errors.New("--ban-unk leaves nothing for --replace-unk to replace; give one of them")
	case o.NoProtect && (len(o.Protect) > 0 || o.Glossary != ""):
		return errors.New("--no-protect leaves the text to the model, so --protect and --glossary do not apply")
	}
	return o.runtime().Check()
}

func (o *Options) runtime() ort.Options {
	return ort.Options{Runtime: o.Runtime, Provider: o.Provider, Device: o.Device, TF32: o.TF32}
}
