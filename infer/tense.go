package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/store/modelfile"
	"nmtx/internal/tense/label"
	"nmtx/internal/text/codec"
	"nmtx/internal/text/factor"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// The values of Options.Tense, besides the names of the French tenses.
const (
	// TensePredicted is what the model's own classifier says.
	TensePredicted = "predicted"
	// TenseNone leaves the verbs without labels.
	TenseNone = "none"
	// TenseOracle is the tense in each line's reference or, for a verb that is not found there, the predicted one.
	TenseOracle = "oracle"
)

// tenser chooses the labels of the tense factor.
type tenser struct {
	model  *tense.Model
	labels *vocab.Vocab
	mode   string
	all    string            // the tense that is forced on every verb, or ""
	verbs  map[string]string // in lower case
}

// newTenser returns nil for a model without the tense factor.
func newTenser(path string, info *modelfile.Info, o *Options) (*tenser, error) {
	t := &tenser{mode: cmp.Or(o.Tense, TensePredicted), verbs: map[string]string{}}
	if !slices.Contains([]string{TensePredicted, TenseNone, TenseOracle}, t.mode) {
		if err := label.CheckTense(t.mode); err != nil {
			return nil, fmt.Errorf("--tense: %w; or give predicted, none or oracle", err)
		}
		t.all = t.mode
	}
	for verb, name := range o.VerbTenses {
		if err := label.CheckTense(name); err != nil {
			return nil, fmt.Errorf("--tense %s=%s: %w", verb, name, err)
		}
		t.verbs[strings.ToLower(verb)] = name
	}
	i := slices.IndexFunc(info.Factors, func(f models.Factor) bool { return f.Name == models.TenseFactor })
	if i < 0 {
		if o.Tense != "" || len(o.VerbTenses) > 0 {
			return nil, fmt.Errorf("--tense: %s has no tense factor; train a model with nmtx train --tense", path)
		}
		return nil, nil
	}
	var err error
	if t.model, err = tense.Load(info.Tense); err != nil {
		return nil, fmt.Errorf("%s: its tense model: %w", path, err)
	}
	t.labels = info.Factors[i].Labels
	return t, nil
}

// label returns a label for each word of a line, and for each main verb the tense that the user forces on it, or "".
// forced is nil, or has a tense or factor.None for each word.
func (t *tenser) label(words []string, sentences []codec.Sentence, forced, reference []string) (ids []int32, wanted []string) {
	ids, wanted = slices.Repeat([]int32{vocab.Unknown}, len(words)), make([]string, len(words))
	observed := map[int]string{} // by the main verb
	if t.mode == TenseOracle {
		for _, phrase := range t.model.Observe(words, reference) {
			observed[phrase.Verb] = phrase.French
		}
	}
	for i, name := range forced {
		if name != factor.None {
			ids[i] = label.TenseID(t.labels, name, false)
		}
	}
	for _, s := range sentences {
		first, last := s.Places[0], s.Places[len(s.Places)-1]
		for _, phrase := range t.model.Predict(words[first : last+1]) {
			verb := first + phrase.Verb
			wanted[verb] = cmp.Or(t.verbs[strings.ToLower(words[verb])], t.verbs[strings.ToLower(phrase.Lemma)], t.all)
			for _, word := range phrase.Tokens { // a tense forced on one word holds for its whole phrase
				if forced != nil && forced[first+word] != factor.None {
					wanted[verb] = forced[first+word]
				}
			}
			id := t.choose(cmp.Or(wanted[verb], observed[verb]), phrase.French)
			for _, word := range phrase.Tokens {
				ids[first+word] = id
			}
		}
	}
	return ids, wanted
}

func (t *tenser) choose(known, predicted string) int32 {
	switch {
	case known != "":
		return label.TenseID(t.labels, known, false)
	case t.mode == TenseNone:
		return vocab.Unknown
	}
	return label.TenseID(t.labels, predicted, true)
}

// disobeyed counts the words of a sentence whose wanted tense a translation lacks.
func (t *tenser) disobeyed(words, wanted, translation []string) (count int) {
	for _, phrase := range t.model.Observe(words, translation) {
		if want := wanted[phrase.Verb]; want != "" && want != phrase.French {
			count++
		}
	}
	return count
}
