package office_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nmtx/internal/format/document"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
)

// parts holds the content of each part of an archive.
type parts map[string]string

func (p parts) zipped() []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p))) {
		header := &zip.FileHeader{Name: name}
		testenv.Must(io.WriteString(testenv.Must(w.CreateHeader(header)), p[name]))
	}
	_ = w.Close()
	return out.Bytes()
}

func (p parts) with(name, content string) parts {
	p = maps.Clone(p)
	p[name] = content
	return p
}

func unzipped(data []byte) parts {
	p := parts{}
	for _, f := range testenv.Must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		p[f.Name] = string(testenv.Must(io.ReadAll(testenv.Must(f.Open()))))
	}
	return p
}

const (
	ecma       = "http://schemas.openxmlformats.org/"
	namespaces = ` xmlns:w="` + ecma + `wordprocessingml/2006/main" xmlns:a="` + ecma + `drawingml/2006/main"` +
		` xmlns:p="` + ecma + `presentationml/2006/main" xmlns:c="` + ecma + `drawingml/2006/chart"` +
		` xmlns:m="` + ecma + `officeDocument/2006/math" xmlns:r="` + ecma + `officeDocument/2006/relationships"` +
		` xmlns:wp="` + ecma + `drawingml/2006/wordprocessingDrawing" xmlns="` + ecma + `spreadsheetml/2006/main"`
)

// root returns a part of Office Open XML.
func root(name, content string) string {
	return "<" + name + namespaces + ">" + content + "</" + name + ">"
}

// content returns what lies in the root element of a part.
func content(part string) string {
	return part[strings.Index(part, ">")+1 : strings.LastIndex(part, "<")]
}

// ooxml returns a package. The name of each part, without its digits, is the last word of its media type.
func ooxml(p parts) parts {
	var types string
	for name := range p {
		kind := strings.TrimRight(strings.TrimSuffix(name, ".xml"), "12")
		types += `<Override PartName="/` + name + `" ContentType="application/vnd.openxmlformats-x.` + kind + `+xml"/>`
	}
	return p.with("[Content_Types].xml", `<Types xmlns="`+ecma+`package/2006/content-types">`+types+`</Types>`)
}

// relationships returns a list of relationships, each of which has its target as its ID.
func relationships(targets ...string) string {
	list := `<Relationships xmlns="` + ecma + `package/2006/relationships">`
	for _, target := range targets {
		list += `<Relationship Id="` + target + `" Target="` + target + `"/>`
	}
	return list + "</Relationships>"
}

var englishToFrench = document.Options{SourceLang: "en", TargetLang: "fr"}

type translator = func(markup.Text) markup.Text

func capitals(source markup.Text) markup.Text { return source.MapPlain(strings.ToUpper) }

// saying returns a translator that always gives one text, in which {0} stands for the source's first mark.
func saying(translation string) translator {
	return func(source markup.Text) markup.Text {
		var b markup.Builder
		for _, match := range regexp.MustCompile(`\{(\d)\}|[^{]+`).FindAllStringSubmatch(translation, -1) {
			if match[1] == "" {
				b.Plain(match[0])
			} else {
				b.Add(source.MarkParts()[match[1][0]-'0'])
			}
		}
		return b.Text()
	}
}

// A result is a translated archive.
type result struct {
	parts
	segments  string // joined by bars
	omissions []document.Omission
}

// translate takes a file through a draft, as a job does, and checks that each changed part is well-formed.
func translate(t testing.TB, name string, data []byte, options document.Options, translate translator) result {
	t.Helper()
	d, err := document.ParseContext(t.Context(), name, "", data, options)
	if err != nil {
		t.Fatal(err)
	}
	var segments []string
	var draft []byte
	for _, s := range d.Segments {
		if err := s.Text.Validate(); err != nil || !s.Text.HasLetters() || strings.ContainsAny(s.Text.Plain(), "\r\n") {
			t.Fatalf("the segment %q is faulty: %v", s.Text.String, err)
		}
		segments = append(segments, s.Text.String)
		draft = testenv.Must(document.AppendSegment(draft, s, document.Translation{Text: translate(s.Text)}))
	}
	output, err := document.RenderDraft(t.Context(), bytes.NewReader(d.EndDraft(draft)))
	if err != nil {
		t.Fatal(err)
	}
	before, after := unzipped(data), unzipped(output.Data)
	for name, part := range after {
		if part != before[name] && checkXML(before[name]) == nil && checkXML(part) != nil {
			t.Fatalf("%s: %v in\n%s", name, checkXML(part), part)
		}
	}
	return result{after, strings.Join(segments, "|"), output.Omissions}
}

func checkXML(text string) error { return xml.Unmarshal([]byte(text), new(struct{})) }

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func expectIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}
