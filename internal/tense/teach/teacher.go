package teach

import (
	"math/rand/v2"
	"slices"

	"nmtx/internal/tense/label"
	"nmtx/internal/token/codec"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// Teacher labels pairs one by one. It is safe for concurrent use.
// Its methods write to labels, which has an id of the tense factor for each English word.
type Teacher struct {
	policy    Policy
	model     *models.Translator
	codec     *codec.Codec
	predictor *tense.Model
}

// NewTeacher returns a Teacher for a translation model whose last factor is the tense.
func NewTeacher(model *models.Translator, predictor *tense.Model, policy Policy) (*Teacher, error) {
	modelCodec, err := codec.New(model.Text)
	if err != nil {
		return nil, err
	}
	return &Teacher{policy: policy, model: model, codec: modelCodec, predictor: predictor}, nil
}

// Teach labels one training pair that the predictor was not trained on, as Learn would. It pairs the phrases by the
// predictor's lexicon. recast holds the ids of the rewritten French sentence, or is nil.
func (t *Teacher) Teach(english, french []string, random *rand.Rand) (labels, recast []int32) {
	labels = t.unlabelled(len(english))
	tagged := t.predictor.Tag(english)
	oracle := tagged.Observe(french)
	t.labelTraining(labels, oracle, tagged.Predict(), random)
	return labels, t.maybeRecast(labels, english, french, oracle, random)
}

func (t *Teacher) unlabelled(words int) []int32 {
	noLabel := int32(tenseVocab(t.model).Size())
	return slices.Repeat([]int32{noLabel}, words)
}

// labelTraining draws, for each phrase of a pair, between its aligned tense, its predicted one, and none.
func (t *Teacher) labelTraining(labels []int32, oracle, predicted []tense.Label, random *rand.Rand) {
	for i := range oracle {
		draw := random.Float64()
		switch {
		case draw < t.policy.oracle:
			t.label(labels, oracle[i], false)
		case draw < t.policy.oracle+t.policy.predicted:
			t.label(labels, predicted[i], true)
		}
	}
}

// labelValidation labels a validation pair with predicted tenses, as new text will be. If the policy never trains on
// predictions, it uses the reference's tenses: wrong labels would raise the validation loss as the model learns to
// follow them, and so cut the learning rate.
func (t *Teacher) labelValidation(labels []int32, english, french []string) {
	isPredicted := t.policy.predicted > 0
	var phrases []tense.Label
	if isPredicted {
		phrases = t.predictor.Predict(english)
	} else {
		phrases = t.predictor.Observe(english, french)
	}
	for _, phrase := range phrases {
		t.label(labels, phrase, isPredicted)
	}
}

// label gives the words of a phrase its French tense, if the model has a label for that.
func (t *Teacher) label(labels []int32, phrase tense.Label, isPredicted bool) {
	id := label.TenseID(tenseVocab(t.model), phrase.French, isPredicted)
	if id == vocab.Unknown {
		return
	}
	for _, word := range phrase.Tokens {
		labels[word] = id
	}
}
