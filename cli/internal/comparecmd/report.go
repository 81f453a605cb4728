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

// report is what both files show. About explains the examples.
type report struct {
	Title, About string
	Tables       []table
	Notes        []string
	Chart        chart
	Examples     []example
}

type table struct {
	Title  string // may be empty
	Header []string
	Rows   [][]string
}

// notes says how the figures were made. log is that of a whole run.
func (c *comparison) notes(log []train.Validation, scores *score.Report) []string {
	return []string{
		fmt.Sprintf("Every row had %d updates in %d epochs, with seed %d.", log[len(log)-1].Step, len(log), c.Train.Seed),
		fmt.Sprintf("Scored on %d lines, on the tokenizer's words, so <unk> is one token. Gains and p are against the baseline.", scores.Lines),
		fmt.Sprintf("Intervals and two-sided p-values come from %d paired resamples of the lines; they do not cover the seed.", scores.Resamples),
	}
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
	for _, t := range r.Tables {
		if t.Title != "" {
			b.WriteString("### " + t.Title + "\n\n")
		}
		line(t.Header)
		b.WriteString("|---" + strings.Repeat("|--:", len(t.Header)-1) + "|\n")
		for _, cells := range t.Rows {
			line(cells)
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

func (r *report) html(w io.Writer) error {
	return template.Must(template.New("report").Parse(page)).Execute(w, r)
}
