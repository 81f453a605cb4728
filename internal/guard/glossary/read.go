package glossary

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/internal/format/table"
	"nmtx/internal/lines"
)

// Options says how to read a glossary.
type Options struct {
	// SourceLang and TargetLang find the columns, if the file has a header that names them.
	SourceLang, TargetLang string
	// Encoding is an IANA name. Empty: UTF-8.
	Encoding string
	Warn     func(message string)
}

// Read reads a TSV or a CSV file with a source term and its translation in each row.
// The checksum depends only on the terms and their order.
func Read(path string, o Options) (g *Glossary, checksum string, err error) {
	lines, err := lines.Open(path, o.Encoding)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = lines.Close() }()
	noTerms := fmt.Errorf("%s has no terms; each row needs a source term and its translation", path)
	decoded, err := lines.Unicode()
	if errors.Is(err, io.EOF) {
		return nil, "", noTerms
	}
	if err != nil {
		return nil, "", err
	}
	rows, err := openRows(path, decoded, o)
	if err != nil {
		return nil, "", err
	}
	g = new(Glossary)
	sum := sha256.New()
	conflicts := 0
	for count := 0; ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) && count == 0 {
			return nil, "", noTerms
		}
		if errors.Is(err, io.EOF) {
			return g, fmt.Sprintf("%x", sum.Sum(nil)[:8]), nil
		}
		if err != nil {
			return nil, "", withoutTableAdvice(err)
		}
		source, target, err := termOf(row)
		if err == nil && count == MaxTerms {
			err = fmt.Errorf("a glossary may have %d terms at most", MaxTerms)
		}
		if err != nil {
			return nil, "", fmt.Errorf("%s:%d: %w", path, row.Line, err)
		}
		if source == "" || count == 0 && isHeader(source, target) {
			continue
		}
		count++
		fmt.Fprintf(sum, "%s\t%s\n", source, target)
		if kept := g.Add(source, target); kept != target {
			conflicts++
			if conflicts == 1 {
				o.Warn(fmt.Sprintf("%s:%d: %q is already translated as %q; of each term, the first row holds",
					path, row.Line, source, kept))
			}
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
		Columns: []table.Column{{Flag: "a header", Lang: o.SourceLang}, {Flag: "a header", Lang: o.TargetLang}},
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
	lines, err := lines.NewReader(io.MultiReader(strings.NewReader(head), decoded), path, "")
	if err != nil {
		return nil, err
	}
	return table.NewReader(lines, options)
}

// withoutTableAdvice rewords the errors whose advice is about the flags of a corpus.
func withoutTableAdvice(err error) error {
	place, rest, found := strings.Cut(err.Error(), " a header: there is no column")
	if !found {
		return err
	}
	_, row, _ := strings.Cut(rest, "from 1: ")
	return fmt.Errorf("%s the row %s needs two cells: a source term and its translation", place, row)
}

// termOf returns the two sides of a row, which are empty for a row without data.
func termOf(row table.Row) (source, target string, err error) {
	if row.Cells == nil {
		return "", "", nil
	}
	source = oneLine(unquoted(row.Cells[0]))
	target = oneLine(unquoted(row.Cells[1]))
	switch {
	case len(source) > MaxTermBytes || len(target) > MaxTermBytes:
		err = fmt.Errorf("a term may have %d bytes at most", MaxTermBytes)
	case source == "" && target != "":
		err = fmt.Errorf("%q has no source term", target)
	case source != "" && target == "":
		err = fmt.Errorf("%q has no translation; to keep a term as it is, write it in both columns", source)
	}
	return source, target, err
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

// isHeader knows the titles of glossaries that those of corpora lack.
func isHeader(source, target string) bool {
	isAny := func(cell string, titles ...string) bool {
		return slices.Contains(titles, strings.ReplaceAll(strings.ToLower(cell), "_", " "))
	}
	return isAny(source, "term", "terms", "word", "source", "source term") &&
		isAny(target, "translation", "translations", "target", "target term")
}
