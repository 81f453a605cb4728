package pairs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/language"
	"nmtx/internal/lines"
)

// A documentReader gives the reviewed translations of a bilingual document as rows, in either direction.
type documentReader struct {
	rows []table.Row
}

// newDocumentReader parses a whole file.
func newDocumentReader(source *lines.Reader, o table.Options) (*documentReader, error) {
	from := cmp.Or(o.Columns[0].Name, o.Columns[0].Lang)
	to := cmp.Or(o.Columns[1].Name, o.Columns[1].Lang)
	options := document.Options{TargetLang: to, Encoding: o.Encoding, PairsOnly: true}
	d, err := document.ReadContext(context.Background(), source, o.Format, options)
	if err != nil {
		return nil, err
	}
	if len(d.Pairs) == 0 {
		return nil, noPairs{fmt.Errorf("%s has no translation, or only ones marked for review", d.Name)}
	}
	if o.Named && d.Pairs[0].TargetLang == "" {
		return nil, unnamed(d.Name)
	}
	c := new(documentReader)
	if o.Whole {
		if c.rows = wholeRows(d, from, to); c.rows != nil {
			return c, nil
		}
	}
	anyFits := false
	for _, pair := range d.Pairs {
		row := table.Row{Line: pair.Line, Plural: pair.Plural, Context: pair.Context}
		switch {
		case mayBe(pair.SourceLang, from) && mayBe(pair.TargetLang, to):
			row.Cells = []string{pair.Source, pair.Target}
		case mayBe(pair.SourceLang, to) && mayBe(pair.TargetLang, from):
			row.Cells = []string{pair.Target, pair.Source}
		default:
			row.Cells = []string{"", ""}
			row.Missing = true
		}
		anyFits = anyFits || !row.Missing
		c.rows = append(c.rows, row)
	}
	if !anyFits {
		first := d.Pairs[0]
		return nil, noPairs{field.Errorf("%s: no translation is between %s and %s; it has %q, so check %s and %s",
			d.Name, from, to, strings.Fields(first.SourceLang+" "+first.TargetLang),
			field.Name("SourceLang"), field.Name("TargetLang"))}
	}
	return c, nil
}

// mayBe reports whether a text in the declared language, which is "" if unknown, may be in the wanted language.
func mayBe(declared, wanted string) bool {
	return declared == "" || fit(wanted, declared) > 0
}

// Read returns the next pair, or io.EOF.
func (c *documentReader) Read() (table.Row, error) {
	if len(c.rows) == 0 {
		return table.Row{}, io.EOF
	}
	row := c.rows[0]
	c.rows = c.rows[1:]
	return row, nil
}

// fit is language.Fit, but also accepts the wanted language in another script, as the worst fit.
func fit(wanted, offered string) int {
	if offered != "" && language.Primary(wanted) == language.Primary(offered) {
		return 1 + language.Fit(wanted, offered)
	}
	return language.Fit(wanted, offered)
}
