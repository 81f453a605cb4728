package train

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"nmtx/internal/corpus"
	"nmtx/internal/runfolder"
	"nmtx/models/arch"
)

// The losses of the paper's section 3, as values of Options.Loss.
const (
	LossEntropy   = "ent"
	LossEmbedding = "emb"
	LossBoth      = "ent+emb"
)

// The forms of the embedding loss, as values of Options.EmbForm.
const (
	// FormNearest standardizes the vectors. For a word outside the vocabulary, the cross-entropy
	// and the decoder's next input take the nearest word inside.
	FormNearest = "nearest"
	// FormPaper is equation 12 as it stands. The vectors that are learned for it are centred and equally long.
	FormPaper = "paper"
	// FormUnit is equation 12 on standardized vectors, of which none lies near all others.
	FormUnit = "unit"
)

// The values of Options.Optimizer.
const (
	OptimizerAdam = "adam"
	// OptimizerRelative is Adam with each parameter's rate multiplied by the size of its starting weights.
	OptimizerRelative = "relative"
	// OptimizerMuon makes the steps of the hidden layers' matrices orthogonal, and leaves the rest to Adam.
	OptimizerMuon = "muon"
)

// How the learning rate falls after any warm-up, as values of Options.Schedule.
const (
	// SchedulePlateau divides it by √2 after each validation that is worse than the one before.
	SchedulePlateau = "plateau"
	// ScheduleLinear takes it to zero at the end of the epochs.
	ScheduleLinear = "linear"
	// ScheduleInverseSqrt divides it by the square root of the updates so far, counted in warm-ups.
	ScheduleInverseSqrt = "inverse-sqrt"
)

// Options says what to train. Start from Defaults. Errors name a field by its flag in nmtx train.
type Options struct {
	// Run is the folder for the checkpoints and the log.
	Run string
	// Source and Target are the corpus, one sentence a line. With these and Corpus empty: the built-in sample.
	Source, Target string
	// ValidSource and ValidTarget are the validation pairs. With these and ValidCorpus empty: some are held out.
	ValidSource, ValidTarget string
	// Corpus and ValidCorpus each hold both languages in one file, which Table describes.
	Corpus, ValidCorpus string
	Table               Table
	// Mix lists more training corpora. Weights says, by a corpus's name or MainCorpus, how many times an epoch
	// goes over it, such as 0.1 or 3. Absent: once.
	Mix     []Mixed
	Weights map[string]float64
	// Blocks says whether the training pairs are tokenized into the run folder, and not held in memory.
	// nil: if they are large, or mixed.
	Blocks *bool
	// Encoding is that of all those files. Empty: UTF-8.
	Encoding string
	// Init is a run whose best weights and vocabularies this one starts from, or a float32 model.onnx.
	// Empty: random weights. It is fine-tuned, but the run of an LSTM without Pieces only if Preset is PresetAuto.
	Init string
	// NoFineTuning goes on from Init with its vocabularies, and with the defaults of training from nothing.
	NoFineTuning bool
	// Preset chooses the settings that are left as Defaults has them. Empty: none, unless Init is fine-tuned.
	Preset string
	// Given names the flags whose settings a preset must leave, even if they are as Defaults has them.
	Given []string
	// Vectors is a file of target word vectors, for the embedding loss. Empty: they are learned.
	Vectors string
	// Factors give each source word labels, whose embeddings are added to its own.
	Factors []Factor
	// RandomFactors starts those embeddings, and the tense's, at random and not from zero.
	RandomFactors bool

	Model
	Recipe

	// Epochs includes those of pre-training.
	Epochs int
	// Steps ends training after that many updates in all. 0: no limit.
	Steps int
	// Patience ends training after that many validations without a better loss, not counting
	// pre-training. 0: never.
	Patience int
	// ValidBLEU adds the BLEU of greedy translations to each validation.
	ValidBLEU bool
	// Threads changes the speed and not the result. 0: as many as the process may use.
	Threads int
	// MPI makes this process one rank of a job that mpirun or srun has started, once in its life. Only rank 0
	// writes, calls the functions below, and returns the run's error. The end of any rank's context stops all.
	MPI bool
	// Precision is "fp32", or "bf16" for products in bfloat16 where they are faster.
	Precision string
	// SaveEvery is the longest time without a checkpoint. 0: only at each validation.
	SaveEvery time.Duration

	// Note is told what the user should know, Progress of each update, and Validated of each
	// line of the log. Any may be nil.
	Note      func(message string)
	Progress  func(Progress)
	Validated func(Validation)

	// chosen spells the settings that a preset has filled in, as flags.
	chosen []string
}

