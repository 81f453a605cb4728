package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"nmtx/internal/runfolder"
	"nmtx/models/arch"
)

// The values of Options.Preset.
const (
	// PresetAuto chooses by the size of the corpus. With Init, it asks for fine-tuning.
	PresetAuto = "auto"
	// PresetTiny, PresetSmall and PresetBase are Transformers of dim 128, 256 and 512.
	PresetTiny  = "tiny"
	PresetSmall = "small"
	PresetBase  = "base"
	// PresetPaper is the LSTM and the recipe that Defaults gives.
	PresetPaper = "paper"
)

// preset is a model that is trained from nothing, with the parts of its recipe that depend on its size.
type preset struct {
	isLSTM                      bool
	dim, layers, heads, pieces  int
	batchTokens, warmup, epochs int
	rate, dropout, wordDropout  float64
}

var presets = map[string]preset{
	PresetTiny: {
		dim: 128, layers: 3, heads: 4, pieces: 4000,
		batchTokens: 2000, warmup: 100, epochs: 30, rate: 0.005, dropout: 0.2,
	},
	PresetSmall: {
		dim: 256, layers: 3, heads: 4, pieces: 8000,
		batchTokens: 4000, warmup: 300, epochs: 10, rate: 0.003, dropout: 0.1,
	},
	PresetBase: {
		dim: 512, layers: 6, heads: 8, pieces: 16000,
		batchTokens: 8000, warmup: 1000, epochs: 5, rate: 0.0015, dropout: 0.1,
	},
}

// autoPreset adapts a preset to a number of training pairs. A smaller corpus gets more epochs, fewer subwords,
// smaller batches and more dropout, and an LSTM, which needs fewer examples than a Transformer does.
func autoPreset(pairs int, needsTransformer bool) preset {
	var p preset
	switch {
	case pairs < 10_000 && !needsTransformer:
		p = preset{
			isLSTM: true, dim: 256, layers: 1, pieces: 1500,
			batchTokens: 1200, warmup: 100, rate: 0.005, dropout: 0.4, wordDropout: 0.2,
		}
	case pairs < 100_000 && !needsTransformer:
		p = preset{
			isLSTM: true, dim: 256, layers: 1, pieces: 6000,
			batchTokens: 3000, warmup: 100, rate: 0.004, dropout: 0.3, wordDropout: 0.1,
		}
	case pairs < 100_000:
		p = presets[PresetTiny]
	case pairs < 2_000_000:
		p = presets[PresetSmall]
	default:
		p = presets[PresetBase]
	}
	// That is 26 epochs of 29,000 pairs, and 4 of a million.
	p.epochs = min(max(int(4500/math.Sqrt(float64(pairs))), 2), 70)
	return p
}

// fineTuningEpochs returns how often fine-tuning goes over a number of training pairs.
func fineTuningEpochs(pairs int) int {
	switch {
	case pairs < 2000:
		return 6
	case pairs < 20_000:
		return 3
	case pairs < 100_000:
		return 2
	}
	return 1
}

// applyPreset fills in the settings that the user has left. Before the corpus is read, they are provisional.
func (t *trainer) applyPreset(init *runfolder.Checkpoint) error {
	o := t.options
	pairs := max(t.pairs, 1)
	p, isFixed := presets[o.Preset]
	switch {
	case !isFixed && !slices.Contains([]string{"", PresetAuto, PresetPaper}, o.Preset):
		return fmt.Errorf("--preset is %q; it must be auto, tiny, small, base or paper", o.Preset)
	case init != nil && isFixed:
		return fmt.Errorf("--preset %s names a model, and --init has one; give --preset auto, or none", o.Preset)
	case t.fineTunes:
		o.chooseFineTuning(pairs, init.Header.Settings.MaxLength)
	case o.Preset == PresetAuto:
		o.chooseFromNothing(autoPreset(pairs, o.Arch == arch.Transformer || o.Heads > 0 || o.FeedForward > 0))
	case isFixed:
		o.chooseFromNothing(p)
	default:
		return nil
	}
	if t.engine != nil && t.engine.BF16IsFaster() {
		choose(o, "precision", &o.Precision, Defaults().Precision, "bf16")
	}
	return nil
}

