package infer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"nmtx/internal/tense/label"
	"nmtx/internal/text/codec"
	"nmtx/internal/text/factor"
	"nmtx/models"
)

// Line is a line of text, with what else a model may need to know of it.
type Line struct {
	Text string
	// Factors holds, by the factor's name, a label for each token of Text, with white space between
	// them and "-" for none. The tense may be left out; where it has a label, that one is forced.
	Factors map[string]string
	// Reference is a translation of Text, for Score and for the tense TenseOracle.
	Reference string
}

// labelError is a fault in the labels of one factor.
type labelError struct {
	factor string
	error
}

// checkFactors returns an error unless names are those of the model's factors, with or without the tense.
func (t *Translator) checkFactors(names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(t.info.Factors, func(f models.Factor) bool { return f.Name == name }) {
			return fmt.Errorf("--factor %s: %s was trained without that factor", name, t.path)
		}
	}
	for _, f := range t.info.Factors {
		if f.Name != models.TenseFactor && !slices.Contains(names, f.Name) {
			return fmt.Errorf("%s was trained with the factor %s; give --factor %[2]s=FILE", t.path, f.Name)
		}
	}
	return nil
}

// givenLabels returns the source words of a line, and the labels that it brings for each factor.
func (t *Translator) givenLabels(line Line) (words []string, labels [][]string, err error) {
	if err := t.checkFactors(slices.Sorted(maps.Keys(line.Factors))); err != nil || len(t.info.Factors) == 0 {
		return nil, nil, err
	}
	words, _ = t.codec.Words(line.Text, "")
	labels = make([][]string, len(t.info.Factors))
	for i, f := range t.info.Factors {
		given, ok := line.Factors[f.Name]
		if !ok {
			continue
		}
		labels[i], err = factor.Labels(given, len(words))
		for _, name := range labels[i] {
			if f.Name == models.TenseFactor && name != factor.None && err == nil {
				err = label.CheckTense(name)
			}
		}
		if err != nil {
			return nil, nil, labelError{f.Name, err}
		}
	}
	return words, labels, nil
}

// prepare numbers the tokens and the labels of a line's sentences.
func (t *Translator) prepare(number int, line Line, parts []codec.Sentence) (sentences []*sentence, err error) {
	words, labels, err := t.givenLabels(line)
	if fault, ok := errors.AsType[labelError](err); ok {
		return nil, fmt.Errorf("line %d, factor %s: %w", number+1, fault.factor, err)
	} else if err != nil {
		return nil, err
	}
	ids, wanted := make([][]int32, len(labels)), make([]string, len(words))
	for i, f := range t.info.Factors {
		if ids[i] = f.Labels.IDs(labels[i]); f.Name == models.TenseFactor {
			_, reference := t.codec.Words("", line.Reference)
			ids[i], wanted = t.tenses.label(words, parts, labels[i], reference)
		}
	}
	for _, part := range parts {
		s := &sentence{Sentence: part, line: number, source: t.info.Source.IDs(part.Tokens)}
		for _, ofWord := range ids {
			s.factors = append(s.factors, ofTokens(part, ofWord))
		}
		if from, to := part.Places[0], part.Places[len(part.Places)-1]+1; t.tenses != nil && slices.Max(wanted[from:to]) != "" {
			s.faults = func(target []int32) int {
				return t.tenses.disobeyed(words[from:to], wanted[from:to], t.codec.Spell(target, t.info.Target, nil))
			}
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// ofTokens gives each token of a sentence the label of its word.
func ofTokens(s codec.Sentence, ofWord []int32) []int32 {
	labels := make([]int32, len(s.Places))
	for i, place := range s.Places {
		labels[i] = ofWord[place]
	}
	return labels
}
