package comparecmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nmtx/internal/score"
	"nmtx/train"
)

// The runs that other rows build on.
const (
	pretrainingRun = "pretraining"
	entropyRun     = "ent"
)

// banRow is the index of the baseline with <unk> banned. The rows below it are tested against it too.
const banRow = 1

func lossRows(o *train.Options) []*row {
	ownLoss := o.Loss
	if ownLoss == train.LossEntropy { // with that loss, nmtx's row would only repeat the baseline
		ownLoss = train.LossBoth
	}
	rows := []*row{
		{Title: "ent, the baseline", name: entropyRun, loss: train.LossEntropy},
		{Title: "ent, <unk> banned", name: "ent-ban", run: entropyRun, banUnknown: true},
		{Title: "ent, <unk> replaced by its source word", name: "ent-replace", run: entropyRun, replaceUnknown: true},
		{
			Title: "paper: ent+emb from the start", name: "paper-scratch",
			loss: train.LossBoth, embForm: train.FormPaper, fromScratch: true,
		},
		{Title: "paper: ent, then ent+emb", name: "paper-both", loss: train.LossBoth, embForm: train.FormPaper},
		{Title: "paper: ent, then emb", name: "paper-emb", loss: train.LossEmbedding, embForm: train.FormPaper},
		{Title: fmt.Sprintf("nmtx: ent, then %s in the %s form", ownLoss, o.EmbForm), name: "nmtx", loss: ownLoss},
	}
	for _, r := range rows {
		r.run = cmp.Or(r.run, r.name)
	}
	return rows
}

// pretrainedRow is the paper's baseline: the model that the other rows train further.
func pretrainedRow() *row {
	return &row{Title: "ent, with no further training", name: pretrainingRun, run: pretrainingRun}
}

// compareLosses compares the strategies of arXiv 1807.11219's Table 3, nmtx's own, and two controls.
func (c *comparison) compareLosses(ctx context.Context) (*report, error) {
	c.rows = lossRows(&c.Train)
	pretrained := pretrainedRow()
	o := c.runOptions(pretrainingRun)
	o.Loss = train.LossEntropy
	o.Epochs = c.Train.PretrainEpochs
	o.Vectors = ""
	if err := c.trainRow(ctx, pretrained, o); err != nil {
		return nil, err
	}
	if _, err := c.tokenizeTest(pretrainingRun); err != nil {
		return nil, err
	}
	for _, r := range append([]*row{pretrained}, c.rows...) {
		if r.loss != "" {
			if err := c.trainLossRow(ctx, r, pretrained); err != nil {
				return nil, err
			}
		}
		if err := c.translate(ctx, r, c.allLines); err != nil {
			return nil, err
		}
	}
	return c.lossReport(ctx, pretrained)
}

// trainLossRow trains and exports a row's run.
func (c *comparison) trainLossRow(ctx context.Context, r, pretrained *row) error {
	o := c.runOptions(r.run)
	o.Loss = r.loss
	if r.embForm != "" {
		o.EmbForm = r.embForm
		o.EmbWeight = 0 // the form's own default
	}
	if r.loss == train.LossEntropy {
		o.Vectors = ""
	}
	if !r.fromScratch {
		o.Init = c.path(pretrainingRun)
		o.Epochs -= c.Train.PretrainEpochs
		o.Patience = 0
		if o.Schedule == train.SchedulePlateau {
			o.Rate *= train.FurtherRateShare
		}
		r.log = slices.Clone(untilBest(pretrained.log))
	}
	return c.trainRow(ctx, r, o)
}

// untilBest returns the part of a log that led to its best checkpoint.
func untilBest(log []train.Validation) []train.Validation {
	for len(log) > 1 && !log[len(log)-1].Best {
		log = log[:len(log)-1]
	}
	return log
}

