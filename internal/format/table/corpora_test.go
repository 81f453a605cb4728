package table

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
)

func TestAColumnOfLanguagesIsRefusedUnlessItIsChosen(t *testing.T) {
	for _, row := range []string{
		"eng\tfra\tThe dog.\tLe chien.\n",
		"en\tfr\tThe dog.\tLe chien.\n",
		"fra_Latn\teng_Latn\tThe dog.\tLe chien.\n",
		"en-US\tx y\tThe dog.\tLe chien.\n",
		"x y\tfr\tThe dog.\tLe chien.\n",
		"deu\tspa\tThe dog.\tLe chien.\n",
		"English\tFrench\tThe dog.\tLe chien.\n",
	} {
		content := strings.Repeat(row, 4)
		_, err := read(content, Options{Format: TSV, Columns: pair("", "")})
		testenv.ExpectError(t, err, "is a language and not a sentence", "SourceColumn")
		rows, err := read(content, Options{Format: TSV, Columns: pair("3", "4")})
		if cellsOf(rows) != strings.Repeat("The dog.=Le chien.|", 4) || err != nil {
			t.Errorf("%q: got %q, %v", row, cellsOf(rows), err)
		}
	}
	_, err := read(`{"src":"eng","tgt":"fra","a":"Hi.","b":"Salut."}`, Options{Format: JSONL, Columns: pair("", "")})
	testenv.ExpectError(t, err, `f:1: the column holds "eng"`)
	_, err = read("eng\tThe dog.\neng\tThe cat.\n", Options{Format: TSV, Columns: one("")})
	testenv.ExpectError(t, err, "choose the text with Column")

	rows, err := read("no\tnon\tx\nhi\tsalut\tx\nso\tdonc\tx\n", Options{Format: TSV, Columns: pair("", "")})
	if cellsOf(rows) != "no=non|hi=salut|so=donc|" || err != nil {
		t.Errorf("short words: got %q, %v", cellsOf(rows), err)
	}
}

func TestTitlesAboveTheHeaderChangeNoPair(t *testing.T) {
	for _, title := range []string{"", "My corpus,\n", "My corpus\n\n", "Corpus,\r\nSaved,today\r\n,\r\n", "a,b,c\n"} {
		for header, columns := range map[string][]Column{
			"french,english\n":    pair("", ""),
			"fra,eng_Latn\n":      pair("", ""),
			"theirs,ours\n":       pair("ours", "theirs"),
			"target,source\n":     pair("2", "1"),
			"Français,original\n": pair("original", ""),
		} {
			content := title + header + "Le chien.,The dog.\n"
			rows, err := read(content, Options{Format: CSV, Columns: columns})
			if cellsOf(rows) != "The dog.=Le chien.|" || err != nil {
				t.Errorf("%q: got %q, %v", content, cellsOf(rows), err)
			}
		}
	}
	for _, column := range []string{"", "english"} {
		rows := testenv.Must(read("My corpus,\r\nfrench,english\nle,the\n", Options{Format: CSV, Columns: one(column)}))
		if got := rewrite(rows, strings.ToUpper); got != "My corpus,\r\nfrench,english\nle,THE\n" {
			t.Errorf("Column %q: got %q", column, got)
		}
	}
	rows := testenv.Must(read("a,b\nen,fr\n", Options{Format: CSV, Columns: pair("", ""), Header: new(false)}))
	if cellsOf(rows) != "a=b|en=fr|" {
		t.Errorf("Header=false: got %q", cellsOf(rows))
	}
}

func advisesTab(content string) (advised bool) {
	warn := func(message string) { advised = advised || strings.Contains(message, "Delimiter tab") }
	_, _ = read(content, Options{Format: TSV, Columns: pair("1", "2"), Warn: warn})
	return advised
}

func TestTheAdviceToUnquoteIsGivenOnlyWhereItWorks(t *testing.T) {
	const quoted = "\"a \"\"b\"\"\"\tc\n"
	if advisesTab(quoted + "\"Look,\" she said.\tRegarde.\n") {
		t.Error("advised for a file that is not quoted")
	}
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.StringOfN(rapid.RuneFrom([]rune("a\"\t\n")), 0, 10, -1)
		content := quoted + piece.Draw(t, "rest")
		_, err := read(content, Options{Format: TSV, Columns: pair("1", "2"), Delimiter: "tab"})
		if err != nil && advisesTab(content) {
			t.Fatalf("advised for %q, and then: %v", content, err)
		}
		var saved strings.Builder
		w := csv.NewWriter(&saved)
		w.Comma = '\t'
		_ = w.WriteAll([][]string{{piece.Draw(t, "source"), piece.Draw(t, "target")}})
		if !advisesTab(quoted + saved.String()) {
			t.Fatalf("no advice for %q", saved.String())
		}
	})
	_, err := read("\"Look,\" she said.\tb\n", Options{Format: TSV, Columns: pair("", ""), Delimiter: "tab"})
	testenv.ExpectError(t, err, "tsv without Delimiter")
}

func TestARowPastTheLimitNamesIt(t *testing.T) {
	row := "\"" + strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 18) + "\",c\n"
	_, err := read("a,b\n"+row, Options{Format: CSV, Columns: pair("", "")})
	testenv.ExpectError(t, err, "f:2:", "16 MiB")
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
		rows, err := readMemory(unitOf(segment), pair("", ""))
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
		rows, err := readMemory(unitOf("a"+bad)+unitOf("b<![CDATA[&#xB;]]>"), pair("", ""))
		if err != nil || len(rows) != 2 || !rows[0].Damaged || rows[1].Damaged || rows[1].Cells[0] != "b&#xB;" {
			t.Errorf("%q: got %+v, %v", bad, rows, err)
		}
	}
	content := `{"en":"\ud83d","fr":"a"}` + "\n" + `{"en":"\ud83d\udcd6 \uFFFD","fr":"a"}`
	rows := testenv.Must(read(content, Options{Format: JSONL, Columns: pair("", "")}))
	if !rows[0].Damaged || rows[1].Damaged {
		t.Errorf("JSON: got %+v", rows)
	}
}

func TestSurrogateReferencesGiveTheirCharacterAnywhereInAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.Int32Range(0x10000, unicode.MaxRune).Draw(t, "character")
		high, low := 0xd800+(r-0x10000)>>10, 0xdc00+r&0x3ff
		padding := strings.Repeat("a", rapid.IntRange(4000, 4100).Draw(t, "bytes before the buffer's end"))
		rows, err := readMemory(unitOf(fmt.Sprintf("%s&#x%X;&#%d;", padding, high, low)), pair("", ""))
		if err != nil || rows[0].Cells[0] != padding+string(r) || rows[0].Damaged {
			t.Fatalf("got %+v, %v", rows, err)
		}
	})
}
