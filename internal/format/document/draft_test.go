package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
)

func draftOf(d *Document, translate func(markup.Text) markup.Text) []byte {
	var draft []byte
	for _, segment := range d.Segments {
		draft = testenv.Must(AppendSegment(draft, segment, Translation{Text: translate(segment.Text)}))
	}
	return d.EndDraft(draft)
}

func TestADraftGivesWhatRenderDoes(t *testing.T) {
	for name, file := range map[string]string{
		"a.pot":     samplePOT,
		"a.json":    sampleJSON,
		"empty.md":  "",
		"\xe9.html": "<meta charset=latin1><p>Caf\xe9 <b>and <i>tea</i></b> <b>or</b><br>milk",
		"a.xlf":     transUnit(`<source>%s of <g id="1">all %d</g></source>`),
	} {
		d := mustParse(t, name, file)
		for seed := range uint64(50) {
			got := string(testenv.Must(RenderDraft(t.Context(), bytes.NewReader(draftOf(d, hostileWith(seed))))).Data)
			if want := renderWith(t, d, hostileWith(seed)); got != want {
				t.Fatalf("%q: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestADraftThatDoesNotFitItsDocumentIsRefused(t *testing.T) {
	d := mustParse(t, "a.html", "<p>One <b>two</b>.<p>Three")
	lines := strings.SplitAfter(string(draftOf(d, capitals)), "\n")
	first, second, last := lines[0], lines[1], lines[2]
	for _, draft := range []string{
		"", first + second, first + last, second + first + last, first + second + second + last,
		first + second + last + last,
		strings.Replace(first, ",1,", ",2,", 1) + second + last,
		strings.Replace(first, ",1,", ",", 1) + second + last,
	} {
		if _, err := RenderDraft(t.Context(), strings.NewReader(draft)); !errors.Is(err, ErrForeignDraft) {
			t.Errorf("got %v for %s", err, draft)
		}
	}
	_, err := AppendSegment(nil, d.Segments[0], Translation{Text: markup.Text{String: "Un deux."}})
	testenv.ExpectError(t, err, "<b>", "lost")
}

func TestWhatStaysUntranslatedIsCountedAndTold(t *testing.T) {
	unknown := poEntryText("unheard-of-format", "Boat", "")
	for _, c := range []struct {
		name, file string
		translate  func(markup.Text) markup.Text
		count      int
		warning    string
	}{
		{"a.md", "Fine.\n\n`<b>!a``]", capitals, 1, "a.md:3: left untranslated: its translation would change"},
		{"a.json", "[\n\"One\"]", following("- -"), 1, "a.json:2: left untranslated: the model wrote no word"},
		{"a.po", poEntryText("c-format", "Up 5%", ""), capitals, 1, "a.po:2: left untranslated: it is not a format"},
		{"a.po", poEntryText("c-format", "Boat\n", "Boats"), capitals, 1, "a.po:2: left untranslated: its singular"},
		{"a.po", strings.Repeat(unknown, 23), capitals, 23, "a.po: 3 more texts are left untranslated"},
	} {
		draft := draftOf(mustParse(t, c.name, c.file), c.translate)
		output := testenv.Must(RenderDraft(t.Context(), bytes.NewReader(draft)))
		count, warnings := len(output.Omissions), output.Warnings()
		isExpected := func(warning string) bool { return strings.HasPrefix(warning, c.warning) }
		if count != c.count || !slices.ContainsFunc(warnings, isExpected) {
			t.Errorf("%q: %d omissions, and the warnings %q", c.file, count, warnings)
		}
	}
}

func FuzzDraft(f *testing.F) {
	f.Add(draftOf(mustParse(f, "a.html", "<p>One <b>two</b>."), capitals))
	f.Fuzz(func(t *testing.T, draft []byte) {
		if output, err := RenderDraft(t.Context(), bytes.NewReader(draft)); err != nil && len(output.Data) > 0 {
			t.Errorf("it gave %q with %v", output.Data, err)
		}
	})
}
