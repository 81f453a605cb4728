package update

import (
	"regexp"
	"slices"
	"strings"
)

var yamlAlias = regexp.MustCompile(`[:,\[-]\s*\*([\w-]+)`)

// lacksAnchor reports whether an item of the source refers to an anchor of YAML that the output will not have.
func (e *entryPlan) lacksAnchor(it *item) bool {
	aliases := yamlAlias.FindAllStringSubmatch(it.first().Texts[0].String, -1)
	return slices.ContainsFunc(aliases, func(alias []string) bool {
		if e.anchors == nil {
			e.findAnchors()
		}
		return !e.anchors[alias[1]]
	})
}

var yamlAnchor = regexp.MustCompile(`\s&([\w-]+)`)

// findAnchors lists the anchors of the output, and those of the source's entries that it lacks.
func (e *entryPlan) findAnchors() {
	texts := []string{e.output.Text()}
	for _, it := range e.source.items {
		if e.output.byPath[it.path] == nil && (it.parent == nil || e.output.byPath[it.parent.path] != nil) {
			texts = append(texts, e.source.Text()[it.first().Start:it.first().End])
		}
	}
	e.anchors = map[string]bool{}
	for _, anchor := range yamlAnchor.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		e.anchors[anchor[1]] = true
	}
}
