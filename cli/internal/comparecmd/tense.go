package comparecmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nmtx/infer"
	"nmtx/internal/score"
	"nmtx/internal/tense/verbs"
	"nmtx/models/tense"
	"nmtx/train"
)

const (
	// The two runs of the comparison of tenses.
	plainRun, tenseRun = "baseline", "tense"
	// predictedRow is the one that users get.
	predictedRow = 1
	// forcedLines is the most lines on which tenses are forced.
	forcedLines = 500
)

// tenseComparison reads the tenses of the references and of the translations in one way: by tense.Model.Observe.
type tenseComparison struct {
	*comparison
	model   *tense.Model
	english [][]string
	// references holds the phrases of each line, and found the same for each row.
	references [][]tense.Label
	found      [][][]tense.Label
}

// tenses compares a model that is told the French tenses with one that is not.
func (c *comparison) tenses(ctx context.Context) (*report, error) {
	c.rows = []*row{
		{Title: "baseline", name: plainRun, run: plainRun},
		{Title: "predicted", name: infer.TensePredicted, run: tenseRun, tense: infer.TensePredicted},
		{Title: "oracle", name: infer.TenseOracle, run: tenseRun, tense: infer.TenseOracle},
		{Title: "no labels", name: infer.TenseNone, run: tenseRun, tense: infer.TenseNone},
	}
	for _, r := range []*row{c.rows[predictedRow], c.rows[baselineRow]} { // first the one that more can go wrong with
		var err error
		r.log, err = c.train(ctx, r.run, func(o *train.Options) {
			if o.PretrainEpochs = c.Train.PretrainEpochs; r.run == plainRun {
				o.Tense, o.TenseLabels = false, ""
			}
		})
		if err != nil {
			return nil, err
		}
		if err := c.export(ctx, r.run); err != nil {
			return nil, err
		}
	}
	checkpoint, english, err := c.readTest(tenseRun)
	if err != nil {
		return nil, err
	}
	t := &tenseComparison{comparison: c, english: english}
	if t.model, err = tense.Load(checkpoint.Tense); err != nil {
		return nil, err
	}
	t.references = t.observe(c.allLines(), c.wanted)
	for _, r := range c.rows {
		if err := c.translate(ctx, r, c.allLines()); err != nil {
			return nil, err
		}
		t.found = append(t.found, t.observe(c.allLines(), r.words))
	}
	return t.report(ctx)
}

// observe finds the English phrases of some lines in their translations.
func (t *tenseComparison) observe(lines []int, french [][]string) (all [][]tense.Label) {
	for i, line := range lines {
		all = append(all, t.model.Observe(t.english[line], french[i]))
	}
	return all
}

func (t *tenseComparison) report(ctx context.Context) (*report, error) {
	r := &report{
		Title: "Do predicted tenses pay off?", Chart: newChart(t.rows, t.Train.PretrainEpochs),
		About: "These are the first lines in which the baseline and the predicted labels give a verb different tenses. The finite verb phrases are marked.",
	}
	bleu := table{Title: "BLEU, on the lines whose reference has the tense", Header: t.header("Lines")}
	share := table{Title: "Verb phrases in the reference's tense, %", Header: t.header("Phrases")}
	precision := table{Title: "Of the phrases written in a tense, those that the reference has in it, %", Header: t.header("Phrases")}
	for _, name := range append([]string{""}, verbs.Tenses("fr")...) {
		lines, phrases := t.linesWith(name)
		if len(lines) == 0 {
			continue
		}
		scores, err := t.score(ctx, t.rows, lines, score.Options{Tokenizer: "none", Seed: t.Score.Seed})
		if err != nil {
			return nil, err
		}
		bleu.addScores(name, len(lines), scores.Metrics[0].Scores)
		if err := t.addShares(ctx, &share, name, phrases, false); err != nil {
			return nil, err
		}
		if name == "" {
			r.Notes = append(t.notes(t.rows[baselineRow].log, scores), "BLEU: "+scores.Metrics[0].Signature,
				"Tenses are read by nmtx's own taggers. A phrase counts if it is found in the reference, and is wrong if a translation lacks it.")
		} else if err := t.addShares(ctx, &precision, name, phrases, true); err != nil {
			return nil, err
		}
	}
	forced, err := t.force(ctx)
	if err != nil {
		return nil, err
	}
	r.Tables = []table{bleu, share, precision, forced}
	r.Examples, err = t.examples()
	return r, err
}

