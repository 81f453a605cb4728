package office

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"nmtx/internal/format/document/html"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
)

// ParseEPUB reads an e-book in EPUB 2 or 3.
func ParseEPUB(src *parse.Source) (*parse.Result, error) {
	return parseArchive(src, (*document).surveyEPUB)
}

var errDRM = errors.New("the book is encrypted with DRM; use a copy without it")

// fontObfuscation lists the algorithms that only scramble a font. Their key is the book's identifier, which stays.
var fontObfuscation = []string{"http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC"}

func (d *document) surveyEPUB() error {
	if err := cmp.Or(d.refuseDRM(), d.refuseSigned("META-INF/signatures.xml")); err != nil {
		return err
	}
	var packages []string
	err := d.scanAll("META-INF/container.xml", func(e *xmltree.Element) {
		if e.Name == "container:rootfile" && e.Get("media-type") == "application/oebps-package+xml" {
			packages = append(packages, resolveURL("", e.Get("full-path")))
		}
	})
	if err == nil && len(packages) == 0 {
		return d.Damaged(errors.New("it names no package document"))
	}
	listed := map[string]bool{}
	list := func(name string) {
		if !listed[name] && d.Has(name) { // a resource may be remote, or missing
			listed[name], d.parts = true, append(d.parts, name)
		}
	}
	for _, name := range packages {
		if err == nil && !listed[name] {
			list(name)
			err = d.readPackage(name, list)
		}
	}
	return err
}

func (d *document) refuseDRM() error {
	const name = "META-INF/encryption.xml"
	if !d.Has(name) {
		return nil
	}
	var refusal error
	err := d.scanAll(name, func(e *xmltree.Element) {
		algorithm := func() string { return e.Child("enc:EncryptionMethod").Get("Algorithm") }
		if e.Name == "enc:EncryptedData" && !slices.Contains(fontObfuscation, algorithm()) {
			refusal = d.Refuse(errDRM)
		}
	})
	return cmp.Or(err, refusal)
}

// readPackage lists the chapters and the tables of contents of a package document, and notes the book's language.
func (d *document) readPackage(name string, list func(part string)) error {
	return d.scanAll(name, func(e *xmltree.Element) {
		switch mediaType := e.Get("media-type"); {
		case e.Name == "dc:language" && d.result.SourceLang == "":
			if tag, ok := language.Parse(e.Text()); ok {
				d.result.SourceLang = tag.String()
			}
		case e.Name != "opf:item":
		case mediaType == "application/xhtml+xml" || mediaType == "text/html":
			d.chapters[resolveURL(name, e.Get("href"))] = true
			fallthrough
		case mediaType == "application/x-dtbncx+xml":
			list(resolveURL(name, e.Get("href")))
		}
	})
}

// resolveURL is like resolve, for a reference that may have escapes such as %20.
func resolveURL(from, reference string) string {
	if unescaped, err := url.PathUnescape(reference); err == nil {
		reference = unescaped
	}
	return resolve(from, reference)
}

// translateChapter passes the segments of a page through the translations of the whole book.
func (p *pass) translateChapter(name string) error {
	part, err := p.Read(p.ctx, name, xmltree.DeclaredEncoding)
	if err != nil {
		return err
	}
	page, err := html.ParseChapter(part.Source)
	if err != nil {
		return p.Refuse(err)
	}
	translations := make([]parse.Translation, len(page.Segments))
	for i, segment := range page.Segments {
		p.paragraphs++
		translations[i].Text = p.translate(segment.Text)
	}
	omissions := page.Omissions
	if p.isWriting() {
		var text string
		text, omissions = page.Write(translations)
		err = p.replace(part, text)
	}
	for _, omission := range omissions {
		p.omit(part.Name, omission.Reason)
	}
	return err
}

// bookText is the dialect of a book's metadata and of its table of contents, whose lines are broken anywhere.
var bookText = &dialect{decode: func(text string) string { return whiteSpace.ReplaceAllString(text, " ") }}

func epubRules() map[string]rule {
	setLanguage := func(w *walker, e *xmltree.Element) { w.change(e, "xml:lang", w.target.tag) }
	return map[string]rule{
		"opf:package":   {isSettings: true, localize: setLanguage},
		"opf:metadata":  {localize: (*walker).setLanguageElement},
		"opf:reference": {attributes: texts("title")},
		"opf:spine": {localize: func(w *walker, e *xmltree.Element) {
			const name = "page-progression-direction" // EPUB 2 lacks it
			if w.target.turns && !strings.HasPrefix(e.Parent.Get("version"), "2") {
				w.edit(e.Set(name, w.target.byDirection("ltr", "rtl")))
			}
		}},
		"ncx:ncx":       {localize: setLanguage},
		"ncx:navLabel":  {localize: setLanguage},
		"ncx:text":      {dialect: bookText},
		"ncx:docAuthor": {stays: always},
	}
}
