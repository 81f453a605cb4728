package pairs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"nmtx/internal/format/table"
	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

func readerOf(content string) *lines.Reader {
	return testenv.Must(lines.NewReader(strings.NewReader(content), "f", ""))
}

func cellsOf(rows []table.Row) (got string) {
	for _, row := range rows {
		if row.Cells != nil && !row.Missing {
			got += strings.Join(row.Cells, "=") + "|"
		}
	}
	return got
}

func inUTF16(s string) string {
	return testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
}

const tmxFile = `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx><header><note>x</note></header><body>
<tu><prop type="a">b</prop>` +
	`<tuv xml:lang="FR-FR"><seg>Café &amp; <bpt i="1">&lt;b></bpt>thé<ept i="1">&lt;/b></ept></seg></tuv>
<tuv xml:lang="en-US"><seg><hi>Tea</hi><ph>{<sub>note</sub>}</ph></seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>alone</seg></tuv><tuv xml:lang="de"><seg>allein</seg></tuv></tu>
<tu><tuv lang="en-GB"><seg>b</seg></tuv>` +
	`<tuv lang="en"><seg><![CDATA[<a>]]></seg></tuv><tuv lang="fr"><seg>c</seg></tuv></tu>
</body></tmx>`

func readMemory(content string) (rows []table.Row, err error) {
	options := table.Options{Format: table.TMX, Columns: []table.Column{{Lang: "en"}, {Lang: "fr"}}}
	reader, err := NewReader(readerOf(content), options)
	for err == nil {
		var row table.Row
		if row, err = reader.Read(); err == nil {
			rows = append(rows, row)
		}
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return rows, err
}

func TestAMemoryGivesItsPairsWithoutFormatting(t *testing.T) {
	for _, content := range []string{
		tmxFile,
		"\ufeff" + strings.ReplaceAll(tmxFile, "\n", "\r\n"),
		inUTF16(strings.Replace(tmxFile, "UTF-8", "UTF-16", 1)),
		strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(tmxFile),
	} {
		rows, err := readMemory(content)
		if cellsOf(rows) != "Tea=Café & thé|<a>=c|" || len(rows) != 3 || err != nil {
			t.Errorf("%.50q: got %q, %v", content, cellsOf(rows), err)
		}
	}
	withoutFrench := strings.NewReplacer("FR-FR", "it", `"fr"`, `"it"`).Replace(tmxFile)
	for _, c := range []struct{ content, want string }{
		{"", "f is empty"},
		{tmxFile[:300], "f:4: not well-formed XML"},
		{strings.Replace(tmxFile, "Tea", "&x;", 1), "f:4: not well-formed XML"},
		{withoutFrench, `it has ["it" "en-US" "en" "de" "en-GB"]`},
		{"<tu>" + strings.Repeat("x", 17<<20), "longer than 16 MiB"},
	} {
		_, err := readMemory(c.content)
		testenv.ExpectError(t, err, c.want)
	}
}

func FuzzMemory(f *testing.F) {
	f.Add(tmxFile)
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := readMemory(content)
		hasPair := slices.ContainsFunc(rows, func(r table.Row) bool { return !r.Missing })
		namesFile := err != nil && strings.HasPrefix(err.Error(), "f")
		if err == nil && !hasPair || err != nil && !namesFile {
			t.Fatalf("%d rows, %v", len(rows), err)
		}
	})
}

// unitOf returns a translation unit with the given English segment.
func unitOf(english string) string {
	return `<tu><tuv xml:lang="en"><seg>` + english + `</seg></tuv><tuv xml:lang="fr"><seg>x</seg></tuv></tu>`
}

func TestInlineCodesSeparateWordsAndKeepPlaceholders(t *testing.T) {
	for segment, want := range map[string]string{
		`First line<ph>&lt;br/&gt;</ph>second`:                  "First line second",
		`a <ph>&lt;BR></ph>b<ph type="lb"/>c<ut>\par</ut>d`:     "a b c d",
		`one<ept>&lt;/li></ept><bpt>&lt;li></bpt>two`:           "one two",
		`Hello <ph>{name}</ph>, <ph>%1$s</ph>`:                  "Hello {name}, %1$s",
		`Hello <ph x="2"/>, see <ph x="1">&lt;img src=a/></ph>`: "Hello {2}, see {1}",
		`<bpt>&lt;b></bpt>W<ept>&lt;/b></ept>ord`:               "Word",
		`<ph>&lt;i></ph>W<ph>&lt;/i></ph>ord`:                   "Word",
		`10<ph>&amp;nbsp;</ph>km`:                               "10\u00a0km",
		`a<ph>{<sub>note</sub>}</ph>b`:                          "a b",
	} {
		rows, err := readMemory(unitOf(segment))
		if cellsOf(rows) != want+"=x|" || err != nil {
			t.Errorf("%s: got %q, %v", segment, cellsOf(rows), err)
		}
	}
}

func TestAnInvalidCharacterDamagesOnlyItsRow(t *testing.T) {
	for _, bad := range []string{
		"&#xB;", "&#0;", "&#11;", "\x0b", "<![CDATA[\x01]]>", "&#xD83D;", "&#xDCD6;&#xD83D;", "&#xFFFF;",
		"&#x110000;", "&#99999999999;",
	} {
		rows, err := readMemory(unitOf("a"+bad) + unitOf("b<![CDATA[&#xB;]]>"))
		if err != nil || len(rows) != 2 || !rows[0].Damaged || rows[1].Damaged || rows[1].Cells[0] != "b&#xB;" {
			t.Errorf("%q: got %+v, %v", bad, rows, err)
		}
	}
}

func TestSurrogateReferencesGiveTheirCharacterAnywhereInAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.Int32Range(0x10000, utf8.MaxRune).Draw(t, "character")
		high, low := 0xd800+(r-0x10000)>>10, 0xdc00+r&0x3ff
		padding := strings.Repeat("a", rapid.IntRange(4000, 4100).Draw(t, "bytes before the buffer's end"))
		rows, err := readMemory(unitOf(fmt.Sprintf("%s&#x%X;&#%d;", padding, high, low)))
		if err != nil || rows[0].Cells[0] != padding+string(r) || rows[0].Damaged {
			t.Fatalf("got %+v, %v", rows, err)
		}
	})
}

func TestAnyTagOfALanguageFindsItsVariant(t *testing.T) {
	rows, err := readMemory(strings.NewReplacer(`"en"`, `"eng-GB"`, `"fr"`, `"fre-FR"`).Replace(unitOf("a")))
	if cellsOf(rows) != "a=x|" || err != nil {
		t.Errorf("got %q, %v", cellsOf(rows), err)
	}
}
