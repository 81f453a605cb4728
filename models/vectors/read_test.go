package vectors

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/quick"
	"unicode/utf8"
)

func parse(content string, wanted []string) (*Table, error) {
	return read(context.Background(), strings.NewReader(content), "v", int64(len(content)), wanted)
}

func raw(values ...float32) string {
	var b []byte
	for _, x := range values {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
	}
	return string(b)
}

func gzipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content)) // a bytes.Buffer does not fail
	_ = w.Close()
	return b.String()
}

func utf16LE(content string) string {
	b := []byte{0xff, 0xfe}
	for _, r := range content {
		b = binary.LittleEndian.AppendUint16(b, uint16(r))
	}
	return string(b)
}

func check(t *testing.T, content string, wanted, words []string, data []float32) *Table {
	t.Helper()
	got, err := parse(content, wanted)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Words, words) || !slices.Equal(got.Data, data) || len(data) != len(words)*got.Dim {
		t.Errorf("got %q %v (dim %d), want %q %v", got.Words, got.Data, got.Dim, words, data)
	}
	return got
}

var forms = map[string]string{
	"word2vec text":     "2 2\nthé 0.5 -1\ncat 2 0.25\n",
	"GloVe":             "thé 0.5 -1\ncat 2 0.25\n",
	"fastText":          "2 2\nthé 0.5 -1 \ncat 2 2.5e-1 \n",
	"binary":            "2 2\nthé " + raw(0.5, -1) + "cat " + raw(2, 0.25),
	"binary with LF":    "2 2\nthé " + raw(0.5, -1) + "\ncat " + raw(2, 0.25) + "\n",
	"CRLF":              "2 2\r\nthé 0.5 -1\r\ncat 2 0.25\r\n",
	"BOM":               "\ufeff2 2\nthé 0.5 -1\ncat 2 0.25\n",
	"BOM and GloVe":     "\ufeffthé 0.5 -1\ncat 2 0.25\n",
	"UTF-16":            utf16LE("2 2\r\nthé 0.5 -1\r\ncat 2 0.25\r\n"),
	"blank rows":        "\n \n2 2\n\nthé 0.5 -1\n\t\ncat 2 0.25\n\n",
	"no final newline":  "thé 0.5 -1\ncat 2 0.25",
	"tabs and indents":  "  thé\t0.5  -1\ncat \t2\t0.25\n",
	"a word given anew": "3 2\nthé 0.5 -1\ncat 2 0.25\nthé 9 9\n",
}

func TestEveryFormGivesTheSameVectors(t *testing.T) {
	for name, content := range forms {
		t.Run(name, func(t *testing.T) {
			check(t, content, nil, []string{"thé", "cat"}, []float32{0.5, -1, 2, 0.25})
			check(t, gzipped(content), nil, []string{"thé", "cat"}, []float32{0.5, -1, 2, 0.25})
			check(t, content, []string{"cat"}, []string{"cat"}, []float32{2, 0.25})
		})
	}
}

func TestTheRestOfTheLineIsTheWord(t *testing.T) {
	words := []string{". . .", "10\u00a0000", "\u00a0", "\u0085", "a\u2028b", "a\rb", "1990", "route 66", "nan", "</s>"}
	for _, word := range words {
		for _, header := range []string{"", "3 2\n"} {
			check(t, header+word+" 1 2\na 3 4\nb 5 6\n", nil, []string{word, "a", "b"}, []float32{1, 2, 3, 4, 5, 6})
		}
	}
}

func TestUnusableWordsAreSkippedAndCounted(t *testing.T) {
	for _, content := range []string{
		"2 2\ncaf\xc3 1 2\na 3 4\n",
		"\ufeffcaf\xc3 1 2\na 3 4\n",
		"2 2\n 1 2\na 3 4\n",
		"2 2\ncaf\xc3 " + raw(1, 2) + "a " + raw(3, 4),
	} {
		if got := check(t, content, nil, []string{"a"}, []float32{3, 4}); got.Skipped != 1 {
			t.Errorf("%q: skipped %d, want 1", content, got.Skipped)
		}
	}
}

func TestWantedWordsMatchAcrossCase(t *testing.T) {
	const content = "PARIS 1\nParis 2\nparis 3\nÉté 4\nlyon 5\nparis 6\n"
	tests := []struct {
		wanted, words []string
		data          []float32
	}{
		{[]string{"paris"}, []string{"paris"}, []float32{3}},
		{[]string{"Paris", "paris", "pAris"}, []string{"Paris", "paris", "pAris"}, []float32{2, 3, 1}},
		{[]string{"Lyon", "été", "nice", "été"}, []string{"été", "Lyon"}, []float32{4, 5}},
		{[]string{}, nil, nil},
	}
	for _, tt := range tests {
		check(t, content, tt.wanted, tt.words, tt.data)
	}
}

