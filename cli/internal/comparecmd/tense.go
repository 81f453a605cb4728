package comparecmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/infer"
	"nmtx/internal/score"
	"nmtx/internal/tense/names"
	"nmtx/internal/tense/verbs"
	"nmtx/internal/tense/verbs/taggers"
	"nmtx/models/tense"
)

const (
	// The two runs of the comparison of tenses: one without the tense factor, and one with it.
	plainRun, tenseRun = "baseline", "tense"
	// predictedRow translates with predicted tenses, as infer does by default.
	predictedRow = 1
	// maxForcedLines is the most lines on which tenses are forced.
	maxForcedLines = 500
	// minTested is the fewest lines or phrases that get a p-value. Resampling a handful makes any gap look certain.
	minTested = 20
	// anyTense stands for all French tenses together, in the first row of a table.
	anyTense = ""
)

// tenseComparison reads the tenses of the references and of the translations in one way: by tense.Model.Observe.
// That gives a label for each English phrase, whose French is empty if the phrase was not found in the French text.
type tenseComparison struct {
	*comparison
	model *tense.Model
	// referenceLabels is [line][phrase], and rowLabels is [row][line][phrase].
	referenceLabels [][]tense.Label
	rowLabels       [][][]tense.Label
}

func tenseRows() []*row {
	return []*row{
		{Title: "baseline", name: plainRun, run: plainRun},
		{Title: "predicted", name: infer.TensePredicted, run: tenseRun, tense: infer.TensePredicted},
		{Title: "oracle", name: infer.TenseOracle, run: tenseRun, tense: infer.TenseOracle},
		{Title: "no labels", name: infer.TenseNone, run: tenseRun, tense: infer.TenseNone},
	}
}

// compareTenses compares a model that is told the French tenses with one that is not.
func (c *comparison) compareTenses(ctx context.Context) (*report, error) {
	c.rows = tenseRows()
	// The run with tenses comes first, since more can go wrong with it.
	for _, r := range []*row{c.rows[predictedRow], c.rows[baselineRow]} {
		o := c.runOptions(r.run)
		o.PretrainEpochs = c.Train.PretrainEpochs
		if r.run == plainRun {
			o.Tense = false
			o.TenseLabels = ""
		}
		if err := c.trainRow(ctx, r, o); err != nil {
			return nil, err
		}
	}
	checkpoint, err := c.tokenizeTest(tenseRun)
	if err != nil {
		return nil, err
	}
	model, err := tense.Load(checkpoint.Tense)
	if err != nil {
		return nil, err
	}
	t := &tenseComparison{comparison: c, model: model}
	t.referenceLabels = t.observe(c.allLines, c.referenceWords)
	for _, r := range c.rows {
		if err := c.translate(ctx, r, c.allLines); err != nil {
			return nil, err
		}
		t.rowLabels = append(t.rowLabels, t.observe(c.allLines, r.translations))
	}
	return t.report(ctx)
}

// observe finds the English phrases of some test lines in french, which has a translation for each of those.
func (t *tenseComparison) observe(lines []int, french [][]string) [][]tense.Label {
	var labels [][]tense.Label
	for i, line := range lines {
		labels = append(labels, t.model.Observe(t.sourceWords[line], french[i]))
	}
	return labels
}

func (t *tenseComparison) report(ctx context.Context) (*report, error) {
	r := &report{
		Title:    "Do predicted tenses pay off?",
		Chart:    newChart(t.rows, t.Train.PretrainEpochs),
		Examples: t.tenseExamples(),
		About: "These are the first lines in which the baseline and the predicted labels give a verb " +
			"different tenses. The finite verb phrases are marked.",
	}
	bleu := t.newTable("BLEU, on the lines whose reference has the tense", "Lines")
	recall := t.newTable("Verb phrases in the reference's tense, %", "Phrases")
	precision := t.newTable("Of the phrases written in a tense, those that the reference has in it, %", "Phrases")
	for _, name := range append([]string{anyTense}, verbs.Tenses("fr")...) {
		lines, phrases := t.linesWith(name)
		if len(lines) == 0 {
			continue
		}
		scores, err := t.score(ctx, t.rows, lines, score.Options{Tokenizer: "none", Seed: t.Score.Seed})
		if err != nil {
			return nil, err
		}
		bleu.addTense(name, len(lines), scores.Metrics[0].Scores)

		recalls, err := t.scoreTense(ctx, name, false)
		if err != nil {
			return nil, err
		}
		recall.addTense(name, phrases, recalls)

		if name == anyTense {
			r.Notes = t.tenseNotes(scores)
			continue // precision has rows for single tenses only
		}
		precisions, err := t.scoreTense(ctx, name, true)
		if err != nil {
			return nil, err
		}
		precision.addTense(name, phrases, precisions)
	}
	forced, err := t.forceTenses(ctx)
	r.Tables = []table{bleu, recall, precision, forced}
	return r, err
}

// tenseNotes says how the figures were made. scores are those of all lines.
func (t *tenseComparison) tenseNotes(scores *score.Report) []string {
	plain, told := t.rows[baselineRow].log, t.rows[predictedRow].log
	training := fmt.Sprintf("The baseline had %d updates in %d epochs, and the model with tenses %d in %d. "+
		"The seed is %d.", plain[len(plain)-1].Step, len(plain), told[len(told)-1].Step, len(told), t.Train.Seed)
	return append(slices.Insert(scoringNotes(scores), 0, training),
		"BLEU: "+scores.Metrics[0].Signature,
		"Tenses are read by nmtx's own taggers. "+
			"A phrase counts if it is found in the reference, and is wrong if a translation lacks it.")
}

