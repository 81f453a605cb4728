package train

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"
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
	// FormPaper is equation 12 as it stands.
	FormPaper = "paper"
)

// Options says what to train. Start from Defaults. Errors name a field by its flag in nmtx train.
type Options struct {
	// Run is the folder for the checkpoints and the log.
	Run string
	// Source and Target are the corpus, one sentence a line. With these and Corpus empty: the built-in sample.
	Source, Target string
	// ValidSource and ValidTarget are the validation pairs. With these and ValidCorpus empty: some pairs are held out.
	ValidSource, ValidTarget string
	// Corpus and ValidCorpus each hold both languages in one file, which Table describes.
	Corpus, ValidCorpus string
	Table               Table
	// Encoding is that of all those files. Empty: UTF-8.
	Encoding string
	// Init is a run whose best weights and vocabularies this one starts from. Empty: random weights.
	Init string
	// Vectors is a file of target word vectors, for the embedding loss. Empty: they are learned.
	Vectors string
	// Factors give each source word labels, whose embeddings are added to its own.
	Factors []Factor

	Model
	Recipe

	// Epochs includes those of pre-training.
	Epochs int
	// Steps ends training after that many updates in all. 0: no limit.
	Steps int
	// Patience ends training after that many epochs without a better validation loss, not counting
	// pre-training. 0: never.
	Patience int
	// ValidBLEU adds the BLEU of greedy translations to each validation.
	ValidBLEU bool
	// Threads changes the speed and not the result. 0: as many as the process may use.
	Threads int
	// Precision is "fp32", or "bf16" for products in bfloat16 where the CPU has them.
	Precision string
	// SaveEvery is the longest time without a checkpoint. 0: only at each validation.
	SaveEvery time.Duration

	// Note is told what the user should know, Progress of each update, and Validated of each
	// line of the log. Any may be nil.
	Note      func(message string)
	Progress  func(Progress)
	Validated func(Validation)
}

