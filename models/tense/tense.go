// Package tense predicts the French tense of each finite verb phrase of an English sentence, and
// learns to from a parallel corpus. Sentences are tokens, as the Moses tokenizer gives them.
package tense

import (
	"context"
	"slices"

	"nmtx/internal/tense/learn"
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/taggers"
)

// folds is how many classifiers make Learn's cross-validated predictions.
const folds = 4

// Label describes one finite English verb phrase.
type Label struct {
	Tokens         []int  // the caller's English tokens that make up the phrase, ascending
	Verb           int    // the token of its main verb
	Lemma, English string // the main verb's lemma, and the English tense
	French         string // a French tense; "" where it is not known
}

// Options say how Learn runs. They do not change its results.
type Options struct {
	Threads int          // 0 for all cores
	Note    func(string) // told of each stage; may be nil
}

// Model is safe for concurrent use.
type Model struct{ predictor *predictor.Model }

// Learn tags and aligns a corpus, pairs its phrases, and trains a model that reads no other sentence than
// the one at hand. For every sentence it also returns a Label for each finite English phrase, twice: with the
// tense of the aligned French phrase ("" if there is none), and with the prediction of a classifier that has
// not seen the sentence. The two share their Tokens.
func Learn(
	ctx context.Context, english, french [][]string, o Options,
) (m *Model, oracle, predicted [][]Label, err error) {
	corpus := learn.Corpus{English: english, French: french, Threads: o.Threads, Note: o.Note}
	trainer := learn.Trainer{Set: &learn.Set{}, Threads: o.Threads}
	tables := learn.NewTables()
	err = corpus.Walk(ctx, func(_ int, p verbpair.Pair) error {
		trainer.Set.Add(p)
		tables.Count(p)
		oracle = append(oracle, labels(p.English, p.FrenchTense))
		return nil
	})
	if err != nil {
		return nil, nil, nil, err
	}
	corpus.Notef("%s", tables.Summary())
	model, err := trainer.Train(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	corpus.Notef("predicting their tenses by %d-fold cross-validation", folds)
	tenses, err := trainer.CrossPredict(ctx, folds)
	if err != nil {
		return nil, nil, nil, err
	}
	predicted = make([][]Label, len(oracle))
	for line := range oracle {
		predicted[line] = slices.Clone(oracle[line])
		for i := range predicted[line] {
			predicted[line][i].French = tenses[0]
			tenses = tenses[1:]
		}
	}
	return &Model{model}, oracle, predicted, nil
}

// Sentence is an English sentence that a Model has tagged. It spares the time of tagging it again,
// where it is compared with several translations. It is safe for concurrent use.
type Sentence struct {
	predictor *predictor.Model
	english   verbs.Sentence
}

// Tag finds the finite phrases of a sentence.
func (m *Model) Tag(english []string) *Sentence {
	return &Sentence{predictor: m.predictor, english: m.predictor.Tag(english)}
}

// Predict returns each finite phrase of a sentence, with the French tense that it is likely to take.
func (m *Model) Predict(english []string) []Label { return m.Tag(english).Predict() }

// Predict is [Model.Predict] for this sentence.
func (s *Sentence) Predict() []Label {
	predictions := s.predictor.Predict(s.english, nil)
	return labels(s.english, func(i int) string { return predictions[i].Tense })
}

// Observe returns the same phrases as Predict, each with the tense that it has in a French translation, or ""
// if it has no counterpart there. It links phrases by the model's lexicon of verbs, and by position.
func (m *Model) Observe(english, french []string) []Label { return m.Tag(english).Observe(french) }

// Observe is [Model.Observe] for this sentence.
func (s *Sentence) Observe(french []string) []Label {
	p := s.predictor.Match(s.english, taggers.French().Tag(french))
	return labels(p.English, p.FrenchTense)
}

// Recast rewrites a translation, so that the English simple pasts become the French tense to, which is
// "imparfait" or "passe_compose". It returns the phrases that it has changed, and the new tokens. If there are any,
// the question tags count among them, since "n'est-ce pas" serves every tense.
func (m *Model) Recast(english, french []string, to string) (changed []Label, tokens []string) {
	tagger := taggers.French()
	p := m.predictor.Match(m.predictor.Tag(english), tagger.Tag(french))
	r := tagger.NewRecaster(p.French)
	var questionTags []Label
	for i, label := range labels(p.English, func(int) string { return to }) {
		partner := p.Partners[i]
		if label.English != names.SimplePast || partner == verbpair.None {
			continue
		}
		if p.French.IsQuestionMarker(partner) {
			questionTags = append(questionTags, label)
		} else if r.Recast(p.French.Phrases[partner], to) {
			changed = append(changed, label)
		}
	}
	if changed != nil {
		changed = append(changed, questionTags...)
	}
	return changed, r.Tokens()
}

// Bytes encodes the model, with its lexicon and its English tagger.
func (m *Model) Bytes() []byte { return m.predictor.Bytes() }

// Load decodes what Bytes or nmtx tense train wrote.
func Load(data []byte) (*Model, error) {
	model, err := predictor.Load(data)
	if err != nil {
		return nil, err
	}
	return &Model{model}, nil
}

// labels returns a Label for each phrase of s, with the French tense that french gives for it.
func labels(s verbs.Sentence, french func(phrase int) string) []Label {
	all := make([]Label, len(s.Phrases))
	for i, phrase := range s.Phrases {
		main := s.MainVerb(i)
		all[i] = Label{
			Tokens:  verbpair.Tokens(s, phrase),
			Verb:    main.Token,
			Lemma:   main.Lemma,
			English: phrase.Tense,
			French:  french(i),
		}
	}
	return all
}