var faults = []struct{ content, want string }{
	{"", "v: the file is empty"},
	{"\n \r\n", "v: the file is empty"},
	{"just some prose\n", "v: not word vectors"},
	{"a,1,2\nb,3,4\n", "v: not word vectors"},
	{"\xba\x16\x4f\x2f\x0c\x00", "v: this is a fastText model"},
	{"1000000000000 300\n", "v:1: the header promises 1000000000000 words"},
	{"1 99999999999999999999\n", "v:1: the header promises 99999999999999999999 dimensions"},
	{"\n-1 2\n", "v:2: the header promises -1 words"},
	{"1 0\n", "v:1: the header promises 0 dimensions"},
	{"2 1\na 1 2\nb 3 4\n", "v:1: the header promises 1 dimensions, but the rows have 2"},
	{"999999999 16384\n", "v:1: the file ends after 0 of the 999999999 words"},
	{"3 2\na 1 2\nb 3 4\n", "v:3: the file ends after 2 of the 3 words"},
	{"1 2\na 1 2\nb 3 4\n", "v:3: more words than the 1"},
	{"2 2\na 1 2\nb 3", "v:3: expected a word and 2 numbers, found 2 fields"},
	{"2 3\na 1 2\nb 3 4\n", "v:2: expected a word and 3 numbers, found 3 fields"},
	{"a 1 2\n\nb NaN 4\n", `v:3: expected a word and 2 finite numbers, found "NaN" as number 1`},
	{"1 2\na 1 -inf\n", `v:2: expected a word and 2 finite numbers, found "-inf"`},
	{"1 2\na 0,5 0,25\n", `v:2: expected a word and 2 finite numbers, found "0,25"`},
	{"a 1 2\rb 3 4\rc 5 6\r", "v:1: lines end in a bare CR"},
	{"2 2\na " + raw(1, 2) + "b " + raw(3), "v: binary entry 2: the file ends early"},
	{"2 2\na " + raw(1, 2) + "\n", "v: binary entry 2: the file ends after 1 of the 2 words"},
	{"1 2\na " + raw(1, float32(math.NaN())), `v: binary entry 1: number 2 of "a" is NaN`},
	{gzipped("a 1 2\nb 3 4\n")[:20], "v: the file ends early"},
}

func TestFaultsAreReportedWithTheirPlaceAndNoLargeAllocation(t *testing.T) {
	for _, tt := range faults {
		for _, wanted := range [][]string{nil, {"absent"}} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := parse(tt.content, wanted)
			runtime.ReadMemStats(&after)
			if err == nil || !strings.HasPrefix(err.Error(), tt.want) {
				t.Errorf("%q: got %v, want %s", tt.content, err, tt.want)
			}
			if n := after.TotalAlloc - before.TotalAlloc; n > 4*maxLine {
				t.Errorf("%q: allocated %d bytes", tt.content, n)
			}
		}
	}
}

func TestEndlessLineIsRefused(t *testing.T) {
	_, err := parse("a 1\nb 2\n"+strings.Repeat("c", 2*maxLine), nil)
	if err == nil || !strings.HasPrefix(err.Error(), "v:3: the line is longer") {
		t.Error(err)
	}
}

func TestMissingFileAndFolder(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(t.Context(), filepath.Join(dir, "none"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	if _, err := Read(t.Context(), dir, nil); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Error(err)
	}
}

func TestCancelStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read(ctx, strings.NewReader("a 1\n"), "v", 0, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestMemoryDoesNotGrowWithUnwantedWords(t *testing.T) {
	allocations := func(words int, vector string) float64 {
		content := fmt.Sprintf("%d 2\n", words) + strings.Repeat("word "+vector+"\n", words)
		return testing.AllocsPerRun(3, func() { check(t, content, []string{"absent"}, nil, nil) })
	}
	for _, vector := range []string{"1 2", raw(1, 2)} {
		if few, many := allocations(100, vector), allocations(20000, vector); many > few+20 {
			t.Errorf("%v allocations for 100 words, %v for 20,000", few, many)
		}
	}
}

func TestRandomTablesSurviveEveryFormat(t *testing.T) {
	roundTrip := func(seed int64) bool {
		rng := rand.New(rand.NewSource(seed))
		n, dim := 3+rng.Intn(30), 1+rng.Intn(8)
		var words []string
		var data []float32
		var text, packed, lines string
		for i := range n {
			word := fmt.Sprintf("%c%d", 0xa0+rng.Intn(0x3000), i)
			words = append(words, word)
			text += word
			for range dim {
				data = append(data, float32(rng.NormFloat64()))
				text += fmt.Sprint(" ", data[len(data)-1])
			}
			text += "\n"
			packed += word + " " + raw(data[i*dim:]...)
			lines += word + " " + raw(data[i*dim:]...) + "\n"
		}
		header := fmt.Sprintln(n, dim)
		for _, content := range []string{text, header + text, header + packed, header + lines} {
			check(t, content, nil, words, data)
		}
		return !t.Failed()
	}
	if err := quick.Check(roundTrip, &quick.Config{MaxCount: 200, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) {
	for _, content := range forms {
		f.Add(content)
	}
	for _, tt := range faults {
		f.Add(tt.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		all, err := parse(content, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "v:") {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		notFinite := func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
		if slices.ContainsFunc(all.Data, notFinite) {
			t.Errorf("a value is not finite: %v", all.Data)
		}
		some, err := parse(content, append([]string{}, all.Words...))
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range all.Words {
			if !utf8.ValidString(word) || !slices.Equal(all.Vector(word), some.Vector(word)) {
				t.Errorf("%q: %v among all words, %v when wanted", word, all.Vector(word), some.Vector(word))
			}
		}
	})
}
