package runfolder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"nmtx/internal/atomicfile"
	"nmtx/models/arch"
)

// Settings is all that decides the weights at a given step. A run resumes only with equal ones.
type Settings struct {
	Model
	Recipe
	// Checksums of the pairs, the word vectors and the weights that the run started from.
	Data    string `json:"data"`
	Vectors string `json:"vectors"`
	Init    string `json:"init"`
	// Epochs is 0 unless the learning rate depends on it.
	Epochs int `json:"epochs,omitzero"`
	// Blocks says that the batches come from BlocksFile. Weights then spells those of the corpora, or is "" for one
	// corpus of weight 1.
	Blocks  bool   `json:"blocks,omitzero"`
	Weights string `json:"weight,omitzero"`
}

// Model is the part of the settings that a run inherits from the one that it starts from.
type Model = arch.Settings

// Recipe is the stored form of train.Recipe, which explains the fields.
// The two are converted to each other, so the compiler keeps them alike.
type Recipe struct {
	Loss           string  `json:"loss"`
	EmbForm        string  `json:"emb-form"`
	EmbWeight      float64 `json:"emb-weight"`
	TenseLabels    string  `json:"tense-labels"`
	PretrainEpochs int     `json:"pretrain-epochs"`
	Batch          int     `json:"batch"`
	BatchTokens    int     `json:"batch-tokens"`
	LabelSmoothing float64 `json:"label-smoothing"`
	Warmup         int     `json:"warmup"`
	Average        float64 `json:"average"`
	MaxLength      int     `json:"max-length"`
	Rate           float64 `json:"lr"`
	Clip           float64 `json:"clip"`
	WeightDecay    float64 `json:"weight-decay"`
	Dropout        float64 `json:"dropout"`
	Seed           uint64  `json:"seed"`

	// The rest came with version 2.
	Optimizer string  `json:"optimizer,omitzero"`
	Schedule  string  `json:"schedule,omitzero"`
	Freeze    string  `json:"freeze,omitzero"`
	Keep      float64 `json:"keep,omitzero"`
	// Accumulate is 0 for one micro-batch.
	Accumulate  int     `json:"accumulate,omitzero"`
	ValidEvery  int     `json:"valid-every,omitzero"`
	WordDropout float64 `json:"word-dropout,omitzero"`
}

// checksumDifferences words a difference in each checksum, whose value would tell the user nothing.
var checksumDifferences = map[string]string{
	"data":    "other data",
	"vectors": "other word vectors",
	"init":    "another --init",
}

// Differences describes each stored setting that is not the wanted one, as in "--dim 10 (not 12)".
func Differences[S Settings | Model](stored, wanted S) []string {
	was, now := jsonFields(stored), jsonFields(wanted)
	either := maps.Clone(was)
	maps.Copy(either, now)
	var found []string
	for _, name := range slices.Sorted(maps.Keys(either)) {
		// A field with the option omitzero is absent while it is zero.
		before := cmp.Or(string(was[name]), "unset")
		after := cmp.Or(string(now[name]), "unset")
		if before != after {
			asFlag := fmt.Sprintf("--%s %s (not %s)", name, before, after)
			found = append(found, cmp.Or(checksumDifferences[name], asFlag))
		}
	}
	return found
}

func jsonFields(settings any) map[string]json.RawMessage {
	// Neither step can fail, since settings have only plain, finite fields.
	fields := map[string]json.RawMessage{}
	text, _ := json.Marshal(settings)
	_ = json.Unmarshal(text, &fields)
	return fields
}

// Config is a run's recipe under the names of its flags, as nmtx train --config reads it.
type Config struct {
	Model
	Recipe
	// EmbWeight hides the recipe's, so that 0 leaves it out of the file.
	EmbWeight float64 `json:"emb-weight,omitzero"`
	Epochs    int     `json:"epochs"`
	Steps     int     `json:"steps,omitzero"`
	// Keep and Patience are nil where their default is 0 and they have it. That of fine-tuning is another.
	Keep      *float64 `json:"keep,omitempty"`
	Patience  *int     `json:"patience,omitempty"`
	Precision string   `json:"precision"`
}

// WriteConfig writes ConfigFile.
func (f Folder) WriteConfig(config Config) error {
	return atomicfile.Write(f.Path(ConfigFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(config)
	})
}
