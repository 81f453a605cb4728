package comparecmd

import (
	"slices"

	"nmtx/train"
)

// Outputs lists the runs and the other files that a comparison writes in its folder.
func Outputs(folder string, tenses bool) (runs, files []string) {
	c := &comparison{Options: Options{Train: train.Options{Run: folder}}}
	rows := tenseRows()
	if !tenses {
		rows = append(lossRows(&c.Train), pretrainedRow())
	}
	files = []string{c.path(markdownFile), c.path(htmlFile), c.path(referenceFile)}
	for _, r := range rows {
		files = append(files, c.translationsPath(r))
		if !slices.Contains(runs, c.path(r.run)) {
			runs = append(runs, c.path(r.run))
			files = append(files, c.modelPath(r.run))
		}
	}
	return runs, files
}

// The files of a comparison that belong to no row.
const (
	markdownFile  = "report.md"
	htmlFile      = "report.html"
	referenceFile = "reference.txt"
)

func (c *comparison) translationsPath(r *row) string { return c.path(r.name + ".txt") }
