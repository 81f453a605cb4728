package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/tense/label"
	"nmtx/internal/token/factor"
	"nmtx/models"
)

const factorsField = field.Name("Factors")

// LabelError is a fault in the labels that a line has for one factor.
type LabelError struct {
	Factor string
	error
}

// inLine adds the factor and the line, whose index is given, to a LabelError. Other errors concern every line.
func inLine(index int, err error) error {
	if fault, ok := errors.AsType[LabelError](err); ok {
		return fmt.Errorf("line %d, factor %s: %w", index+1, fault.Factor, err)
	}
	return err
}

// CheckLabels returns the error that translating a line would give for its Factors.
func (pl *Pipeline) CheckLabels(l Line) error {
	_, err := pl.givenLabels(l.Factors, len(pl.codec.Source(l.Text).Words))
	return err
}

// CheckFactors returns an error unless the keys of given name the model's factors, with or without the tense.
// The form of address is an option, and has no labels of its own.
func (pl *Pipeline) CheckFactors(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !models.HasFactor(pl.Model.Factors, name) || name == models.FormalityFactor {
			return field.Errorf("%s %s: %s was trained without that factor", factorsField, name, pl.Model.Name)
		}
	}
	for _, f := range pl.Model.Factors {
		if _, ok := given[f.Name]; !ok && !f.IsBuiltIn() {
			return field.Errorf("%s was trained with the factor %s; give %s %[2]s=FILE",
				pl.Model.Name, f.Name, factorsField)
		}
	}
	return nil
}

// givenLabels splits the Factors of a Line of so many words. The result is [factors, words], in the model's order
// of factors, with nil for a built-in factor that is left out.
func (pl *Pipeline) givenLabels(given map[string]string, words int) ([][]string, error) {
	if err := pl.CheckFactors(given); err != nil {
		return nil, err
	}
	all := make([][]string, len(pl.Model.Factors))
	for i, f := range pl.Model.Factors {
		line, ok := given[f.Name]
		if !ok {
			continue
		}
		labels, err := factor.Labels(line, words)
		if err == nil && f.Name == models.TenseFactor {
			err = label.CheckForced(labels)
		}
		if err != nil {
			return nil, LabelError{f.Name, err}
		}
		all[i] = labels
	}
	return all, nil
}
