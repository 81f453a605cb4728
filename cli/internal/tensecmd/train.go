package tensecmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"nmtx/internal/store/atomicfile"
	"nmtx/internal/tense/predictor"
	"nmtx/internal/tense/verbpair"
)

const (
	maxFolds = 100
	// maxHeldOut is the most sentences held out for validation; a small corpus gives up one in twenty.
	maxHeldOut = 2000
)

// Train is the job of nmtx tense train.
type Train struct {
	Input
	Training, Validation, Test Files // the last two may be left empty

	Model     string   // the file to write
	Context   int      // how many preceding sentences the model reads
	Offsets   []string // each as TENSE=NUMBER
	Folds     int      // of cross-validation; 0 for none
	Ablation  bool
	ClassSets bool
}

// split is a part of the corpus, as features. A held-out one also keeps its pairs.
type split struct {
	files  Files
	end    int // the corpus's line after its last
	set    predictor.Set
	tables *verbpair.Tables
	pairs  []verbpair.Pair
}

// Run trains a model, writes it, and measures it.
func (j Train) Run(ctx context.Context) (*Report, error) {
	offsets, err := j.check()
	if err != nil {
		return nil, err
	}
	splits := []*split{{files: j.Training}, {files: j.Validation}, {files: j.Test}}
	trainer := predictor.Trainer{Set: &splits[0].set, Offsets: offsets, Threads: j.Threads}
	var model *predictor.Model
	// The file is opened first, so that a wrong path does not waste the training.
	err = atomicfile.Write(j.Model, func(w io.Writer) error {
		if err := j.fill(ctx, splits); err != nil {
			return err
		}
		j.notef("training on %d pairs of phrases", splits[0].tables.Total.Paired)
		if model, err = trainer.Train(ctx); err != nil {
			return err
		}
		_, err := w.Write(model.Bytes())
		return err
	})
	if err != nil {
		return nil, err
	}
	j.notef("wrote %s", j.Model)
	return j.measure(ctx, trainer, model, splits)
}

func (j Train) check() (offsets map[string]float64, err error) {
	switch {
	case j.Context < 0 || j.Context > predictor.MaxContext:
		return nil, fmt.Errorf("--context is %d; pass 0 to %d", j.Context, predictor.MaxContext)
	case j.Folds != 0 && (j.Folds < 2 || j.Folds > maxFolds):
		return nil, fmt.Errorf("--folds is %d; pass 2 to %d", j.Folds, maxFolds)
	}
	offsets = map[string]float64{}
	for _, offset := range j.Offsets {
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
	return offsets, j.checkOutput("--model", j.Model, j.Training, j.Validation, j.Test)
}

// fill reads the training, validation and test splits, which are aligned as one text.
func (j Train) fill(ctx context.Context, splits []*split) error {
	corpus := j.corpus()
	for _, s := range splits {
		if s.files != (Files{}) {
			if err := j.read(ctx, corpus, s.files); err != nil {
				return err
			}
		}
		s.end, s.set.Context, s.tables = len(corpus.English), j.Context, verbpair.NewTables()
	}
	if err := j.readLinks(ctx, corpus); err != nil {
		return err
	}
	if n := min(splits[0].end/20, maxHeldOut); n > 0 && len(corpus.English) == splits[0].end {
		splits[0].end -= n
		j.notef("no --valid-src and --valid-tgt: holding out the last %d sentence pairs", n)
	}
	at := 0
	err := corpus.Walk(ctx, func(line int, p verbpair.Pair) error {
		for line >= splits[at].end {
			at++
		}
		splits[at].set.Add(p)
		splits[at].tables.Count(p)
		if at > 0 {
			splits[at].pairs = append(splits[at].pairs, p)
		}
		return nil
	})
	if err != nil {
		return err
	}
	j.notef("%s", splits[0].tables.Summary())
	for _, s := range splits {
		if s.files != (Files{}) && s.tables.Total.Paired == 0 {
			return fmt.Errorf("%s and %s: %w", s.files.English, s.files.French, predictor.ErrNoPairs)
		}
	}
	if (j.Ablation || j.ClassSets) && splits[1].tables.Total.Paired+splits[2].tables.Total.Paired == 0 {
		return errors.New("--ablation and --class-sets need held-out pairs; pass --valid-src and --valid-tgt")
	}
	return nil
}

func (j Train) measure(ctx context.Context, trainer predictor.Trainer, model *predictor.Model, splits []*split) (r *Report, err error) {
	var studied *predictor.Set // the last split that has pairs
	evaluate := func(s *split) *HeldOut {
		if s.tables.Total.Paired == 0 {
			return nil
		}
		studied = &s.set
		return &HeldOut{trainer.Evaluate(model, &s.set), model.Agreement(s.pairs)}
	}
	r = &Report{TrainingPairs: splits[0].tables.Total.Paired, Validation: evaluate(splits[1]), Test: evaluate(splits[2])}
	if j.Folds > 0 {
		j.notef("cross-validating in %d folds", j.Folds)
		r.CrossValidation = new(predictor.Score)
		if r.Folds, *r.CrossValidation, err = trainer.CrossValidate(ctx, j.Folds); err != nil {
			return nil, err
		}
	}
	if j.Ablation {
		j.notef("training with and without each group of features")
		if r.Ablation, err = trainer.Ablate(ctx, studied); err != nil {
			return nil, err
		}
	}
	if j.ClassSets {
		j.notef("training on smaller sets of classes")
		r.ClassSets, err = trainer.MergeClasses(ctx, studied)
	}
	return r, err
}