// Table says how to read a file that holds both languages. Its zero value suits most files.
type Table struct {
	// Format is "tsv", "csv", "jsonl", "tmx", "po" or "xliff". Empty: as the file's name ends.
	Format string
	// SourceColumn and TargetColumn are titles, numbers from 1, JSON fields or TMX languages.
	// Empty: those named like the model's languages, or else the first two columns.
	SourceColumn, TargetColumn string
	// Delimiter is the character between the cells of CSV, or "tab". Empty: a comma.
	Delimiter string
	// Header says whether the first row holds titles. nil: if it reads like that.
	Header *bool
}

// Model holds what a run inherits from Init. A field left zero takes Init's value or, with no
// Init, the paper's; for the built-in sample, Dim and Layers take small ones.
// Its fields are the flags that nmtx train --help lists under Model, and have those names in JSON:
//
//	Dim         int     --dim          size of the embeddings and the hidden vectors; it is even
//	Layers      int     --layers       layers in the encoder, and in the decoder
//	SourceVocab int     --src-vocab    most source words kept, besides the control tokens
//	TargetVocab int     --tgt-vocab    most target words kept, besides the control tokens
//	Tokenizer   string  --tokenizer    "moses", or "space" for text that is already tokenized
//	SourceLang  string  --src-lang     code of the source language, such as "en"
//	TargetLang  string  --tgt-lang     code of the target language, such as "fr"
//	Lowercase   bool    --lowercase    puts both languages in lower case
//	BPE         int     --bpe          number of merges to learn for subwords; 0: whole words
//	Tied        bool    --tie-weights  makes the target embedding the output layer's weight too
//	Tense       bool    --tense        adds a factor: the French tense of each English verb phrase
//	Arch        string  --arch         "lstm" or "transformer"
//	Heads       int     --heads        attention heads of a Transformer; 0: one to each 64 of Dim
//	FeedForward int     --ff-dim       width of its feed-forward layers; 0: four times Dim
//	Pieces      int     --pieces       most subwords to learn from the raw text, with byte fallback; 0: none
type Model arch.Settings

// or fills the zero fields from other.
func (m Model) or(other arch.Settings) Model { return Model(arch.Settings(m).Or(other)) }

// Recipe holds the other settings that decide the weights. A run resumes only with the same ones.
type Recipe struct {
	// Loss is LossEntropy, LossEmbedding or LossBoth.
	Loss string `json:"loss"`
	// EmbForm is FormNearest, FormPaper or FormUnit. EmbWeight multiplies that loss. 0: what suits the form.
	EmbForm   string  `json:"emb-form"`
	EmbWeight float64 `json:"emb-weight"`
	// TenseLabels is TenseMixed, TenseOracle or TensePredicted. Empty: the first, if Tense is set.
	TenseLabels string `json:"tense-labels"`
	// PretrainEpochs use LossEntropy. Training then starts afresh from their best weights. 0: none.
	PretrainEpochs int `json:"pretrain-epochs"`
	// Batch is the number of sentences in an update.
	Batch int `json:"batch"`
	// BatchTokens replaces it by a number of tokens, on the longer side and with padding. 0: off.
	BatchTokens int `json:"batch-tokens"`
	// LabelSmoothing spreads that share of the cross-entropy's target over all words. 0: off.
	LabelSmoothing float64 `json:"label-smoothing"`
	// Warmup raises the rate from zero over that many updates of each phase. 0: off.
	Warmup int `json:"warmup"`
	// Average is the decay, for each update, of a moving average that takes the weights' place in
	// validation and export. 0: off.
	Average float64 `json:"average"`
	// MaxLength drops the pairs with more words on either side.
	MaxLength int `json:"max-length"`
	// Rate is the learning rate at the start of each phase. 0: the paper's or, for the built-in sample, a higher one.
	Rate float64 `json:"lr"`
	// Clip is the greatest norm of the gradient. 0: no limit.
	Clip        float64 `json:"clip"`
	WeightDecay float64 `json:"weight-decay"`
	Dropout     float64 `json:"dropout"`
	Seed        uint64  `json:"seed"`

	// Optimizer is OptimizerAdam, OptimizerRelative or OptimizerMuon. Empty: the first.
	Optimizer string `json:"optimizer,omitzero"`
	// Schedule is SchedulePlateau, ScheduleLinear or ScheduleInverseSqrt. Empty: the first.
	Schedule string `json:"schedule,omitzero"`
	// Freeze lists, with commas, the parts of Init that do not learn: "embeddings", "encoder" and "decoder".
	// New tokens and factors always learn. Empty, or "none": no part.
	Freeze string `json:"freeze,omitzero"`
	// Keep is the share of Init's weights in those that are validated and exported. 0: off.
	Keep float64 `json:"keep,omitzero"`
	// Accumulate makes an update of that many micro-batches, each of Batch or BatchTokens.
	// 0: as many as the run in the folder has, or else one for each rank.
	Accumulate int `json:"accumulate,omitzero"`
	// ValidEvery is the number of updates between validations.
	// 0: an epoch's or, for a corpus in blocks whose epoch has over 10,000, 5,000.
	ValidEvery int `json:"valid-every,omitzero"`
	// WordDropout is the share of the tokens that the network reads as <unk> in training. 0: off.
	WordDropout float64 `json:"word-dropout,omitzero"`
}

