package office

import (
	"slices"
	"strings"
	"unicode"

	"nmtx/internal/format/xmltree"
)

// Excel takes a file for damaged unless the headings of each table differ from each other, and equal the names of its
// columns. A heading and its name are one segment, so they get one translation. This file keeps those that cannot.

const maxHeadingLength = 255

// headings holds the names of the columns that may be translated.
type headings struct {
	byTable [][]string
	keys    map[string]bool // by inputKey
}

func (h *headings) addTable(names []string) {
	if h.keys == nil {
		h.keys = map[string]bool{}
	}
	h.byTable = append(h.byTable, names)
	for _, name := range names {
		h.keys[inputKey(name)] = true
	}
}

func isValidHeading(name string) bool {
	return strings.TrimSpace(name) != "" && lengthOf(name) <= maxHeadingLength &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

func (w *walker) translateColumnName(column *xmltree.Element) {
	w.translateAttribute(column, "name", cellCopy)
}

// isFormattedHeading reports whether a paragraph is a heading with marks, which make another segment than its name.
func (p *paragraph) isFormattedHeading(key string) bool {
	return p.headings.keys[key] && slices.ContainsFunc(p.atoms,
		func(a atom) bool { return a.format != p.atoms[0].format })
}

// findFaultyHeadings returns the headings whose translations Excel would refuse, by inputKey.
func (p *pass) findFaultyHeadings() map[string]bool {
	faulty := map[string]bool{}
	trial := &walker{pass: p.newPass(p.ctx, p.translations)}
	for _, names := range p.headings.byTable {
		taken := map[string]bool{} // it holds all the sources too, since any of them may stay
		for _, name := range names {
			taken[inputKey(name)] = true
		}
		for _, name := range names {
			heading := trial.newParagraph(calcValue)
			heading.escaper = strings.NewReplacer()
			heading.addText(name, heading.bare)
			translation, isChanged := heading.translate(nil)
			key := inputKey(translation)
			if isChanged && (!isValidHeading(translation) || taken[key] && key != inputKey(name)) {
				faulty[inputKey(name)] = true
			}
			taken[key] = true
		}
	}
	return faulty
}
