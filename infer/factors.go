package infer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"nmtx/internal/tense/label"
	"nmtx/internal/token/factor"
	"nmtx/models"
)

// labelError is a fault in the labels of one factor.
type labelError struct {
	factor string
	error
}

// inLine makes a labelError say its factor and its line, whose index is given. Other errors concern every line.
func inLine(index int, err error) error {
	if fault, ok := errors.AsType[labelError](err); ok {
		return fmt.Errorf("line %d, factor %s: %w", index+1, fault.factor, err)
	}
	return err
}

// checkFactors returns an error unless the keys of given name the model's factors, with or without the tense.
func (t *Translator) checkFactors(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(t.info.Factors, func(f models.Factor) bool { return f.Name == name }) {
			return fmt.Errorf("--factor %s: %s was trained without that factor", name, t.path)
		}
	}
	for _, f := range t.info.Factors {
		if _, ok := given[f.Name]; !ok && f.Name != models.TenseFactor {
			return fmt.Errorf("%s was trained with the factor %s; give --factor %[2]s=FILE", t.path, f.Name)
		}
	}
	return nil
}

// givenLabels splits the Factors of a Line of so many words. The result is [factors, words], in the model's order
// of factors, with nil for a tense that is left out.
func (t *Translator) givenLabels(given map[string]string, words int) ([][]string, error) {
	if err := t.checkFactors(given); err != nil {
		return nil, err
	}
	all := make([][]string, len(t.info.Factors))
	for i, f := range t.info.Factors {
		line, ok := given[f.Name]
		if !ok {
			continue
		}
		labels, err := factor.Labels(line, words)
		if err == nil && f.Name == models.TenseFactor {
			err = label.CheckForced(labels)
		}
		if err != nil {
			return nil, labelError{f.Name, err}
		}
		all[i] = labels
	}
	return all, nil
}
