package office_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nmtx/internal/format/document"
	"nmtx/internal/format/document/archive"
	"nmtx/internal/format/markup"
	"nmtx/internal/testenv"
	"nmtx/internal/testenv/pseudo"
)

// claiming returns an archive of empty parts whose directory says that they are like a header.
func claiming(count int, header zip.FileHeader) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := range count {
		part := header
		part.Name = fmt.Sprint(i)
		testenv.Must(w.CreateRaw(&part))
	}
	_ = w.Close()
	return out.Bytes()
}

func TestFilesThatCannotBeTranslatedAreRefusedWithAdvice(t *testing.T) {
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	word, text := docx(paragraph(run("Go"))), openDocument("", "<text:p>Go</text:p>")
	withPicture := word.with("a.png", "picture").zipped()
	for _, c := range []struct {
		name   string
		data   []byte
		advice string
	}{
		{"a.docx", []byte(compound + strings.ReplaceAll("EncryptedPackage", "", "\x00")), "password"},
		{"a.docx", claiming(1, zip.FileHeader{Flags: 1}), "password"},
		{"a.odt", text.with("META-INF/manifest.xml", openDocumentRoot("a", "<manifest:encryption-data/>")).zipped(),
			"password"},
		{"a.epub", book.with("META-INF/encryption.xml", encryption("aes128-cbc")).zipped(), "DRM"},
		{"a.xlsx", []byte(compound), "save it as DOCX, XLSX"},
		{"a.docx", word.with("_xmlsignatures/sig1.xml", "<a/>").zipped(), "signed"},
		{"a.odt", text.with("META-INF/documentsignatures.xml", "<a><b/></a>").zipped(), "signed"},
		{"a.docx", nil, "damaged"},
		{"a.docx", withPicture[:len(withPicture)-30], "damaged"},
		{"a.docx", bytes.Replace(withPicture, []byte("picture"), []byte("PICTURE"), 1), `"a.png": zip: checksum`},
		{"a.docx", word.with("MAIN.xml", "").zipped(), "two parts"},
		{"a.docx", text.zipped(), "of another format"},
		{"a.docx", docx("\n<w:p>").zipped(), "main.xml:2: not well-formed"},
		{"a.docx", word.with("main.xml", `<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><a>&b;</a>`).zipped(),
			"declarations"},
		{"a.docx", docx(strings.Repeat("<w:tbl>", 300)).zipped(), "nested"},
		{"a.docx", claiming(archive.MaxParts+1, zip.FileHeader{}), "10000 parts"},
		{"a.docx", claiming(1, zip.FileHeader{UncompressedSize64: archive.MaxPartBytes + 1}), "256 MiB"},
		{"a.docx", claiming(5, zip.FileHeader{UncompressedSize64: archive.MaxPartBytes}), "1024 MiB"},
		{"a.docx", claiming(9, zip.FileHeader{CompressedSize64: 200}), "overlap"},
	} {
		_, err := document.ParseContext(t.Context(), c.name, "", c.data, englishToFrench)
		testenv.ExpectError(t, err, c.name+": ", c.advice)
	}
}

func TestAPartIsReadHoweverItIsSpelled(t *testing.T) {
	source := docx(paragraph(run("Café "), run("noir", bold)))
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, respell := range []func(string) string{
		func(xml string) string { return "\ufeff" + strings.ReplaceAll(xml, "><", ">\r\n  <") },
		strings.NewReplacer("w:", "ns0:", "xmlns:w=", "xmlns:ns0=").Replace,
		strings.NewReplacer(ecma+"wordprocessingml/2006", "http://purl.oclc.org/ooxml/wordprocessingml").Replace,
		func(xml string) string { return testenv.Must(utf16.NewEncoder().String(xml)) },
	} {
		got := translate(t, "a.docx", source.with("main.xml", respell(source["main.xml"])).zipped(), englishToFrench,
			capitals)
		expect(t, "again", translate(t, "a.docx", got.zipped(), englishToFrench, capitals).segments, "CAFÉ <b>NOIR</b>")
	}
}

func nonsense(seed uint64) translator {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(source markup.Text) markup.Text { return pseudo.Nonsense(random, source) }
}

func TestRealFiles(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("NMTX_DATA"), "../documents/office/*"))
	if len(paths) == 0 {
		t.Skip("there is no folder documents/office beside the folder that NMTX_DATA names")
	}
	options := document.Options{SourceLang: "en", TargetLang: "fi"} // a language that no book quotes
	for _, path := range paths {
		data := testenv.Must(os.ReadFile(path))
		translate(t, path, data, englishToFrench, nonsense(1))
		upper := translate(t, path, data, options, capitals)
		for _, s := range testenv.Must(document.ParseContext(t.Context(), path, "", upper.zipped(), options)).Segments {
			if !s.Text.Equal(capitals(s.Text)) {
				t.Errorf("%s: %q was not translated", path, s.Text.String)
			}
		}
		for name, part := range unzipped(data) {
			if !strings.Contains(".xml .xhtml .opf .ncx", filepath.Ext(name)) || strings.Contains(name, "theme") {
				expect(t, path+": "+name, upper.parts[name], part)
			}
		}
	}
}

func FuzzPart(f *testing.F) {
	f.Add(paragraph(run("A "), field("REF a", "b"), start(1), run("c", bold), end(1), control("", run("d"))), uint64(1))
	f.Add(`<f>SUM(A1:B2,T[[#All],[a'[]],'a b'!C:C)</f>`+
		`<dataValidation sqref="A1"><formula1>"a"</formula1></dataValidation>`, uint64(2))
	f.Add("<text:p>a<text:s/>"+span("B", "b<text:a>c</text:a>")+
		`<text:bookmark-start/>d<text:bookmark-end/></text:p>`, uint64(3))
	f.Add(`of:=LEN([$'My sheet'.A1:.B2])`, uint64(4))
	f.Fuzz(func(t *testing.T, xml string, seed uint64) {
		for name, source := range map[string]parts{
			"a.docx": docx(xml), "a.xlsx": xlsx(xml, ""), "a.odt": openDocument(automaticStyles, xml),
			"a.ods":  ods(xml, ""),
			"a.epub": book.with("book/toc.ncx", xml),
		} {
			options := document.Options{SourceLang: "en", TargetLang: []string{"fr", "ar"}[seed%2]}
			if _, err := document.ParseContext(t.Context(), name, "", source.zipped(), options); err == nil {
				translate(t, name, source.zipped(), options, nonsense(seed))
			}
		}
	})
}

func FuzzArchive(f *testing.F) {
	f.Add(docx(paragraph(run("Go"))).zipped())
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := document.ParseContext(t.Context(), "a.docx", "", data, englishToFrench); err == nil {
			translate(t, "a.docx", data, englishToFrench, capitals)
		}
	})
}

func BenchmarkWord(b *testing.B) {
	var body strings.Builder
	for i := range 5000 {
		body.WriteString(paragraph(run(fmt.Sprint("Paragraph ", i, " has a ")), run("bold", bold), run(" word in it.")))
	}
	data := docx(body.String()).zipped()
	b.SetBytes(int64(body.Len()))
	for b.Loop() {
		testenv.Must(document.ParseContext(b.Context(), "a.docx", "", data, englishToFrench))
	}
}
