package document

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"nmtx/internal/format/markup"
	"nmtx/internal/format/parse"
	"nmtx/internal/testenv"
)

// lookUp returns a translator that knows only the given segments. In a translation, the bytes
// of each of the source's marks become that mark; equal marks are told apart by a ² on the second.
func lookUp(t *testing.T, known map[string]string) func(markup.Text) markup.Text {
	return func(source markup.Text) markup.Text {
		rest, ok := known[source.String]
		if !ok {
			t.Errorf("unexpected segment %q", source.String)
			return source
		}
		marks := map[string]markup.Part{}
		for part := range source.Parts() {
			if _, taken := marks[part.String]; part.Kind != markup.Plain && taken {
				marks["²"+part.String] = part
			} else if part.Kind != markup.Plain {
				marks[part.String] = part
			}
		}
		var b markup.Builder
		for rest != "" {
			next, size := markup.Part{String: rest[:1]}, 1
			for spelling, part := range marks {
				if strings.HasPrefix(rest, spelling) {
					next, size = part, len(spelling)
				}
			}
			delete(marks, rest[:size])
			b.Add(next)
			rest = rest[size:]
		}
		return b.Text()
	}
}

func TestFormatOfGoesByTheEndingAndRefusesBinaryFiles(t *testing.T) {
	known := map[string]string{"a/Film.SRT": "srt", "app.pot": "po", "en.arb": "json", "a.txt": "", "a": ""}
	for name, want := range known {
		if got, err := FormatOf(name); got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	binary := map[string]string{"a.doc": "DOCX", "a.PDF": "pdftotext", "a.xls": "XLSX", "fr.mo": "msgunfmt"}
	for _, extension := range strings.Fields(".toml .resx .tsx .ass .py") {
		binary["a"+extension] = "InputFormat text"
	}
	for name, advice := range binary {
		_, err := parseAs(name, nil, Options{})
		testenv.ExpectError(t, err, name, advice)
	}
}

func TestSettingsAreToldFromDocuments(t *testing.T) {
	for name, want := range map[string]bool{
		"a/package.json": true, "tsconfig.app.json": true, "robots.txt": true, "Makefile": true, "LICENSE.md": true,
		"en.json": false, "notes.txt": false, "packages.json": false, "config.md": false,
	} {
		if IsProjectFile(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestAFileIsSavedAsItWasRead(t *testing.T) {
	const times = "1\n00:00:01,000 --> 00:00:02,000\n"
	latin1 := func(s string) string { return testenv.Must(charmap.ISO8859_1.NewEncoder().String(s)) }
	cases := []struct {
		encoding string
		save     func(string) string
	}{
		{"", func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }},
		{"", func(s string) string { return strings.ReplaceAll(s, "\n", "\r") }},
		{"", strings.TrimSpace},
		{"", func(s string) string {
			return testenv.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s))
		}},
		{"latin1", latin1},
	}
	for _, c := range cases {
		d := testenv.Must(parseAs("a.srt", []byte(c.save(times+"Café\nnoir.\n")), Options{Encoding: c.encoding}))
		if got := renderWith(t, d, capitals); got != c.save(times+"CAFÉ\nNOIR.\n") {
			t.Errorf("got %q", got)
		}
	}
	d := testenv.Must(parseAs("a.srt", []byte(latin1(times+"Café\n")), Options{Encoding: "latin1"}))
	if got := renderWith(t, d, lookUp(t, map[string]string{"Café": "Кафе"})); got != "\ufeff"+times+"Кафе\n" {
		t.Errorf("got %q", got)
	}
}

func TestAMalformedFileIsRefusedWithItsLine(t *testing.T) {
	const cue = "1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n"
	cases := []struct{ name, data, place, cause string }{
		{"a.srt", cue + "2\n00:00:03,000 -> 00:00:04,000\nBye.\n", ":6: ", "times"},
		{"a.srt", "Just prose.\n", ":1: ", "times"},
		{"a.srt", cue + "caf\xe9\n", ":5: ", "Encoding"},
		{"a.srt", cue + strings.Repeat("<i>", parse.MaxDepth+1), ":5: ", "nested"},
		{"a.srt", cue + strings.Repeat("a\n", 1000), ":1004: ", "1000 lines"},
		{"a.vtt", cue, ":1: ", "WEBVTT"},
		{"a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\na --> b\n", ":4: ", "-->"},
		{"a.json", "{\n\"a\": \"b\",\n}", ":3: ", "not valid JSON"},
		{"a.json", "\n" + strings.Repeat("[", 201) + strings.Repeat("]", 201), ":2: ", "nested"},
		{"a.po", "msgid \"a\"\n\nmsgid \"b\"\nmsgstr \"\"\n", ":3: ", "expected msgstr"},
		{"a.po", "msgid \"a\"\nmsgstr \"b\n", ":2: ", "closing quote"},
		{"a.po", "msgid \"a\\q\"\nmsgstr \"\"\n", ":1: ", "unknown escape"},
		{"a.po", "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[1] \"\"\n", ":3: ", "msgstr[0]"},
		{"a.po", "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"a\"\nmsgstr \"b\"\n", ":1: ", "into de"},
		{"a.json", strings.Repeat(" ", MaxBytes+1), ": ", "64 MiB"},
	}
	for _, c := range cases {
		_, err := parseAs(c.name, []byte(c.data), englishToFrench)
		testenv.ExpectError(t, err, c.name+c.place, c.cause)
	}
}

func TestRenderRefusesALostMarkAndIgnoresABlankTranslation(t *testing.T) {
	const file = "1\n00:00:01,000 --> 00:00:02,000\nGo <i>now</i>.\n"
	d := mustParse(t, "a.srt", file)
	_, _, err := d.Render([]Translation{{Text: markup.Text{String: "Va."}}})
	testenv.ExpectError(t, err, "a.srt:3: ", "<i>", "lost")
	_, _, err = d.Render(nil)
	testenv.ExpectError(t, err, "0 translations for 1")
	if got := renderWith(t, d, lookUp(t, map[string]string{"Go <i>now</i>.": "<i>\n</i> "})); got != file {
		t.Errorf("got %q", got)
	}
}

// fuzzRoundTrip checks that a file comes back whole from a translator that returns its input,
// and passes it on with what a hostile one makes of it.
func fuzzRoundTrip(f *testing.F, name string, check func(t *testing.T, before, after string)) {
	f.Fuzz(func(t *testing.T, data string, seed uint64) {
		d, err := parseAs(name, []byte(data), englishToFrench)
		if err != nil {
			return
		}
		if got := renderWith(t, d, identity); got != data {
			t.Fatalf("got %q", got)
		}
		check(t, data, renderWith(t, d, hostileWith(seed)))
	})
}
