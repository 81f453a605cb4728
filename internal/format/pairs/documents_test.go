package pairs

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/table"
	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// readCatalogue returns the cells of all rows, one after the other.
func readCatalogue(format, file, from, to string) (cells []string, err error) {
	source := testenv.Must(lines.NewReader(strings.NewReader(file), "f", ""))
	options := table.Options{Format: format, Columns: []table.Column{{Lang: from}, {Lang: to}}}
	rows, err := NewReader(source, options)
	for err == nil {
		var row table.Row
		row, err = rows.Read()
		cells = append(cells, row.Cells...)
	}
	if errors.Is(err, io.EOF) {
		return cells, nil
	}
	return nil, err
}

func poFile(language, entries string) string {
	return "msgid \"\"\nmsgstr \"Language: " + language + "\\n\"\n\n" + entries
}

func xliffFile(to, target string) string {
	return `<file source-language="en-US" target-language="` + to + `"><body><trans-unit id="1">` +
		`<source>Key</source><target>` + target + `</target></trans-unit></body></file>`
}

func TestACatalogueGivesItsPairsInTheAskedDirection(t *testing.T) {
	const key = "msgid \"Key\"\nmsgstr \"Clé\"\n"
	const untranslatedPlural = "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"\"\n"
	mixed := `<xliff version="1.2">` + xliffFile("de", "Taste") + xliffFile("fr", "Clé") + `</xliff>`
	for _, c := range []struct {
		format, file, from, to string
		want                   []string
	}{
		{"po", poFile("fr_CA", key), "en", "fr", []string{"Key", "Clé"}},
		{"po", poFile("fr", key), "fr", "en", []string{"Clé", "Key"}},
		{"po", poFile("fr", key), "eng", "fra", []string{"Key", "Clé"}},
		{"po", key + untranslatedPlural, "en", "xx", []string{"Key", "Clé"}},
		{"xliff", mixed, "en", "fr", []string{"", "", "Key", "Clé"}},
		{"xliff", mixed, "de", "en", []string{"Taste", "Key", "", ""}},
	} {
		got, err := readCatalogue(c.format, c.file, c.from, c.to)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s to %s in %s: got %q, %v", c.from, c.to, c.file, got, err)
		}
	}
	for file, want := range map[string]string{
		poFile("de", key):               `no translation is between en and fr; it has ["de"]`,
		poFile("fr", "#, fuzzy\n"+key):  "only ones marked for review",
		"":                              "f has no translation",
		poFile("fr", key+"msgid \"a\n"): "f:6: ",
	} {
		_, err := readCatalogue("po", file, "en", "fr")
		testenv.ExpectError(t, err, want)
		if errors.Is(err, ErrNoPairs) == (want == "f:6: ") {
			t.Errorf("errors.Is misjudges %v", err)
		}
	}
}