// stored returns the recipe with each default spelled as its zero value, which older formats can hold.
func (r Recipe) stored() runfolder.Recipe {
	if r.Optimizer == OptimizerAdam {
		r.Optimizer = ""
	}
	if r.Schedule == SchedulePlateau {
		r.Schedule = ""
	}
	if r.Accumulate == 1 {
		r.Accumulate = 0
	}
	r.Freeze = strings.Join(r.frozenParts(), ",")
	return runfolder.Recipe(r)
}

// frozenParts returns the distinct parts that Freeze lists, sorted.
func (r Recipe) frozenParts() []string {
	if r.Freeze == freezeNone {
		return nil
	}
	parts := strings.Fields(strings.ReplaceAll(r.Freeze, ",", " "))
	slices.Sort(parts)
	return slices.Compact(parts)
}

const (
	archLSTM   = "lstm"
	freezeNone = "none"
	paperRate  = 0.001
)

// These settings learn the built-in sample quickly.
const (
	sampleDim    = 96
	sampleLayers = 1
	sampleRate   = 0.01
)

// defaultEmbWeights holds the EmbWeight that suits each form of the embedding loss.
var defaultEmbWeights = map[string]float64{FormNearest: 4, FormPaper: 1, FormUnit: 4}

// Defaults returns the settings of the paper's section 4.1.
func Defaults() Options {
	return Options{
		Run:       "run",
		Epochs:    10,
		Precision: "fp32",
		SaveEvery: 10 * time.Minute,
		Recipe: Recipe{
			Loss:        LossEntropy,
			EmbForm:     FormNearest,
			Batch:       64,
			MaxLength:   60,
			Clip:        5,
			WeightDecay: 1e-6,
			Dropout:     0.3,
			Seed:        1,
		},
	}
}

// complete fills in the defaults that depend on other options.
func (o *Options) complete() {
	if o.usesSample() {
		o.Model = o.or(arch.Settings{Dim: sampleDim, Layers: sampleLayers})
		o.Rate = cmp.Or(o.Rate, sampleRate)
	}
	if o.Arch == archLSTM {
		o.Arch = "" // as in the runs that were made before there was a choice
	}
	if o.BPE > 0 || o.Pieces > 0 { // every subword is kept
		o.Model = o.or(arch.Settings{SourceVocab: arch.MaxVocab, TargetVocab: arch.MaxVocab})
	}
	o.Model = o.or(arch.Defaults())
	o.Rate = cmp.Or(o.Rate, paperRate)
	o.EmbWeight = cmp.Or(o.EmbWeight, defaultEmbWeights[o.EmbForm])
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Tense {
		o.TenseLabels = cmp.Or(o.TenseLabels, TenseMixed)
	}
	o.Factors = sortedByName(o.Factors)
	o.Mix = sortedCorpora(o.Mix)
	if o.Note == nil {
		o.Note = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Validated == nil {
		o.Validated = func(Validation) {}
	}
}

func (o *Options) usesSample() bool { return o.Source == "" && o.Corpus == "" }

func (o *Options) notef(format string, args ...any) { o.Note(fmt.Sprintf(format, args...)) }

func (o *Options) microBatches() int { return max(o.Accumulate, 1) }

func (o *Options) batchSize() corpus.BatchSize {
	return corpus.BatchSize{Sentences: o.Batch, Tokens: o.BatchTokens}
}
