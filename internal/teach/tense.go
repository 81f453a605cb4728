package teach

import (
	"context"
	"math/rand/v2"
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/language"
	"nmtx/internal/tense/label"
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

const tenseField = field.Name("Tense")

// policy says what the verb phrases of the training pairs are labelled with.
type policy struct {
	// oracle and predicted are the shares of the phrases that get the tense of the aligned French phrase,
	// and a cross-validated prediction. The rest get no label.
	oracle, predicted float64
	// choices are the French tenses that English simple pasts are recast in.
	choices []string
}

// policies holds each policy by its name.
var policies = map[string]policy{
	"oracle":    {oracle: 1},
	"predicted": {predicted: 1},
	"mixed":     {oracle: 0.5, predicted: 0.4, choices: []string{names.Imparfait, names.PasseCompose}},
}

// labels lists the labels that the policy uses, which are the vocabulary of the tense factor.
func (p policy) labels() []string {
	var labels []string
	if p.oracle > 0 {
		labels = slices.Concat(verbs.Tenses("fr"), []string{label.NoTense})
	}
	if p.predicted > 0 {
		for _, name := range verbs.Tenses("fr") {
			labels = append(labels, name+label.Predicted)
		}
	}
	return labels
}

// checkTense refuses an unknown policy, and all but English to French. A code may have a region, as fr-CA does.
func checkTense(policyName, source, target string) error {
	if _, ok := policies[policyName]; !ok {
		return field.Errorf("%s is %q; it must be mixed, oracle or predicted", field.Name("TenseLabels"), policyName)
	}
	if language.Primary(source) != "en" || language.Primary(target) != "fr" {
		return field.Errorf("%s is for English to French, not %s to %s", tenseField, source, target)
	}
	return nil
}

// tenses is the subject of the French tense of each English verb phrase.
type tenses struct {
	policy    policy
	labels    *vocab.Vocab
	predictor *tense.Model
}

func newTenses(model *models.Translator, s Subjects, predictor *tense.Model) *tenses {
	return &tenses{policy: policies[s.TenseLabels], labels: s.factorsOf(model)[0].Labels, predictor: predictor}
}

// learnTenses trains the predictor on the pairs, and gives each its first reading. That is better than the one from
// tenses.read: the phrases are paired by word links, and no prediction comes from a classifier that has seen the pair.
func learnTenses(ctx context.Context, pairs []example, model *models.Translator, o Options) (*tense.Model, error) {
	english, french := make([][]string, len(pairs)), make([][]string, len(pairs))
	for i, e := range pairs {
		english[i], french[i] = e.source, e.target
	}
	learning := tense.Options{Threads: o.Threads, Note: o.Note}
	predictor, oracle, predicted, err := tense.Learn(ctx, english, french, learning)
	if err != nil {
		return nil, field.Errorf("%s: %w", tenseField, err)
	}
	t := newTenses(model, o.Subjects, predictor)
	for i := range pairs {
		pairs[i].readings = []reading{&tenseReading{t, english[i], oracle[i], predicted[i]}}
	}
	return predictor, nil
}

func (t *tenses) goal() goal {
	return goal{
		choices: t.policy.choices, copies: 3000, leastShare: 0.4,
		field: tenseField, usefulPairs: "whose English is in the simple past",
	}
}

// read pairs the phrases by the predictor's lexicon.
func (t *tenses) read(english, french []string) reading {
	tagged := t.predictor.Tag(english)
	return &tenseReading{t, english, tagged.Observe(french), tagged.Predict()}
}

// labelValidation uses the reference's tenses if the policy never trains on predictions: wrong labels would raise the
// validation loss as the model learns to follow them, and so cut the learning rate.
func (t *tenses) labelValidation(labels []int32, english, french []string) {
	isPredicted := t.policy.predicted > 0
	var phrases []tense.Label
	if isPredicted {
		phrases = t.predictor.Predict(english)
	} else {
		phrases = t.predictor.Observe(english, french)
	}
	for _, phrase := range phrases {
		t.labelPhrase(labels, phrase, isPredicted)
	}
}

// labelPhrase gives the words of a phrase its French tense, if the model has a label for that.
func (t *tenses) labelPhrase(labels []int32, phrase tense.Label, isPredicted bool) {
	id := label.TenseID(t.labels, phrase.French, isPredicted)
	if id == vocab.Unknown {
		return
	}
	for _, word := range phrase.Tokens {
		labels[word] = id
	}
}

// tenseReading has each finite English phrase of a pair twice: with its tense in the French, and with a prediction.
type tenseReading struct {
	*tenses
	english           []string
	oracle, predicted []tense.Label
}

func (r *tenseReading) shows(choice string) bool {
	return slices.ContainsFunc(r.oracle, func(p tense.Label) bool { return isPastIn(p, choice) })
}

func isPastIn(phrase tense.Label, french string) bool {
	return phrase.English == names.SimplePast && phrase.French == french
}

func (r *tenseReading) lacks(choice string) bool {
	return slices.ContainsFunc(r.oracle, func(p tense.Label) bool {
		return p.English == names.SimplePast && p.French != choice && verbs.CanRecast(p.French)
	})
}

// label draws, for each phrase, between its aligned tense, its predicted one, and none.
func (r *tenseReading) label(labels []int32, random *rand.Rand) {
	for i := range r.oracle {
		switch draw := random.Float64(); {
		case draw < r.policy.oracle:
			r.labelPhrase(labels, r.oracle[i], false)
		case draw < r.policy.oracle+r.policy.predicted:
			r.labelPhrase(labels, r.predicted[i], true)
		}
	}
}

// recast also labels the simple pasts that are in the chosen tense already, as forcing it on a whole line does.
func (r *tenseReading) recast(labels []int32, french []string, choice string) []string {
	changed, words := r.predictor.Recast(r.english, french, choice)
	if changed == nil {
		return nil
	}
	for _, phrase := range slices.Concat(r.oracle, changed) {
		if isPastIn(phrase, choice) {
			r.labelPhrase(labels, phrase, false)
		}
	}
	return words
}
