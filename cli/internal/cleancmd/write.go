package cleancmd

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"nmtx/internal/atomicfile"
	"nmtx/internal/format/pairs"
	"nmtx/internal/format/table"
)

// tableWriter writes rows as TSV or as JSON lines.
type tableWriter struct {
	w      io.Writer
	titles []string
	json   *json.Encoder // nil for TSV
	// flattened counts the rows in which a character had to become a space.
	flattened int
}

// writeTable replaces the file at path with the rows that fill writes, in the format that its name stands for.
// An empty path discards them.
func writeTable(path string, titles []string, fill func(*tableWriter) error) error {
	if path == "" {
		return fill(&tableWriter{w: io.Discard})
	}
	format := pairs.FormatOf(path)
	if !slices.Contains([]string{table.Text, table.TSV, table.JSONL}, format) {
		return fmt.Errorf("%s: clean does not write %s; end the name in .tsv or .jsonl", path, strings.ToUpper(format))
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if !strings.HasSuffix(strings.ToLower(path), ".gz") {
			return fillTable(w, format, titles, fill)
		}
		zipped := gzip.NewWriter(w)
		if err := fillTable(zipped, format, titles, fill); err != nil {
			return err
		}
		return zipped.Close()
	})
}

// fillTable gives TSV a header, so that no first pair can be taken for one.
func fillTable(w io.Writer, format string, titles []string, fill func(*tableWriter) error) error {
	t := &tableWriter{w: w, titles: titles}
	if format == table.JSONL {
		t.json = json.NewEncoder(w)
		t.json.SetEscapeHTML(false)
	} else if err := t.write(titles...); err != nil {
		return err
	}
	return fill(t)
}

// flatten replaces what would end a cell or a row of TSV, or make the file unreadable.
var flatten = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", "\x00", " ")

func (t *tableWriter) write(cells ...string) error {
	if t.json != nil {
		object := map[string]string{}
		for i, cell := range cells {
			object[t.titles[i]] = cell
		}
		return t.json.Encode(object)
	}
	flat := make([]string, len(cells))
	for i, cell := range cells {
		flat[i] = flatten.Replace(cell)
	}
	if !slices.Equal(flat, cells) {
		t.flattened++
	}
	_, err := io.WriteString(t.w, strings.Join(flat, "\t")+"\n")
	return err
}