func (o *Options) chooseFineTuning(pairs, maxLength int) {
	d := Defaults()
	choose(o, "optimizer", &o.Optimizer, d.Optimizer, OptimizerRelative)
	rate := 0.003
	if o.Optimizer != OptimizerRelative {
		rate = 0.0002
	}
	choose(o, "lr", &o.Rate, d.Rate, rate)
	choose(o, "schedule", &o.Schedule, d.Schedule, ScheduleLinear)
	choose(o, "warmup", &o.Warmup, d.Warmup, 20)
	o.chooseBatchTokens(700)
	choose(o, "dropout", &o.Dropout, d.Dropout, 0.1)
	choose(o, "weight-decay", &o.WeightDecay, d.WeightDecay, 0)
	choose(o, "freeze", &o.Freeze, d.Freeze, arch.Embeddings)
	choose(o, "keep", &o.Keep, d.Keep, 0.28)
	choose(o, "max-length", &o.MaxLength, d.MaxLength, maxLength)
	choose(o, "epochs", &o.Epochs, d.Epochs, o.PretrainEpochs+fineTuningEpochs(pairs))
	choose(o, "patience", &o.Patience, d.Patience, 2)
}

func (o *Options) chooseFromNothing(p preset) {
	d := Defaults()
	if !p.isLSTM {
		choose(o, "arch", &o.Arch, d.Arch, arch.Transformer)
	} else if o.Arch == d.Arch {
		o.chosen = append(o.chosen, "--arch "+archLSTM) // the default, which a run does not name
	}
	if o.Dim == 0 && o.Arch == arch.Transformer {
		choose(o, "heads", &o.Heads, d.Heads, p.heads)
	}
	choose(o, "dim", &o.Dim, d.Dim, p.dim)
	choose(o, "layers", &o.Layers, d.Layers, p.layers)
	choose(o, "tie-weights", &o.Tied, d.Tied, true)
	switch {
	case o.BPE > 0 || o.SourceVocab > 0 || o.TargetVocab > 0 || o.Vectors != "":
		// The user has asked for other tokens.
	case o.Lowercase:
		choose(o, "bpe", &o.BPE, d.BPE, p.pieces)
	default:
		choose(o, "pieces", &o.Pieces, d.Pieces, p.pieces)
	}
	choose(o, "optimizer", &o.Optimizer, d.Optimizer, OptimizerMuon)
	if o.Optimizer == OptimizerMuon {
		choose(o, "weight-decay", &o.WeightDecay, d.WeightDecay, 0.1)
	}
	choose(o, "lr", &o.Rate, d.Rate, p.rate)
	choose(o, "schedule", &o.Schedule, d.Schedule, ScheduleLinear)
	choose(o, "warmup", &o.Warmup, d.Warmup, p.warmup)
	o.chooseBatchTokens(p.batchTokens)
	choose(o, "dropout", &o.Dropout, d.Dropout, p.dropout)
	if p.wordDropout > 0 {
		choose(o, "word-dropout", &o.WordDropout, d.WordDropout, p.wordDropout)
	}
	choose(o, "label-smoothing", &o.LabelSmoothing, d.LabelSmoothing, 0.1)
	choose(o, "max-length", &o.MaxLength, d.MaxLength, 100)
	choose(o, "epochs", &o.Epochs, d.Epochs, o.PretrainEpochs+p.epochs)
}

// chooseBatchTokens leaves a batch that the user has given in sentences.
func (o *Options) chooseBatchTokens(tokens int) {
	d := Defaults()
	if o.Batch == d.Batch && !slices.Contains(o.Given, "batch") {
		choose(o, "batch-tokens", &o.BatchTokens, d.BatchTokens, tokens)
	}
}

// choose gives a flag's field a value, unless the user has named the flag or changed the field from its default.
func choose[T comparable](o *Options, flag string, field *T, byDefault, value T) {
	if *field == byDefault && !slices.Contains(o.Given, flag) {
		*field = value
		o.chosen = append(o.chosen, fmt.Sprintf("--%s %v", flag, value))
	}
}

// describePreset says what the preset has chosen or, to a user who has described no model, that there are presets.
func (t *trainer) describePreset(given Options) {
	o := t.options
	t.owesEstimate = o.chosen != nil
	chosen := strings.ReplaceAll(strings.Join(o.chosen, " "), " true", "")
	languagesOnly := Model{SourceLang: given.SourceLang, TargetLang: given.TargetLang, Tokenizer: given.Tokenizer}
	switch {
	case t.fineTunes:
		o.notef("fine-tuning %s with %s", o.Init, cmp.Or(chosen, "the flags given"))
	case o.chosen != nil:
		o.notef("--preset %s chooses %s", o.Preset, chosen)
	case o.Preset == "" && o.Init == "" && !o.usesSample() && given.Model == languagesOnly:
		o.Note("these are the paper's settings; --preset auto chooses a model and a recipe that suit the corpus")
	}
}
