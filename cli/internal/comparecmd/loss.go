package comparecmd

import (
	"cmp"
	"context"
	"fmt"

	"nmtx/train"
)

// The runs that others build on.
const pretraining, baseline = "pretraining", "ent"

// banRow is a second row that others are tested against, and scratchRow the one whose steps are counted in one run.
const banRow, scratchRow = 1, 3

func lossRows(o *train.Options) []*row {
	ours := o.Loss
	if ours == train.LossEntropy { // from the recipe of a plain run
		ours = train.LossBoth
	}
	all := []*row{
		{Title: "ent, the baseline", name: baseline, loss: train.LossEntropy},
		{Title: "ent, <unk> banned", name: "ent-ban", run: baseline, ban: true},
		{Title: "ent, <unk> replaced by its source word", name: "ent-replace", run: baseline, replace: true},
		{Title: "paper: ent+emb from the start", name: "paper-scratch", loss: train.LossBoth, form: train.FormPaper, fromScratch: true},
		{Title: "paper: ent, then ent+emb", name: "paper-both", loss: train.LossBoth, form: train.FormPaper},
		{Title: "paper: ent, then emb", name: "paper-emb", loss: train.LossEmbedding, form: train.FormPaper},
		{Title: fmt.Sprintf("nmtx: ent, then %s in the %s form", ours, o.EmbForm), name: "nmtx", loss: ours},
	}
	for _, r := range all {
		r.run = cmp.Or(r.run, r.name)
	}
	return all
}

// losses compares the strategies of arXiv 1807.11219's Table 3, nmtx's own, and two controls.
func (c *comparison) losses(ctx context.Context) (*report, error) {
	c.rows = lossRows(&c.Train)
	shared, err := c.train(ctx, pretraining, func(t *train.Options) {
		t.Loss, t.Epochs, t.Vectors = train.LossEntropy, c.Train.PretrainEpochs, ""
	})
	if err != nil {
		return nil, err
	}
	if _, _, err := c.readTest(pretraining); err != nil {
		return nil, err
	}
	for _, r := range c.rows {
		if r.loss != "" {
			if err := c.trainRow(ctx, r, shared); err != nil {
				return nil, err
			}
		}
		if err := c.translate(ctx, r, c.allLines()); err != nil {
			return nil, err
		}
	}
	return c.lossReport(ctx)
}

func (c *comparison) trainRow(ctx context.Context, r *row, shared []train.Validation) error {
	log, err := c.train(ctx, r.run, func(o *train.Options) {
		if o.Loss = r.loss; r.form != "" {
			o.EmbForm, o.EmbWeight = r.form, 0
		}
		if r.loss == train.LossEntropy {
			o.Vectors = ""
		}
		if !r.fromScratch {
			o.Init, o.Epochs, r.log = c.path(pretraining), o.Epochs-len(shared), append(r.log, shared...)
		}
	})
	if r.log = append(r.log, log...); err != nil {
		return err
	}
	return c.export(ctx, r.run)
}

func (c *comparison) lossReport(ctx context.Context) (*report, error) {
	scores, err := c.score(ctx, c.rows, c.allLines(), c.Score)
	if err != nil {
		return nil, err
	}
	againstBan, err := c.score(ctx, c.rows[banRow:], c.allLines(), c.Score)
	if err != nil {
		return nil, err
	}

	t := table{Header: []string{"Strategy"}}
	for _, m := range scores.Metrics {
		t.Header = append(t.Header, m.Name+" [95%]", "Gain", "p")
	}
	t.Header = append(t.Header, "BLEU's p against the ban", "<unk>")
	for i, system := range scores.Systems {
		cells := []string{c.rows[i].Title}
		for _, m := range scores.Metrics {
			s, percent := m.Scores[i], 1.0
			if m.Name == "METEOR" {
				percent = 100 // as the paper prints it
			}
			cells = append(cells, fmt.Sprintf("%.2f [%.1f, %.1f]", percent*s.Value, percent*s.Low, percent*s.High), "", "")
			if i > baselineRow {
				copy(cells[len(cells)-2:], []string{fmt.Sprintf("%+.2f", percent*(s.Value-m.Scores[baselineRow].Value)), fmt.Sprintf("%.3f", s.P)})
			}
		}
		p := ""
		if i > banRow {
			p = fmt.Sprintf("%.3f", againstBan.Metrics[0].Scores[i-banRow].P)
		}
		t.Rows = append(t.Rows, append(cells, p, fmt.Sprint(system.Unk)))
	}
	r := &report{
		Title: "Does the embedding loss pay off?", Tables: []table{t}, Notes: c.notes(c.rows[scratchRow].log, scores),
		Chart: newChart(c.rows, c.Train.PretrainEpochs), Examples: c.examples(),
		About: "These are the first lines whose reference has a word outside the vocabulary and for which the baseline writes <unk>, " +
			"or else simply the first lines. That word is marked, and so is the word that edit distance puts opposite it in each translation.",
	}
	r.Notes[0] += fmt.Sprintf(" All but the one from the start share the first %d epochs.", c.Train.PretrainEpochs)
	for _, m := range scores.Metrics {
		r.Notes = append(r.Notes, m.Name+": "+m.Signature)
	}
	return r, nil
}
