package lines

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"nmtx/internal/testenv"
)

func zipped(s string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, err := io.WriteString(z, s)
	if err := errors.Join(err, z.Close()); err != nil {
		panic(err)
	}
	return b.String()
}

func utf16LE(s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

// readAll returns the lines of source up to its end or the first error.
func readAll(source io.Reader, encoding string) ([]string, error) {
	r, err := NewReader(source, "in.txt", encoding)
	if err != nil {
		return nil, err
	}
	var lines []string
	for {
		line, err := r.Read()
		if err == io.EOF {
			return lines, r.Close()
		}
		if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
}

func TestReaderAccepts(t *testing.T) {
	clean := []string{"café", "b"}
	long := strings.Repeat("é", 100_000)
	for _, c := range []struct {
		name, data, encoding string
		want                 []string
	}{
		{"nothing", "", "", nil},
		{"only a mark", "\ufeff", "", nil},
		{"gzip of nothing", zipped(""), "", nil},
		{"one byte", "a", "", []string{"a"}},
		{"half of gzip's magic", "\x1f", "", []string{"\x1f"}},
		{"LF", "café\nb\n", "", clean},
		{"CRLF", "café\r\nb\r\n", "", clean},
		{"no final newline", "café\nb", "", clean},
		{"blank lines", "hi\n\n \nbye", "", []string{"hi", "", " ", "bye"}},
		{"other breaks", "a\rb\u2028c\u0085d\te\n", "", []string{"a\rb\u2028c\u0085d\te"}},
		{"a real U+FFFD", utf16LE("\ufeff\ufffd\n"), "", []string{"\ufffd"}},
		{"UTF-8 mark", "\ufeffcafé\nb\n", "", clean},
		{"UTF-16LE mark", utf16LE("\ufeffcafé\r\nb\r\n"), "", clean},
		{"UTF-16BE mark", "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\n\x00b", "", clean},
		{"UTF-16LE by name", utf16LE("café\nb"), "utf-16le", clean},
		{"a mark overrides the name", "\ufeffcafé\nb", "latin1", clean},
		{"gzip", zipped("café\nb\n"), "", clean},
		{"joined gzip files", zipped("café\n") + zipped("b\n"), "", clean},
		{"gzipped UTF-16", zipped(utf16LE("\ufeffcafé\nb")), "", clean},
		{"latin1", "caf\xe9\nb\n", "latin1", clean},
		{"Latin-1", "caf\xe9\nb\n", "Latin-1", clean},
		{"cp1252", "l\x92eau", "cp1252", []string{"l’eau"}},
		{"longer than the buffer", long + "\r\n" + long + "\nb", "", []string{long, long, "b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			byteByByte := iotest.OneByteReader(strings.NewReader(c.data))
			for _, source := range []io.Reader{strings.NewReader(c.data), byteByByte} {
				if got, err := readAll(source, c.encoding); err != nil || !slices.Equal(got, c.want) {
					t.Errorf("got %.40q, %v; want %.40q", got, err, c.want)
				}
			}
		})
	}
}

func TestReaderRefuses(t *testing.T) {
	whole := zipped("a\nb")
	for _, c := range []struct{ name, data, encoding, place, advice string }{
		{"Latin-1", "a\ncaf\xe9\n", "", "in.txt:2: ", "Encoding latin1"},
		{"UTF-8 called latin1", "a\ncafé\n", "latin1", "in.txt:2: ", "is in UTF-8"},
		{"Latin-1 called utf8", "caf\xe9\n", "utf8", "in.txt:1: ", "Encoding latin1"},
		{"a cut character", "caf\xc3", "UTF-8", "in.txt:1: ", "not valid UTF-8"},
		{"a byte outside the encoding", "a\n\xe9\n", "us-ascii", "in.txt:2: ", "not valid us-ascii"},
		{"UTF-16 with no mark", utf16LE("café\n"), "", "in.txt:1: ", "Encoding utf-16le"},
		{"UTF-16 with no byte order", utf16LE("café\n"), "UTF-16", "in.txt:1: ", "Encoding utf-16le"},
		{"UTF-16 cut inside a character", utf16LE("\ufeffa\nb") + "c", "", "in.txt:2: ", "cut short"},
		{"gzip cut in its header", whole[:5], "", "in.txt:1: ", "cut short"},
		{"gzip cut at its end", whole[:len(whole)-3], "", "in.txt:2: ", "cut short"},
		{"gzip with a bad checksum", whole[:len(whole)-8] + "12345678", "", "in.txt:2: ", "damaged"},
		{"an unknown encoding", "a", "klingon", "in.txt: ", `"klingon"`},
		{"an encoding with no decoder", "a", "utf-7", "in.txt: ", `"utf-7"`},
	} {
		_, err := readAll(strings.NewReader(c.data), c.encoding)
		if err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%s: got %v, want %q and %q", c.name, err, c.place, c.advice)
		}
	}
}

// endless is a file that never ends its line.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("a"), len(p))), nil }

func TestLineLimit(t *testing.T) {
	full := strings.Repeat("a", MaxLineBytes)
	if _, err := readAll(strings.NewReader(full+"\r\n"), ""); err != nil {
		t.Errorf("a line at the limit: %v", err)
	}
	for _, source := range []io.Reader{strings.NewReader(full + "a\n"), endless{}} {
		if _, err := readAll(source, ""); !errors.Is(err, errLongLine) {
			t.Errorf("%T: got %v", source, err)
		}
	}
}

func TestReadWaitsForNoMoreThanItsLine(t *testing.T) {
	for _, c := range [][2]string{
		{"\n", ""}, {"a\n", ""}, {"\x1f\n", ""}, {"\ufeff\n", ""}, {utf16LE("\ufeff\n"), ""},
		{"\n", "latin1"}, {"\xef\n", "latin1"}, {"\xff\n", "latin1"},
	} {
		// The bytes come as typed, and a read past them would block on a terminal.
		source := io.MultiReader(iotest.OneByteReader(strings.NewReader(c[0])), mustNotRead{t})
		r, err := NewReader(source, "terminal", c[1])
		if err != nil {
			t.Fatal(err)
		}
		if _, err := r.Read(); err != nil || r.Line() != 1 {
			t.Errorf("%q: line %d, %v", c, r.Line(), err)
		}
	}
}

type mustNotRead struct{ t *testing.T }

func (m mustNotRead) Read([]byte) (int, error) {
	m.t.Error("read past the first line")
	return 0, io.EOF
}

func TestErrorsUnwrapAndRepeat(t *testing.T) {
	cause := errors.New("disk fault")
	r, err := NewReader(iotest.ErrReader(cause), "in.txt", "")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := r.Read(); !errors.Is(err, cause) || err.Error() != "in.txt:1: disk fault" {
			t.Errorf("got %v", err)
		}
	}
}

