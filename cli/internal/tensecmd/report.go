package tensecmd

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"nmtx/internal/tense/learn"
	"nmtx/internal/tense/names"
)

// Report is what training measured. A part that was not asked for is absent.
type Report struct {
	TrainingPairs   int             `json:"training_pairs"`
	Validation      *HeldOut        `json:"validation,omitempty"`
	Test            *HeldOut        `json:"test,omitempty"`
	Folds           []learn.Score   `json:"folds,omitempty"`
	CrossValidation *learn.Score    `json:"cross_validation,omitempty"`
	Ablation        []learn.Variant `json:"ablation,omitempty"`
	ClassSets       []learn.Variant `json:"class_sets,omitempty"`
}

// HeldOut is the result on text that training has not seen.
type HeldOut struct {
	learn.Score
	// Lexicon says how well the model finds the French phrases without word links.
	Lexicon learn.Agreement `json:"lexicon"`
}

// String lays the report out as tables.
func (r *Report) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Training: %d pairs of phrases\n", r.TrainingPairs)
	fmt.Fprintln(w, "The baseline gives each English tense its commonest French tense.")
	writeHeldOut(w, "Validation", r.Validation)
	writeHeldOut(w, "Test", r.Test)
	if r.CrossValidation != nil {
		writeScore(w, "Cross-validation", *r.CrossValidation)
		var folds []learn.Variant
		for i, score := range r.Folds {
			folds = append(folds, learn.Variant{Name: fmt.Sprint(i + 1), Score: score})
		}
		writeVariants(w, "fold", folds)
	}
	split := "validation"
	if r.Test != nil {
		split = "test"
	}
	writeVariants(w, "features, on the "+split+" text", r.Ablation)
	writeVariants(w, "classes, on the "+split+" text", r.ClassSets)
	_ = w.Flush() // a Builder does not fail
	return b.String()
}

func writeHeldOut(w io.Writer, name string, h *HeldOut) {
	if h == nil {
		return
	}
	writeScore(w, name, h.Score)
	fmt.Fprintf(w, "\nWithout word links, the model's lexicon finds the same tense for %.1f%% of these pairs, "+
		"and none for %.1f%%.\n", h.Lexicon.SameTense, h.Lexicon.Missed)
}

func writeScore(w io.Writer, name string, s learn.Score) {
	fmt.Fprintf(w, "\n%s: %d pairs, accuracy %.2f, baseline %.2f, %.1f%% fewer errors\n",
		name, s.Pairs, s.Accuracy, s.BaselineAccuracy, s.FewerErrors)
	fmt.Fprintln(w, "\ntense\tpairs\tprecision\trecall\tF1\tbaseline F1")
	for _, c := range s.Classes {
		fmt.Fprintf(w, "%s\t%d\t%.1f\t%.1f\t%.1f\t%.1f\n", c.Tense, c.Pairs, c.Precision, c.Recall, c.F1, c.BaselineF1)
	}
	writeConfusionMatrix(w, s)
}

// writeConfusionMatrix writes a row for each true tense. A column has the number of its tense's row as its title.
func writeConfusionMatrix(w io.Writer, s learn.Score) {
	fmt.Fprint(w, "\naligned \\ predicted")
	for k := range s.Classes {
		fmt.Fprintf(w, "\t%d", k+1)
	}
	for k, row := range s.Classes {
		fmt.Fprintf(w, "\n%2d %s", k+1, row.Tense)
		for _, column := range s.Classes {
			fmt.Fprintf(w, "\t%d", row.Predicted[column.Tense])
		}
	}
	fmt.Fprintln(w)
}

func writeVariants(w io.Writer, title string, variants []learn.Variant) {
	if len(variants) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s\taccuracy\tbaseline\tfewer errors\tlog loss\tF1 imparfait\tF1 subjonctif\n", title)
	for _, v := range variants {
		fmt.Fprintf(w, "%s\t%.2f\t%.2f\t%.1f%%\t%.4f\t%.1f\t%.1f\n",
			v.Name, v.Accuracy, v.BaselineAccuracy, v.FewerErrors, v.LogLoss,
			v.Class(names.Imparfait).F1, v.Class(names.Subjonctif).F1)
	}
}
