package teach

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"nmtx/internal/corpus"
	"nmtx/internal/tense/label"
	"nmtx/internal/text/codec"
	"nmtx/internal/text/factor"
	"nmtx/models"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// Options says how a corpus is labelled.
type Options struct {
	Policy Policy
	// Random makes the policy's draws.
	Random *rand.Rand
	// Threads and Note are as in tense.Options.
	Threads int
	Note    func(message string)
}

// Lesson is what a model is taught about the tenses of a corpus.
type Lesson struct {
	// Labels has an id of the tense factor for each of the corpus's source words.
	// A word without a label has the size of that factor's vocabulary.
	Labels []int32
	// Recast holds the ids of the target sentences that are rewritten, by the number of their pair.
	Recast map[int32][]int32
}

// Apply adds the labels to the corpus, as its last factor, and replaces the recast sentences.
func (l Lesson) Apply(c *corpus.Corpus, model *models.Translator) {
	c.WordLabels = append(c.WordLabels, labelSide(c, l.Labels, tenseVocab(model)))
	c.ReplaceTargets(l.Recast)
}

// tenseVocab returns the labels of the tense factor, which comes after the user's.
func tenseVocab(model *models.Translator) *vocab.Vocab {
	return model.Factors[len(model.Factors)-1].Labels
}

func labelSide(c *corpus.Corpus, ids []int32, labels *vocab.Vocab) *corpus.Side {
	return c.SourceWords.Aligned(ids, slices.Concat(labels.Words(), []string{factor.None}))
}

// Learn learns to predict tenses from the words of the training pairs, and works out the lesson for a model
// whose last factor is the tense. It does not change the corpus.
func Learn(ctx context.Context, c *corpus.Corpus, model *models.Translator, o Options) (*tense.Model, Lesson, error) {
	var english, french [][]string
	for _, pair := range c.Train {
		english = append(english, c.SourceWords.Spell(pair))
		french = append(french, c.TargetWords.Spell(pair))
	}
	learning := tense.Options{Threads: o.Threads, Note: o.Note}
	predictor, oracle, predicted, err := tense.Learn(ctx, english, french, learning)
	if err != nil {
		return nil, Lesson{}, fmt.Errorf("--tense: %w", err)
	}
	t, err := newTeacher(c, model, predictor, o)
	if err != nil {
		return nil, Lesson{}, err
	}
	for i, pair := range c.Train {
		t.labelTraining(pair, oracle[i], predicted[i])
		t.maybeRecast(pair, english[i], french[i], oracle[i])
	}
	for _, pair := range c.Valid {
		t.labelValidation(pair, c.SourceWords.Spell(pair), c.TargetWords.Spell(pair))
	}
	return predictor, Lesson{Labels: t.labels.IDs, Recast: t.recast}, nil
}

// teacher builds a Lesson, pair by pair.
type teacher struct {
	Options
	model     *models.Translator
	codec     *codec.Codec
	predictor *tense.Model

	labels *corpus.Side
	recast map[int32][]int32
}

func newTeacher(c *corpus.Corpus, model *models.Translator, predictor *tense.Model, o Options) (*teacher, error) {
	modelCodec, err := codec.New(model.Text)
	if err != nil {
		return nil, err
	}
	noLabel := int32(tenseVocab(model).Size())
	unlabelled := slices.Repeat([]int32{noLabel}, len(c.SourceWords.IDs))
	return &teacher{
		Options:   o,
		model:     model,
		codec:     modelCodec,
		predictor: predictor,
		labels:    labelSide(c, unlabelled, tenseVocab(model)),
		recast:    map[int32][]int32{},
	}, nil
}

// labelTraining draws, for each phrase of a pair, between its aligned tense, its predicted one, and none.
func (t *teacher) labelTraining(pair int32, oracle, predicted []tense.Label) {
	for i := range oracle {
		draw := t.Random.Float64()
		switch {
		case draw < t.Policy.oracle:
			t.label(pair, oracle[i], false)
		case draw < t.Policy.oracle+t.Policy.predicted:
			t.label(pair, predicted[i], true)
		}
	}
}

// labelValidation gives a pair predictions, as new text will get. If training has none, it gives the pair its
// own tenses: wrong labels would make the loss rise as the model learns to obey, and so cut the learning rate.
func (t *teacher) labelValidation(pair int32, english, french []string) {
	isPredicted := t.Policy.predicted > 0
	var phrases []tense.Label
	if isPredicted {
		phrases = t.predictor.Predict(english)
	} else {
		phrases = t.predictor.Observe(english, french)
	}
	for _, phrase := range phrases {
		t.label(pair, phrase, isPredicted)
	}
}

// label gives the words of a phrase its French tense, if the model has a label for that.
func (t *teacher) label(pair int32, phrase tense.Label, isPredicted bool) {
	id := label.TenseID(tenseVocab(t.model), phrase.French, isPredicted)
	if id == vocab.Unknown {
		return
	}
	sentence := t.labels.Sentence(pair)
	for _, word := range phrase.Tokens {
		sentence[word] = id
	}
}
