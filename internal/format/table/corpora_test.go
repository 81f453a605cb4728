package table

import (
	"encoding/csv"
	"strings"
	"testing"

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

func TestHalfASurrogatePairDamagesOnlyItsRow(t *testing.T) {
	content := `{"en":"\ud83d","fr":"a"}` + "\n" + `{"en":"\ud83d\udcd6 \uFFFD","fr":"a"}`
	rows := testenv.Must(read(content, Options{Format: JSONL, Columns: pair("", "")}))
	if !rows[0].Damaged || rows[1].Damaged {
		t.Errorf("JSON: got %+v", rows)
	}
}
