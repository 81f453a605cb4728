package train

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"nmtx/internal/learner"
	"nmtx/internal/modelfile/restore"
	"nmtx/internal/runfolder"
	"nmtx/models"
	"nmtx/models/arch"
	"nmtx/models/vocab"
)

// maxNewTokens is the most that fine-tuning adds to the vocabulary of a language.
const maxNewTokens = 8000

// inherit loads Init and takes its model's settings. It returns nil if there is no Init.
func (t *trainer) inherit() (*runfolder.Checkpoint, error) {
	o := t.options
	if o.Init == "" {
		return nil, nil
	}
	info, err := os.Stat(o.Init)
	isFile := err == nil && !info.IsDir() || err != nil && strings.HasSuffix(o.Init, ".onnx")
	var init *runfolder.Checkpoint
	if isFile {
		init, err = restore.Read(o.Init)
		debug.FreeOSMemory() // the file's bytes are as large as the weights
	} else {
		init, err = runfolder.Folder(o.Init).Load()
	}
	if err != nil {
		return nil, fmt.Errorf("--init: %w", err)
	}
	isLSTM := init.Header.Architecture == arch.LSTM
	isPapersRun := !isFile && isLSTM && init.Header.Settings.Pieces == 0
	t.fineTunes = !o.NoFineTuning && o.Preset != PresetPaper && (!isPapersRun || o.Preset == PresetAuto)

	inherited := init.Header.Settings.Model
	if !isLSTM {
		inherited.Arch = init.Header.Architecture // an imported run does not name it among its settings
	} else if o.Arch == archLSTM {
		o.Arch = ""
	}
	if t.fineTunes && o.Tense {
		inherited.Tense = true
	}
	o.Model = o.or(inherited)
	if found := runfolder.Differences(inherited, arch.Settings(o.Model)); found != nil {
		return nil, fmt.Errorf("--init: %s was made with %s; leave that out to inherit it",
			init.Path, strings.Join(found, ", "))
	}
	return init, nil
}

// growTokens adds to the header of Init the tokens and the factors that fine-tuning needs and it lacks.
func (t *trainer) growTokens(init *runfolder.Checkpoint) error {
	origins, err := t.factorOrigins(init)
	if err != nil {
		return err
	}
	if slices.Contains(origins, -1) {
		if err := t.addFactors(origins); err != nil {
			return err
		}
	}
	if t.fineTunes {
		t.addTokens(init.Model)
	}
	return nil
}

// adoptModel goes on with the network of Init, which it takes from there and grows to the header's shape.
func (t *trainer) adoptModel(init *runfolder.Checkpoint) error {
	h := &t.header
	origins, err := t.factorOrigins(init)
	if err != nil {
		return err
	}
	network := t.architecture.New(h.Shape())
	takenRows := arch.Grow(network, init.Model.Network, origins)
	init.Model = nil
	debug.FreeOSMemory() // or the old weights would stay until the heap had doubled
	t.model = h.Translator(network)

	frozen := t.options.frozenParts()
	for i, p := range network.Params() {
		// The control rows of a new factor stay zero, so a word without a label is read as it was before.
		isNewFactor := arch.IsFactorTable(p.Name) && takenRows[i] < p.Rows
		isFrozen := isNewFactor || slices.Contains(frozen, arch.PartOf(p.Name))
		t.starts = append(t.starts, learner.Start{Rows: takenRows[i], Frozen: isFrozen})
	}
	return nil
}

// addFactors chooses the labels of the factors that have no origin. The others keep theirs.
func (t *trainer) addFactors(origins []int) error {
	factors, err := t.chooseLabels()
	if err != nil {
		return err
	}
	for i, origin := range origins {
		if origin >= 0 {
			factors[i] = t.header.Factors[origin]
		}
	}
	t.header.Factors = factors
	return nil
}

// addTokens appends to the vocabularies the tokens of the training pairs that they lack. Whole words that occur once
// are left out, so that the model still learns what to do with an unknown one.
func (t *trainer) addTokens(old *models.Translator) {
	h := &t.header
	leastCount := 2
	if t.usesPieces() || t.options.BPE > 0 {
		leastCount = 1
	}
	source, target := t.corpus.TokensFrom(leastCount)
	source = lacking(old.Source, source)
	target = lacking(old.Target, target)
	if leastCount > 1 && t.options.Loss != LossEntropy {
		target = nil // the embedding loss is for a vocabulary that must stay small
	}
	both := slices.Concat(target, lacking(vocab.New(target), source))
	if slices.Equal(h.SourceWords, h.TargetWords) { // the two may share an embedding
		source, target = both, both
	}
	h.SourceWords = slices.Concat(h.SourceWords, source)
	h.TargetWords = slices.Concat(h.TargetWords, target)
	if len(both) > 0 {
		const examples = 12
		t.options.notef("the vocabularies gain %d tokens, such as %q", len(both), both[:min(len(both), examples)])
	}
}

// lacking returns the first maxNewTokens of the tokens that v does not have.
func lacking(v *vocab.Vocab, tokens []string) (missing []string) {
	for _, token := range tokens {
		if v.ID(token) == vocab.Unknown && len(missing) < maxNewTokens {
			missing = append(missing, token)
		}
	}
	return missing
}
