package table

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"nmtx/internal/lines"
	"nmtx/internal/testenv"
)

func readerOf(content string) *lines.Reader {
	return testenv.Must(lines.NewReader(strings.NewReader(content), "f", ""))
}

func pair(source, target string) []Column {
	return []Column{
		{Field: "SourceColumn", Name: source, Lang: "en"}, {Field: "TargetColumn", Name: target, Lang: "fr"},
	}
}

func one(name string) []Column { return []Column{{Field: "Column", Name: name, Lang: "en"}} }

func all(read func() (Row, error)) (rows []Row, err error) {
	for {
		row, err := read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
}

func read(content string, o Options) ([]Row, error) {
	r, err := NewReader(readerOf(content), o)
	if err != nil {
		return nil, err
	}
	return all(r.Read)
}

func cellsOf(rows []Row) (got string) {
	for _, row := range rows {
		if row.Cells != nil && !row.Missing {
			got += strings.Join(row.Cells, "=") + "|"
		}
	}
	return got
}

func rewrite(rows []Row, change func(string) string) string {
	var out []byte
	for _, row := range rows {
		out = row.Write(out, change(append(row.Cells, "")[0]))
	}
	return string(out)
}

func inUTF16(s string) string {
	return testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
}

func TestEveryWayToSaveACorpusGivesTheSamePairs(t *testing.T) {
	const want = `"Yes, sir=Oui; là|no=non|`
	const tsv = "\"Yes, sir\tOui; là\nno\tnon\n"
	const jsonByLanguage = `{"fr":"Oui; l\u00e0","en":"\"Yes, sir"}

{"en":"x","fr":null}
{"translation":{"en":"no","fr":"non"}}`
	const jsonByName = `{"a":{"b":"\"Yes, sir"},"c":"Oui; là"}` + "\r\n" + `{"a.b":"no","c":"x","c":"non"}`
	for content, o := range map[string]Options{
		tsv:                            {Format: TSV},
		"English\tFrançais\n" + tsv:    {Format: TSV},
		"\n\t\nsource\ttarget\n" + tsv: {Format: TSV},
		"a\tb\n" + tsv:                 {Format: TSV, Header: new(true)},
		"a\tb\n" + tsv + "\n":          {Format: TSV, Columns: pair("A", "b")},
		inUTF16("en-GB\tfr_CA\r\n\"Yes, sir\tOui; là\r\n\r\nno\tnon"): {Format: TSV},
		"id\tfr\ten\n1\tOui; là\t\"Yes, sir\n2\tnon\tno\n3":           {Format: TSV},
		"1\tOui; là\t\"Yes, sir\tx\n2\tnon\tno\n":                     {Format: TSV, Columns: pair("3", "2")},
		"\ufeff\"\"\"Yes, sir\", Oui; là\r\n,\r\nno,non\r\n":          {Format: CSV},
		"sep=;\nen;fr\n\"\"\"Yes, sir\";\"Oui; là\"\nno;non\n":        {Format: CSV},
		"\"\"\"Yes, sir\";\"Oui; là\"\nno;non\n":                      {Format: CSV, Delimiter: ";"},
		"\"\"\"Yes, sir\"\tOui; là\nno\tnon\n":                        {Format: TSV, Delimiter: "tab"},
		jsonByLanguage:                                                {Format: JSONL},
		jsonByName:                                                    {Format: JSONL, Columns: pair("a.b", "c")},
	} {
		if o.Columns == nil {
			o.Columns = pair("", "")
		}
		if rows, err := read(content, o); cellsOf(rows) != want || err != nil {
			t.Errorf("%q: got %q, %v", content, cellsOf(rows), err)
		}
	}
}

func TestWhatIsAmbiguousGetsAMessageWithItsPlace(t *testing.T) {
	tooLong := strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 18)
	for _, c := range []struct {
		content, want string
		Options
	}{
		{"a;b\n", "f:1: one column, with a semicolon", Options{Format: CSV, Columns: one("1")}},
		{"a,b\nc, d,e\n", "f:2: 3 columns, and the first row has 2", Options{Format: CSV}},
		{"a,b\n\n\"x\ny\",z\n\"c,d\ne,f\n", "f:5: a quote is out of place", Options{Format: CSV}},
		{"a,b\n\"" + tooLong + "\",c\n", "f:2: a quote", Options{Format: CSV}},
		{"7\ta\tb\n", `f:1: column 1 starts with "7"`, Options{Format: TSV}},
		{"A title\na\tb\n", "f:1: TargetColumn: there is no column 2", Options{Format: TSV}},
		{
			"a\tb\n",
			`f:1: Column c: no header has that title; the first row is ["a" "b"]`,
			Options{Format: TSV, Columns: one("c")},
		},
		{"a\ta\n", "two columns have that title", Options{Format: TSV, Columns: one("a")}},
		{"a\tb\n", "column 2 is chosen twice", Options{Format: TSV, Columns: pair("2", "")}},
		{"a\tb\n", `a column "b" already`, Options{Format: TSV, Columns: one("a"), AddedColumns: []string{"b"}}},
		{"a\tb\ncaf\xe9\tc\n", "f:2: not valid UTF-8", Options{Format: TSV}},
		{"a", "Delimiter is", Options{Format: CSV, Delimiter: ",,"}},
		{"{}\n[\n", "f:2: not a JSON object", Options{Format: JSONL}},
		{`{"en":5}`, "f:1: SourceColumn: the field holds 5", Options{Format: JSONL}},
		{`{"text":"a"}`, `no row has "txt"; check Column`, Options{Format: JSONL, Columns: one("txt")}},
		{"a\tb\nc\td\te\n", "f:2: 3 columns", Options{Format: TSV}},
		{"\"a \"\"b\"\"\"\tc\n", "pass Delimiter tab", Options{Format: TSV}},
		{"\"a\"\t\"b\"\n", "pass Delimiter tab", Options{Format: TSV}},
		{
			"a, b;c\nd;e\n",
			"f:2: 1 columns, and the first row has 2; check that the Delimiter",
			Options{Format: CSV, Columns: one("1")},
		},
		{"text\nb\n", "f:1: this row is taken for a header", Options{Format: TSV, Columns: one("1")}},
	} {
		var warning error
		c.Warn = func(m string) { warning = errors.New(m) }
		if c.Columns == nil {
			c.Columns = pair("", "")
		}
		_, err := read(c.content, c.Options)
		testenv.ExpectError(t, cmp.Or(err, warning), c.want)
	}
}

