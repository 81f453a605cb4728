package train

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/internal/text"
	"nmtx/internal/text/factor"
	"nmtx/models"
	"nmtx/models/vocab"
)

// Factor names files with a label for each source token: a line for each line of the source, and
// white space between the labels.
type Factor struct {
	Name string
	// Labels belongs to Options.Source, and ValidLabels to Options.ValidSource.
	Labels, ValidLabels string
}

// storedFactor is a factor in a checkpoint.
type storedFactor struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

func (o *Options) checkFactors() error {
	o.Factors = slices.SortedFunc(slices.Values(o.Factors), func(a, b Factor) int { return cmp.Compare(a.Name, b.Name) })
	for i, f := range o.Factors {
		err := cmp.Or(
			factor.CheckName(f.Name),
			require(i < factor.Most, "a model has at most %d factors", factor.Most),
			require(f.Name != models.TenseFactor, "--factor: the name %s belongs to --tense; choose another", f.Name),
			require(i == 0 || f.Name != o.Factors[i-1].Name, "--factor %s is given twice", f.Name),
			require(o.Source != "", "--factor needs a corpus: give --src and --tgt"),
			require(f.Labels != "", "the factor %s needs its labels: give --factor %[1]s=FILE", f.Name),
			require((f.ValidLabels == "") == (o.ValidSource == ""), "give both --valid-src and --valid-factor %s=FILE, or neither", f.Name),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// factorNames lists the user's factors, and then the tense.
func (o *Options) factorNames() (names []string) {
	for _, f := range o.Factors {
		names = append(names, f.Name)
	}
	if o.Tense {
		names = append(names, models.TenseFactor)
	}
	return names
}

// labelFile is a factor's file, read in step with the source.
type labelFile struct {
	*text.Reader
	path string
}

// labels returns those of the next line, whose source has so many words.
func (f labelFile) labels(words int) ([]string, error) {
	line, err := f.Read()
	switch ended := errors.Is(err, io.EOF); {
	case ended && words > 0:
		return nil, fmt.Errorf("%s ends after %d lines; it needs one for each line of the source", f.path, f.Line())
	case err != nil && !ended:
		return nil, err
	}
	labels, err := factor.Labels(line, words)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", f.path, f.Line(), err)
	}
	return labels, nil
}

// finish checks that no label is left.
func (f labelFile) finish() error {
	for before := -1; before < f.Line(); {
		before = f.Line()
		if _, err := f.labels(0); err != nil {
			return err
		}
	}
	return nil
}

// chooseLabels gives each factor its vocabulary.
func (t *trainer) chooseLabels(init *Checkpoint) error {
	names := t.options.factorNames()
	if init != nil {
		t.Factors = init.factors
		inherited := make([]string, len(t.Factors))
		for i, f := range t.Factors {
			inherited[i] = f.Name
		}
		return require(slices.Equal(inherited, names), "--init: %s has the factors %v, and this run has %v", init.Path, inherited, names)
	}
	for i, f := range t.options.Factors {
		labels := slices.DeleteFunc(t.corpus.factors[i].byFrequency(t.corpus.train), func(label string) bool { return label == factor.None })
		if len(labels) == 0 {
			return fmt.Errorf("%s gives no training word a label", f.Labels)
		}
		t.Factors = append(t.Factors, storedFactor{f.Name, labels[:min(len(labels), t.options.SourceVocab)]})
	}
	if t.options.Tense {
		t.Factors = append(t.Factors, storedFactor{models.TenseFactor, tenseLabels(t.options.TenseLabels)})
	}
	return nil
}

// numberLabels numbers the factors' labels as the model does, and gives each subword its word's.
func (t *trainer) numberLabels() {
	for i, f := range t.model.Factors {
		labels := &t.corpus.factors[i]
		if labels.renumber(f.Labels); t.options.BPE > 0 {
			*labels = labels.spread(&t.corpus.source)
		}
	}
}

// spread returns the label of each subword of source, given that of each word.
func (s *side) spread(source *side) side {
	spread, word := side{ends: source.ends, words: s.words, tokens: make([]int32, len(source.tokens))}, 0
	for i, piece := range source.tokens {
		if spread.tokens[i] = s.tokens[word]; strings.HasSuffix(source.words[piece-vocab.Controls], " ") {
			word++
		}
	}
	return spread
}
