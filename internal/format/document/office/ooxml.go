package office

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/document/archive"
	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
)

// ParseOOXML reads a DOCX, PPTX or XLSX file.
func ParseOOXML(src *parse.Source) (*parse.Result, error) {
	return parseArchive(src, (*document).surveyOOXML)
}

// textParts lists the kinds of part that may hold text, in reading order. A kind is the last word of a media type.
var textParts = strings.Fields(`styles main sharedstrings worksheet table chartsheet slide footnotes endnotes header
	footer notesslide comments threadedcomments drawing chart chartex chartshapes diagramdata diagramdrawing
	slidelayout slidemaster notesmaster handoutmaster glossary core-properties`)

var officeType = regexp.MustCompile(`^application/vnd\.(?:openxmlformats|ms)-.*\.([\w-]+)\+xml$`)

func (d *document) surveyOOXML() error {
	kinds, err := d.kindsOfParts()
	if err != nil {
		return err
	}
	for _, name := range d.Names() {
		if strings.HasPrefix(name, "_xmlsignatures/") && path.Ext(name) == ".xml" {
			return d.Refuse(archive.ErrSigned)
		}
		// Only Word has styles that matter here.
		if slices.Contains(textParts, kinds[name]) && name != "xl/styles.xml" {
			d.parts = append(d.parts, name)
		}
	}
	slices.SortFunc(d.parts, func(a, b string) int {
		byKind := slices.Index(textParts, kinds[a]) - slices.Index(textParts, kinds[b])
		return cmp.Or(byKind, len(a)-len(b), strings.Compare(a, b)) // slide2 comes before slide10
	})
	main := slices.IndexFunc(d.parts, func(name string) bool { return kinds[name] == "main" })
	if main < 0 {
		return d.Damaged(errors.New("it holds no document, presentation or workbook"))
	}
	return d.findExcelInputs(d.parts[main], kinds)
}

// kindsOfParts returns the kind of each part of Office's own XML.
func (d *document) kindsOfParts() (map[string]string, error) {
	types := map[string]string{} // by a part's name, or by "." and an extension
	err := d.scanAll("[Content_Types].xml", func(e *xmltree.Element) {
		key := cmp.Or(strings.TrimPrefix(e.Get("PartName"), "/"), "."+e.Get("Extension"))
		types[strings.ToLower(key)] = strings.ToLower(e.Get("ContentType"))
	})
	kinds := map[string]string{}
	for _, name := range d.Names() {
		if match := officeType.FindStringSubmatch(cmp.Or(types[name], types[path.Ext(name)])); match != nil {
			kinds[name] = match[1]
		}
	}
	return kinds, err
}

// relatives returns the names of the parts that a part refers to, by the IDs of its relationships.
func (d *document) relatives(name string) (map[string]string, error) {
	names := map[string]string{}
	list := path.Join(path.Dir(name), "_rels", path.Base(name)+".rels")
	if !d.Has(list) {
		return names, nil
	}
	return names, d.scanAll(list, func(e *xmltree.Element) {
		if e.Name == "rel:Relationship" && e.Get("TargetMode") != "External" {
			names[e.Get("Id")] = resolve(name, e.Get("Target"))
		}
	})
}

// resolve returns the name of the part that a reference in another part leads to.
func resolve(from, reference string) string {
	if !path.IsAbs(reference) {
		reference = path.Join(path.Dir(from), reference)
	}
	return strings.ToLower(strings.TrimPrefix(reference, "/"))
}
