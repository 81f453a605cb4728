package learn

import (
	"math"
	"slices"

	"nmtx/internal/tense/predictor"
)

// Score compares predictions with aligned tenses, and with the baseline, which gives each English
// tense its commonest French tense in the training text. Shares are percentages.
type Score struct {
	Pairs            int          `json:"pairs"`
	Accuracy         float64      `json:"accuracy"`
	BaselineAccuracy float64      `json:"baseline_accuracy"`
	FewerErrors      float64      `json:"fewer_errors"`
	LogLoss          float64      `json:"log_loss"` // in nats a pair, before the offsets
	Classes          []ClassScore `json:"classes"`
}

// ClassScore is the score of one French tense.
type ClassScore struct {
	Tense      string         `json:"tense"`
	Pairs      int            `json:"pairs"`
	Precision  float64        `json:"precision"`
	Recall     float64        `json:"recall"`
	F1         float64        `json:"f1"`
	BaselineF1 float64        `json:"baseline_f1"`
	Predicted  map[string]int `json:"predicted"` // its row of the confusion matrix
}

// Class returns the score of a tense, which is zero if it was neither found nor predicted.
func (s Score) Class(tense string) ClassScore {
	if i := slices.IndexFunc(s.Classes, func(c ClassScore) bool { return c.Tense == tense }); i >= 0 {
		return s.Classes[i]
	}
	return ClassScore{Tense: tense}
}

// outcome is the result of classifying one example.
type outcome struct {
	class     int     // the right one
	predicted int     // the classifier's choice
	baseline  int     // the baseline's choice
	loss      float64 // the negative log-probability of the right class
}

// classify returns the outcome of each unseen example, which is of heldOut. seen are those that c was fitted to.
func (t Trainer) classify(c predictor.Classifier, seen []example, heldOut *Set, unseen []example) []outcome {
	counts := map[string][]int{"": make([]int, len(frenchTenses))} // of each class, by English tense; "" for all
	for _, e := range seen {
		english := t.Set.phrases[e.Index].english
		if counts[english] == nil {
			counts[english] = make([]int, len(frenchTenses))
		}
		counts[english][e.Class]++
		counts[""][e.Class]++
	}
	outcomes := make([]outcome, len(unseen))
	for i, e := range unseen {
		class, p := c.Decide(heldOut.data.Features(e.Index))
		row, isSeen := counts[heldOut.phrases[e.Index].english]
		if !isSeen {
			row = counts[""]
		}
		outcomes[i] = outcome{
			class:     e.Class,
			predicted: class,
			baseline:  slices.Index(row, slices.Max(row)),
			loss:      -math.Log(max(p[e.Class], math.SmallestNonzeroFloat64)),
		}
	}
	return outcomes
}

// newScore sums outcomes. classNames holds the name of each class.
func newScore(outcomes []outcome, classNames []string) Score {
	type count struct{ pairs, predicted, right, baseline, baselineRight int }
	counts := make([]count, len(classNames))
	confusion := make([]map[string]int, len(classNames))
	for k := range classNames {
		confusion[k] = map[string]int{}
	}
	s := Score{Pairs: len(outcomes), Classes: []ClassScore{}}
	for _, o := range outcomes {
		counts[o.class].pairs++
		counts[o.predicted].predicted++
		counts[o.baseline].baseline++
		counts[o.class].right += countIf(o.predicted == o.class)
		counts[o.class].baselineRight += countIf(o.baseline == o.class)
		confusion[o.class][classNames[o.predicted]]++
		s.LogLoss += o.loss / float64(s.Pairs)
	}
	right, baselineRight := 0, 0
	for k, c := range counts {
		right += c.right
		baselineRight += c.baselineRight
		if c.pairs+c.predicted > 0 {
			s.Classes = append(s.Classes, ClassScore{
				Tense:      classNames[k],
				Pairs:      c.pairs,
				Precision:  percent(c.right, c.predicted),
				Recall:     percent(c.right, c.pairs),
				F1:         percent(2*c.right, c.pairs+c.predicted),
				BaselineF1: percent(2*c.baselineRight, c.pairs+c.baseline),
				Predicted:  confusion[k],
			})
		}
	}
	s.Accuracy = percent(right, s.Pairs)
	s.BaselineAccuracy = percent(baselineRight, s.Pairs)
	s.FewerErrors = percent(right-baselineRight, s.Pairs-baselineRight)
	return s
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}
