package train

import (
	"math"

	"nmtx/models/arch"
)

const archLSTM = "lstm"

// paperConfig holds the settings of the paper's section 4.1. Every other preset is a list of changes to it.
var paperConfig = Config{
	Preset: PresetPaper,
	Model:  Model{Arch: archLSTM}.Or(arch.Defaults()),
	Recipe: Recipe{
		Loss: LossEntropy, EmbForm: FormNearest, Epochs: 10, BestBy: BestByLoss, Batch: 64, MaxLength: 60,
		Optimizer: OptimizerAdam, Rate: 0.001, Schedule: SchedulePlateau, Clip: 5, WeightDecay: 1e-6,
		Dropout: 0.3, Freeze: freezeNone, Precision: "fp32", Seed: 1,
	},
}

// defaultEmbWeights holds the EmbWeight that suits each form of the embedding loss.
var defaultEmbWeights = map[string]float64{FormNearest: 1, FormPaper: 1, FormUnit: 4}

// preset is a model that is trained from nothing, with the parts of its recipe that depend on its size.
type preset struct {
	arch                        string
	dim, layers, heads, pieces  int
	batchTokens, warmup, epochs int
	rate, dropout, wordDropout  float64
}

var presets = map[string]preset{
	PresetTiny: {
		arch: arch.Transformer, dim: 128, layers: 3, heads: 4, pieces: 4000,
		batchTokens: 2000, warmup: 100, epochs: 30, rate: 0.005, dropout: 0.2,
	},
	PresetSmall: {
		arch: arch.Transformer, dim: 256, layers: 3, heads: 4, pieces: 8000,
		batchTokens: 4000, warmup: 300, epochs: 10, rate: 0.003, dropout: 0.1,
	},
	PresetBase: {
		arch: arch.Transformer, dim: 512, layers: 6, heads: 8, pieces: 16000,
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
			arch: archLSTM, dim: 256, layers: 1, pieces: 1500,
			batchTokens: 1200, warmup: 100, rate: 0.005, dropout: 0.4, wordDropout: 0.2,
		}
	case pairs < 100_000 && !needsTransformer:
		p = preset{
			arch: archLSTM, dim: 256, layers: 1, pieces: 6000,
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

// fineTuningEpochs returns the number of epochs for fine-tuning on so many training pairs.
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

// chooseForSample changes the paper's settings so that the built-in sample is learned in seconds.
func (r *resolver) chooseForSample(isNewModel bool) {
	if isNewModel {
		choose(r, &r.Dim, 96)
		choose(r, &r.Layers, 1)
	}
	choose(r, &r.Rate, 0.01)
}

func (r *resolver) chooseFineTuning(pairs int, init *Config) {
	choose(r, &r.Optimizer, OptimizerRelative)
	rate := 0.003
	if r.Optimizer != OptimizerRelative {
		rate = 0.0002
	}
	choose(r, &r.Rate, rate)
	choose(r, &r.Schedule, ScheduleLinear)
	choose(r, &r.Warmup, 20)
	r.chooseBatchTokens(700)
	choose(r, &r.Dropout, 0.1)
	choose(r, &r.WeightDecay, 0)
	choose(r, &r.Freeze, arch.Embeddings)
	choose(r, &r.Keep, 0.28)
	choose(r, &r.MaxLength, init.MaxLength)
	choose(r, &r.Epochs, r.PretrainEpochs+fineTuningEpochs(pairs))
	choose(r, &r.Patience, 2)

	// Firefox's models are distilled without dropout, and any costs them many BLEU. They are also small and
	// forget easily, so they are merged with their starting weights by RegMean.
	if isDistilled := init.Arch == arch.SSRU && init.Dropout == 0; isDistilled {
		choose(r, &r.Dropout, 0)
		choose(r, &r.BestBy, BestByAccuracy)
		choose(r, &r.RegMean, true)
		choose(r, &r.Keep, 0.22)
		choose(r, &r.Rate, rate*2/3)
		r.chooseBatchTokens(450)
		choose(r, &r.Epochs, r.PretrainEpochs+min(fineTuningEpochs(pairs)+1, 4))
	}
}

func (r *resolver) asksForTransformer() bool {
	return r.Arch != archLSTM || r.Heads > 0 || r.FeedForward > 0
}

func (r *resolver) chooseFromNothing(p preset, hasVectors bool) {
	choose(r, &r.Arch, p.arch)
	if !r.given[&r.Dim] && r.Arch != archLSTM {
		choose(r, &r.Heads, p.heads)
	}
	choose(r, &r.Dim, p.dim)
	choose(r, &r.Layers, p.layers)
	choose(r, &r.Tied, true)

	// The embedding loss is for a vocabulary of words, and text that is already tokenized keeps its tokens.
	needsWords := hasVectors || r.Loss != LossEntropy || r.Tokenizer == "space"
	switch {
	case needsWords || r.BPE > 0 || r.Pieces > 0 || r.given[&r.SourceVocab] || r.given[&r.TargetVocab]:
	case r.Lowercase: // SentencePiece reads text as it is
		choose(r, &r.BPE, p.pieces)
	default:
		choose(r, &r.Pieces, p.pieces)
	}

	choose(r, &r.Optimizer, OptimizerMuon)
	if r.Optimizer == OptimizerMuon {
		choose(r, &r.WeightDecay, 0.1)
	}
	choose(r, &r.Rate, p.rate)
	choose(r, &r.Schedule, ScheduleLinear)
	choose(r, &r.Warmup, p.warmup)
	r.chooseBatchTokens(p.batchTokens)
	choose(r, &r.Dropout, p.dropout)
	choose(r, &r.WordDropout, p.wordDropout)
	choose(r, &r.LabelSmoothing, 0.1)
	choose(r, &r.MaxLength, 100)
	choose(r, &r.Epochs, r.PretrainEpochs+p.epochs)
}

// chooseBatchTokens does nothing if the user has given the batch in sentences.
func (r *resolver) chooseBatchTokens(tokens int) {
	if !r.given[&r.Batch] {
		choose(r, &r.BatchTokens, tokens)
	}
}
