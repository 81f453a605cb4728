package termfile

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nmtx/internal/format/parse"
	"nmtx/internal/format/xmltree"
	"nmtx/internal/language"
	"nmtx/internal/lines"
)

// maxTBXBytes is the size of the largest TBX file, which is held in memory.
const maxTBXBytes = 128 << 20

func isTBX(path string) bool {
	return slices.Contains([]string{".tbx", ".xml"}, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")))
}

// addConcepts adds the terms of a TBX file, of ISO 30042:2008 or 2019. Each source term of a concept, even a deprecated
// one, gets the concept's best target term.
func (b *builder) addConcepts(file *lines.Reader) error {
	data, err := file.Bytes(maxTBXBytes + 1)
	if err != nil {
		return err
	}
	if len(data) > maxTBXBytes {
		return fmt.Errorf("%s: a TBX file may have %d MiB at most; export only two languages", b.path, maxTBXBytes>>20)
	}
	text, _, err := lines.DecodeWhole(b.path, data, cmp.Or(b.Encoding, xmltree.DeclaredEncoding(data)))
	if err != nil {
		return err
	}
	src := parse.NewSource(context.Background(), b.path, text, parse.Options{})
	root, err := xmltree.Parse(src)
	if err != nil {
		return err
	}
	for _, concept := range descendants(root, "termEntry", "conceptEntry") {
		sections := descendants(concept, "langSet", "langSec")
		var languages []string
		for _, section := range sections {
			languages = append(languages, section.Get("xml:lang"))
		}
		from, to := language.Best(b.SourceLang, languages), language.Best(b.TargetLang, languages)
		if from < 0 || to < 0 {
			continue
		}
		target := bestTerm(sections[to])
		for _, term := range descendants(sections[from], "term") {
			if source := textOf(term); source != "" && target != "" {
				if err := b.add(source, target, src.Line(term.Start)); err != nil {
					return err
				}
			}
		}
	}
	if b.terms.Len() == 0 {
		return fmt.Errorf("%s has no TBX concept with terms in both %q and %q", b.path, b.SourceLang, b.TargetLang)
	}
	return nil
}

// bestTerm returns the preferred term of a language's section, or else the first that may be used, or "".
func bestTerm(section *xmltree.Node) (best string) {
	for _, term := range descendants(section, "term") {
		status := statusOf(term)
		if strings.HasPrefix(status, "preferred") {
			return textOf(term)
		}
		if best == "" && !bannedStatus.MatchString(status) {
			best = textOf(term)
		}
	}
	return best
}

// bannedStatus matches the status of a term that must not be used, such as deprecatedTerm-admn-sts.
var bannedStatus = regexp.MustCompile(`^(?:deprecated|superseded|notrecommended|obsolete|forbidden)`)

// statusOf returns a term's status in lower case, or "". It is in a note beside the term, whose type is its name in
// TBX's newer style.
func statusOf(term *xmltree.Node) string {
	names := []string{"administrativeStatus", "normativeAuthorization", "usageStatus"}
	for _, note := range descendants(term.Parent, append(names, "termNote")...) {
		if note.Name.Local != "termNote" || slices.Contains(names, note.Get("type")) {
			return strings.ToLower(textOf(note))
		}
	}
	return ""
}

// descendants returns the outermost elements below a node that have one of some names, in any namespace.
func descendants(n *xmltree.Node, names ...string) (found []*xmltree.Node) {
	for _, child := range n.Children {
		if slices.Contains(names, child.Name.Local) {
			found = append(found, child)
		} else {
			found = append(found, descendants(child, names...)...)
		}
	}
	return found
}

// textOf returns the trimmed text in and below an element.
func textOf(n *xmltree.Node) string {
	var text strings.Builder
	var add func(*xmltree.Node)
	add = func(n *xmltree.Node) {
		text.WriteString(n.Text)
		for _, child := range n.Children {
			add(child)
		}
	}
	add(n)
	return strings.TrimSpace(text.String())
}
