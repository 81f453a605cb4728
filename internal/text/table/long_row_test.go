package table

import (
	"strings"
	"testing"

	"nmtx/internal/testenv"
	"nmtx/internal/text"
)

func TestARowPastTheLimitNamesIt(t *testing.T) {
	cell := strings.Repeat(strings.Repeat("a", 1<<20)+"\n", 17)
	lines := testenv.Must(text.NewReader(strings.NewReader("a,b\n\""+cell+"\",c\n"), "f", ""))
	rows, err := NewReader(lines, Options{Format: CSV, Columns: []Column{{Flag: "--column", Name: "1"}}})
	for err == nil {
		_, err = rows.Read()
	}
	testenv.ExpectError(t, err, "f:2: the row is longer than the limit of 16 MiB")
}