func TestOnlyTheChosenCellChanges(t *testing.T) {
	for _, c := range []struct {
		content, want string
		Options
	}{
		{
			"\ufeff\"id\",t,z\r\n\"007\", \"a\r\nb\",\"x\"\"\"\r\n\r\n8,,=1\r\n9,c,",
			"\ufeff\"id\",t,z\r\n\"007\", \"A\nB\",\"x\"\"\"\r\n\r\n8,,=1\r\n9,C,\r\n",
			Options{Format: CSV, Columns: one("t")},
		},
		{
			"t\tu\n\"a\tb\nc\n",
			"t\tu\tnew\n\"a\tb\t\"A\nc\t\tC\n",
			Options{Format: TSV, Columns: one("t"), AddedColumns: []string{"new"}},
		},
		{"t,u\n,\n", "t,u,new\n,,\n", Options{Format: CSV, Columns: one("t"), AddedColumns: []string{"new"}}},
		{"text\n", "TEXT\n", Options{Format: TSV, Columns: one("1"), Header: new(false)}},
		{
			`{"n": 1.50, "o": { "t" : "<é>" } ,"z":"\u00e9"}` + "\n{}\n",
			`{"n": 1.50, "o": { "t" : "<É>" } ,"z":"\u00e9"}` + "\n{}\n",
			Options{Format: JSONL, Columns: one("o.t")},
		},
		{`{"t":"=a"} `, `{"t":"=a","new":"=A"} ` + "\n",
			Options{Format: JSONL, Columns: one("t"), AddedColumns: []string{"new"}}},
		{
			"=a\n@b\n- c\n-1,5\n\"+d\"\n＝e\nf=g\n",
			"'=A\n'@B\n'- C\n-1,5\n'\"+D\"\n'＝E\nF=G\n",
			Options{Format: TSV, Columns: one("1")},
		},
		{"=a,b\nc;=d,e\n", "'=A,b\n\"C;=D\",e\n", Options{Format: CSV, Columns: one("1")}},
	} {
		if got := rewrite(testenv.Must(read(c.content, c.Options)), strings.ToUpper); got != c.want {
			t.Errorf("%q: got %q, want %q", c.content, got, c.want)
		}
	}
}

