package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nmtx/internal/corpus"
)

// MainCorpus is the name, in Options.Weights, of the corpus in Options.Source and Target, or Corpus.
const MainCorpus = "main"

const maxCorpora = 64

// Mixed is a further training corpus: either Source and Target, or one Corpus, as in Options.
type Mixed struct {
	Name           string
	Source, Target string
	Corpus         string
	// Labels has a file for each of Options.Factors, by its name.
	Labels map[string]string
}

func sortedCorpora(mix []Mixed) []Mixed {
	return slices.SortedFunc(slices.Values(mix), func(a, b Mixed) int { return cmp.Compare(a.Name, b.Name) })
}

// corpusNames lists the training corpora, the main one first.
func (o *Options) corpusNames() []string {
	names := []string{MainCorpus}
	for _, m := range o.Mix {
		names = append(names, m.Name)
	}
	return names
}

// weights has an entry for each of corpusNames.
func (o *Options) weights() (weights []float64) {
	for _, name := range o.corpusNames() {
		weights = append(weights, cmp.Or(o.Weights[name], 1))
	}
	return weights
}

// storedWeights spells the weights, or is "" for one corpus that is seen once in an epoch.
func (o *Options) storedWeights() string {
	weights := o.weights()
	if slices.Equal(weights, []float64{1}) {
		return ""
	}
	var spelled []string
	for i, name := range o.corpusNames() {
		spelled = append(spelled, fmt.Sprintf("%s=%v", name, weights[i]))
	}
	return strings.Join(spelled, " ")
}

// trainingFiles has an entry for each of corpusNames.
func (o *Options) trainingFiles() []corpus.Files {
	all := []corpus.Files{{Source: o.Source, Target: o.Target, Table: o.Corpus}}
	for _, f := range o.Factors {
		all[0].Labels = append(all[0].Labels, f.Labels)
	}
	for _, m := range o.Mix {
		files := corpus.Files{Source: m.Source, Target: m.Target, Table: m.Corpus}
		for _, f := range o.Factors {
			files.Labels = append(files.Labels, m.Labels[f.Name])
		}
		all = append(all, files)
	}
	return all
}

func (o *Options) validationFiles() corpus.Files {
	files := corpus.Files{Source: o.ValidSource, Target: o.ValidTarget, Table: o.ValidCorpus}
	for _, f := range o.Factors {
		files.Labels = append(files.Labels, f.ValidLabels)
	}
	return files
}

// textFiles lists the files of all corpora and then those of validation, each with its labels.
func (o *Options) textFiles() []corpus.Files { return append(o.trainingFiles(), o.validationFiles()) }

// checkMix expects the corpora to be sorted.
func (o *Options) checkMix() error {
	names := o.corpusNames()
	if err := require(len(names) <= maxCorpora, "a run mixes at most %d corpora", maxCorpora); err != nil {
		return err
	}
	for i, m := range o.Mix {
		if slices.Index(names, m.Name) <= i {
			return fmt.Errorf("--mix: the name %q is taken; choose another", m.Name)
		}
		if err := o.checkMixed(m); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Weights)) {
		err := cmp.Or(
			require(slices.Contains(names, name), "--weight names %s; the corpora are %v", name, names),
			within("weight "+name, o.Weights[name], 1e-6, 1000),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) checkMixed(m Mixed) error {
	var factors []string
	for _, f := range o.Factors {
		factors = append(factors, f.Name)
	}
	isLines := m.Source != "" && m.Target != "" && m.Corpus == ""
	isTable := m.Source == "" && m.Target == "" && m.Corpus != ""
	return cmp.Or(
		require(!o.usesSample(), "--mix adds to a corpus: give --src and --tgt, or --corpus"),
		require(isLines || isTable, "give the corpus %s either --mix, or both --mix-src and --mix-tgt", m.Name),
		require(isLines || len(factors) == 0,
			"--factor goes line by line with a source; give the corpus %s --mix-src and --mix-tgt", m.Name),
		require(slices.Equal(slices.Sorted(maps.Keys(m.Labels)), factors),
			"the corpus %s needs --mix-factor %[1]s.FACTOR=FILE for just the factors %v", m.Name, factors),
	)
}
