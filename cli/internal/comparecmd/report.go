package comparecmd

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"nmtx/internal/score"
	"nmtx/train"
)

// report is what report.md and report.html show. Only the latter has the title, the chart and the examples.
type report struct {
	Title    string
	Tables   []table
	Notes    []string
	Chart    chart
	Examples []example
	// About explains how the examples were chosen.
	About string
}

type table struct {
	Title  string // may be empty
	Header []string
	Rows   [][]string
}

// notes says how the figures were made. log is that of a whole run.
func (c *comparison) notes(log []train.Validation, scores *score.Report) []string {
	updates := log[len(log)-1].Step
	return []string{
		fmt.Sprintf("Every row had %d updates in %d epochs, with seed %d.", updates, len(log), c.Train.Seed),
		fmt.Sprintf("Scored on %d lines, on the tokenizer's words, so <unk> is one token. "+
			"Gains and p are against the baseline.", scores.Lines),
		fmt.Sprintf("Intervals and two-sided p-values come from %d paired resamples of the lines; "+
			"they do not cover the seed.", scores.Resamples),
	}
}

func (r *report) markdown() string {
	var b strings.Builder
	escape := strings.NewReplacer("<unk>", "`<unk>`") // Markdown would take it for a tag
	writeRow := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + escape.Replace(cell) + " ")
		}
		b.WriteString("|\n")
	}
	for _, t := range r.Tables {
		if t.Title != "" {
			b.WriteString("### " + t.Title + "\n\n")
		}
		writeRow(t.Header)
		b.WriteString("|---" + strings.Repeat("|--:", len(t.Header)-1) + "|\n")
		for _, cells := range t.Rows {
			writeRow(cells)
		}
		b.WriteString("\n")
	}
	for _, note := range r.Notes {
		b.WriteString("- " + escape.Replace(note) + "\n")
	}
	return b.String()
}

//go:embed report.html
var page string

func (r *report) writeHTML(w io.Writer) error {
	return template.Must(template.New("report").Parse(page)).Execute(w, r)
}
