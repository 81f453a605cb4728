package compare

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"nmtx/internal/score"
)

// report is what both files show.
type report struct {
	Header   []string
	Rows     [][]string
	Notes    []string
	Chart    chart
	Examples []example
}

// The rows that the others are tested against.
const baselineRow, banRow = 0, 1

// scratchRow is the one whose steps are counted in one run.
const scratchRow = 3

func (c *comparison) report(ctx context.Context) (*report, error) {
	var systems []score.Text
	for _, r := range c.rows {
		systems = append(systems, score.Text{Name: r.name, Lines: lines(r.words)})
	}
	reference := score.Text{Name: c.TestTarget, Lines: lines(c.wanted)}
	scores, err := score.Lines(ctx, reference, systems, c.Score)
	if err != nil {
		return nil, err
	}
	againstBan, err := score.Lines(ctx, reference, systems[banRow:], c.Score)
	if err != nil {
		return nil, err
	}

	r := &report{Header: []string{"Strategy"}, Chart: newChart(c.rows, c.Train.PretrainEpochs), Examples: c.examples()}
	for _, m := range scores.Metrics {
		r.Header = append(r.Header, m.Name+" [95%]", "Gain", "p")
	}
	r.Header = append(r.Header, "BLEU's p against the ban", "<unk>")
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
		r.Rows = append(r.Rows, append(cells, p, fmt.Sprint(system.Unk)))
	}

	scratch := c.rows[scratchRow].log
	r.Notes = []string{
		fmt.Sprintf("Every row had %d updates in %d epochs, with seed %d. All but the one from the start share the first %d epochs.",
			scratch[len(scratch)-1].Step, len(scratch), c.Train.Seed, c.Train.PretrainEpochs),
		fmt.Sprintf("Scored on %d lines, on the tokenizer's words, so <unk> is one token. Gains and p are against the baseline.", scores.Lines),
		fmt.Sprintf("Intervals and two-sided p-values come from %d paired resamples of the lines; they do not cover the seed.", scores.Resamples),
	}
	for _, m := range scores.Metrics {
		r.Notes = append(r.Notes, m.Name+": "+m.Signature)
	}
	return r, nil
}

func (r *report) markdown() string {
	var b strings.Builder
	escape := strings.NewReplacer("<unk>", "`<unk>`")
	line := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + escape.Replace(cell) + " ")
		}
		b.WriteString("|\n")
	}
	line(r.Header)
	b.WriteString("|---" + strings.Repeat("|--:", len(r.Header)-1) + "|\n")
	for _, cells := range r.Rows {
		line(cells)
	}
	b.WriteString("\n")
	for _, note := range r.Notes {
		b.WriteString("- " + escape.Replace(note) + "\n")
	}
	return b.String()
}

//go:embed report.html
var page string

func (r *report) html(w io.Writer) error {
	return template.Must(template.New("report").Parse(page)).Execute(w, r)
}
