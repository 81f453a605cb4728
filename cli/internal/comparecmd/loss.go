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

// Indices in the result of lossRows.
const (
	// banRow is the baseline with <unk> banned. The rows below it are tested against it too.
	banRow = 1
	// scratchRow has all its epochs in one run, so its log counts the updates of a whole row.
	scratchRow = 3
)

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

// compareLosses compares the strategies of arXiv 1807.11219's Table 3, nmtx's own, and two controls.
func (c *comparison) compareLosses(ctx context.Context) (*report, error) {
	c.rows = lossRows(&c.Train)
	pretraining := c.runOptions(pretrainingRun)
	pretraining.Loss = train.LossEntropy
	pretraining.Epochs = c.Train.PretrainEpochs
	pretraining.Vectors = ""
	pretrainingLog, err := trainRun(ctx, pretraining)
	if err != nil {
		return nil, err
	}
	if _, err := c.tokenizeTest(pretrainingRun); err != nil {
		return nil, err
	}
	for _, r := range c.rows {
		if r.loss != "" {
			if err := c.trainLossRow(ctx, r, pretrainingLog); err != nil {
				return nil, err
			}
		}
		if err := c.translate(ctx, r, c.allLines); err != nil {
			return nil, err
		}
	}
	return c.lossReport(ctx)
}

// trainLossRow trains and exports a row's run, for the epochs that pre-training has left it.
func (c *comparison) trainLossRow(ctx context.Context, r *row, pretrainingLog []train.Validation) error {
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
		o.Epochs -= len(pretrainingLog)
		r.log = slices.Clone(pretrainingLog)
	}
	return c.trainRow(ctx, r, o)
}

func (c *comparison) lossReport(ctx context.Context) (*report, error) {
	scores, err := c.score(ctx, c.rows, c.allLines, c.Score)
	if err != nil {
		return nil, err
	}
	againstBan, err := c.score(ctx, c.rows[banRow:], c.allLines, c.Score)
	if err != nil {
		return nil, err
	}
	notes := c.notes(c.rows[scratchRow].log, scores)
	notes[0] += fmt.Sprintf(" All but the one from the start share the first %d epochs.", c.Train.PretrainEpochs)
	for _, m := range scores.Metrics {
		notes = append(notes, m.Name+": "+m.Signature)
	}
	return &report{
		Title:    "Does the embedding loss pay off?",
		Tables:   []table{c.lossTable(scores, againstBan)},
		Notes:    notes,
		Chart:    newChart(c.rows, c.Train.PretrainEpochs),
		Examples: c.rareWordExamples(),
		About: "These are the first lines whose reference has a word outside the vocabulary and for which " +
			"the baseline writes <unk>, or else simply the first lines. That word is marked, " +
			"and so is the word that edit distance puts opposite it in each translation.",
	}, nil
}

// lossTable lays out the scores of all rows. againstBan has those of banRow and the rows below it.
func (c *comparison) lossTable(scores, againstBan *score.Report) table {
	t := table{Header: []string{"Strategy"}}
	for _, m := range scores.Metrics {
		t.Header = append(t.Header, m.Name+" [95%]", "Gain", "p")
	}
	t.Header = append(t.Header, "BLEU's p against the ban", "<unk>")

	bleuAgainstBan := againstBan.Metrics[0].Scores
	for i, system := range scores.Systems {
		cells := []string{c.rows[i].Title}
		for _, m := range scores.Metrics {
			cells = append(cells, metricCells(m, i)...)
		}
		pAgainstBan := ""
		if i > banRow {
			pAgainstBan = fmt.Sprintf("%.3f", bleuAgainstBan[i-banRow].P)
		}
		cells = append(cells, pAgainstBan, fmt.Sprint(system.Unk))
		t.Rows = append(t.Rows, cells)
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