// newTable returns a table for addTense. counted is the title of its column of counts.
func (t *tenseComparison) newTable(title, counted string) table {
	header := []string{"Tense", counted, t.rows[baselineRow].Title}
	for _, r := range t.rows[baselineRow+1:] {
		header = append(header, r.Title, "p")
	}
	return table{Title: title, Header: header}
}

// addTense adds a line with the baseline's score in a tense, and then each other score with its p-value.
func (t *table) addTense(name string, count int, scores []score.Score) {
	cells := []string{cmp.Or(name, "all"), fmt.Sprint(count), fmt.Sprintf("%.2f", scores[baselineRow].Value)}
	for _, s := range scores[baselineRow+1:] {
		p := ""
		if count >= minTested {
			p = fmt.Sprintf("%.3f", s.P)
		}
		cells = append(cells, fmt.Sprintf("%.2f", s.Value), p)
	}
	t.Rows = append(t.Rows, cells)
}

// linesWith lists the lines whose reference has a phrase in a tense, and counts those phrases.
// For anyTense it lists all lines, with or without a phrase.
func (t *tenseComparison) linesWith(name string) (lines []int, phrases int) {
	for line, labels := range t.referenceLabels {
		inLine := 0
		for _, label := range labels {
			if isInTense(label.French, name) {
				inLine++
			}
		}
		phrases += inLine
		if name == anyTense || inLine > 0 {
			lines = append(lines, line)
		}
	}
	return lines, phrases
}

// isInTense reports whether a phrase was found, and in the named tense, which may be anyTense.
func isInTense(observed, name string) bool {
	return observed != "" && (name == anyTense || observed == name)
}

// scoreTense returns, for each row, the share of the phrases in a tense on which it agrees with the reference.
// For precision, those are the phrases that the row has in the tense, and for recall those that the reference has.
func (t *tenseComparison) scoreTense(ctx context.Context, name string, precision bool) ([]score.Score, error) {
	var systems [][]score.Share
	for _, translated := range t.rowLabels {
		shares := make([]score.Share, len(t.referenceLabels))
		for line, labels := range t.referenceLabels {
			for i, label := range labels {
				reference, written := label.French, translated[line][i].French
				if reference == "" || precision && written != name || !precision && !isInTense(reference, name) {
					continue
				}
				shares[line].Of++
				if written == reference {
					shares[line].Right++
				}
			}
		}
		systems = append(systems, shares)
	}
	return score.Shares(ctx, systems, t.Score.Seed)
}

// forceTenses measures how often the model obeys a tense that is forced on every verb of a line.
func (t *tenseComparison) forceTenses(ctx context.Context) (table, error) {
	forced := table{
		Title:  "Lines in the simple past whose every verb takes a forced tense",
		Header: []string{"Tense", "Lines", "Obeyed", "%"},
	}
	lines := t.simplePastLines()
	for _, name := range []string{names.Imparfait, names.PasseCompose} {
		r := &row{name: "forced-" + name, run: tenseRun, tense: name}
		if err := t.translate(ctx, r, lines); err != nil {
			return table{}, err
		}
		disobeys := func(l tense.Label) bool { return l.French != name }
		obeyed := 0
		for _, labels := range t.observe(lines, r.translations) {
			if !slices.ContainsFunc(labels, disobeys) {
				obeyed++
			}
		}
		percent := 100 * float64(obeyed) / float64(max(len(lines), 1))
		cells := []string{name, fmt.Sprint(len(lines)), fmt.Sprint(obeyed), fmt.Sprintf("%.1f", percent)}
		forced.Rows = append(forced.Rows, cells)
	}
	return forced, nil
}

// simplePastLines returns the first test lines that have English phrases, all of them in the simple past.
func (t *tenseComparison) simplePastLines() []int {
	inOtherTense := func(l tense.Label) bool { return l.English != names.SimplePast }
	var lines []int
	for line, labels := range t.referenceLabels {
		if len(lines) == maxForcedLines {
			break
		}
		if len(labels) > 0 && !slices.ContainsFunc(labels, inOtherTense) {
			lines = append(lines, line)
		}
	}
	return lines
}

// tenseExamples takes the first lines in which the baseline and the predicted labels lead to different tenses.
func (t *tenseComparison) tenseExamples() []example {
	differs := func(line int) bool { return t.listTenses(baselineRow, line) != t.listTenses(predictedRow, line) }
	return t.firstExamples(differs, func(line int) (reference []word, outputs []output) {
		for i, r := range t.rows {
			title := r.Title + ": " + t.listTenses(i, line)
			outputs = append(outputs, output{title, markVerbPhrases(r.translations[line])})
		}
		return markVerbPhrases(t.referenceWords[line]), outputs
	})
}

// listTenses names the French tense that a row gave each English phrase of a line.
func (t *tenseComparison) listTenses(row, line int) string {
	var tenses []string
	for _, label := range t.rowLabels[row][line] {
		tenses = append(tenses, cmp.Or(label.French, "none"))
	}
	return strings.Join(tenses, ", ")
}

func markVerbPhrases(tokens []string) []word {
	words := unmarked(tokens)
	sentence := taggers.French().Tag(tokens)
	for _, phrase := range sentence.Phrases {
		for _, i := range phrase.Words {
			words[sentence.Words[i].Token].Marked = true
		}
	}
	return words
}
