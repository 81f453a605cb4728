package job

import (
	"cmp"
	"fmt"
	"slices"

	"nmtx/internal/field"
	"nmtx/internal/format/document"
	"nmtx/internal/format/table"
)

func (f file) isDocument() bool { return document.IsFormat(f.format) }

// chooseFormat settles how a file is read, and refuses settings that do not fit that.
func (r *runner) chooseFormat(f *file) error {
	name := nameOf(f.path)
	f.format = r.InputFormat
	if f.format == "" {
		documentFormat, err := document.FormatOf(f.path)
		if err != nil {
			return err
		}
		f.format = cmp.Or(documentFormat, table.FormatOf(f.path))
	}
	if f.isDocument() && r.hasCompanions() && r.InputFormat == "" {
		r.warnf("%s is read as plain text, since %v", name, errCompanions)
		f.format = table.Text
	}
	switch {
	case f.format == table.TMX:
		return fmt.Errorf("%s is a translation memory, which train reads and infer does not", f.path)
	case f.isDocument() && r.hasCompanions():
		return fmt.Errorf("%w with plain text, not with %s", errCompanions, f.format)
	case f.isDocument() && r.Column != "":
		return field.Errorf("%s is taken for a document (%s), which has no %s; give %s tsv, csv or jsonl",
			name, f.format, columnField, inputFormatField)
	case f.format == table.Text && r.Column != "":
		return field.Errorf("%s is taken for plain text, which has no %s; give %s tsv, csv or jsonl",
			name, columnField, inputFormatField)
	case f.format != table.Text && !f.isDocument() && r.Column == "":
		return field.Errorf("%s is taken for %s; say which %s to translate, or give %s text for whole lines",
			name, f.format, columnField, inputFormatField)
	}
	return nil
}

// withoutAssets removes from the files of a folder those of binary formats and, if it holds documents, the style
// sheets, scripts and the like that lie among them. It warns once for each ending.
func (r *runner) withoutAssets(files []file) []file {
	if r.InputFormat != "" && !document.IsFormat(r.InputFormat) {
		return files
	}
	hasDocuments := slices.ContainsFunc(files, func(f file) bool {
		format, _ := document.FormatOf(f.path)
		return format != ""
	})
	var extensions []string
	skipped := map[string][]string{}
	reasons := map[string]string{}
	kept := slices.DeleteFunc(files, func(f file) bool {
		extension := document.Extension(f.path)
		_, refusal := document.FormatOf(f.path)
		switch {
		case refusal != nil:
			reasons[extension] = "nmtx does not read " + extension + " files"
		case hasDocuments && r.InputFormat == "" && document.IsAsset(f.path):
			reasons[extension] = extension + " files are not prose"
		case hasDocuments && r.InputFormat == "" && r.Column == "" && isTable(f.path):
			reasons[extension] = r.Spell.Sprintf("a table needs a job of its own, with %s", columnField)
		default:
			return false
		}
		if skipped[extension] == nil {
			extensions = append(extensions, extension)
		}
		skipped[extension] = append(skipped[extension], f.path)
		return true
	})
	for _, extension := range extensions {
		r.warnf("skipped %s: %s", firstAndCount(skipped[extension]), reasons[extension])
	}
	return kept
}

func isTable(path string) bool {
	return slices.Contains([]string{table.TSV, table.CSV, table.JSONL}, table.FormatOf(path))
}

func firstAndCount(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
}

// warnOfFormats warns of file names, in a job with documents, that promise another format than is read or written.
func (r *runner) warnOfFormats() {
	if !slices.ContainsFunc(r.files, file.isDocument) {
		return
	}
	var unknown []string
	for _, f := range r.files {
		if f.format == table.Text && document.Extension(f.path) != ".txt" {
			unknown = append(unknown, nameOf(f.path))
		}
	}
	if len(unknown) > 0 {
		r.warn("read as plain text, line by line, for want of a known ending: " + firstAndCount(unknown))
	}
	if r.destination.Folder || r.JSON {
		return
	}
	format := r.files[0].format
	promised, refusal := document.FormatOf(r.Output)
	if refusal != nil || promised != "" && promised != format {
		r.warnf("%s will hold %s, as the input does; nmtx converts no formats", r.Output, format)
	}
}