func TestSeveralColumnsAreReplacedOrAdded(t *testing.T) {
	columns := append(one("b"), one("a")...)
	for _, c := range []struct {
		format, content, want string
		added                 []string
	}{
		{CSV, "a,id,b\nx,1,y\n,2,z\n", "a,id,b\nX,1,Y\n,2,Z\n", nil},
		{TSV, "a\tb\nx\ty\n", "a\tb\tb2\ta2\nx\ty\tY\tX\n", []string{"b2", "a2"}},
		{JSONL, `{"a":"x","b":"y"}` + "\n", `{"a":"X","b":"Y"}` + "\n", nil},
		{JSONL, `{"a":"x","b":"y"}` + "\n", `{"a":"x","b":"y","b2":"Y","a2":"X"}` + "\n", []string{"b2", "a2"}},
	} {
		var got []byte
		options := Options{Format: c.format, Columns: columns, AddedColumns: c.added}
		for _, row := range testenv.Must(read(c.content, options)) {
			got = row.Write(got, strings.Split(strings.ToUpper(strings.Join(row.Cells, "|")), "|")...)
		}
		if string(got) != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCSVReadsBackWithOneColumnChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOfN(rapid.RuneFrom([]rune("aé,;\"\n ")), 0, 5, -1)
		table := rapid.SliceOfN(rapid.SliceOfN(cell, 3, 3), 1, 6).Draw(t, "table")
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll(table); err != nil {
			t.Fatal(err)
		}
		rows := testenv.Must(read(file.String(), Options{Format: CSV, Columns: one("2"), Header: new(false)}))
		got := rewrite(rows, strings.ToUpper)
		for _, row := range table {
			row[1] = strings.ToUpper(row[1])
		}
		back, err := csv.NewReader(strings.NewReader(got)).ReadAll()
		if err != nil || !slices.EqualFunc(back, table, slices.Equal) {
			t.Fatalf("%q became %q, %v", file.String(), got, err)
		}
	})
}

func FuzzDelimited(f *testing.F) {
	f.Add("sep=;\r\na;\"b\n\"\"\"; c\n\n1;2", true, uint8(1))
	f.Add("en\tfr\na\t\"b\n", false, uint8(0))
	f.Fuzz(func(t *testing.T, content string, quoted bool, column uint8) {
		o := Options{Format: TSV, Columns: one(string('1' + rune(column%3))), Header: new(false)}
		if quoted {
			o.Format = CSV
		}
		rows, err := read(content, o)
		if err != nil {
			return
		}
		again, err := read(rewrite(rows, func(string) string { return "x,\"y" }), o)
		if err != nil || len(again) != len(rows) {
			t.Fatalf("%d rows became %d, %v", len(rows), len(again), err)
		}
		for i := range rows {
			if rows[i].spell != nil && (again[i].Cells == nil || again[i].Cells[0] != "x,\"y") {
				t.Fatalf("row %d reads back as %q", i, again[i].Cells)
			}
		}
		_, _ = read(content, Options{Format: o.Format, Columns: pair("", ""), AddedColumns: []string{"z"}})
	})
}

func FuzzJSONLines(f *testing.F) {
	f.Add(`{"a":{"b":"c"},"d":[1]}`)
	f.Fuzz(func(t *testing.T, content string) {
		o := Options{Format: JSONL, Columns: one("a.b")}
		rows, _ := read(content, o)
		for _, row := range rows {
			out := row.Write(nil, "\"x")
			if row.spell == nil {
				continue
			}
			if !json.Valid(out) || cellsOf(testenv.Must(read(string(out), o))) != "\"x|" {
				t.Fatalf("got %s", out)
			}
		}
	})
}
