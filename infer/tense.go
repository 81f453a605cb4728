package infer

import "nmtx/internal/tense/label"

// The values of Options.Tense, besides the names of the French tenses.
const (
	// TensePredicted is what the model's own classifier says.
	TensePredicted = label.ModePredicted
	// TenseNone leaves the verbs without labels.
	TenseNone = label.ModeNone
	// TenseOracle is the tense in each line's reference or, for a verb that is not found there, the predicted one.
	TenseOracle = label.ModeOracle
)

// newTensePolicy returns nil for a model without the tense factor. It reuses the tense model of t.tenses, if any.
func (t *Translator) newTensePolicy() (*label.Policy, error) {
	request := label.Request{Tense: t.options.Tense, VerbTenses: t.options.VerbTenses}
	if t.tenses != nil {
		return t.tenses.With(request)
	}
	return label.NewPolicy(request, t.path, t.info.Factors, t.info.Tense)
}
