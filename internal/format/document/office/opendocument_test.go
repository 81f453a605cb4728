package office_test

import (
	"testing"

	"nmtx/internal/format/document"
)

func openDocumentRoot(name, content string) string {
	tag := "<office:" + name + ` xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"`
	for _, prefix := range []string{"office", "text", "table", "style", "manifest"} {
		tag += " xmlns:" + prefix + `="urn:oasis:names:tc:opendocument:xmlns:` + prefix + `:1.0"`
	}
	return tag + ">" + content + "</office:" + name + ">"
}

func openDocument(styles, body string) parts {
	return parts{
		"mimetype":              "application/vnd.oasis.opendocument.text",
		"META-INF/manifest.xml": openDocumentRoot("manifest", ""),
		"content.xml": openDocumentRoot("document-content",
			"<office:automatic-styles>"+styles+"</office:automatic-styles><office:body>"+body+"</office:body>"),
		"styles.xml": openDocumentRoot("document-styles",
			`<style:default-style><style:text-properties/></style:default-style>`+
				`<style:style style:name="Source_20_Text"/>`+
				`<style:page-layout><style:page-layout-properties/></style:page-layout>`),
	}
}

const automaticStyles = `<style:style style:name="R"><style:text-properties officeooo:rsid="1"/></style:style>` +
	`<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>`

func span(style, text string) string {
	return `<text:span text:style-name="` + style + `">` + text + "</text:span>"
}

func TestOpenDocumentParagraphs(t *testing.T) {
	note := func(text string) string {
		return "<text:note><text:note-citation>a</text:note-citation><text:p>" + text + "</text:p></text:note>"
	}
	const gap = `<text:s text:c="9"/>`
	citation := `<text:reference-mark-start text:name="ZOTERO_ITEM"/>(Roe)` +
		`<text:reference-mark-end text:name="ZOTERO_ITEM"/>`
	for _, c := range []struct{ source, segments, want string }{
		{"\n  A " + span("R", "re") + "d\n" + span("B", " car"), "A red <b>car</b>", "A RED " + span("B", "CAR")},
		{"<text:s/>One. <text:s/>Two" + gap + "Three", "One.  Two|Three", "<text:s/>ONE. <text:s/>TWO" + gap + "THREE"},
		{"Go" + note("Far") + " now", "Far|Go<wbr> now", "GO" + note("FAR") + "<text:s/>NOW"},
		{"On <text:date>May 1</text:date>", "On <var>…</var>", "ON <text:date>May 1</text:date>"},
		{"Run " + span("Source_20_Text", "make"), "Run <var>make</var>", "RUN " + span("Source_20_Text", "make")},
		{"See " + citation, "See <var>(Roe)</var>", "SEE " + citation},
		{span("B", "See <text:a>this</text:a>"), "See <a>this</a>", span("B", "SEE ") + "<text:a>" +
			span("B", "THIS") + "</text:a>"},
	} {
		const deleted = "<text:tracked-changes><text:p>old</text:p></text:tracked-changes>"
		source := openDocument(automaticStyles, deleted+"<text:p>"+c.source+"</text:p>")
		got := translate(t, "a.odt", source.zipped(), englishToFrench, capitals)
		expect(t, c.source, got.segments, c.segments)
		expectIn(t, got.parts["content.xml"], deleted+"<text:p>"+c.want+"</text:p>")
	}
}

func TestOpenDocumentGetsTheTargetsLanguageAndDirection(t *testing.T) {
	source := openDocument("", "<text:p>Go</text:p>").zipped()
	expectIn(t, translate(t, "a.odt", source, englishToFrench, capitals).parts["styles.xml"],
		`fo:language="fr" fo:country="FR"`)
	expectIn(t, translate(t, "a.odt", source, document.Options{TargetLang: "fa"}, capitals).parts["styles.xml"],
		`style:language-complex="fa"`, `style:writing-mode="rl-tb"`)
}
