package table

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

// readCatalogue returns the cells of all rows, one after the other.
func readCatalogue(format, file, from, to string) (cells []string, err error) {
	source := testenv.Must(lines.NewReader(strings.NewReader(file), "f", ""))
	rows, err := NewCatalogue(source, Options{Format: format, Columns: []Column{{Lang: from}, {Lang: to}}})
	for err == nil {
		var row Row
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
		{PO, poFile("fr_CA", key), "en", "fr", []string{"Key", "Clé"}},
		{PO, poFile("fr", key), "fr", "en", []string{"Clé", "Key"}},
		{PO, poFile("fr", key), "eng", "fra", []string{"Key", "Clé"}},
		{PO, key + untranslatedPlural, "en", "xx", []string{"Key", "Clé"}},
		{XLIFF, mixed, "en", "fr", []string{"", "", "Key", "Clé"}},
		{XLIFF, mixed, "de", "en", []string{"Taste", "Key", "", ""}},
	} {
		got, err := readCatalogue(c.format, c.file, c.from, c.to)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s to %s in %s: got %q, %v", c.from, c.to, c.file, got, err)
		}
	}
	for file, want := range map[string]string{
		poFile("de", key):               `no translation is between en and fr; it has ["de"]`,
		poFile("fr", "#, fuzzy\n"+key):  "only ones that are marked for review",
		"":                              "f has no translation",
		poFile("fr", key+"msgid \"a\n"): "f:6: ",
	} {
		_, err := readCatalogue(PO, file, "en", "fr")
		testenv.ExpectError(t, err, want)
	}
}
