package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/tense/learn"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
)

const (
	maxFolds = 100
	// Without validation or test files, one sentence pair in heldOutOneIn is held out, up to maxHeldOut.
	heldOutOneIn = 20
	maxHeldOut   = 2000
)

// TrainOptions says what to learn a tense model from, and what to measure.
type TrainOptions struct {
	CorpusOptions
	// Validation and Test may be left empty.
	Training, Validation, Test Files
	// Model is the file to write.
	Model string
	// Context is how many preceding sentences the model reads.
	Context int
	// Offsets are added to the log-probabilities of French tenses. Each is written TENSE=NUMBER.
	Offsets []string
	// Folds is the number of folds of cross-validation. 0: none.
	Folds int
	// Ablation measures what each group of features adds, and ClassSets measures smaller sets of tenses.
	Ablation, ClassSets bool
}

// split is a part of the corpus, as features.
type split struct {
	set    learn.Set
	tables *learn.Tables
	pairs  []verbpair.Pair // kept only if the split is held out
}

// phrasePairs counts the English phrases that are paired with a French one.
func (s *split) phrasePairs() int { return s.tables.Total.Paired }

// The splits, in the order in which they lie in the corpus.
const training, validation, test = 0, 1, 2

type splits [3]split

// Train trains a model, writes it, and measures it.
func Train(ctx context.Context, o TrainOptions) (*Report, error) {
	if o.Context < 0 || o.Context > predictor.MaxContext {
		return nil, fmt.Errorf("--context is %d; pass 0 to %d", o.Context, predictor.MaxContext)
	}
	if o.Folds != 0 && (o.Folds < 2 || o.Folds > maxFolds) {
		return nil, fmt.Errorf("--folds is %d; pass 2 to %d", o.Folds, maxFolds)
	}
	offsets, err := parseOffsets(o.Offsets)
	if err != nil {
		return nil, err
	}
	data := new(splits)
	trainer := learn.Trainer{Set: &data[training].set, Offsets: offsets, Threads: o.Threads}
	var model *predictor.Model
	// The file is opened first, so that a wrong path does not waste the training.
	err = atomicfile.Write(o.Model, func(w io.Writer) error {
		if err := o.fill(ctx, data); err != nil {
			return err
		}
		o.Note(fmt.Sprintf("training on %d pairs of phrases", data[training].phrasePairs()))
		model, err = trainer.Train(ctx)
		if err != nil {
			return err
		}
		_, err = w.Write(model.Bytes())
		return err
	})
	if err != nil {
		return nil, err
	}
	o.Note(fmt.Sprintf("wrote %s", o.Model))
	return o.measure(ctx, trainer, model, data)
}

// parseOffsets returns the number that each TENSE=NUMBER gives its tense.
func parseOffsets(given []string) (map[string]float64, error) {
	offsets := map[string]float64{}
	for _, offset := range given {
		tense, number, _ := strings.Cut(offset, "=")
		if err := checkTense("--offset", "fr", tense); err != nil {
			return nil, err
		}
		value, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("--offset %s has no number; write it as %s=0.5", offset, tense)
		}
		offsets[tense] = value
	}
	return offsets, nil
}

// fill reads the splits, aligns them as one text, and gives each its features.
func (o TrainOptions) fill(ctx context.Context, data *splits) error {
	files := []Files{training: o.Training, validation: o.Validation, test: o.Test}
	corpus, ends, err := o.read(ctx, files...)
	if err != nil {
		return err
	}
	if heldOut := min(ends[training]/heldOutOneIn, maxHeldOut); ends[training] == ends[test] && heldOut > 0 {
		ends[training] -= heldOut // which leaves those lines to the validation split
		corpus.Notef("no --valid-src and --valid-tgt: holding out the last %d sentence pairs", heldOut)
	}
	for i := range data {
		data[i] = split{set: learn.Set{Context: o.Context}, tables: learn.NewTables()}
	}
	err = corpus.Walk(ctx, func(line int, pair verbpair.Pair) error {
		current := &data[slices.IndexFunc(ends, func(end int) bool { return line < end })]
		current.set.Add(pair)
		current.tables.Count(pair)
		if current != &data[training] {
			current.pairs = append(current.pairs, pair)
		}
		return nil
	})
	if err != nil {
		return err
	}
	o.Note(data[training].tables.Summary())

	for i, f := range files {
		if f.given() && data[i].phrasePairs() == 0 {
			return fmt.Errorf("%s and %s: %w", f.English, f.French, learn.ErrNoPairs)
		}
	}
	heldOut := data[validation].phrasePairs() + data[test].phrasePairs()
	if (o.Ablation || o.ClassSets) && heldOut == 0 {
		return errors.New("--ablation and --class-sets need held-out pairs; pass --valid-src and --valid-tgt")
	}
	return nil
}

// measure scores the model on the held-out splits, and makes the studies that were asked for.
func (o TrainOptions) measure(
	ctx context.Context, trainer learn.Trainer, model *predictor.Model, data *splits,
) (*Report, error) {
	evaluate := func(s *split) *HeldOut {
		if s.phrasePairs() == 0 {
			return nil
		}
		return &HeldOut{Score: trainer.Evaluate(model, &s.set), Lexicon: learn.Agree(model, s.pairs)}
	}
	report := &Report{
		TrainingPairs: data[training].phrasePairs(),
		Validation:    evaluate(&data[validation]),
		Test:          evaluate(&data[test]),
	}
	if o.Folds > 0 {
		o.Note(fmt.Sprintf("cross-validating in %d folds", o.Folds))
		folds, overall, err := trainer.CrossValidate(ctx, o.Folds)
		if err != nil {
			return nil, err
		}
		report.Folds = folds
		report.CrossValidation = &overall
	}

	studied := &data[validation].set
	if report.Test != nil {
		studied = &data[test].set
	}
	var err error
	if o.Ablation {
		o.Note("training with and without each group of features")
		report.Ablation, err = trainer.Ablate(ctx, studied)
		if err != nil {
			return nil, err
		}
	}
	if o.ClassSets {
		o.Note("training on smaller sets of classes")
		report.ClassSets, err = trainer.MergeClasses(ctx, studied)
		if err != nil {
			return nil, err
		}
	}
	return report, nil
}
