package train

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/store/tensorfile"
	"nmtx/internal/tense/label"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/text/factor"
	"nmtx/internal/text/subword/bpe"
	"nmtx/models/tense"
	"nmtx/models/vocab"
)

// What the verb phrases of the training pairs are labelled with, as values of Options.TenseLabels.
const (
	// TenseOracle is the tense of the aligned French phrase.
	TenseOracle = "oracle"
	// TensePredicted is a cross-validated prediction.
	TensePredicted = "predicted"
	// TenseMixed draws one of those, or no label, for each phrase, and rewrites some pairs in another past tense.
	TenseMixed = "mixed"
)

// tenseShares holds the shares of the phrases that get the aligned tense and the predicted one, and
// that of the pairs in the simple past which are recast.
var tenseShares = map[string]struct{ oracle, predicted, recast float64 }{
	TenseOracle: {1, 0, 0}, TensePredicted: {0, 1, 0}, TenseMixed: {0.5, 0.4, 0.4},
}

const tenseFormat = "nmtx-tense-labels"

func (o *Options) checkTense() error {
	if !o.Tense {
		return require(o.TenseLabels == "", "--tense-labels needs --tense")
	}
	if o.TenseLabels == "" {
		o.TenseLabels = TenseMixed
	}
	if _, ok := tenseShares[o.TenseLabels]; !ok {
		return fmt.Errorf("--tense-labels is %q; it must be mixed, oracle or predicted", o.TenseLabels)
	}
	is := func(code, lang string) bool {
		first, _, _ := strings.Cut(strings.ReplaceAll(code, "_", "-"), "-")
		return strings.EqualFold(first, lang)
	}
	return require(is(o.SourceLang, "en") && is(o.TargetLang, "fr"), "--tense is for English to French, not %s to %s", o.SourceLang, o.TargetLang)
}

// tenseLabels lists the labels that a kind of training uses.
func tenseLabels(kind string) (labels []string) {
	if tenseShares[kind].oracle > 0 {
		labels = append(slices.Clone(verbs.Tenses("fr")), label.NoTense)
	}
	if tenseShares[kind].predicted > 0 {
		for _, name := range verbs.Tenses("fr") {
			labels = append(labels, name+label.Predicted)
		}
	}
	return labels
}

// wordsOf spells a sentence in whole words.
func (t *trainer) wordsOf(s *side, pair int32) []string {
	words := s.spell(pair)
	if t.options.BPE > 0 {
		return bpe.Join(words)
	}
	return words
}

// labelTenses adds the tense factor to the corpus. It learns it, or reads what the locked run has learned before.
func (t *trainer) labelTenses(ctx context.Context) error {
	labels, path := t.model.Factors[len(t.model.Factors)-1].Labels, t.folder.path(tenseLabelsFile)
	s := side{words: append(slices.Clone(labels.Words()), factor.None)}
	for pair := range int32(len(t.corpus.source.ends)) {
		s.tokens = append(s.tokens, slices.Repeat([]int32{int32(labels.Size())}, len(t.wordsOf(&t.corpus.source, pair)))...)
		s.ends = append(s.ends, len(s.tokens))
	}
	t.corpus.factors = append(t.corpus.factors, s)
	tensor := tensorfile.Ints("labels", s.tokens)
	if t.Schedule.Step > 0 && t.folder.first(tenseModelFile) != "" {
		err := readTensors(path, tenseFormat, func(f *tensorfile.File) error {
			err := f.Read(tensor)
			if err == nil && (slices.Min(s.tokens) < vocab.Controls || int(slices.Max(s.tokens)) > labels.Size()) {
				return tensorfile.ErrDamaged
			}
			if err != nil || f.Len("recast") == 0 {
				return err
			}
			recast := make([]int32, f.Len("recast"))
			if err := f.Read(tensorfile.Ints("recast", recast)); err != nil {
				return err
			}
			return t.useRecast(recast)
		})
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	model, recast, err := t.learnTenses(ctx, &s, labels)
	if err != nil {
		return err
	}
	err = atomicfile.Write(t.folder.path(tenseModelFile), func(w io.Writer) error {
		_, err := w.Write(model.Bytes())
		return err
	})
	if err != nil {
		return err
	}
	if err := writeTensors(path, tenseFormat, nil, []tensorfile.Tensor{tensor, tensorfile.Ints("recast", recast)}); err != nil {
		return err
	}
	return t.useRecast(recast)
}

// learnTenses fills in s, and returns the pairs for useRecast.
// The validation pairs get predictions, as new text will. If training has none, they get
// their own tenses: wrong labels would make the loss rise as the model learns to obey, and so cut the rate.
func (t *trainer) learnTenses(ctx context.Context, s *side, labels *vocab.Vocab) (_ *tense.Model, recast []int32, _ error) {
	c, o := t.corpus, t.options
	var english, french [][]string
	for _, pair := range c.train {
		english, french = append(english, t.wordsOf(&c.source, pair)), append(french, t.wordsOf(&c.target, pair))
	}
	model, oracle, predicted, err := tense.Learn(ctx, english, french, tense.Options{Threads: o.Threads, Note: o.Note})
	if err != nil {
		return nil, nil, fmt.Errorf("--tense: %w", err)
	}
	set := func(pair int32, phrase tense.Label, predicted bool) {
		if id := label.TenseID(labels, phrase.French, predicted); id != vocab.Unknown {
			for _, word := range phrase.Tokens {
				s.sentence(pair)[word] = id
			}
		}
	}
	random, shares := rand.New(rand.NewPCG(o.Seed, streamTenses)), tenseShares[o.TenseLabels]
	numbered := t.targetNumberer()
	for i, pair := range c.train {
		for j := range oracle[i] {
			if draw := random.Float64(); draw < shares.oracle {
				set(pair, oracle[i][j], false)
			} else if draw < shares.oracle+shares.predicted {
				set(pair, predicted[i][j], true)
			}
		}
		if to := recastTense(oracle[i], random); to != "" && random.Float64() < shares.recast {
			changed, words := model.Recast(english[i], french[i], to)
			if ids := numbered(words); changed != nil && ids != nil {
				recast = append(append(append(recast, pair), ids...), -1)
				for _, phrase := range changed {
					set(pair, phrase, false)
				}
			}
		}
	}
	for _, pair := range c.valid {
		phrases := model.Predict(t.wordsOf(&c.source, pair))
		if shares.predicted == 0 {
			phrases = model.Observe(t.wordsOf(&c.source, pair), t.wordsOf(&c.target, pair))
		}
		for _, phrase := range phrases {
			set(pair, phrase, shares.predicted > 0)
		}
	}
	return model, recast, nil
}
