package runfolder

import (
	"encoding/json"
	"io"

	"nmtx/internal/atomicfile"
	"nmtx/models/arch"
)

// Config holds the settings of a run that are not files. A JSON key is the name of the setting's flag.
type Config struct {
	// Preset chooses the settings that the user leaves unset: "auto", "tiny", "small", "base" or "paper".
	// A run that starts from a model is fine-tuned unless its preset is "paper".
	Preset string `json:"preset"`
	Model
	Recipe
}

// Model holds the settings that a run inherits from the model that it starts from.
type Model = arch.Settings

// Recipe says how a model is trained.
type Recipe struct {
	// Loss is "ent" for the cross-entropy, "emb" for the embedding loss, or "ent+emb" for their sum.
	Loss string `json:"loss"`
	// EmbForm is the form of the embedding loss: "nearest", "paper" or "unit". EmbWeight multiplies that loss.
	EmbForm   string  `json:"emb-form"`
	EmbWeight float64 `json:"emb-weight"`
	// TenseLabels is the kind of tense labels to train on: "mixed", "oracle" or "predicted".
	TenseLabels string `json:"tense-labels"`

	// Epochs is the number of passes over the corpus. The first PretrainEpochs of them use the cross-entropy, and
	// training then restarts from their best weights with a fresh optimizer.
	Epochs         int `json:"epochs"`
	PretrainEpochs int `json:"pretrain-epochs"`
	// ValidEvery is the number of updates between validations.
	// 0: one epoch, or 5,000 updates for a corpus on disk whose epoch has over 10,000.
	ValidEvery int `json:"valid-every"`
	// BestBy says how validation chooses the best checkpoint: "loss", or "accuracy" for the share of reference tokens
	// that are the model's first choice.
	BestBy string `json:"best-by"`
	// Patience stops training after that many validations without a new best, not counting pre-training. 0: never.
	Patience int `json:"patience"`

	// Batch is the number of sentences in a batch. BatchTokens replaces it by a number of tokens, counted on the
	// longer side and with padding, unless it is 0.
	Batch       int `json:"batch"`
	BatchTokens int `json:"batch-tokens"`
	// Accumulate is the number of batches whose gradients are summed for one update.
	Accumulate int `json:"accumulate"`
	// MaxLength drops the pairs with more words on either side.
	MaxLength int `json:"max-length"`

	// Optimizer is "adam", "relative" or "muon".
	Optimizer string `json:"optimizer"`
	// Rate is the peak learning rate. It is reached after Warmup updates, and then falls as Schedule says:
	// "plateau", "linear" or "inverse-sqrt".
	Rate     float64 `json:"lr"`
	Warmup   int     `json:"warmup"`
	Schedule string  `json:"schedule"`
	// Clip is the greatest norm of the gradient. 0: no limit.
	Clip        float64 `json:"clip"`
	WeightDecay float64 `json:"weight-decay"`

	// Dropout is the share of activations that are dropped, and WordDropout the share of tokens read as <unk>.
	Dropout     float64 `json:"dropout"`
	WordDropout float64 `json:"word-dropout"`
	// LabelSmoothing is the share of the cross-entropy's target that is spread over all tokens.
	LabelSmoothing float64 `json:"label-smoothing"`
	// Average is the decay, per update, of a moving average of the weights, which is then validated and exported
	// in their place. 0: off.
	Average float64 `json:"average"`

	// Freeze lists, with commas, the parts of the starting model that do not learn: "embeddings", "encoder",
	// "decoder" and "biases", which includes the norms' gains; or "none". New tokens and new factors always learn.
	Freeze string `json:"freeze"`
	// Keep is the share of the starting weights in those that are validated and exported.
	Keep float64 `json:"keep"`
	// RegMean spends Keep where it matters to general text, and leaves what only the corpus needs as it was trained.
	// It needs a Transformer with SentencePiece.
	RegMean bool `json:"regmean"`

	// Precision is "fp32", or "bf16" for matrix products in bfloat16 where they are faster.
	Precision string `json:"precision"`
	Seed      uint64 `json:"seed"`
}

// Settings identifies a run: its Config, and the checksums of its inputs.
type Settings struct {
	Config
	// Data, Vectors and Init are checksums of the pairs, the word vectors and the starting weights.
	// Data is empty for an imported model.
	Data    string `json:"data"`
	Vectors string `json:"vectors"`
	Init    string `json:"init"`
	// Blocks says that the training pairs are in BlocksFile.
	Blocks bool `json:"blocks,omitzero"`
	// Weights spells the weight of each corpus, as in "main=1 news=0.1". It is empty for one corpus of weight 1.
	Weights string `json:"weight,omitzero"`
	// BegunIn is the format version in which the run was begun. It decides how the corpus is read on resuming.
	BegunIn int `json:"begun-in"`
}

// WriteConfig writes ConfigFile, which holds settings by the names of their flags.
func (f Folder) WriteConfig(settings map[string]any) error {
	return atomicfile.Write(f.Path(ConfigFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(settings)
	})
}
