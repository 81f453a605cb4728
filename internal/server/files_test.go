package server

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"nmtx/internal/testenv"
)

// docx returns a Word file of one paragraph, with a picture that is compressed by a method of package zip.
func docx(text, picture string, method uint16) string {
	const schemas = "http://schemas.openxmlformats.org/"
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">
			<Override PartName="/word/document.xml"
			ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`},
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="r1"
			Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>
			</Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main">
			<w:body><w:p><w:r><w:t>` + text + `</w:t></w:r></w:p></w:body></w:document>`},
		{"word/media/a.bmp", picture},
	} {
		fmt.Fprint(testenv.Must(archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: method})), part[1])
	}
	_ = archive.Close()
	return buffer.String()
}

func TestAnOfficeFileIsTranslatedThroughBothAPIs(t *testing.T) {
	const maxBody = 2 * largeBody
	s := start(t, Options{MaxBody: maxBody})
	picture := strings.Repeat("\xff\x00\r\n", maxBody)
	content := docx(cat, picture, zip.Store)
	address := fieldOf[string](t, s.upload("a.docx", content), "translatedFileUrl")
	later := s.submitted("a.docx", content)
	later.ended()
	for _, a := range []answer{s.get(strings.TrimPrefix(address, "http://"+s.address)), later.result()} {
		archive := testenv.Must(zip.NewReader(strings.NewReader(a.body), int64(len(a.body))))
		text := string(testenv.Must(fs.ReadFile(archive, "word/document.xml")))
		if !strings.Contains(text, chat) || string(testenv.Must(fs.ReadFile(archive, "word/media/a.bmp"))) != picture {
			t.Errorf("got %s, or another picture", text)
		}
	}
}

func TestAFileOverItsLimitIsRefused(t *testing.T) {
	const maxBody = 2 * largeBody
	s := start(t, Options{MaxBody: maxBody})
	bomb := docx(cat, strings.Repeat("a", unzippedFactor*maxBody), zip.Deflate)
	for want, a := range map[string]answer{
		"The request has":         s.upload("a.docx", docx(cat, strings.Repeat("a", archiveFactor*maxBody), zip.Store)),
		"Unzipped, a.docx":        s.upload("a.docx", bomb),
		"Unzipped, b.docx":        s.upload("b.docx", "bytes before the archive"+bomb),
		"a.md has":                s.submit("a.md", "PK\x03\x04"+strings.Repeat("a", maxBody)),
		"The text of the request": s.upload("a.txt", cat, "glossary", strings.Repeat(" ", maxBody)),
	} {
		expectRefusal(t, a, http.StatusRequestEntityTooLarge, want)
	}
	if status := s.submitted("a.docx", bomb).ended(); !strings.HasPrefix(status.Error, "Unzipped") {
		t.Errorf("%+v", status)
	}
}

func TestALargeResultHoldsItsRoomUntilItIsFetched(t *testing.T) {
	s := start(t, Options{})
	content := docx(cat, strings.Repeat("a", 2*leastWeight), zip.Store)
	if !s.background.held.TryAcquire(maxWaitingBytes - int64(len(content))) {
		t.Fatal("an idle server holds files")
	}
	first := s.submitted("a.docx", content)
	first.ended()
	expectRefusal(t, s.submit("b.docx", content), http.StatusTooManyRequests, "too many files")
	first.result()
	until(t, "there is room", func() bool { return s.submit("b.docx", content).status == http.StatusOK })
}
