// Package termfile reads a glossary from a TSV, CSV or TBX file. It is apart from package glossary so that the
// translation pipeline links no file readers.
package termfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/internal/format/table"
	"nmtx/internal/guard/glossary"
	"nmtx/internal/lines"
)

// Options says how to read a glossary.
type Options struct {
	// SourceLang and TargetLang choose the languages of TBX, and the columns of a table whose header names them.
	SourceLang, TargetLang string
	// Encoding is an IANA name. Empty: UTF-8.
	Encoding string
	Warn     func(message string)
}

// Read reads a TBX file, or a table with a source term and its translation in each row.
func Read(path string, o Options) (*glossary.Glossary, error) {
	file, err := lines.Open(path, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	b := &builder{Options: o, path: path, terms: new(glossary.Glossary)}
	if isTBX(path) {
		err = b.addConcepts(file)
	} else {
		err = b.addRows(file)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case b.terms.Len() == 0:
		return nil, fmt.Errorf("%s has no terms; each row needs a source term and its translation", path)
	}
	return b.terms, nil
}

// builder fills a glossary from one file.
type builder struct {
	Options
	path   string
	terms  *glossary.Glossary
	warned bool
}

// add adds the term on a line of the file, and warns of the first term that has two translations.
func (b *builder) add(source, target string, line int) error {
	earlier, err := b.terms.AddTerm(source, target)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", b.path, line, err)
	}
	if earlier != "" && !b.warned {
		b.warned = true
		b.Warn(fmt.Sprintf("%s:%d: %q is already translated as %q; of each term, the first row holds",
			b.path, line, strings.TrimSpace(source), earlier))
	}
	return nil
}

// addRows adds the terms of a table. It returns io.EOF when it has added them all.
func (b *builder) addRows(file *lines.Reader) error {
	decoded, err := file.DecodedStream()
	if err != nil {
		return err
	}
	rows, err := openRows(file.Name(), decoded, b.Options)
	if err != nil {
		return err
	}
	for {
		row, err := rows.Read()
		if err != nil {
			return err
		}
		if row.Cells == nil {
			continue
		}
		source, target := unquoted(row.Cells[0]), unquoted(row.Cells[1])
		if strings.TrimSpace(source+target) == "" || b.terms.Len() == 0 && isHeader(source, target) {
			continue
		}
		if err := b.add(source, target, row.Line); err != nil {
			return err
		}
	}
}

// sniffedBytes is how much of a file's start is looked at for its delimiter.
const sniffedBytes = 4096

// openRows reads the text of a file as a table. A tab in it makes it TSV, and otherwise the commoner of the comma
// and the semicolon is its delimiter.
func openRows(path string, decoded io.Reader, o Options) (*table.Reader, error) {
	start, err := io.ReadAll(io.LimitReader(decoded, sniffedBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	head := string(start)
	options := table.Options{
		Format:  table.CSV,
		Columns: []table.Column{{Lang: o.SourceLang}, {Lang: o.TargetLang}},
	}
	commas, semicolons := strings.Count(head, ","), strings.Count(head, ";")
	switch format := table.FormatOf(path); {
	case format == table.TSV || format != table.CSV && strings.Contains(head, "\t"):
		options.Format = table.TSV
	case strings.Count(head, "\t") > max(commas, semicolons):
		options.Delimiter = "tab"
	case semicolons > commas:
		options.Delimiter = ";"
	default:
		options.Delimiter = ","
	}
	reader, err := lines.NewReader(io.MultiReader(strings.NewReader(head), decoded), path, "")
	if err != nil {
		return nil, err
	}
	return table.NewReader(reader, options)
}

// unquoted takes off the quotes that a spreadsheet puts around a cell, in TSV too.
func unquoted(cell string) string {
	inside, opens := strings.CutPrefix(cell, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Contains(strings.ReplaceAll(inside, `""`, ""), `"`) {
		return cell
	}
	return strings.ReplaceAll(inside, `""`, `"`)
}

// isHeader reports whether two cells are column titles that only glossaries have, and that package table does not know.
func isHeader(source, target string) bool {
	isAny := func(cell string, titles ...string) bool {
		return slices.Contains(titles, strings.ReplaceAll(strings.ToLower(strings.TrimSpace(cell)), "_", " "))
	}
	return isAny(source, "term", "terms", "word", "source", "source term") &&
		isAny(target, "translation", "translations", "target", "target term")
}
