package office_test

import (
	"testing"

	"nmtx/internal/format/document"
	"nmtx/internal/testenv"
)

func encryption(algorithm string) string {
	return `<encryption><EncryptedData xmlns="http://www.w3.org/2001/04/xmlenc#"><EncryptionMethod Algorithm="` +
		algorithm + `"/></EncryptedData></encryption>`
}

var book = parts{
	"mimetype": "application/epub+zip",
	"META-INF/container.xml": `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">` +
		`<rootfile full-path="book/a.opf" media-type="application/oebps-package+xml"/></container>`,
	"META-INF/encryption.xml": encryption("http://www.idpf.org/2008/embedding"),
	"book/a.opf": `<package xmlns="http://www.idpf.org/2007/opf" version="3.0" xml:lang="en">` +
		`<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Winter</dc:title>` +
		`<dc:creator>Frost</dc:creator>` +
		`<dc:language>en</dc:language></metadata><item href="../One%20a.html" media-type="application/xhtml+xml"/>` +
		`<item href="../../outside.html" media-type="application/xhtml+xml"/>` +
		`<item href="toc.ncx" media-type="application/x-dtbncx+xml"/><spine/></package>`,
	"book/toc.ncx": `<!DOCTYPE ncx PUBLIC "a" "b"><ncx xmlns="http://www.daisy.org/z3986/2005/ncx/">` +
		"<docAuthor><text>Frost</text></docAuthor><text>First\n  Snow</text></ncx>",
	"One a.html": `<html><head><title/></head><h1><a id="a"/>First Snow</h1>` +
		`<p>Cold&#160;<m:math><m:mi>sin</m:mi></m:math></p>` +
		"<p><![CDATA[a > b]]></p></html>",
}

func TestABookIsTranslatedWithItsContents(t *testing.T) {
	got := translate(t, "a.epub", book.zipped(), document.Options{SourceLang: "en", TargetLang: "ar"}, capitals)
	expect(t, "segments", got.segments, "Winter|First Snow|Cold\u00a0<m:math><m:mi>sin</m:mi></m:math>")
	expectIn(t, got.parts["book/a.opf"], `xml:lang="ar"`, ">WINTER<", ">Frost<", ">ar<",
		`page-progression-direction="rtl"`)
	expectIn(t, got.parts["book/toc.ncx"], ">Frost<", ">FIRST SNOW<")
	expectIn(t, got.parts["One a.html"], `<html xml:lang="ar" dir="rtl">`, `<a id="a"/>FIRST SNOW`, "COLD&#160;",
		"a > b]]>")

	d := testenv.Must(document.ParseContext(t.Context(), "a.epub", "", book.zipped(), document.Options{}))
	expect(t, "the declared language", d.SourceLang, "en")
}
