package job

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
	"nmtx/internal/language"
)

// formatOf returns the format that a file's name stands for, or an error if nmtx cannot read files of that kind.
// A name that ends in the source's language is plain text, as test.pl is to a model that reads Polish.
func (r *runner) formatOf(path string) (string, error) {
	format, err := document.FormatOf(path)
	if err != nil && language.Primary(r.model.SourceLang) == strings.TrimPrefix(document.Extension(path), ".") {
		return table.Text, nil
	}
	return cmp.Or(format, table.FormatOf(path)), err
}

// chooseFormat settles how a file is read, and refuses settings that do not fit that.
func (r *runner) chooseFormat(f *file) (err error) {
	name := nameOf(f.path)
	f.format = r.InputFormat
	if f.format == "" {
		if f.format, err = r.formatOf(f.path); err != nil {
			return err
		}
	}
	if f.isDocument() && r.hasCompanions() && r.InputFormat == "" {
		r.warnf("%s is read as plain text, since %v", name, errCompanions)
		f.format = table.Text
	}
	switch {
	case f.format == table.TMX:
		return fmt.Errorf("%s is a translation memory, which train reads and infer does not", name)
	case f.isDocument() && r.hasCompanions():
		return fmt.Errorf("%w with plain text, not with %s", errCompanions, f.format)
	case f.isDocument() && r.Column != "":
		return field.Errorf("%s is taken for a document (%s), which has no %s; give %s tsv, csv or jsonl",
			name, f.format, columnField, inputFormatField)
	case f.format == table.Text && r.Column != "":
		return field.Errorf("%s is taken for plain text, which has no %s; give %s tsv, csv or jsonl",
			name, columnField, inputFormatField)
	case isTable(f.format) && r.Column == "":
		return field.Errorf("%s is taken for %s; say which %s to translate, or give %s text for whole lines",
			name, f.format, columnField, inputFormatField)
	}
	return nil
}

func isTable(format string) bool {
	return format == table.TSV || format == table.CSV || format == table.JSONL
}

// checkFormats warns of file names that may promise another format than is read or written. It refuses an output that
// no program would open.
func (r *runner) checkFormats() error {
	unknown := slices.DeleteFunc(slices.Clone(r.files), func(f file) bool {
		return f.format != table.Text || document.Extension(f.path) == ".txt"
	})
	if len(unknown) > 0 && slices.ContainsFunc(r.files, file.isDocument) {
		r.warnf("read as plain text, line by line, for want of a known ending: %s", describeFiles(unknown))
	}
	if r.destination.Folder || r.Output == "" {
		return nil
	}
	written := r.files[0].format
	if r.JSON {
		written = table.JSONL
	}
	promised, err := document.FormatOf(r.Output)
	isNamed := err != nil || promised != "" ||
		slices.Contains([]string{".txt", ".csv", ".tsv"}, document.Extension(r.Output))
	switch {
	case promised == written || !isNamed:
	case document.IsBinary(written) || document.IsBinary(promised):
		return fmt.Errorf("%s would hold %s, and not open; nmtx converts no formats", nameOf(r.Output), written)
	case r.writesDocument(r.files[0]) && (err != nil || promised != ""):
		r.warnf("%s will hold %s, as the input does; nmtx converts no formats", nameOf(r.Output), written)
	}
	return nil
}