func TestReadLinesOpensOnlyFiles(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.txt")
	if _, err := ReadLines(path, ""); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path+": ") {
		t.Errorf("a missing file: got %v", err)
	}
	if _, err := ReadLines(folder, ""); !errors.Is(err, errFolder) {
		t.Errorf("a folder: got %v", err)
	}
	if err := os.WriteFile(path, []byte(zipped("a\nb\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadLines(path, ""); err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEverySavedFormReadsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`[^\x00\r\n]*`), 1, 8).Draw(t, "lines")
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		data := "\ufeff" + strings.Join(want, end) + end
		if rapid.Bool().Draw(t, "UTF-16") {
			data = utf16LE(data)
		}
		if rapid.Bool().Draw(t, "gzip") {
			data = zipped(data)
		}
		if got, err := readAll(strings.NewReader(data), ""); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %+q, %v", got, err)
		}
	})
}

func TestLinesThatEndInCRAloneAreRefused(t *testing.T) {
	if _, err := readAll(strings.NewReader("a\rb\r"), ""); !errors.Is(err, errOnlyCR) {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "caf\xe9", zipped("a\n"), utf16LE("\ufeffa\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		lines, err := readAll(strings.NewReader(data), "")
		if err != nil && !strings.HasPrefix(err.Error(), "in.txt:") {
			t.Errorf("an error with no place: %v", err)
		}
		for _, line := range lines {
			if !utf8.ValidString(line) || strings.ContainsAny(line, "\n\x00") {
				t.Errorf("got the line %+q", line)
			}
		}
	})
}

func TestAStreamInUTF8IsNotReadAsLatin1(t *testing.T) {
	for _, before := range []int{0, 511, 512, 100_000} {
		read := func(word string) (string, error) {
			r := testenv.Must(NewReader(strings.NewReader(strings.Repeat("a", before)+word), "f", "latin1"))
			text, err := io.ReadAll(testenv.Must(r.DecodedStream()))
			return strings.TrimLeft(string(text), "a"), err
		}
		_, err := read("été")
		testenv.ExpectError(t, err, "is in UTF-8")
		if got, err := read("\xe9t\xe9"); got != "été" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
