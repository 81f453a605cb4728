package document

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// renderReviewed translates a file into capitals. A segment that says "doubt" gets a note, and "invented" is withheld.
func renderReviewed(t *testing.T, name, file string) Output {
	t.Helper()
	d := mustParse(t, name, file)
	var draft []byte
	for _, segment := range d.Segments {
		translation := Translation{Text: capitals(segment.Text), Withheld: segment.Text.String == "invented"}
		if translation.Withheld || segment.Text.String == "doubt" {
			translation.Note = "a <\n" + segment.Text.String
		}
		draft = testenv.Must(AppendSegment(draft, segment, translation))
	}
	return testenv.Must(RenderDraft(t.Context(), bytes.NewReader(d.EndDraft(draft))))
}

func TestAReasonStandsBesideItsEntryAndAnInventionIsNotWritten(t *testing.T) {
	const header = "msgid \"\"\nmsgstr \"Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n" +
		"Plural-Forms: nplurals=2; plural=n>1;\\n\"\n\n"
	const doubt, invented = "<source>doubt</source>", "<source>invented</source>"
	for _, c := range []struct{ name, file, want string }{
		{"a.po", header + "#: a.c:1\nmsgid \"doubt\"\nmsgstr \"\"\n\nmsgid \"invented\"\nmsgstr \"\"\n",
			header + "# nmtx: a < doubt\n#: a.c:1\n#, fuzzy\nmsgid \"doubt\"\nmsgstr \"DOUBT\"\n\n" +
				"# nmtx: a < invented\nmsgid \"invented\"\nmsgstr \"\"\n"},
		{"a.xlf", xliff1("<trans-unit>" + doubt + "</trans-unit><trans-unit>\n " + invented + "</trans-unit>"),
			xliff1("<trans-unit>" + doubt + newTarget1 + `DOUBT</target><note from="nmtx">a &lt; doubt</note>` +
				"</trans-unit><trans-unit>\n " + invented +
				"\n <note from=\"nmtx\">a &lt; invented</note></trans-unit>")},
		{"a.xlf", xliff2("<unit><segment>" + invented + "</segment></unit>"),
			xliff2(`<unit><notes><note category="nmtx">a &lt; invented</note></notes><segment>` + invented +
				"</segment></unit>")},
		{"a.md", "doubt\n\ninvented\n", "DOUBT\n\ninvented\n"},
	} {
		got := renderReviewed(t, c.name, c.file)
		if string(got.Data) != c.want || len(got.Omissions) != 1 || got.Omissions[0].Reason != "a < invented" {
			t.Errorf("got\n%s\nwith %v, want\n%s", got.Data, got.Omissions, c.want)
		}
		if c.name != "a.md" && string(renderReviewed(t, c.name, c.want).Data) != c.want {
			t.Errorf("a second run gave\n%s", renderReviewed(t, c.name, c.want).Data)
		}
	}
}

func TestArgumentsThatCannotBeNumberedAreFlagged(t *testing.T) {
	python := `<source>%s of %d</source><note>views.py</note>`
	for name, file := range map[string]string{
		"a.po": poEntryText("python-format", "%s of %d", ""), "a.xlf": transUnit(python),
	} {
		d := mustParse(t, name, file)
		got, omissions, _ := d.Render([]Translation{{Text: following("② de ①")(d.Segments[0].Text)}})
		if len(omissions) != 1 || !omissions[0].Written || !bytes.Contains(got, []byte(omissions[0].Reason)) {
			t.Errorf("got %v and\n%s", omissions, got)
		}
	}
}

func TestAFileForOtherLanguagesIsRefused(t *testing.T) {
	empty := func(fields string) string {
		return "msgid \"\"\nmsgstr \"" + fields + "\\n\"\n\nmsgid \"a\"\nmsgstr \"\"\n"
	}
	unit := transUnit("<source>a</source>")
	for _, c := range []struct{ name, file, want string }{
		{"de.po", empty("Language: de"), "translations into de"},
		{"a.po", empty("X-Source-Language: it"), "written in it"},
		{"a.xlf", strings.Replace(unit, `"en"`, `"de"`, 1), "written in de"},
		{"a.xlf", strings.Replace(unit, `"fr"`, `"it"`, 1), "translations into it"},
		{"a.xlf", strings.Replace(xliff2(""), `"fr"`, `"it"`, 1), "translations into it"},
		{"a.arb", `{"@@locale": "de", "a": "b"}`, "written in de"},
	} {
		_, err := parseAs(c.name, []byte(c.file), englishToFrench)
		testenv.ExpectError(t, err, c.name+":1: ", c.want)
	}
	for declared, want := range map[string]string{"en": "fr", "fr_CA": "fr_CA"} {
		d := mustParse(t, "a.po", empty("Language: "+declared))
		got := renderWith(t, d, capitals)
		if !strings.Contains(got, "Language: "+want+`\n`) || d.TargetLang != declared {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestADraftOfVersion2KeepsTheSegmentsThatStillExist(t *testing.T) {
	d := mustParse(t, "a.md", "---\ntitle: New\n---\nOld\n")
	old := fmt.Sprintf(`{"segment":%d,"parts":["Ancien"]}`+"\n", crc32.ChecksumIEEE([]byte("Old")))
	got := testenv.Must(RenderDraft(t.Context(), bytes.NewReader(d.EndDraft([]byte(old)))))
	if string(got.Data) != "---\ntitle: New\n---\nAncien\n" || len(got.Omissions) != 1 || got.Omissions[0].Line != 2 {
		t.Errorf("got %q, %v", got.Data, got.Omissions)
	}
}