// Table says how to read a file that holds both languages. Its zero value suits most files.
type Table struct {
	// Format is "tsv", "csv", "jsonl" or "tmx". Empty: as the file's name ends.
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
type Model struct {
	// Dim is the size of the embeddings and the hidden vectors. It is even.
	Dim    int `json:"dim"`
	Layers int `json:"layers"`
	// SourceVocab and TargetVocab are the most words kept, besides the control tokens.
	SourceVocab int `json:"src-vocab"`
	TargetVocab int `json:"tgt-vocab"`
	// Tokenizer is "moses", or "space" for text that is already tokenized.
	Tokenizer  string `json:"tokenizer"`
	SourceLang string `json:"src-lang"`
	TargetLang string `json:"tgt-lang"`
	Lowercase  bool   `json:"lowercase"`
	// BPE is the number of merges to learn for subwords. 0: whole words.
	BPE int `json:"bpe"`
	// Tied makes the target embedding the output layer's weight too.
	Tied bool `json:"tie-weights"`
	// Tense adds a factor: the French tense of each English verb phrase.
	Tense bool `json:"tense"`
}

// Recipe holds the other settings that decide the weights. A run resumes only with the same ones.
type Recipe struct {
	// Loss is LossEntropy, LossEmbedding or LossBoth.
	Loss string `json:"loss"`
	// EmbForm is FormNearest or FormPaper, and EmbWeight multiplies that loss. 0: what suits the form.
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
	// Rate is Adam's at the start of each phase. 0: the paper's or, for the built-in sample, a higher one.
	Rate float64 `json:"lr"`
	// Clip is the greatest length of the gradient. 0: no limit.
	Clip        float64 `json:"clip"`
	WeightDecay float64 `json:"weight-decay"`
	Dropout     float64 `json:"dropout"`
	Seed        uint64  `json:"seed"`
}

const paperRate = 0.001

var embWeights = map[string]float64{FormNearest: 4, FormPaper: 1}

var paperModel = Model{
	Dim: 512, Layers: 2, SourceVocab: 20000, TargetVocab: 10000, Tokenizer: "moses", SourceLang: "en", TargetLang: "fr",
}

// Defaults returns the settings of the paper's section 4.1.
func Defaults() Options {
	return Options{
		Run: "run", Epochs: 10, Precision: "fp32", SaveEvery: 10 * time.Minute,
		Recipe: Recipe{Loss: LossEntropy, EmbForm: FormNearest, Batch: 64, MaxLength: 60, Clip: 5, WeightDecay: 1e-6, Dropout: 0.3, Seed: 1},
	}
}

// or fills the zero fields from other.
func (m Model) or(other Model) Model {
	return Model{
		cmp.Or(m.Dim, other.Dim), cmp.Or(m.Layers, other.Layers),
		cmp.Or(m.SourceVocab, other.SourceVocab), cmp.Or(m.TargetVocab, other.TargetVocab),
		cmp.Or(m.Tokenizer, other.Tokenizer), cmp.Or(m.SourceLang, other.SourceLang), cmp.Or(m.TargetLang, other.TargetLang),
		m.Lowercase || other.Lowercase, cmp.Or(m.BPE, other.BPE), m.Tied || other.Tied, m.Tense || other.Tense,
	}
}

// The limits on sizes.
const (
	maxDim    = 4096
	maxLayers = 16
	maxVocab  = 1_000_000
	// maxWeights float32 numbers still fit the 2 GiB of an ONNX file.
	maxWeights = 500_000_000
	maxCount   = 1_000_000_000
)

func within[T int | float64](flag string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("--%s is %v; it must be from %v to %v", flag, value, least, most)
}

func require(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// complete fills in the defaults that depend on other options, and returns the first fault.
func (o *Options) complete() error {
	if o.usesSample() {
		o.Model, o.Rate = o.or(Model{Dim: sampleDim, Layers: sampleLayers}), cmp.Or(o.Rate, sampleRate)
	}
	if o.BPE > 0 { // every subword is kept
		o.Model = o.or(Model{SourceVocab: maxVocab, TargetVocab: maxVocab})
	}
	o.Model, o.Rate = o.or(paperModel), cmp.Or(o.Rate, paperRate)
	o.EmbWeight = cmp.Or(o.EmbWeight, embWeights[o.EmbForm])
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Note == nil {
		o.Note = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Validated == nil {
		o.Validated = func(Validation) {}
	}
	if o.Run == "" {
		return errors.New("--run is empty; name a folder")
	}
	return cmp.Or(
		require(o.Corpus == "" || o.Source+o.Target == "", "give --corpus or --src and --tgt, not both"),
		require(o.ValidCorpus == "" || o.ValidSource+o.ValidTarget == "", "give --valid-corpus or --valid-src and --valid-tgt, not both"),
		require((o.Source == "") == (o.Target == ""), "give both --src and --tgt, or --corpus for one file with both languages"),
		require((o.ValidSource == "") == (o.ValidTarget == ""), "give both --valid-src and --valid-tgt, or neither"),
		require(o.ValidSource+o.ValidCorpus == "" || !o.usesSample(), "validation files need a corpus: give --src and --tgt, or --corpus"),
		require(o.Table == Table{} || o.Corpus+o.ValidCorpus != "", "columns, a header, a delimiter and a format belong to --corpus, which is not given"),
		require(len(o.Factors) == 0 || o.Corpus+o.ValidCorpus == "", "--factor goes line by line with --src; give --src and --tgt in place of --corpus"),
		within("dim", o.Dim, 2, maxDim),
		require(o.Dim%2 == 0, "--dim is %d; it must be even, since each encoder direction gets half", o.Dim),
		within("layers", o.Layers, 1, maxLayers),
		within("src-vocab", o.SourceVocab, 1, maxVocab),
		within("tgt-vocab", o.TargetVocab, 1, maxVocab),
		within("batch", o.Batch, 1, 4096),
		within("batch-tokens", o.BatchTokens, 0, 250_000),
		within("bpe", o.BPE, 0, maxVocab),
		require(o.BPE == 0 || o.Vectors == "", "--vectors holds whole words, and --bpe cuts them; leave out --vectors to learn vectors of the subwords"),
		within("label-smoothing", o.LabelSmoothing, 0, 0.9),
		within("warmup", o.Warmup, 0, maxCount),
		within("average", o.Average, 0, 0.99999),
		within("patience", o.Patience, 0, maxCount),
		within("max-length", o.MaxLength, 1, 1000),
		within("epochs", o.Epochs, 1, maxCount),
		within("steps", o.Steps, 0, maxCount),
		within("threads", o.Threads, 1, 1024),
		within("pretrain-epochs", o.PretrainEpochs, 0, maxCount),
		require(o.PretrainEpochs < o.Epochs, "--pretrain-epochs is %d; it must be less than --epochs (%d), which includes them", o.PretrainEpochs, o.Epochs),
		require(o.Rate > 0 && o.Rate <= 1e30, "--lr is %v; it must be a positive number", o.Rate),
		within("clip", o.Clip, 0, 1e6),
		within("weight-decay", o.WeightDecay, 0, 1),
		within("dropout", o.Dropout, 0, 0.95),
		require(o.SaveEvery >= 0, "--save-every is %v; it must not be negative", o.SaveEvery),
		require(o.Precision == "fp32" || o.Precision == "bf16", "--precision is %q; it must be fp32 or bf16", o.Precision),
		require(o.Loss == LossEntropy || o.Loss == LossEmbedding || o.Loss == LossBoth, "--loss is %q; it must be ent, ent+emb or emb", o.Loss),
		require(embWeights[o.EmbForm] > 0, "--emb-form is %q; it must be nearest or paper", o.EmbForm),
		within("emb-weight", o.EmbWeight, 0, 1e6),
		o.checkFactors(), o.checkTense(),
	)
}

func (o *Options) usesSample() bool { return o.Source == "" && o.Corpus == "" }

func (o *Options) notef(format string, args ...any) { o.Note(fmt.Sprintf(format, args...)) }
