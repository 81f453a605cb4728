package comparecmd

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"nmtx/internal/score"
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

// scoringNotes says how the scores were made.
func scoringNotes(scores *score.Report) []string {
	return []string{
		fmt.Sprintf("Scored on %d lines, on the tokenizer's words, so <unk> is one token. "+
			"Gains and p are against the first system of a table.", scores.Lines),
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