func (c *comparison) lossReport(ctx context.Context, pretrained *row) (*report, error) {
	scores, err := c.score(ctx, c.rows, c.allLines, c.Score)
	if err != nil {
		return nil, err
	}
	againstBan, err := c.score(ctx, c.rows[banRow:], c.allLines, c.Score)
	if err != nil {
		return nil, err
	}
	withPretrained := append([]*row{pretrained}, c.rows...)
	againstPretrained, err := c.score(ctx, withPretrained, c.allLines, c.Score)
	if err != nil {
		return nil, err
	}
	notes := append(c.describeEpochs(pretrained), scoringNotes(scores)...)
	for _, m := range scores.Metrics {
		notes = append(notes, m.Name+": "+m.Signature)
	}
	return &report{
		Title: "Does the embedding loss pay off?",
		Tables: []table{
			withBanColumn(lossTable("Against as much further training with ent", c.rows, scores), againstBan),
			lossTable("Against the pre-trained model, as in the paper", withPretrained, againstPretrained),
		},
		Notes:    notes,
		Chart:    newChart(c.rows, len(untilBest(pretrained.log))),
		Examples: c.rareWordExamples(),
		About: "These are the first lines whose reference has a word outside the vocabulary and for which " +
			"the baseline writes <unk>, or else simply the first lines. That word is marked, " +
			"and so is the word that edit distance puts opposite it in each translation.",
	}, nil
}

// describeEpochs says how long the rows were trained, and warns if pre-training was still improving.
func (c *comparison) describeEpochs(pretrained *row) []string {
	best, further := len(untilBest(pretrained.log)), c.Train.Epochs-c.Train.PretrainEpochs
	notes := []string{fmt.Sprintf("Pre-training was best after epoch %d of %d. All rows but the one from the start "+
		"go on from there for %d more. The seed is %d.", best, len(pretrained.log), further, c.Train.Seed)}
	if best == len(pretrained.log) {
		notes = append(notes, "The validation loss was still falling when pre-training ended, "+
			"so any further training gains on the pre-trained model.")
	}
	return notes
}

// lossTable lays out the scores of rows, the first of which is the baseline.
func lossTable(title string, rows []*row, scores *score.Report) table {
	t := table{Title: title, Header: []string{"Strategy"}}
	for _, m := range scores.Metrics {
		t.Header = append(t.Header, m.Name+" [95%]", "Gain", "p")
	}
	t.Header = append(t.Header, "<unk>")
	for i, system := range scores.Systems {
		cells := []string{rows[i].Title}
		for _, m := range scores.Metrics {
			cells = append(cells, metricCells(m, i)...)
		}
		t.Rows = append(t.Rows, append(cells, fmt.Sprint(system.Unk)))
	}
	return t
}

// withBanColumn adds a column before the last. againstBan has the scores of banRow and the rows below it.
func withBanColumn(t table, againstBan *score.Report) table {
	column := len(t.Header) - 1
	t.Header = slices.Insert(t.Header, column, "BLEU's p against the ban")
	for i := range t.Rows {
		p := ""
		if i > banRow {
			p = fmt.Sprintf("%.3f", againstBan.Metrics[0].Scores[i-banRow].P)
		}
		t.Rows[i] = slices.Insert(t.Rows[i], column, p)
	}
	return t
}

// metricCells returns the i-th row's score with its interval, its gain over the baseline, and the p-value of that.
func metricCells(m score.Metric, i int) []string {
	scale := 1.0
	if m.Name == "METEOR" {
		scale = 100 // in per cent, as the paper prints it
	}
	s := m.Scores[i]
	value := fmt.Sprintf("%.2f [%.1f, %.1f]", scale*s.Value, scale*s.Low, scale*s.High)
	if i == baselineRow {
		return []string{value, "", ""}
	}
	gain := scale * (s.Value - m.Scores[baselineRow].Value)
	return []string{value, fmt.Sprintf("%+.2f", gain), fmt.Sprintf("%.3f", s.P)}
}
