package train

import (
	"math"
	"time"

	"nmtx/internal/corpus"
	"nmtx/internal/field"
	"nmtx/internal/runfolder"
)

// The values of Options.Preset.
const (
	// PresetAuto chooses a model and a recipe by the size of the corpus or, with Init, fine-tunes.
	// It is the default, except for the built-in sample.
	PresetAuto = "auto"
	// PresetTiny, PresetSmall and PresetBase are Transformers of dim 128, 256 and 512.
	PresetTiny  = "tiny"
	PresetSmall = "small"
	PresetBase  = "base"
	// PresetPaper is the LSTM and the recipe of the paper's section 4.1. With Init it continues that model by the
	// same recipe, and adds nothing to its vocabularies.
	PresetPaper = "paper"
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
	// and the decoder's next input take the nearest word inside. Words that translations copy from their source keep
	// <unk>, in whose place package infer then copies the source word.
	FormNearest = "nearest"
	// FormPaper is equation 12 as it stands. The vectors that are learned for it are centred and of equal length.
	FormPaper = "paper"
	// FormUnit is equation 12 on standardized vectors, which have no hubs.
	FormUnit = "unit"
)

// The values of Options.Optimizer.
const (
	OptimizerAdam = "adam"
	// OptimizerRelative is Adam with each parameter's rate multiplied by the size of its starting weights.
	OptimizerRelative = "relative"
	// OptimizerMuon orthogonalizes the updates of the hidden layers' matrices, and uses Adam for the rest.
	OptimizerMuon = "muon"
)

// How the learning rate falls after any warm-up, as values of Options.Schedule.
const (
	// SchedulePlateau divides it by √2 after each validation that is worse than the one before.
	SchedulePlateau = "plateau"
	// ScheduleLinear takes it to zero at the end of the epochs.
	ScheduleLinear = "linear"
	// ScheduleInverseSqrt multiplies it by √(Warmup / updates so far).
	ScheduleInverseSqrt = "inverse-sqrt"
)

// How validation chooses the best checkpoint, as values of Options.BestBy.
const (
	// BestByLoss takes the lowest loss.
	BestByLoss = "loss"
	// BestByAccuracy takes the latest checkpoint that predicts as many reference tokens as the best one, within noise.
	// It suits distilled models. Those are so overconfident that their loss falls when they learn nothing but doubt,
	// and rises while their translations still improve.
	BestByAccuracy = "accuracy"
)

// What the verb phrases of the training pairs are labelled with, as values of Options.TenseLabels.
const (
	// TenseOracle is the tense of the aligned French phrase.
	TenseOracle = "oracle"
	// TensePredicted is a cross-validated prediction.
	TensePredicted = "predicted"
	// TenseMixed draws one of those, or no label, for each phrase, and adds copies of pairs in another past tense.
	TenseMixed = "mixed"
)

// Options says what to train. Start from [Defaults].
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
	// MoreCorpus lists further such files, whose pairs follow those of Corpus. Corpus and each of these may also be
	// a folder of such files.
	MoreCorpus []string
	// Mix lists more training corpora. Weights says, by a corpus's name or MainCorpus, how many times an epoch
	// goes over it, such as 0.1 or 3. Absent: once.
	Mix     []Mixed
	Weights map[string]float64
	// Blocks says whether the training pairs are tokenized into the run folder instead of being held in memory.
	// nil: they are if the corpus is large, or mixed.
	Blocks *bool
	// Encoding is that of all those files. Empty: UTF-8.
	Encoding string
	// Init is the model to fine-tune: a run folder or a model.onnx. Empty: training starts from random weights.
	Init string
	// Vectors is a file of target word vectors, for the embedding loss. Empty: they are learned.
	Vectors string
	// Factors give each source word labels, whose embeddings are added to its own.
	Factors []Factor

	// Config holds the preset, the model and the recipe. A setting is unset while it has the value that Defaults
	// gives it. [Resolve] then chooses it, or a resumed run takes it from its checkpoint.
	Config
	// Given lists, by their JSON keys, settings that are set although they have that value, such as "tie-weights"
	// to keep a preset from tying the weights.
	Given []string

	// Steps stops training after that many updates in all. 0: no limit.
	Steps int
	// ValidBLEU adds the BLEU of greedy translations to each validation.
	ValidBLEU bool
	// Threads changes the speed and not the result. 0: as many as the process may use.
	Threads int
	// MPI makes this process one rank of a job that mpirun or srun has started; a process can do so only once.
	// Only rank 0 writes files, calls the functions below, and returns the run's error. When any rank's context
	// ends, all ranks stop.
	MPI bool
	// SaveEvery is the longest time without a checkpoint. 0: only at each validation.
	SaveEvery time.Duration

	// Note is told what the user should know, Progress of each update, and Validated of each
	// line of the log. Any may be nil.
	Note      func(message string)
	Progress  func(Progress)
	Validated func(Validation)
	// Spell spells the fields that notes name. nil: as Go does.
	Spell field.Speller
}

// These types are stored in run folders, or shared with other commands. Their definitions explain the fields.
type (
	// Config is a Preset, a Model and a Recipe.
	Config = runfolder.Config
	// Model has the settings that nmtx train --help lists under Model, such as Arch, Dim, Layers and Pieces.
	Model = runfolder.Model
	// Recipe has the settings of training, such as Loss, Epochs, Rate, BatchTokens, Dropout and Seed.
	Recipe = runfolder.Recipe
	// Table says how to read a file that holds both languages. Its zero value suits most files.
	Table = corpus.Table
	// Validation is one line of log.jsonl, with the Step, the Epoch, the TrainLoss and the ValidLoss.
	Validation = runfolder.Validation
)

// Progress describes the state after an update.
type Progress struct {
	// Step of Steps updates are done, and the last belongs to Epoch of Epochs.
	Step, Steps, Epoch, Epochs int
	// Loss and TokensPerSecond are means since the last validation.
	Loss, TokensPerSecond float64
	// Left estimates the time to the end.
	Left time.Duration
}

// Unset is the value that Defaults gives to those numbers of the Recipe for which 0 is a possible choice.
const Unset = math.MaxInt32

// Defaults returns options with every setting unset.
func Defaults() Options {
	o := Options{Run: "run", SaveEvery: 10 * time.Minute}
	o.Recipe = Recipe{
		Epochs: Unset, PretrainEpochs: Unset, ValidEvery: Unset, Patience: Unset,
		Batch: Unset, BatchTokens: Unset, MaxLength: Unset,
		Warmup: Unset, Clip: Unset, WeightDecay: Unset,
		Dropout: Unset, WordDropout: Unset, LabelSmoothing: Unset, Average: Unset,
		Keep: Unset, Seed: Unset,
	}
	return o
}

// name is the name of a field of Options, in a message.
type name = field.Name

func (o *Options) usesSample() bool { return o.Source == "" && o.Corpus == "" }

func (o *Options) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(o.Spell.Sprintf(format, args...))
	}
}

func (o *Options) note(message string) { o.notef("%s", message) }

func (o *Options) batchSize() corpus.BatchSize {
	return corpus.BatchSize{Sentences: o.Batch, Tokens: o.BatchTokens}
}