func (t *tenseComparison) header(counted string) []string {
	header := []string{"Tense", counted, t.rows[baselineRow].Title}
	for _, r := range t.rows[1:] {
		header = append(header, r.Title, "p")
	}
	return header
}

// linesWith lists the lines whose reference has a tense, and counts those phrases. "" is any tense, and gives all lines.
func (t *tenseComparison) linesWith(name string) (lines []int, phrases int) {
	for line, labels := range t.references {
		before := phrases
		for _, label := range labels {
			if is(label.French, name) {
				phrases++
			}
		}
		if name == "" || phrases > before {
			lines = append(lines, line)
		}
	}
	return lines, phrases
}

func is(french, name string) bool { return french != "" && (name == "" || french == name) }

// addShares adds the share of right tenses among the phrases that the reference has in a tense, or that each row has.
func (t *tenseComparison) addShares(ctx context.Context, to *table, name string, phrases int, ofWritten bool) error {
	var systems [][]score.Share
	for _, found := range t.found {
		systems = append(systems, shares(t.references, found, name, ofWritten))
	}
	scores, err := score.Shares(ctx, systems, t.Score.Seed)
	if err == nil {
		to.addScores(name, phrases, scores)
	}
	return err
}

func shares(references, found [][]tense.Label, name string, ofWritten bool) []score.Share {
	all := make([]score.Share, len(references))
	for line, labels := range references {
		for i, label := range labels {
			counted, written := label.French, found[line][i].French
			if ofWritten {
				counted = written
			}
			if label.French != "" && is(counted, name) {
				if all[line].Of++; written == label.French {
					all[line].Right++
				}
			}
		}
	}
	return all
}

func (t *table) addScores(name string, count int, scores []score.Score) {
	if name == "" {
		name = "all"
	}
	cells := []string{name, fmt.Sprint(count), fmt.Sprintf("%.2f", scores[baselineRow].Value)}
	for _, s := range scores[1:] {
		cells = append(cells, fmt.Sprintf("%.2f", s.Value), fmt.Sprintf("%.3f", s.P))
	}
	t.Rows = append(t.Rows, cells)
}

// force tells how often the model obeys, on the first lines that are all in the simple past.
func (t *tenseComparison) force(ctx context.Context) (table, error) {
	var lines []int
	for line, labels := range t.references {
		if len(lines) < forcedLines && len(labels) > 0 && !slices.ContainsFunc(labels, func(l tense.Label) bool { return l.English != "simple_past" }) {
			lines = append(lines, line)
		}
	}
	forced := table{Title: "Lines in the simple past whose every verb takes a forced tense", Header: []string{"Tense", "Lines", "Obeyed", "%"}}
	for _, name := range []string{"imparfait", "passe_compose"} {
		r, obeyed := &row{name: "forced-" + name, run: tenseRun, tense: name}, 0
		if err := t.translate(ctx, r, lines); err != nil {
			return forced, err
		}
		for _, labels := range t.observe(lines, r.words) {
			if !slices.ContainsFunc(labels, func(l tense.Label) bool { return l.French != name }) {
				obeyed++
			}
		}
		forced.Rows = append(forced.Rows, []string{name, fmt.Sprint(len(lines)), fmt.Sprint(obeyed), fmt.Sprintf("%.1f", 100*float64(obeyed)/float64(max(len(lines), 1)))})
	}
	return forced, nil
}

func (t *tenseComparison) examples() (all []example, err error) {
	tagger, err := verbs.Builtin("fr")
	if err != nil {
		return nil, err
	}
	mark := func(tokens []string) []word {
		words, s := make([]word, len(tokens)), tagger.Tag(tokens)
		for i, token := range tokens {
			words[i].Text = token
		}
		for _, phrase := range s.Phrases {
			for _, i := range phrase.Words {
				words[s.Words[i].Token].Marked = true
			}
		}
		return words
	}
	tenses := func(labels []tense.Label) string {
		var names []string
		for _, label := range labels {
			names = append(names, cmp.Or(label.French, "none"))
		}
		return strings.Join(names, ", ")
	}
	for line, wanted := range t.wanted {
		if len(all) < maxExamples && len(wanted) <= maxExampleWords && tenses(t.found[baselineRow][line]) != tenses(t.found[predictedRow][line]) {
			e := example{Line: line + 1, Source: t.sources[line], Reference: mark(wanted)}
			for i, r := range t.rows {
				e.Outputs = append(e.Outputs, output{r.Title + ": " + tenses(t.found[i][line]), mark(r.words[line])})
			}
			all = append(all, e)
		}
	}
	return all, nil
}
